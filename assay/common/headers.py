"""An agent's file, in Markdown or TOML, read as its author meant it, whatever a runtime does."""

import re
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from assay.common.errors import InputError
from assay.common.files import parse_toml, read_bytes
from assay.common.structured import parse_yaml

_FENCE = re.compile(r"\s*-{3,}\s*")
_KEY = re.compile(r"""["']?([A-Za-z_][\w.-]*(?: \w+)?)["']?\s*:""")
_RULE = re.compile(r"""^[ \t]+["']?([\w*]+)["']?[ \t]*:[ \t]*["']?(\w+)""", re.MULTILINE)


@dataclass(frozen=True)
class Entry:
    key: str
    value: Any
    line: int
    last_line: int


@dataclass(frozen=True)
class Document:
    entries: tuple[Entry, ...]
    #: All that follows the header.
    text: str
    #: What a runtime may stumble over, each with its line.
    flaws: tuple[tuple[str, int], ...]

    def get(self, key: str) -> Any:
        return next((each.value for each in reversed(self.entries) if each.key == key), None)


def read_document(path: Path) -> Document:
    """Raises `InputError` only for a file that cannot be read at all."""
    text = read_bytes(path).decode(errors="replace")
    flaws = []
    if "\0" in text:
        flaws.append(("it is not UTF-8 text; save it as UTF-8", 1))
    if text.startswith("\ufeff"):
        flaws.append(("it begins with a byte-order mark; save it without one", 1))
    lines = re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff"))
    if path.suffix.lower() == ".toml":
        return _of_toml(lines, path, flaws)
    first = next((n for n, line in enumerate(lines) if line.strip()), 0)
    fences = [n for n, line in enumerate(lines) if _FENCE.fullmatch(line)]
    if first not in fences:
        flaws.append(("it does not begin with a header between two lines of ---", 1))
        return Document((), "\n".join(lines), tuple(flaws))
    if first:
        flaws.append(("empty lines come before its header", 1))
    if len(fences) < 2:
        flaws.append(("no line of --- ends its header", first + 1))
    blank = next((n for n in range(first, len(lines)) if not lines[n].strip()), len(lines))
    # One that is indented may be a part of a description.
    end = next(iter([n for n in fences[1:] if lines[n][0] == "-"] or fences[1:]), blank)
    # Key by key, so that one bad line does not hide what the others declare.
    starts = [n for n in range(first + 1, end) if _KEY.match(lines[n])]
    indented = [n for a, b in pairwise([*starts, end]) for n in _indented_keys(lines, a, b, path)]
    flaws += [("a key is indented; begin it at the start of its line", n + 1) for n in indented]
    entries = []
    for start, stop in pairwise([*sorted(starts + indented), end]):
        entry, is_valid = _entry("\n".join(lines[start:stop]), start + 1, path)
        entries.append(entry)
        if not is_valid:
            flaws.append((f"the value of `{entry.key}` is not valid YAML; quote it", entry.line))
    return Document(tuple(entries), "\n".join(lines[end + 1 :]), tuple(flaws))


def _of_toml(lines: list[str], path: Path, flaws: list[tuple[str, int]]) -> Document:
    def values_in(text: str, is_whole: bool = False) -> dict[str, Any]:
        try:
            return parse_toml(text, dict[str, Any], path)
        except InputError as error:
            flaws.extend([(str(error).removeprefix(f"{path}: "), 1)] * is_whole)
            return {}

    # Line by line if need be, so that one bad line does not hide what the others declare.
    values = values_in("\n".join(lines), is_whole=True)
    if not values:
        for text in lines:
            values |= values_in(text) or dict(re.findall(r"^\s*(\w+)\s*=\s*(.*)", text))
    entries = []
    for key, value in values.items():
        begins = re.compile(rf"""\s*\[*\s*["']?{re.escape(key)}["']?\s*[=.\]]""")
        line = next((n for n, each in enumerate(lines, 1) if begins.match(each)), 1)
        entries.append(Entry(key, value, line, line))
    return Document(tuple(entries), str(values.get("developer_instructions", "")), tuple(flaws))


def _indented_keys(lines: list[str], start: int, stop: int, path: Path) -> list[int]:
    """Those below a key that has a value already, where YAML takes none."""
    first, _ = _entry(lines[start], start, path)
    if first.value in (None, "") or _entry("\n".join(lines[start:stop]), start, path)[1]:
        return []
    return [n for n in range(start + 1, stop) if _KEY.match(lines[n].lstrip())]


def _entry(text: str, line: int, path: Path) -> tuple[Entry, bool]:
    key, _, rest = text.partition(":")
    key, last = key.strip("\"' \t"), line + text.count("\n")
    try:
        return Entry(key, parse_yaml(text, path)[key], line, last), True
    except (InputError, LookupError, TypeError):
        # Rules below a key are still what it declares, if a line among them is out of place.
        rules = _RULE.findall(rest) if re.match(r"[ \t]*\n", rest) else []
        return Entry(key, dict(rules) or rest.strip(), line, last), False


def listed(value: Any) -> list[str]:
    """The entries of a list, or of a text with commas. Those inside brackets do not count."""
    parts = value if isinstance(value, list) else [] if value is None else [value]
    texts = (str(each).strip().removeprefix("[").removesuffix("]") for each in parts)
    found = (each for text in texts for each in re.findall(r"(?:[^,(\n]|\([^()]*\)?)+", text))
    return [name for each in found if (name := each.strip().removeprefix("- ").strip("\"' "))]
