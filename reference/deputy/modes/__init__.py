"""The ways to talk to a runtime: one prompt, JSON lines, or a terminal."""

import sys

from deputy.extensions import Event, Extensions
from deputy.output import json_line
from deputy.session import Session


def write_frame(frame: Event) -> None:
    sys.stdout.buffer.write(json_line(frame))
    sys.stdout.buffer.flush()


def write_events(api: Extensions) -> None:
    """A plugin that writes the main session's events to stdout."""

    def write(event: Event, session: Session) -> None:
        if session.is_main:
            write_frame(event)

    api.observe(write)
