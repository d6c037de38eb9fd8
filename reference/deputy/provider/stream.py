"""Putting a reply together from its stream. Any field of a chunk may be null, or missing."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import msgspec

from deputy.config.models import Cost, Model
from deputy.provider.errors import ProviderError, of_stream
from deputy.transcript.messages import AssistantMessage, Text, ToolCall, Usage


class _Function(msgspec.Struct):
    name: str | None = None
    arguments: str | None = None


class _CallDelta(msgspec.Struct):
    index: int | None = None
    id: str | None = None
    function: _Function | None = None
    #: Gemini's thought signature.
    extra_content: dict[str, Any] | None = None


class _Delta(msgspec.Struct):
    content: str | None = None
    refusal: str | None = None
    tool_calls: list[_CallDelta] | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None
    reasoning_details: list[Any] | None = None
    extra_content: dict[str, Any] | None = None


class _Choice(msgspec.Struct):
    delta: _Delta | None = None
    finish_reason: str | None = None


class _PromptDetails(msgspec.Struct):
    cached_tokens: int | None = None


class _Usage(msgspec.Struct):
    #: Cached ones included.
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    prompt_tokens_details: _PromptDetails | None = None

    def priced(self, cost: Cost) -> Usage:
        read, written = self.prompt_tokens or 0, self.completion_tokens or 0
        cached = (self.prompt_tokens_details or _PromptDetails()).cached_tokens or 0
        return Usage(read, written, cost.of(read - cached, cached, written))


class _Chunk(msgspec.Struct):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    error: Any = None


@dataclass
class _Call:
    index: int | None
    id: str | None
    name: str = ""
    raw: str = ""
    extra: dict[str, Any] | None = None

    def whole(self) -> ToolCall:
        call_id = self.id or f"call_{os.urandom(12).hex()}"
        try:
            arguments = msgspec.json.decode(self.raw or "{}", type=dict[str, Any])
        except msgspec.DecodeError:
            return ToolCall(call_id, self.name, self.raw, self.extra)
        return ToolCall(call_id, self.name, arguments, self.extra)


class Reply:
    def __init__(self, on_text: Callable[[str], None]) -> None:
        self._on_text = on_text
        self._text = self._refusal = ""
        self._calls: list[_Call] = []
        self._reasoning: dict[str, Any] = {}
        self._usage = _Usage()
        self._ending: str | None = None

    def take(self, data: str) -> None:
        """Takes the data of one event."""
        chunk = msgspec.json.decode(data, type=_Chunk)
        if chunk.error:
            raise of_stream(chunk.error)
        self._usage = chunk.usage or self._usage
        for choice in chunk.choices or ():
            self._ending = self._ending or choice.finish_reason
            self._take_delta(choice.delta or _Delta())

    def whole(self, model: Model) -> AssistantMessage:
        if self._refusal or self._ending == "content_filter":
            why = self._refusal or "its content filter has stopped the reply"
            raise ProviderError(f"{model.name} refused: {why}", passing=False)
        if self._ending in (None, "", "error", "abort", "insufficient_system_resource"):
            raise ProviderError("the stream ended before the reply did")
        return AssistantMessage(
            (*([Text(self._text)] if self._text else []), *(each.whole() for each in self._calls)),
            model.provider_name,
            model.entry.id,
            self._usage.priced(model.entry.cost),
            self._ending in ("length", "max_tokens", "model_length"),
            self._reasoning,
        )

    def _take_delta(self, delta: _Delta) -> None:
        if delta.content:
            self._text += delta.content
            self._on_text(delta.content)
        self._refusal += delta.refusal or ""
        for key in ("reasoning_content", "reasoning", "reasoning_details"):
            if more := getattr(delta, key):
                self._reasoning[key] = (
                    self._reasoning[key] + more if key in self._reasoning else more
                )
        if delta.extra_content:
            self._reasoning["extra_content"] = delta.extra_content
        for piece in delta.tool_calls or ():
            call, function = self._call_of(piece), piece.function or _Function()
            call.id, call.extra = call.id or piece.id, piece.extra_content or call.extra
            call.name = call.name or function.name or ""
            call.raw += function.arguments or ""

    def _call_of(self, piece: _CallDelta) -> _Call:
        """Some servers number no call, or all alike. Then a new id or a name begins the next."""
        last = next((each for each in reversed(self._calls) if each.index == piece.index), None)
        if last and piece.id and last.id:
            last = next(
                (e for e in self._calls if (e.index, e.id) == (piece.index, piece.id)), None
            )
        elif last and last.name and piece.function and piece.function.name:
            # Others repeat the name in each piece of one call.
            is_done = isinstance(last.whole().arguments, dict) and (last.raw or piece.index is None)
            last = None if is_done else last
        if last is None:
            self._calls.append(last := _Call(piece.index, piece.id))
        return last
