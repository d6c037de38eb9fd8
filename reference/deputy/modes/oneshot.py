"""Print mode: one prompt, worked to its end, background children included."""

import sys

from deputy.modes import trouble_in, write_events
from deputy.runtime import Runtime
from deputy.session import Event, Session
from deputy.system.output import printable


async def run(runtime: Runtime, prompt: str, as_json: bool) -> int:
    runtime.plugins.append(write_events if as_json else lambda api: api.observe(_print_answer))
    async with runtime:
        await runtime.prompt(prompt)
        await runtime.finish()
    if runtime.error:
        print(f"deputy: {printable(runtime.error)}", file=sys.stderr)
    return 1 if runtime.error else 0


def _print_answer(event: Event, session: Session) -> None:
    if trouble := trouble_in(event):
        print(f"deputy: {session.name}: {printable(trouble)}", file=sys.stderr)
    elif event["type"] == "command_output":
        print(printable(event["text"]))
    elif event["type"] == "agent_end" and event["isTerminal"] and not event["error"]:
        print(printable(session.replies[-1].text))
