"""For runtimes in which a call starts one child, so that one delegation may be several calls."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from assay.contract import actions
from assay.provider import Answer, Exchange, PastCall, ToolCall
from assay.provider.reply import new_call_id

Call = tuple[str, Mapping[str, Any]]


def as_words(data: object) -> str:
    """A model would not put a text of many lines into JSON, where it would be one line."""
    texts = [*data.values()] if isinstance(data, dict) else []
    if len(texts) == 1 and isinstance(texts[0], str) and "\n" in texts[0]:
        return texts[0]
    return data if isinstance(data, str) else json.dumps(data)


def last_words(meant: Sequence[actions.Action]) -> Answer | None:
    """For a child that has no tool to finish with, and just says its result."""
    match meant:
        case [actions.Finish(data)] if data is not None:
            return Answer(as_words(data))
    return None


def each_as_calls(
    meant: Sequence[actions.Action], calls_of: Callable[[actions.Action], Iterable[Call]]
) -> Answer:
    """The ids of one action's calls begin alike, which shows a session what is one delegation."""
    calls: list[ToolCall] = []
    for action in meant:
        stem = new_call_id()
        calls += [ToolCall(*call, f"{stem}_{n}") for n, call in enumerate(calls_of(action))]
    return Answer(tool_calls=tuple(calls))


def stem_of(call_id: str) -> str:
    return "_".join(call_id.split("_")[:2])


def past_calls(request: Exchange, tool: str) -> list[PastCall]:
    return [call for message in request.messages for call in message.calls if call.name == tool]
