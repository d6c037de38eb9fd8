"""MCP servers on stdio, from mcp.json. One process of each serves every session."""

import asyncio
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec

from deputy.config.files import read_text
from deputy.errors import DeputyError
from deputy.output import keep_secret
from deputy.processes import clip
from deputy.tools import Output, Tool

START_SECONDS = 30


class _Server(msgspec.Struct):
    command: str
    args: list[str] = []
    env: dict[str, str] = {}


class _File(msgspec.Struct, rename="camel"):
    mcp_servers: dict[str, _Server] = {}


class McpServers:
    def __init__(self, path: Path, warn: Callable[[str], None]) -> None:
        self.tools: list[Tool] = []
        self._path, self._warn = path, warn
        self._tasks: list[asyncio.Task[None]] = []

    async def start(self) -> None:
        try:
            text = read_text(self._path) if self._path.exists() else "{}"
            servers = msgspec.json.decode(text, type=_File).mcp_servers
        except msgspec.DecodeError as error:
            raise DeputyError(f"{self._path}: {error}") from error
        ready = {name: asyncio.Event() for name in servers}
        # A task for each, because the SDK's contexts must be left by the task that entered them.
        self._tasks = [asyncio.create_task(self._keep(n, servers[n], ready[n])) for n in servers]
        for event in ready.values():
            await event.wait()

    async def stop(self) -> None:
        self.tools = []
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _keep(self, name: str, server: _Server, ready: asyncio.Event) -> None:
        import mcp

        env = {key: keep_secret(value) for key, value in server.env.items()}
        launch = mcp.StdioServerParameters(command=server.command, args=server.args, env=env)
        try:
            async with asyncio.timeout(START_SECONDS) as starting, mcp.Client(launch) as client:
                listed = (await client.list_tools()).tools
                self.tools += [_tool(name, client, each) for each in listed]
                starting.reschedule(None)
                ready.set()
                await asyncio.Event().wait()
        except Exception as error:
            self._warn(f"the MCP server {name} is not available: {error!r}")
        finally:
            ready.set()


def _tool(server: str, client: Any, listed: Any) -> Tool:
    async def call(session: object, arguments: Any) -> Output:
        try:
            result = await client.call_tool(listed.name, arguments)
        except Exception as error:
            raise DeputyError(f"The MCP server {server} failed: {error}") from error
        text = "\n".join(part.text for part in result.content if part.type == "text")
        return Output(clip(text), is_error=result.is_error)

    name = re.sub(r"[^\w-]", "_", f"mcp__{server}_{listed.name}")
    return Tool(name, listed.description or "", listed.input_schema, call, origin="mcp")
