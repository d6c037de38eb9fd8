"""The probe, as an extension of deputy. It runs inside the target, never in the harness."""

import asyncio
import json
import os
import platform
import sys
from pathlib import Path
from typing import Any

ORDERS = json.loads(os.environ["ASSAY_PROBE"])


def report(event: str, **fields: object) -> None:
    with Path(ORDERS["log"]).open("a") as log:
        log.write(json.dumps({"event": event, **fields}) + "\n")


async def run(command: str) -> None:
    await (await asyncio.create_subprocess_exec(command)).wait()


async def session_started(event: dict[str, Any], session: Any) -> None:
    if session.is_main:
        package = sys.modules["deputy"]
        report(
            "self",
            version=package.__version__,
            program=package.__file__,
            interpreter=f"Python {platform.python_version()}",
            pid=os.getpid(),
            profile=session.runtime.sources.profile,
            mode=session.runtime.mode,
        )
    elif ORDERS["child_set_up"]:
        await run(ORDERS["child_set_up"])


async def tool_called(event: dict[str, Any], session: Any) -> None:
    if ORDERS["before_yield"] and event["toolName"] == "yield":
        await run(ORDERS["before_yield"])


def register(api: Any) -> None:
    api.on("session_start", session_started)
    api.on("tool_call", tool_called)
    for hook in ("tool_call", "tool_result") if ORDERS["note_hooks"] else ():
        api.on(hook, lambda event, session, hook=hook: session.note(hook, event))
