"""The HTTP side of the provider, on an event loop of its own."""

import asyncio
import contextlib
import threading
import time
from collections.abc import Callable, Coroutine
from typing import Any, Self, TypeVar

from aiohttp import web

from assay.common.changes import Changes
from assay.common.errors import RequestRefused
from assay.common.text import shorten
from assay.provider.exchange import Exchange, ExchangeState
from assay.provider.protocols import housekeeping
from assay.provider.protocols.choice import CODECS, judge_body
from assay.provider.reply import Answer, HttpError, ModelList, Reply
from assay.provider.responses import response_to

HOST = "127.0.0.1"
MAX_REQUEST_BYTES = 16 * 1024 * 1024
MAX_TRAFFIC_BYTES = 128 * 1024 * 1024
MAX_QUOTED_CHARACTERS = 100_000

UNSCRIPTED = HttpError.final("The scenario has no reply for this request.")

Script = Callable[[Exchange], Reply | None]
T = TypeVar("T")


class Provider:
    """Serves any number of named providers in every protocol, and a proxy that refuses everything.

    `script` gives the reply to each request, or None if it has none.
    """

    def __init__(self, script: Script, changes: Changes) -> None:
        self.exchanges: list[Exchange] = []
        #: The first line of each request that the target tried to send through the proxy.
        self.trapped: list[str] = []
        self.received_bytes = 0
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

    def base_url(self, provider: str) -> str:
        """The address for clients that add the version themselves: Anthropic's and Gemini's."""
        return f"http://{self.address}/{provider}"

    def url(self, provider: str) -> str:
        """The address for OpenAI's clients, which ends in `/v1`."""
        return f"{self.base_url(provider)}/v1"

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
        exchange = Exchange(
            provider, f"/{path}", headers, {}, time.time(), query=dict(request.query)
        )
        try:
            await self._read(request, exchange)
            exchange.reply = self._reply_to(request.method, exchange)
        except Exception as error:
            # Whatever went wrong, a request that is missing from the log could lead to a PASS.
            unread = {"unreadable": repr(error)}
            exchange = Exchange(provider, exchange.path, headers, unread, exchange.received_at)
        self.exchanges.append(exchange)
        if exchange.objection:
            self._changes.halt(RequestRefused(len(self.exchanges), exchange.objection))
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

    async def _read(self, request: web.Request, exchange: Exchange) -> None:
        self.received_bytes += len(await request.read())
        if self.received_bytes > MAX_TRAFFIC_BYTES:
            raise ValueError(f"over {MAX_TRAFFIC_BYTES >> 20} MiB of requests in one scenario")
        if not exchange.is_chat:
            exchange.body = dict(await request.json()) if request.body_exists else {}
            return
        try:
            body = await request.json()
        except ValueError as error:
            body, exchange.objection = await request.read(), f"it is not JSON: {error}"
            is_well_formed = False
        else:
            exchange.objection, is_well_formed = judge_body(exchange.protocol, body)
        # Whoever reads the log may take the shape of a body for granted.
        exchange.body = (
            body if is_well_formed else {"malformed": shorten(repr(body), MAX_QUOTED_CHARACTERS)}
        )

    def _reply_to(self, method: str, exchange: Exchange) -> Reply | None:
        if exchange.objection:
            return HttpError(400, exchange.objection)
        if chore := housekeeping.answer(CODECS[exchange.protocol], method, exchange.raw):
            exchange.actor = "housekeeping"
            return chore
        exchange.recognise_calls(self.exchanges)
        return self._script(exchange) or (ModelList([]) if exchange.lists_models else None)

    async def _answer(
        self, request: web.Request, exchange: Exchange, reply: Reply
    ) -> web.StreamResponse:
        if reply.hold:
            # Shielded, so that one client leaving does not cancel the hold for later requests.
            await asyncio.shield(asyncio.wrap_future(reply.hold.released))
        exchange.answered_at = time.time()
        sent = response_to(exchange, reply)
        if not isinstance(reply, Answer):
            exchange.state = ExchangeState.ANSWERED
            body = "".join(sent.pieces).encode()
            return web.Response(body=body, status=sent.status, headers=sent.headers)
        response = web.StreamResponse(headers=sent.headers)
        await response.prepare(request)
        for piece in sent.pieces:
            await response.write(piece.encode())
        exchange.state = ExchangeState.CUT if reply.is_cut else ExchangeState.ANSWERED
        if not sent.drops:
            await response.write_eof()
        elif request.transport:
            request.transport.close()
        return response
