"""Reading the files that users write. Every error names the file."""

import functools
import json
import re
import tomllib
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from deputy.errors import DeputyError

T = TypeVar("T")
# People write "description: Use when: ...", which YAML takes for a second key.
_PLAIN_DESCRIPTION = re.compile(r"""^description: +([^"'|>\s].*:(?: .*)?)$(?!\n\s)""", re.MULTILINE)
FENCE = re.compile(r"^---[ \t]*$", re.MULTILINE)


class Section(msgspec.Struct, frozen=True, rename="camel", forbid_unknown_fields=True):
    """Unknown keys are refused, since a misspelt restriction would otherwise restrict nothing."""


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise DeputyError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise DeputyError(f"{path}: not UTF-8 text; save it as UTF-8") from error


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise DeputyError(f"{path}: not valid TOML: {error}") from error


def read_frontmatter(path: Path) -> tuple[dict[str, Any], str]:
    """Splits a Markdown file into its YAML header and its body."""
    import yaml

    # A pipe of this name would hold every start of a child up.
    if path.exists() and not path.is_file():
        raise DeputyError(f"{path}: is not a regular file")
    before, *parts = FENCE.split(read_text(path), maxsplit=2)
    if before.strip() or len(parts) != 2:
        raise DeputyError(f"{path}: must start with a header between two '---' lines")
    try:
        header = _parse_yaml(_PLAIN_DESCRIPTION.sub(_quoted, parts[0]))
    # The others are for a value such as 2025-13-01 or `!!bool x`.
    except (yaml.YAMLError, ValueError, KeyError) as error:
        raise DeputyError(f"{path}: the header is not valid YAML: {error}") from error
    return convert(header, dict[str, Any], path), parts[1].strip()


@functools.cache
def _parse_yaml(text: str) -> object:
    """This is slow, and every agent's file is read again for each child that starts."""
    import yaml

    return yaml.safe_load(text)


def _quoted(line: re.Match[str]) -> str:
    return f"description: {json.dumps(line[1].strip(), ensure_ascii=False)}"


def convert(data: object, shape: type[T], origin: object) -> T:
    try:
        return msgspec.convert(data, shape)
    except msgspec.ValidationError as error:
        raise DeputyError(f"{origin}: {error}") from error
