"""The HTTP side of the provider, on an event loop of its own."""

import asyncio
import contextlib
import json
import threading
import time
from collections.abc import Callable, Coroutine
from typing import Any, Self, TypeVar

from aiohttp import web

from assay.changes import Changes
from assay.provider.exchange import Exchange, ExchangeState
from assay.provider.reply import Answer, Listing, Refusal, Reply

HOST = "127.0.0.1"
MAX_REQUEST_BYTES = 16 * 1024 * 1024
MAX_TRAFFIC_BYTES = 128 * 1024 * 1024

# 400 is the one status that no runtime retries.
UNSCRIPTED = Refusal(400, "The scenario has no reply for this request.")

Script = Callable[[Exchange], Reply | None]
T = TypeVar("T")


class Provider:
    """Serves any number of named providers at `url(name)`, and a proxy that refuses everything."""

    def __init__(self, script: Script, changes: Changes) -> None:
        self.exchanges: list[Exchange] = []
        #: The first line of each request that the target tried to send through the proxy.
        self.trapped: list[str] = []
        self._received_bytes = 0
        self._script = script
        self._changes = changes
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        self._on_loop(self._start())
        return self

    def __exit__(self, *exception: object) -> None:
        self._on_loop(self._stop())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    @property
    def address(self) -> str:
        return f"{HOST}:{self._runner.addresses[0][1]}"

    @property
    def proxy_url(self) -> str:
        return f"http://{HOST}:{self._trap.sockets[0].getsockname()[1]}"

    def url(self, provider: str) -> str:
        return f"http://{self.address}/{provider}/v1"

    def _on_loop(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _start(self) -> None:
        application = web.Application(client_max_size=MAX_REQUEST_BYTES)
        application.router.add_route("*", "/{path:.*}", self._handle)
        # Without handler_cancellation a held handler would never learn that its client left.
        self._runner = web.AppRunner(
            application, handler_cancellation=True, shutdown_timeout=0.01, access_log=None
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, HOST, 0).start()
        self._trap = await asyncio.start_server(self._refuse_proxying, HOST, 0)

    async def _stop(self) -> None:
        self._trap.close()
        await self._runner.cleanup()
        unfinished = asyncio.all_tasks() - {asyncio.current_task()}
        for task in unfinished:
            task.cancel()
        await asyncio.gather(*unfinished, return_exceptions=True)

    async def _refuse_proxying(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        with contextlib.closing(writer), contextlib.suppress(ConnectionError, ValueError):
            line = await reader.readline()
            self.trapped.append(line.decode(errors="replace").strip())
            self._changes.notify()
            writer.write(b"HTTP/1.1 403 Forbidden\r\ncontent-length: 0\r\n\r\n")

    async def _handle(self, request: web.Request) -> web.StreamResponse:
        provider, _, path = request.match_info["path"].partition("/")
        headers = {name.lower(): value for name, value in request.headers.items()}
        exchange = Exchange(provider, f"/{path}", headers, {}, time.time())
        try:
            size = len(await request.read())
            self._received_bytes += size
            if self._received_bytes > MAX_TRAFFIC_BYTES:
                raise ValueError(f"over {MAX_TRAFFIC_BYTES >> 20} MiB of requests in one scenario")
            exchange.body = dict(await request.json()) if request.body_exists else {}
            exchange.reply = self._script(exchange)
        except Exception as error:
            # Whatever went wrong, a request that is missing from the log could lead to a PASS.
            exchange = Exchange(
                provider, f"/{path}", headers, {"unreadable": repr(error)}, exchange.received_at
            )
        self.exchanges.append(exchange)
        self._changes.notify()
        try:
            return await self._answer(request, exchange, exchange.reply or UNSCRIPTED)
        except ConnectionError:
            return web.Response()
        finally:
            if exchange.state is ExchangeState.OPEN:
                exchange.state = ExchangeState.DISCONNECTED
            exchange.ended_at = time.time()
            self._changes.notify()

    async def _answer(
        self, request: web.Request, exchange: Exchange, reply: Reply
    ) -> web.StreamResponse:
        if reply.hold:
            # Shielded, so that one client leaving does not cancel the hold for later requests.
            await asyncio.shield(asyncio.wrap_future(reply.hold.released))
        exchange.answered_at = time.time()
        if isinstance(reply, Answer):
            return await _stream(request, exchange, reply)
        exchange.state = ExchangeState.ANSWERED
        if isinstance(reply, Listing):
            return web.json_response({"object": "list", "data": reply.models})
        error = {"message": reply.message, "type": "scripted_error", "code": None}
        return web.json_response({"error": error}, status=reply.status, headers=reply.headers)


async def _stream(request: web.Request, exchange: Exchange, answer: Answer) -> web.StreamResponse:
    response = web.StreamResponse(headers={"content-type": "text/event-stream"})
    await response.prepare(request)
    for position, chunk in enumerate(
        list(answer.chunks(exchange.model))[: answer.cut_after_chunks]
    ):
        data = json.dumps(chunk)
        data = data[: len(data) // 2] if position == answer.malformed_chunk else data
        await response.write(f"data: {data}\n\n".encode())
    if answer.cut_after_chunks is None:
        exchange.state = ExchangeState.ANSWERED
        await response.write_eof(b"data: [DONE]\n\n")
    elif request.transport:
        exchange.state = ExchangeState.CUT
        request.transport.close()
    return response
