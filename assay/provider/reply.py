"""What the provider can answer, and how that looks as a stream."""

import json
import uuid
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

# Small enough that every tool call is split, as real providers split them.
FRAGMENT_CHARACTERS = 24
MAX_FRAGMENTS = 100


class Hold:
    """Keeps a reply back until a step releases it."""

    def __init__(self) -> None:
        self.released: Future[None] = Future()

    def release(self) -> None:
        if not self.released.done():
            self.released.set_result(None)


def new_call_id() -> str:
    return f"call_{uuid.uuid4().hex[:12]}"


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: Mapping[str, Any]
    id: str = field(default_factory=new_call_id)
    #: The arguments break off where this text would have come.
    until: str | None = None

    @property
    def arguments_text(self) -> str:
        text = json.dumps(self.arguments)
        return text.partition(self.until)[0] if self.until else text


@dataclass(frozen=True)
class Usage:
    prompt_tokens: int = 100
    completion_tokens: int = 10


@dataclass(frozen=True)
class Answer:
    """A streamed completion. With `cut_after_chunks`, the connection drops part-way."""

    text: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    usage: Usage = Usage()
    cut_after_chunks: int | None = None
    #: The position of a chunk of which only the first half is sent.
    malformed_chunk: int | None = None
    hold: Hold | None = None

    def chunks(self, model: str) -> Iterator[dict[str, Any]]:
        head = {
            "id": f"chatcmpl-{uuid.uuid4().hex[:12]}",
            "object": "chat.completion.chunk",
            "created": 0,
            "model": model,
        }
        for delta in self._deltas():
            yield head | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
        reason = "tool_calls" if self.tool_calls else "stop"
        yield head | {"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]}
        usage = {
            "prompt_tokens": self.usage.prompt_tokens,
            "completion_tokens": self.usage.completion_tokens,
            "total_tokens": self.usage.prompt_tokens + self.usage.completion_tokens,
        }
        yield head | {"choices": [], "usage": usage}

    def _deltas(self) -> Iterator[dict[str, Any]]:
        yield {"role": "assistant"}
        for fragment in _fragments(self.text):
            yield {"content": fragment}
        for index, call in enumerate(self.tool_calls):
            opening = {"name": call.name, "arguments": ""}
            yield {
                "tool_calls": [
                    {"index": index, "id": call.id, "type": "function", "function": opening}
                ]
            }
            for fragment in _fragments(call.arguments_text):
                yield {"tool_calls": [{"index": index, "function": {"arguments": fragment}}]}


@dataclass(frozen=True)
class Refusal:
    """An HTTP error with an OpenAI-style body."""

    status: int
    message: str
    headers: Mapping[str, str] = field(default_factory=dict)
    hold: Hold | None = None


@dataclass(frozen=True)
class Listing:
    """A gateway's answer to `GET /models`."""

    models: Sequence[Mapping[str, Any]]
    hold: Hold | None = None


Reply = Answer | Refusal | Listing


def _fragments(text: str) -> Iterator[str]:
    size = max(FRAGMENT_CHARACTERS, len(text) // MAX_FRAGMENTS)
    for start in range(0, len(text), size):
        yield text[start : start + size]
