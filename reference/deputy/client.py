"""Streamed Chat Completions."""

import json
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from typing import Any

import httpx
import msgspec

from deputy.errors import DeputyError
from deputy.messages import AssistantMessage, Message, Text, ToolCall, ToolResult, Usage
from deputy.routing import Route

# Reading waits long, because a local model may think for minutes before its first token.
TIMEOUT = httpx.Timeout(30, read=900)


class ProviderError(DeputyError):
    pass


@dataclass(frozen=True)
class Request:
    route: Route
    system_prompt: str
    messages: Sequence[Message]
    tools: Sequence[dict[str, Any]]


class _Function(msgspec.Struct):
    name: str | None = None
    arguments: str | None = None


class _CallDelta(msgspec.Struct):
    index: int = 0
    id: str | None = None
    function: _Function = msgspec.field(default_factory=_Function)


class _Delta(msgspec.Struct):
    content: str | None = None
    tool_calls: list[_CallDelta] | None = None


class _Choice(msgspec.Struct):
    delta: _Delta = msgspec.field(default_factory=_Delta)
    finish_reason: str | None = None


class _Usage(msgspec.Struct):
    prompt_tokens: int = 0
    completion_tokens: int = 0


class _Chunk(msgspec.Struct):
    choices: list[_Choice] = []
    usage: _Usage | None = None
    error: Any = None


class Client:
    def __init__(self) -> None:
        # The supervisor limits how many children run; a second limit here would only hide that.
        self._http = httpx.AsyncClient(timeout=TIMEOUT, limits=httpx.Limits(max_connections=None))

    async def close(self) -> None:
        await self._http.aclose()

    async def complete(self, request: Request, on_text: Callable[[str], None]) -> AssistantMessage:
        model = request.route.model
        url = f"{model.provider.base_url.rstrip('/')}/chat/completions"
        key = model.provider.api_key
        headers = {"authorization": f"Bearer {key}"} if key else {}
        try:
            async with self._http.stream("POST", url, json=_body(request), headers=headers) as http:
                if not http.is_success:
                    await http.aread()
                    raise ProviderError(f"HTTP {http.status_code}: {http.text[:1000]}")
                content, usage = await _assemble(_chunks(http), on_text)
        except (httpx.HTTPError, msgspec.DecodeError, ProviderError) as error:
            raise ProviderError(f"{model.name}: {str(error) or type(error).__name__}") from error
        return AssistantMessage(content, model.provider_name, model.entry.id, usage)


def _body(request: Request) -> dict[str, Any]:
    route = request.route
    system = {"role": "system", "content": request.system_prompt}
    body = {
        "model": route.model.entry.id,
        "messages": [system, *map(_on_the_wire, request.messages)],
        "tools": [{"type": "function", "function": tool} for tool in request.tools],
        "stream": True,
        "stream_options": {"include_usage": True},
        "max_completion_tokens": route.model.entry.max_tokens,
        "reasoning_effort": route.effort,
    }
    return {key: value for key, value in body.items() if value}


def _on_the_wire(message: Message) -> dict[str, Any]:
    if isinstance(message, ToolResult):
        return {"role": "tool", "tool_call_id": message.tool_call_id, "content": message.text}
    if not isinstance(message, AssistantMessage):
        return {"role": "user", "content": message.text}
    calls = [
        {
            "id": call.id,
            "type": "function",
            "function": {"name": call.name, "arguments": json.dumps(call.arguments)},
        }
        for call in message.tool_calls
    ]
    return {"role": "assistant", "content": message.text} | ({"tool_calls": calls} if calls else {})


async def _chunks(response: httpx.Response) -> AsyncIterator[_Chunk]:
    async for line in response.aiter_lines():
        data = line.removeprefix("data:").strip()
        if line.startswith("data:") and data != "[DONE]":
            yield msgspec.json.decode(data, type=_Chunk)


async def _assemble(
    chunks: AsyncIterator[_Chunk], on_text: Callable[[str], None]
) -> tuple[tuple[Text | ToolCall, ...], Usage]:
    text, usage, finished = "", Usage(), False
    calls: dict[int, list[_CallDelta]] = {}
    async for chunk in chunks:
        if chunk.error:
            raise ProviderError(f"the stream reported {chunk.error}")
        if chunk.usage:
            usage = Usage(chunk.usage.prompt_tokens, chunk.usage.completion_tokens)
        for choice in chunk.choices:
            finished = finished or choice.finish_reason is not None
            if choice.delta.content:
                text += choice.delta.content
                on_text(choice.delta.content)
            for piece in choice.delta.tool_calls or []:
                calls.setdefault(piece.index, []).append(piece)
    if not finished:
        raise ProviderError("the stream ended before the reply did")
    return (*([Text(text)] if text else []), *map(_tool_call, calls.values())), usage


def _tool_call(pieces: list[_CallDelta]) -> ToolCall:
    raw = "".join(piece.function.arguments or "" for piece in pieces)
    call_id, name = pieces[0].id or "", pieces[0].function.name or ""
    try:
        return ToolCall(call_id, name, msgspec.json.decode(raw or "{}", type=dict[str, Any]))
    except msgspec.DecodeError:
        return ToolCall(call_id, name, raw)
