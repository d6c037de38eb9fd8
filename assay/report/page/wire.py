"""A scenario's wire.json as requests to read, and as a timeline with a lane for each agent."""

import json
from dataclasses import dataclass
from typing import Any

import msgspec

from assay.report.page.texts import as_text

MAX_REQUESTS = 40


class _Call(msgspec.Struct):
    name: str
    arguments: Any = None


class _Reply(msgspec.Struct, rename="camel"):
    held: bool = False
    text: str = ""
    tool_calls: tuple[_Call, ...] = ()
    status: int | None = None
    message: str = ""


class _Exchange(msgspec.Struct, rename="camel"):
    actor: str | None
    provider: str
    path: str
    body: dict[str, Any]
    reply: _Reply | None
    state: str
    received_at: float
    ended_at: float | None
    headers: dict[str, str] = {}

    def shared_keys(self, field: str) -> list[str]:
        return msgspec.convert(self.body.get(field) or [], list[str])


class _Log(msgspec.Struct):
    requests: list[_Exchange]
    shared: dict[str, Any]
    trapped: list[str] = []


@dataclass(frozen=True)
class Passage:
    title: str
    text: str


@dataclass(frozen=True)
class Request:
    number: int
    actor: str
    destination: str
    #: The reply in a word or two.
    gist: str
    #: What was unusual: held, cut, disconnected, open, refused or unscripted.
    flags: list[str]
    seconds: float
    #: None if it never ended.
    duration_seconds: float | None
    #: Its start and end among the starts and ends of all requests, counted from 1.
    first_moment: int
    last_moment: int
    #: The same agent's request before this one. Only what differs from that is given.
    previous: int | None
    repeated_messages: int
    messages: list[Passage]
    #: None when they are those of the previous request.
    tools: list[Passage] | None
    settings: str
    reply: str


@dataclass(frozen=True)
class Traffic:
    requests: list[Request]
    left_out: int
    trapped: list[str]

    @property
    def lanes(self) -> dict[str, list[Request]]:
        lanes: dict[str, list[Request]] = {}
        for request in self.requests:
            lanes.setdefault(request.actor, []).append(request)
        return lanes


def read_traffic(text: str) -> Traffic:
    # Unlike msgspec, json reads back the lone surrogates and NaNs that a target may have sent.
    log = msgspec.convert(json.loads(text), _Log)
    exchanges = sorted(log.requests, key=lambda each: each.received_at)[:MAX_REQUESTS]
    moments = _moments(exchanges)
    requests = []
    latest: dict[str | None, int] = {}
    for number, exchange in enumerate(exchanges, 1):
        previous = latest.get(exchange.actor)
        latest[exchange.actor] = number
        before = exchanges[previous - 1] if previous else None
        messages, tools = exchange.shared_keys("messages"), exchange.shared_keys("tools")
        repeated = _common_start(messages, before.shared_keys("messages")) if before else 0
        same_tools = before is not None and before.shared_keys("tools") == tools
        ended = exchange.ended_at
        request = Request(
            number=number,
            actor=exchange.actor or "unknown agent",
            destination=f"{exchange.provider}/{exchange.body.get('model', '')}",
            gist=_gist(exchange.reply),
            flags=_flags(exchange),
            seconds=exchange.received_at - exchanges[0].received_at,
            duration_seconds=None if ended is None else ended - exchange.received_at,
            first_moment=moments[number, "start"],
            last_moment=moments[number, "stop"],
            previous=previous,
            repeated_messages=repeated,
            messages=[_message(log.shared.get(key)) for key in messages[repeated:]],
            tools=None if same_tools else [_tool(log.shared.get(key)) for key in tools],
            settings=_settings(exchange),
            reply=_reply(exchange.reply),
        )
        requests.append(request)
    return Traffic(requests, len(log.requests) - len(requests), list(dict.fromkeys(log.trapped)))


def _moments(exchanges: list[_Exchange]) -> dict[tuple[int, str], int]:
    """Replies take a millisecond and pauses take seconds, so a true scale would show nothing."""
    events = []
    for number, each in enumerate(exchanges, 1):
        ended = float("inf") if each.ended_at is None else max(each.ended_at, each.received_at)
        events += [(each.received_at, number, "start"), (ended, number, "stop")]
    return {(number, edge): place for place, (_, number, edge) in enumerate(sorted(events), 1)}


def _common_start(keys: list[str], others: list[str]) -> int:
    pairs = list(zip(keys, others, strict=False))
    return next((index for index, (one, other) in enumerate(pairs) if one != other), len(pairs))


def _gist(reply: _Reply | None) -> str:
    if reply is None:
        return "no reply"
    if reply.status is not None:
        return f"HTTP {reply.status}"
    return ", ".join(call.name for call in reply.tool_calls) or "text"


def _flags(exchange: _Exchange) -> list[str]:
    reply = exchange.reply
    flags = {
        "unscripted": reply is None,
        "refused": reply is not None and (reply.status or 200) >= 400,
        "held": reply is not None and reply.held,
        exchange.state: exchange.state != "answered",
    }
    return [flag for flag, applies in flags.items() if applies]


def _reply(reply: _Reply | None) -> str:
    if reply is None:
        return "No reply was scripted for this request."
    if reply.status is not None:
        return f"HTTP {reply.status}: {reply.message}"
    calls = [f"{call.name} {as_text(call.arguments)}" for call in reply.tool_calls]
    return "\n".join(filter(None, [reply.text, *calls]))


def _settings(exchange: _Exchange) -> str:
    fields = {key: each for key, each in exchange.body.items() if key not in ("messages", "tools")}
    headers = "\n".join(f"{name}: {value}" for name, value in exchange.headers.items())
    return f"{exchange.path}\n\n{headers}\n\n{as_text(fields)}"


def _message(message: object) -> Passage:
    if not isinstance(message, dict):
        return Passage("message", as_text(message))
    content, calls = message.get("content") or [], message.get("tool_calls") or []
    parts = [*_listed(content), *_listed(calls)]
    return Passage(str(message.get("role")), "\n\n".join(map(_part, parts)))


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _part(part: object) -> str:
    match part:
        case {"text": str(text)}:
            return text
        case {"function": {"name": name, "arguments": arguments}}:
            return f"calls {name} {as_text(arguments)}"
    return as_text(part)


def _tool(tool: object) -> Passage:
    match tool:
        case {"function": {"name": str(name), **rest}}:
            description = as_text(rest.pop("description", ""))
            return Passage(name, f"{description}\n\n{as_text(rest)}")
    return Passage("tool", as_text(tool))
