"""Keeping the page small: long texts are clipped, and repeated ones are stored once."""

import json

import msgspec

from assay.evidence.model import Check
from assay.report.words import visible


class TextPool:
    """System prompts differ by a line from one request to the next, so paragraphs are shared."""

    def __init__(self) -> None:
        self._texts: dict[tuple[int, ...], int] = {}
        self._paragraphs: dict[str, int] = {}

    def add(self, text: str) -> int:
        """Returns the text's place in `texts`."""
        known = self._paragraphs
        parts = tuple(known.setdefault(part, len(known)) for part in text.split("\n\n"))
        return self._texts.setdefault(parts, len(self._texts))

    @property
    def texts(self) -> list[tuple[int, ...]]:
        """Each as the places of its parts in `paragraphs`."""
        return list(self._texts)

    @property
    def paragraphs(self) -> list[str]:
        return [visible(paragraph) for paragraph in self._paragraphs]


def clip(text: str, characters: int, source: str) -> str:
    if len(text) <= characters:
        return text
    hidden = len(text) - characters
    return f"{text[:characters]}\n[clipped: {hidden:,} more characters are in {source}]"


def observed_text(check: Check, characters: int, source: str) -> str:
    """Clipped around the words that were looked for, if it has them."""
    text = as_text(check.observed)
    sought = str(check.expected).removeprefix("contains ")
    start = text.find(sought) - characters // 2 if len(text) > characters else 0
    if start <= 0:
        return clip(text, characters, source)
    return f"[clipped: {start:,} characters]\n{clip(text[start:], characters, source)}"


def as_text(value: object) -> str:
    """A string as it is, and anything else as JSON, on one line if that is short."""
    if isinstance(value, str):
        return value
    line = json.dumps(value, ensure_ascii=False)
    return line if len(line) <= 100 else msgspec.json.format(line.encode(errors="replace")).decode()
