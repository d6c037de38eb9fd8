"""The ways to talk to a runtime: one prompt, JSON lines, or a terminal."""

import sys

from deputy.extensions import Extensions
from deputy.session import Event, Session
from deputy.system.output import json_line
from deputy.transcript.messages import AssistantMessage


def write_frame(frame: Event) -> None:
    sys.stdout.buffer.write(json_line(frame))
    sys.stdout.buffer.flush()


def write_events(api: Extensions) -> None:
    """A plugin that writes the main session's events to stdout."""

    def write(event: Event, session: Session) -> None:
        if session.is_main:
            write_frame(event)

    api.observe(write)


def trouble_in(event: Event) -> str | None:
    """Words for a user who would otherwise wait, or read on, without knowing."""
    match event:
        case {"type": "auto_retry_start"}:
            seconds, cause = event["delayMs"] / 1000, event["errorMessage"]
            return f"retry {event['attempt']} in {seconds:g} s, after: {cause}"
        case {"type": "provider_silent"}:
            return f"{event['model']} has sent nothing for {event['seconds']:g} s"
        case {"type": "message_end", "message": AssistantMessage(is_cut=True)}:
            return "the reply broke off at the model's limit of output"
    return None
