"""A program that embeds deputy through its SDK, and takes commands as JSON lines.

It runs as the target, never in the harness. Its arguments are the packages to load.
"""

import asyncio
import importlib
import json
import sys
from pathlib import Path
from typing import Any

import msgspec

# The names under "The SDK" in docs/deputy.md.
DOCUMENTED = ("create_session", "AgentSession", "CustomTool", "Call", "Keys", "DeputyError")

sdk: Any = importlib.import_module("deputy.sdk")
keys = sdk.Keys()
sessions: dict[str, Any] = {}
prompts: list[asyncio.Task[None]] = []


def send(frame: dict[str, Any]) -> None:
    print(msgspec.json.encode(frame).decode(), flush=True)


async def open_session(name: str, model: str, tools: dict[str, Any] | None, schema: object) -> None:
    options = tools and {
        "custom_tools": [sdk.CustomTool("custom", "Does nothing.", {"type": "object"}, str)],
        "tool_names": tools["names"],
        "restrict_tools": tools["restricted"],
        "allow_custom_tools": tools["custom_allowed"],
    }
    packages = list(map(Path, sys.argv[1:]))
    sessions[name] = await sdk.create_session(
        model=model, keys=keys, packages=packages, output_schema=schema, **options or {}
    )
    sessions[name].subscribe(lambda event: send(event | {"session": name}))


async def prompt(name: str, message: str) -> None:
    try:
        await sessions[name].prompt(message)
    finally:
        send({"type": "settled", "session": name})


async def obey(command: dict[str, Any]) -> object:
    match command["type"]:
        case "open":
            await open_session(
                command["session"], command["model"], command["tools"], command["schema"]
            )
        case "prompt":
            prompts.append(asyncio.create_task(prompt(command["session"], command["message"])))
        case "dispose":
            await sessions[command["session"]].dispose()
        case "set_key":
            keys.set(command["provider"], command["key"])
        case "missing_exports":
            return [name for name in DOCUMENTED if not hasattr(sdk, name)]
    return None


async def main() -> None:
    send({"type": "ready"})
    while line := await asyncio.to_thread(sys.stdin.readline):
        command = json.loads(line)
        send(
            {"type": "response", "id": command["id"], "success": True, "data": await obey(command)}
        )
    for session in sessions.values():
        await session.dispose()


if __name__ == "__main__":
    asyncio.run(main())
