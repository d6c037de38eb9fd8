"""The MCP servers of mcp.json. One connection to each serves every session."""

import asyncio
import contextlib
import dataclasses
import hashlib
import json
import re
import sys
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import Annotated, Any

import msgspec

from deputy.config.files import convert, read_text
from deputy.errors import DeputyError
from deputy.session import Output, Tool
from deputy.system.output import keep_secret
from deputy.system.processes import clip

START_SECONDS = 30
#: Providers refuse a request in which a tool has a longer name.
MAX_NAME = 64


class _Server(msgspec.Struct, rename="camel"):
    command: str | None = None
    args: list[str] = []
    env: dict[str, str] = {}
    url: str | None = None
    type: str | None = None
    headers: dict[str, str] = {}
    disabled: bool = False
    #: For each call.
    timeout_ms: Annotated[int, msgspec.Meta(ge=1)] = 300_000


class _File(msgspec.Struct, rename="camel"):
    #: Not typed here, so that one bad entry does not cost the others.
    mcp_servers: dict[str, Any] = {}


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
        ready = {name: asyncio.Future[list[Tool]]() for name in servers}
        # A task for each, because the SDK's contexts must be left by the task that entered them.
        self._tasks = [asyncio.create_task(self._keep(n, servers[n], ready[n])) for n in servers]
        # In the file's order, so that no name depends on which server is quicker.
        self.tools = _named_apart([tool for each in ready.values() for tool in await each])

    async def stop(self) -> None:
        self.tools = []
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _keep(self, name: str, entry: object, ready: asyncio.Future[list[Tool]]) -> None:
        try:
            server = convert(entry, _Server, self._path)
            if server.disabled:
                return
            async with asyncio.timeout(START_SECONDS) as starting, _connected(server) as client:
                tools = [_tool(name, server, client, each) async for each in _listed(client)]
                starting.reschedule(None)
                ready.set_result(tools)
                await asyncio.Event().wait()
        except Exception as error:
            self._warn(f"the MCP server {name} is not available: {_cause(error)}")
        finally:
            if not ready.done():
                ready.set_result([])


@contextlib.asynccontextmanager
async def _connected(server: _Server) -> AsyncIterator[Any]:
    import mcp
    from mcp.client import sse, streamable_http

    for value in (*server.env.values(), *server.headers.values()):
        keep_secret(value)
    async with contextlib.AsyncExitStack() as stack:
        way: Any
        if server.command:
            program = mcp.StdioServerParameters(
                command=server.command, args=server.args, env=server.env
            )
            way = mcp.stdio_client(program, errlog=sys.stderr)
        elif not server.url:
            raise DeputyError("it has neither a `command` nor a `url`")
        elif server.type == "sse":
            way = sse.sse_client(server.url, server.headers)
        else:
            http = streamable_http.create_mcp_http_client(server.headers)  # type: ignore[attr-defined]
            way = streamable_http.streamable_http_client(
                server.url, http_client=await stack.enter_async_context(http)
            )
        yield await stack.enter_async_context(mcp.Client(way))


async def _listed(client: Any) -> AsyncIterator[Any]:
    cursor = None
    while True:
        page = await client.list_tools(cursor=cursor)
        for tool in page.tools:
            yield tool
        if not (cursor := page.next_cursor):
            return


def _tool(name: str, server: _Server, client: Any, listed: Any) -> Tool:
    async def call(session: object, arguments: Any) -> Output:
        try:
            async with asyncio.timeout(server.timeout_ms / 1000):
                result = await client.call_tool(listed.name, arguments)
        except Exception as error:
            raise DeputyError(f"The MCP server {name} failed: {_cause(error)}") from error
        parts = list(map(_as_text, result.content))
        if result.structured_content is not None and all(p.type != "text" for p in result.content):
            parts.append(json.dumps(result.structured_content))
        # Chat Completions has no mark for a failed call, so the text must say it.
        failure = ["The tool reports an error:"] * bool(result.is_error)
        return Output(clip("\n".join(failure + parts)), is_error=bool(result.is_error))

    return Tool(
        f"mcp__{name}_{listed.name}", listed.description or "", listed.input_schema, call, "mcp"
    )


def _as_text(part: Any) -> str:
    content = getattr(part, "resource", part)
    if (text := getattr(content, "text", None)) is not None:
        return str(text)
    facts = (part.type, getattr(content, "mime_type", None), getattr(content, "uri", None))
    return f"[not shown: {' '.join(map(str, filter(None, facts)))}]"


def _named_apart(tools: list[Tool]) -> list[Tool]:
    named: dict[str, Tool] = {}
    for tool in tools:
        name, seed = re.sub(r"[^A-Za-z0-9_-]", "_", tool.name), tool.name
        while len(name) > MAX_NAME or name in named:
            seed = hashlib.sha256(seed.encode()).hexdigest()[:8]
            name = f"{name[: MAX_NAME - 9]}_{seed}"
        named[name] = dataclasses.replace(tool, name=name)
    return list(named.values())


def _cause(error: BaseException) -> str:
    if isinstance(error, BaseExceptionGroup):
        return _cause(error.exceptions[0])
    return "no answer in time" if isinstance(error, TimeoutError) else str(error) or repr(error)
