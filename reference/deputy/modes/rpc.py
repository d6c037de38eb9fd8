"""RPC mode: commands on stdin, responses and events on stdout, one JSON object a line."""

import asyncio
import sys
import threading
from collections.abc import AsyncIterator
from typing import Any

import msgspec

from deputy.errors import DeputyError
from deputy.modes import write_frame, write_main_event
from deputy.routing import route_main
from deputy.runtime import Runtime


class Command(msgspec.Struct, rename="camel"):
    type: str
    id: str | int | None = None
    message: str = ""
    provider: str = ""
    model_id: str = ""


async def run(runtime: Runtime) -> int:
    write_frame({"type": "ready", "protocolVersion": 1})
    runtime.extensions.observe(write_main_event)
    async with runtime:
        async for line in _stdin_lines():
            write_frame({"type": "response"} | await _respond(runtime, line))
    return 0


async def _stdin_lines() -> AsyncIterator[bytes]:
    loop = asyncio.get_running_loop()
    lines: asyncio.Queue[bytes] = asyncio.Queue()

    def read() -> None:
        # A file object of its own: at exit, Python would wait for the lock of sys.stdin.
        with open(sys.stdin.fileno(), "rb", closefd=False) as stdin:
            for line in stdin:
                loop.call_soon_threadsafe(lines.put_nowait, line)
        loop.call_soon_threadsafe(lines.put_nowait, b"")

    # A thread, because the event loop cannot watch a stdin that is a regular file.
    threading.Thread(target=read, daemon=True).start()
    while line := await lines.get():
        if line.strip():
            yield line


async def _respond(runtime: Runtime, line: bytes) -> dict[str, Any]:
    try:
        command = msgspec.json.decode(line, type=Command)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        return {"command": "parse", "success": False, "error": str(error)}
    head = {"id": command.id, "command": command.type}
    try:
        return head | {"success": True, "data": await _execute(runtime, command)}
    except DeputyError as error:
        return head | {"success": False, "error": str(error)}


async def _execute(runtime: Runtime, command: Command) -> object:
    match command.type:
        case "prompt":
            if not command.message:
                raise DeputyError("`prompt` needs a `message`.")
            runtime.prompt(command.message)
        case "abort":
            await runtime.abort()
        case "set_model":
            runtime.main.route = route_main(
                runtime.config, f"{command.provider}/{command.model_id}"
            )
        case "get_state":
            model = runtime.main.route.model
            return {
                "model": {"provider": model.provider_name, "id": model.entry.id},
                "isStreaming": runtime.busy,
                "sessionFile": str(runtime.main.transcript.path),
                "messageCount": len(runtime.main.messages),
            }
        case "get_subagents":
            return {"subagents": [child.describe() for child in runtime.supervisor.unsettled]}
        case "set_subagent_subscription":
            # Accepted for clients written against OMP. Lifecycle events are always sent.
            pass
        case _:
            raise DeputyError(f"Unknown command: {command.type}")
    return None
