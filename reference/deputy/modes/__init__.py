"""The ways to talk to a runtime: one prompt, JSON lines, or a terminal."""

import sys

import msgspec

from deputy.extensions import Event, Extensions
from deputy.session import Session


def write_frame(frame: Event) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(frame) + b"\n")
    sys.stdout.buffer.flush()


def write_events(api: Extensions) -> None:
    """A plugin that writes the main session's events to stdout."""

    def write(event: Event, session: Session) -> None:
        if session.is_main:
            write_frame(event)

    api.observe(write)
