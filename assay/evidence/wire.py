"""Reads a scenario's wire.json, of any age, into values that are alike in every protocol."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import msgspec

from assay.provider.protocols.choice import CODECS
from assay.provider.request import Message, PastCall, Protocol, RawRequest, Request

#: Where a long value stands in `shared`, as the keys and positions that lead to it.
Path = list[str | int]


class RecordedCall(msgspec.Struct, frozen=True):
    """A call in a scripted reply."""

    name: str
    arguments: Any = None
    id: str = ""
    #: The arguments broke off where this text would have come.
    until: str | None = None


class RecordedReply(msgspec.Struct, frozen=True, rename="camel"):
    """A model's `text` and `tool_calls`, or else an HTTP `status` and its `message`."""

    held: bool = False
    text: str = ""
    tool_calls: tuple[RecordedCall, ...] = ()
    #: What was made to go wrong, in words. Release 0.1.0 did not record it.
    faults: tuple[str, ...] = ()
    status: int | None = None
    message: str = ""


@dataclass(frozen=True)
class RecordedExchange:
    """One request, and what became of it."""

    #: Whose script claimed it; None when nobody's did.
    actor: str | None
    provider: str
    protocol: Protocol
    path: str
    headers: Mapping[str, str]
    request: Request
    #: The rest of the body, without the conversation and the tools. It is for showing only.
    other_fields: Mapping[str, Any]
    #: None when it was unscripted.
    reply: RecordedReply | None
    #: `open`, `answered`, `cut` or `disconnected`.
    state: str
    received_at: float
    ended_at: float | None
    #: If the actor is a child, the agent that it is of.
    agent: str | None = None

    @property
    def destination(self) -> str:
        """`provider/model`."""
        return f"{self.provider}/{self.request.model}"

    def messages_shared_with(self, earlier: "RecordedExchange") -> int:
        """How many messages at its start are those of the earlier request."""
        pairs = list(zip(self.request.messages, earlier.request.messages, strict=False))
        differences = (n for n, (one, other) in enumerate(pairs) if vars(one) != vars(other))
        return next(differences, len(pairs))


@dataclass(frozen=True)
class Wire:
    """All the traffic of one scenario."""

    #: In order of arrival.
    exchanges: list[RecordedExchange]
    #: The first line of each request that the target tried to send through the proxy.
    trapped: list[str]


def read_wire(text: str) -> Wire:
    """The traffic in the text of a wire.json. Raises `ValueError` if it is not one."""
    # Unlike msgspec, json reads back the lone surrogates and NaNs that a target may have sent.
    log = msgspec.convert(json.loads(text), _Log)
    entries = sorted(log.requests, key=lambda each: each.received_at)
    try:
        return Wire([_exchange(each, log.shared) for each in entries], log.trapped)
    except (LookupError, TypeError) as error:
        raise ValueError(f"a request refers to what `shared` does not hold: {error!r}") from error


class _Call(msgspec.Struct):
    name: str
    arguments: str | Path
    id: str


class _Message(msgspec.Struct, rename="camel"):
    role: str
    parts: list[str | Path] = []
    calls: list[_Call] = []
    attachments: list[Any] = []
    tool_call_id: str | None = None
    is_error: bool = False


class _View(msgspec.Struct, rename="camel"):
    model: str
    messages: list[str]
    tools: list[str]
    effort: str | None = None
    tier: str | None = None
    upstream: str | None = None
    forced_tool: bool = False
    streams: bool = False


class _Entry(msgspec.Struct, rename="camel"):
    actor: str | None
    provider: str
    path: str
    body: dict[str, Any]
    reply: RecordedReply | None
    state: str
    received_at: float
    ended_at: float | None
    headers: dict[str, str] = {}
    # Release 0.1.0 spoke one protocol, and stored no view.
    protocol: Protocol = Protocol.CHAT_COMPLETIONS
    view: _View | None = None
    agent: str | None = None


class _Log(msgspec.Struct):
    requests: list[_Entry]
    shared: dict[str, Any]
    trapped: list[str] = []


def _exchange(entry: _Entry, shared: Mapping[str, Any]) -> RecordedExchange:
    repeated = CODECS[entry.protocol].REPEATED_FIELDS
    return RecordedExchange(
        actor=entry.actor,
        provider=entry.provider,
        protocol=entry.protocol,
        path=entry.path,
        headers=entry.headers,
        request=_from_view(entry.view, shared) if entry.view else _from_body(entry, shared),
        other_fields={key: each for key, each in entry.body.items() if key not in repeated},
        reply=entry.reply,
        state=entry.state,
        received_at=entry.received_at,
        ended_at=entry.ended_at,
        agent=entry.agent,
    )


def _from_body(entry: _Entry, shared: Mapping[str, Any]) -> Request:
    codec = CODECS[entry.protocol]
    filled = {
        name: [shared.get(key) for key in msgspec.convert(entry.body.get(name) or [], list[str])]
        for name in codec.REPEATED_FIELDS
    }
    return codec.request_from_raw(RawRequest(entry.path, entry.headers, entry.body | filled))


def _from_view(view: _View, shared: Mapping[str, Any]) -> Request:
    return Request(
        model=view.model,
        messages=tuple(_message(shared[key], shared) for key in view.messages),
        tools=tuple(_tool(shared[key], shared) for key in view.tools),
        effort=view.effort,
        tier=view.tier,
        upstream=view.upstream,
        forced_tool=view.forced_tool,
        streams=view.streams,
    )


def _message(stored: object, shared: Mapping[str, Any]) -> Message:
    message = msgspec.convert(stored, _Message)
    parts = tuple(_followed(part, shared) for part in message.parts)
    return Message(
        message.role,
        "\n".join(parts),
        message.tool_call_id,
        parts,
        tuple(PastCall(c.name, str(_followed(c.arguments, shared)), c.id) for c in message.calls),
        message.is_error,
        tuple(_followed(each, shared) for each in message.attachments),
    )


def _tool(stored: object, shared: Mapping[str, Any]) -> dict[str, Any]:
    fields = msgspec.convert(stored, dict[str, Any])
    tool = {name: _followed(value, shared) for name, value in fields.items()}
    return tool | {"name": str(tool["name"])}


def _followed(value: object, shared: Mapping[str, Any]) -> Any:
    """A list is a path, and anything else stands for itself."""
    if not isinstance(value, list):
        return value
    found: Any = shared
    for step in value:
        found = found[step]
    return found
