"""Print mode: one prompt, worked to its end, background children included."""

import sys

from deputy.extensions import Event
from deputy.modes import write_events
from deputy.output import printable
from deputy.runtime import Runtime
from deputy.session import Session


async def run(runtime: Runtime, prompt: str, as_json: bool) -> int:
    runtime.plugins.append(write_events if as_json else lambda api: api.observe(_print_answer))
    async with runtime:
        await runtime.prompt(prompt)
        await runtime.finish()
    if runtime.error:
        print(f"deputy: {printable(runtime.error)}", file=sys.stderr)
    return 1 if runtime.error else 0


def _print_answer(event: Event, session: Session) -> None:
    if event["type"] == "command_output":
        print(printable(event["text"]))
    elif event["type"] == "agent_end" and event["isTerminal"] and not event["error"]:
        print(printable(session.replies[-1].text))
