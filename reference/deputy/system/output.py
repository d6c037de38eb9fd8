"""The one place that all output passes: screens, events, transcripts, the journal, the model."""

import json
import re

import msgspec

REDACTED = "[redacted]"
# A shorter value, such as a header's "true", would blank out ordinary words.
MIN_SECRET_CHARACTERS = 8

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# Kept for the whole process: a secret of one session is no less secret in another.
_secrets: set[str] = set()


def keep_secret(value: str) -> str:
    # An echo may leave out the scheme of "Bearer abc", or escape the value as JSON.
    for form in (value, value.rpartition(" ")[2], json.dumps(value)[1:-1]):
        if len(form) >= MIN_SECRET_CHARACTERS:
            _secrets.add(form)
    return value


def redact(text: str) -> str:
    for secret in sorted(_secrets, key=len, reverse=True):
        text = text.replace(secret, REDACTED)
    return text


def printable(text: str) -> str:
    """Text for a terminal, without what would control it."""
    return redact(_CONTROL_CHARACTERS.sub("", text))


def json_line(value: object) -> bytes:
    return redact(msgspec.json.encode(value).decode()).encode() + b"\n"
