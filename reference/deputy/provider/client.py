"""The connection to providers."""

import asyncio
import contextlib
import ssl
from collections.abc import AsyncIterator, Callable

import httpx
import httpx_sse
import msgspec

from deputy.config.models import CHAT_COMPLETIONS, Provider
from deputy.errors import DeputyError
from deputy.provider.errors import ProviderError, of_response
from deputy.provider.keys import Keys
from deputy.provider.request import Request, body_of
from deputy.provider.stream import Reply
from deputy.transcript.messages import AssistantMessage

# Reading waits long, because a local model may think for minutes before its first token.
TIMEOUT = httpx.Timeout(30, read=900)
#: A silence is told of after this long, and again each time that it has doubled.
SILENCE_SECONDS = 15


class Client:
    """Everything that goes to a provider goes through here, past `guard`."""

    def __init__(self, guard: Callable[[str, Provider], None], keys: Keys) -> None:
        self._guard = guard
        self._keys = keys
        self._clients: dict[tuple[bool, bool], httpx.AsyncClient] = {}
        self._slots: dict[tuple[str, int], asyncio.Semaphore] = {}

    async def close(self) -> None:
        for client in self._clients.values():
            await client.aclose()

    async def get(self, name: str, provider: Provider, path: str) -> bytes:
        async with self._send(name, provider, "GET", path) as response:
            return await response.aread()

    def slot(self, name: str, cap: int | None) -> contextlib.AbstractAsyncContextManager[object]:
        """Held for one request, so that an agent which waits for another holds none."""
        if cap:
            return self._slots.setdefault((name, cap), asyncio.Semaphore(cap))
        return contextlib.nullcontext()

    async def complete(
        self, request: Request, on_text: Callable[[str], None], on_silence: Callable[[float], None]
    ) -> AssistantMessage:
        model, reply = request.model, Reply(on_text)
        if model.entry.api not in (None, CHAT_COMPLETIONS):
            raise DeputyError(f"{model.name} speaks {model.entry.api}, which deputy does not.")
        name, body = model.provider_name, body_of(request)
        with contextlib.closing(_Silence(on_silence)) as silence:
            async with self._send(name, model.provider, "POST", "chat/completions", body) as stream:
                async for event in httpx_sse.EventSource(stream).aiter_sse():
                    if event.data.strip() not in ("", "[DONE]"):
                        silence.begin_again()
                        reply.take(event.data)
        return reply.whole(model)

    @contextlib.asynccontextmanager
    async def _send(
        self, name: str, provider: Provider, method: str, path: str, body: object = None
    ) -> AsyncIterator[httpx.Response]:
        self._guard(name, provider)
        headers = await self._keys.headers_for(name, provider)
        url = f"{provider.base_url.rstrip('/')}/{path}"
        try:
            http = self._http(provider)
        except (OSError, ValueError) as error:
            raise DeputyError(f"A proxy variable or SSL_CERT_FILE will not do: {error}") from error
        try:
            async with http.stream(method, url, json=body, headers=headers) as reply:
                if not reply.is_success:
                    await reply.aread()
                    raise of_response(name, reply, reply.text)
                yield reply
        except (httpx.HTTPError, httpx.InvalidURL, msgspec.DecodeError) as error:
            cause = str(error) or type(error).__name__
            raise ProviderError(f"{name} at {provider.host}: {cause}") from error

    def _http(self, provider: Provider) -> httpx.AsyncClient:
        local, secure = kind = provider.is_local, provider.base_url.startswith("https:")
        if kind not in self._clients:
            # What is meant for this machine must not leave it through a proxy.
            # The supervisor limits how many children run, so connections need no limit.
            self._clients[kind] = httpx.AsyncClient(
                timeout=TIMEOUT,
                trust_env=not local,
                limits=httpx.Limits(max_connections=None),
                # Certificates are slow to load, so plain HTTP gets a context that trusts nobody.
                verify=httpx.create_ssl_context()
                if secure
                else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
            )
        return self._clients[kind]


class _Silence:
    def __init__(self, tell: Callable[[float], None]) -> None:
        self._tell = tell
        self._timer = asyncio.get_running_loop().call_later(SILENCE_SECONDS, self._grow, 1)

    def begin_again(self) -> None:
        self.close()
        self._timer = asyncio.get_running_loop().call_later(SILENCE_SECONDS, self._grow, 1)

    def close(self) -> None:
        self._timer.cancel()

    def _grow(self, spans: int) -> None:
        self._tell(seconds := spans * SILENCE_SECONDS)
        self._timer = asyncio.get_running_loop().call_later(seconds, self._grow, 2 * spans)
