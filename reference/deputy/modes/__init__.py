"""The ways to talk to a runtime: one prompt, JSON lines, or a terminal."""

import re
import sys

import msgspec

from deputy.extensions import Event
from deputy.session import Session

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def write_frame(frame: Event) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(frame) + b"\n")
    sys.stdout.buffer.flush()


def write_main_event(event: Event, session: Session) -> None:
    if session.is_main:
        write_frame(event)


def printable(text: str) -> str:
    """Text from a model or a tool, without the characters that would control a terminal."""
    return _CONTROL_CHARACTERS.sub("", text)
