"""A scenario's wire.json as requests to read, and as a timeline with a lane for each agent."""

from dataclasses import dataclass
from typing import Any

from assay.evidence.wire import RecordedExchange, RecordedReply, read_wire
from assay.provider.request import Message
from assay.report.page.texts import as_text

MAX_REQUESTS = 40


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
    wire = read_wire(text)
    exchanges = wire.exchanges[:MAX_REQUESTS]
    moments = _moments(exchanges)
    requests = []
    latest: dict[str | None, int] = {}
    for number, exchange in enumerate(exchanges, 1):
        previous = latest.get(exchange.actor)
        latest[exchange.actor] = number
        before = exchanges[previous - 1] if previous else None
        messages, tools = exchange.request.messages, exchange.request.tools
        repeated = exchange.messages_shared_with(before) if before else 0
        same_tools = before is not None and before.request.tools == tools
        ended = exchange.ended_at
        request = Request(
            number=number,
            actor=_actor(exchange),
            destination=exchange.destination,
            gist=_gist(exchange.reply),
            flags=_flags(exchange),
            seconds=exchange.received_at - exchanges[0].received_at,
            duration_seconds=None if ended is None else ended - exchange.received_at,
            first_moment=moments[number, "start"],
            last_moment=moments[number, "stop"],
            previous=previous,
            repeated_messages=repeated,
            messages=[_message(each) for each in messages[repeated:]],
            tools=None if same_tools else [_tool(each) for each in tools],
            settings=_settings(exchange),
            reply=_reply(exchange.reply),
        )
        requests.append(request)
    return Traffic(requests, len(wire.exchanges) - len(requests), list(dict.fromkeys(wire.trapped)))


def _actor(exchange: RecordedExchange) -> str:
    """With the scenario's own name for a child, since two may be of one agent."""
    actor = exchange.actor or "unknown agent"
    return f"{exchange.agent} ({actor})" if exchange.agent else actor


def _moments(exchanges: list[RecordedExchange]) -> dict[tuple[int, str], int]:
    """Replies take a millisecond and pauses take seconds, so a true scale would show nothing."""
    events = []
    for number, each in enumerate(exchanges, 1):
        ended = float("inf") if each.ended_at is None else max(each.ended_at, each.received_at)
        events += [(each.received_at, number, "start"), (ended, number, "stop")]
    return {(number, edge): place for place, (_, number, edge) in enumerate(sorted(events), 1)}


def _gist(reply: RecordedReply | None) -> str:
    if reply is None:
        return "no reply"
    if reply.status is not None:
        return f"HTTP {reply.status}"
    return ", ".join(call.name for call in reply.tool_calls) or "text"


def _flags(exchange: RecordedExchange) -> list[str]:
    reply = exchange.reply
    flags = {
        "unscripted": reply is None,
        "refused": reply is not None and (reply.status or 200) >= 400,
        "held": reply is not None and reply.held,
        exchange.state: exchange.state != "answered",
    }
    return [flag for flag, applies in flags.items() if applies]


def _reply(reply: RecordedReply | None) -> str:
    if reply is None:
        return "No reply was scripted for this request."
    if reply.status is not None:
        return f"HTTP {reply.status}: {reply.message}"
    calls = [f"{call.name} {as_text(call.arguments)}" for call in reply.tool_calls]
    faults = [f"[{fault}]" for fault in reply.faults]
    return "\n".join(filter(None, [reply.text, *calls, *faults]))


def _settings(exchange: RecordedExchange) -> str:
    headers = "\n".join(f"{name}: {value}" for name, value in exchange.headers.items())
    return f"{exchange.path}\n\n{headers}\n\n{as_text(exchange.other_fields)}"


def _message(message: Message) -> Passage:
    calls = [f"calls {call.name} {call.arguments_text}" for call in message.calls]
    text = "\n\n".join([*message.parts, *map(as_text, message.attachments), *calls])
    role = message.role
    return Passage(f"{role}, an error" if message.is_error else role, text)


def _tool(tool: dict[str, Any]) -> Passage:
    rest = {key: each for key, each in tool.items() if key not in ("name", "description")}
    return Passage(tool["name"], f"{as_text(tool.get('description', ''))}\n\n{as_text(rest)}")
