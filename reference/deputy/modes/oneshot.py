"""Print mode: one prompt, worked to its end, background children included."""

import sys

from deputy.modes import printable, write_main_event
from deputy.runtime import Runtime


async def run(runtime: Runtime, prompt: str, as_json: bool) -> int:
    if as_json:
        runtime.extensions.observe(write_main_event)
    async with runtime:
        runtime.prompt(prompt)
        await runtime.finish()
    if runtime.error:
        print(f"deputy: {printable(runtime.error)}", file=sys.stderr)
        return 1
    if not as_json:
        print(printable(runtime.main.replies[-1].text))
    return 0
