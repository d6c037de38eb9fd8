import re

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Text from a model, a tool or a file, without what would control a terminal."""
    return _CONTROL_CHARACTERS.sub("", text)
