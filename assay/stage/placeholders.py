"""Replacing this machine's paths, so that a run can be attached to a public bug report."""

import json
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from urllib.parse import quote

from assay.common.files import BUNDLE
from assay.common.registry import outside_places
from assay.contract import Build
from assay.drivers.kit.npm import cache_folder

#: These name nobody, and turn up inside other paths.
_ANONYMOUS = {"/", "/tmp", "/root"}
#: The end of a text that was shortened, as it is and inside JSON.
_ELLIPSIS = re.compile(r"(…|\\u2026)")
#: A shorter beginning of a path, such as /home/, names nobody either.
_LEAST_BEGINNING = 7


class Placeholders:
    def __init__(
        self,
        build: Build,
        sandbox: Path | None = None,
        suites: Iterable[Path] = (),
        withhold: Callable[[str], str] = str,
    ) -> None:
        self._withhold = withhold
        # Of two names for one path, the later is used.
        given = [
            (tempfile.gettempdir(), "$TEMP"),
            (Path.home(), "$HOME"),
            (cache_folder(), "$CACHE"),
            (sys.base_prefix, "$PYTHON"),
            (sys.prefix, "$PYTHON"),
            *((suite, "$SUITE") for suite in suites),
            *((place, "$DRIVER") for place in outside_places(build.target)),
            (BUNDLE, "$ASSAY"),
            (Path(__file__).parent.parent, "$ASSAY"),
            (build.command, "$PROGRAM"),
            (build.argv[0], "$PROGRAM"),
            *((path, f"$TARGET/{label}") for label, path in build.parts.items()),
            (build.parts.get("package", build.argv[0]), "$TARGET"),
            *((extension, "$EXTENSION") for extension in build.extensions),
            *((config, "$CONFIG") for config in build.configs),
            (sandbox, "$SANDBOX"),
        ]
        names = {form: name for path, name in given if path for form in _forms(str(path))}
        names = dict.fromkeys(_named_after_the_user([*names, *sys.path]), "$USER") | names
        # Runtimes also name folders after a path, and write paths inside JSON strings and URLs.
        names |= {str(sandbox).replace("/", "-"): "$SANDBOX"} if sandbox else {}
        self._names = {
            spelling: name
            for path, name in names.items()
            if path not in _ANONYMOUS
            for spelling in (path, json.dumps(path)[1:-1], quote(os.fsencode(path), safe="/@+"))
        }
        longest_first = sorted(self._names, key=len, reverse=True)
        self._pattern = re.compile(rf"(?:{'|'.join(map(re.escape, longest_first))})(?!\w)")

    def apply(self, text: str) -> str:
        *cut, rest = _ELLIPSIS.split(self._withhold(text))
        text = "".join([*map(self._without_half_a_path, cut), rest])
        return self._pattern.sub(lambda match: self._names[match[0]], text)

    def _without_half_a_path(self, text: str) -> str:
        """The cut may have fallen inside a path, and what is left of that matches no name."""
        tail = text[-max(map(len, self._names)) :]
        ends = (tail[at:] for at in range(len(tail) - _LEAST_BEGINNING + 1) if tail[at] in "/-")
        half = next((e for e in ends if any(path.startswith(e) for path in self._names)), "")
        return text if half in self._names else text.removesuffix(half)


def _forms(path: str) -> set[str]:
    """A program prints a path as it was given, or with its links resolved."""
    return {str(Path(path)), os.path.realpath(path)} if path.startswith("/") else {path}


def _named_after_the_user(paths: Iterable[str]) -> set[str]:
    """Such as /mnt/disk/NAME, where a folder of the home is a link to another disk."""
    user = {Path.home().name, os.environ.get("USER")}
    folders = (folder for path in paths for folder in (Path(path), *Path(path).parents))
    return {str(each) for each in folders if each.name in user and len(each.parts) > 2}
