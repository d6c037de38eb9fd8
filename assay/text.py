"""Keeping a target's words harmless where they are shown."""

import re

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """Spells out the characters that a terminal would obey."""
    return _CONTROL_CHARACTERS.sub(lambda match: ascii(match[0])[1:-1], text)


def shorten(text: str, characters: int = 300) -> str:
    return text if len(text) <= characters else f"{text[:characters]}…"
