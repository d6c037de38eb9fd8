"""What the provider can answer, in any protocol."""

import json
import uuid
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal, Self


class Hold:
    """Keeps a reply back until a step releases it."""

    def __init__(self) -> None:
        self.released: Future[None] = Future()

    def release(self) -> None:
        """Lets every reply that it holds go out, now and from now on. Waits for nothing."""
        if not self.released.done():
            self.released.set_result(None)


def new_call_id() -> str:
    return f"call_{uuid.uuid4().hex[:12]}"


@dataclass(frozen=True)
class ToolCall:
    """A call that the model makes. A tool in a namespace is named `NAMESPACE.TOOL`."""

    name: str
    arguments: Mapping[str, Any]
    id: str = field(default_factory=new_call_id)
    #: The arguments break off where this text would have come.
    until: str | None = None

    @property
    def arguments_text(self) -> str:
        """The arguments as JSON, as far as they go."""
        text = json.dumps(self.arguments)
        return text.partition(self.until)[0] if self.until else text

    @property
    def is_truncated(self) -> bool:
        """Whether `until` takes anything away."""
        return self.arguments_text != json.dumps(self.arguments)


@dataclass(frozen=True)
class Usage:
    """The tokens that a reply is billed for."""

    prompt_tokens: int = 100
    completion_tokens: int = 10
    #: Those of the prompt's tokens that were read from the provider's cache.
    cached_tokens: int = 0


class Cut(StrEnum):
    """Where in a reply the connection drops."""

    #: After the headers.
    BEFORE_ANYTHING = "before anything"
    #: After about half of its text and calls.
    IN_THE_MIDDLE = "in the middle"
    #: As late as can be while its last text or call is not yet known to be whole.
    BEFORE_THE_CLOSE = "before the close"
    #: After all of its text and calls, but before it says that it has ended.
    BEFORE_THE_END = "before the end"


@dataclass(frozen=True)
class Answer:
    """What the model says and calls, and what goes wrong on the way."""

    text: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    usage: Usage = Usage()
    #: Like `cut`, by counting the chunks of Chat Completions. In another protocol, 0 is before
    #: anything, more is in the middle, and less is before the end.
    cut_after_chunks: int | None = None
    #: Like `malformed`, by the position of a chunk of Chat Completions.
    malformed_chunk: int | None = None
    hold: Hold | None = None
    #: Whether it ends because the model has reached its limit of output.
    at_output_limit: bool = False
    #: What its calls mean, if a driver has made them.
    actions: tuple[Any, ...] = field(default=(), compare=False)
    cut: Cut | None = None
    #: Whether a piece in its middle is no valid JSON. The rest follows as usual.
    malformed: bool = False
    #: With a cut, the HTTP response ends in good order, as it does behind a gateway that gives up.
    cut_quietly: bool = False
    #: Whether each text and call is streamed whole, unless a fault needs a middle.
    in_one_piece: bool = False

    @property
    def is_cut(self) -> bool:
        """Whether the connection drops, however that was asked for."""
        return self.cut is not None or self.cut_after_chunks is not None

    @property
    def is_malformed(self) -> bool:
        """Whether a piece is no valid JSON, however that was asked for."""
        return self.malformed or self.malformed_chunk is not None

    @property
    def is_faulty(self) -> bool:
        """Whether it is cut, malformed or ended at the output limit."""
        return self.is_cut or self.is_malformed or self.at_output_limit


@dataclass(frozen=True)
class HttpError:
    """An HTTP error, with the body that the request's protocol gives to errors."""

    status: int
    message: str
    headers: Mapping[str, str] = field(default_factory=dict)
    hold: Hold | None = None
    #: Set by `final` and `overflow`, whose status or words depend on the protocol.
    meaning: Literal["final", "overflow"] | None = None

    @classmethod
    def final(cls, message: str, hold: Hold | None = None) -> Self:
        """An error that no client retries: 403 in Anthropic Messages, and otherwise 400."""
        return cls(400, message, hold=hold, meaning="final")

    @classmethod
    def overflow(cls, hold: Hold | None = None) -> Self:
        """The error for a request past the model's context, in words that its clients know."""
        message = "This model's maximum context length is 200000 tokens. Reduce the messages."
        return cls(400, message, hold=hold, meaning="overflow")


@dataclass(frozen=True)
class ModelList:
    """A gateway's answer to `GET /models`. Each model has at least an `id`."""

    models: Sequence[Mapping[str, Any]]
    hold: Hold | None = None


@dataclass(frozen=True)
class Housekeeping:
    """What the provider answers by itself, such as a count of tokens. No script is asked."""

    document: Mapping[str, Any]
    hold: Hold | None = None


Reply = Answer | HttpError | ModelList | Housekeeping
