"""RPC mode: commands on stdin, responses and events on stdout, one JSON object a line."""

import asyncio
import sys
import threading
from collections.abc import AsyncIterator
from typing import Any

import msgspec

from deputy.errors import DeputyError, describe
from deputy.modes import write_events, write_frame
from deputy.routing import route_main
from deputy.runtime import Runtime


class Command(msgspec.Struct, rename="camel"):
    type: str
    id: str | int | None = None
    message: str = ""
    provider: str = ""
    model_id: str = ""
    entry_id: str = ""
    confirmed: bool = False


async def run(runtime: Runtime) -> int:
    runtime.plugins.append(write_events)
    async with runtime:
        write_frame({"type": "ready", "protocolVersion": 1})
        runtime.ui.present = True
        # Each command is a task, since one may wait for an answer that a later line brings.
        pending: set[asyncio.Task[None]] = set()
        async for line in _stdin_lines():
            pending = {task for task in pending if not task.done()}
            pending.add(asyncio.create_task(_handle(runtime, line)))
            await asyncio.sleep(0)
        for task in pending:
            task.cancel()
        await asyncio.gather(*pending, return_exceptions=True)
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


async def _handle(runtime: Runtime, line: bytes) -> None:
    write_frame({"type": "response"} | await _respond(runtime, line))


async def _respond(runtime: Runtime, line: bytes) -> dict[str, Any]:
    try:
        command = msgspec.json.decode(line, type=Command)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        return {"command": "parse", "success": False, "error": str(error)}
    head = {"id": command.id, "command": command.type}
    try:
        return head | {"success": True, "data": await _execute(runtime, command)}
    except Exception as error:
        return head | {"success": False, "error": describe(error)}


async def _execute(runtime: Runtime, command: Command) -> object:
    main = runtime.main
    match command.type:
        case "prompt":
            if not command.message:
                raise DeputyError("`prompt` needs a `message`.")
            if not await runtime.prompt(command.message):
                write_frame({"type": "prompt_result", "id": command.id, "agentInvoked": False})
        case "abort":
            await runtime.abort()
        case "set_model":
            selector = f"{command.provider}/{command.model_id}"
            main.switch(route_main(runtime.refresh(), selector), "user")
        case "new_session":
            await runtime.switch_session(None)
        case "branch":
            await runtime.switch_session(main.transcript.fork(command.entry_id))
        case "compact":
            await runtime.finish_turn()
            return {"summary": await main.compact()}
        case "extension_ui_response":
            runtime.ui.answer(str(command.id), command.confirmed)
        case "set_subagent_subscription":
            # Accepted for clients written against OMP. Lifecycle events are always sent.
            pass
        case _:
            return _query(runtime, command.type)
    return None


def _query(runtime: Runtime, kind: str) -> object:
    main = runtime.main
    match kind:
        case "get_state":
            provider, _, model_id = main.route.model.partition("/")
            return {
                "model": {"provider": provider, "id": model_id},
                "isStreaming": runtime.busy,
                "sessionFile": str(main.transcript.path),
                "messageCount": len(main.messages),
            }
        case "get_session_stats":
            usage = main.usage
            return {"tokens": {"input": usage.input, "output": usage.output}, "cost": usage.cost}
        case "get_subagents":
            return {"subagents": [child.describe() for child in runtime.supervisor.unsettled]}
        case "get_available_commands":
            available = runtime.commands.values()
            return {"commands": [{"name": each.name, "source": each.source} for each in available]}
        case "get_available_models":
            models = runtime.config.models.values()
            return {
                "models": [
                    msgspec.to_builtins(each.entry) | {"provider": each.provider_name}
                    for each in models
                ]
            }
        case "get_branch_messages":
            return {
                "messages": [
                    {"entryId": entry["id"], "text": entry["message"]["content"][0]["text"]}
                    for entry in main.transcript.branch("message")
                    if entry["message"]["role"] == "user"
                ]
            }
    raise DeputyError(f"Unknown command: {kind}")
