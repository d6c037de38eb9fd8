"""From a scripted reply to the one that is sent. The words are the driver's, and all else ours."""

import dataclasses
import re
from dataclasses import dataclass, field

from assay.contract import BaseDriver, Site
from assay.contract.inquiries import Inquiry
from assay.provider import Answer, Exchange, ToolCall
from assay.provider.reply import new_call_id
from assay.released import adapter


@dataclass(frozen=True)
class Draft(Answer):
    """A reply whose actions are put into words once its request has come."""

    #: The arguments of its calls break off where this text would have come.
    until: str | None = None
    #: What it was given as `tool_calls`, for steps of 0.1.0 to read. They may also replace those.
    early_calls: tuple[ToolCall, ...] = field(default=(), compare=False)


def rendered(driver: BaseDriver, reply: Answer, request: Exchange, site: Site) -> Answer:
    early = reply.early_calls if isinstance(reply, Draft) else ()
    if reply.tool_calls and reply.tool_calls is not early:
        words = adapter.fitted(driver, reply, request, site)
        text, calls = words.text, words.tool_calls
    else:
        words = driver.render(reply.actions, request, site)
        text = "\n".join(filter(None, [reply.text, words.text]))
        calls = adapter.with_ids_of(reply.tool_calls, words.tool_calls)
    if any(isinstance(call, Inquiry) for call in calls):
        return Answer(words.text, words.tool_calls)
    if isinstance(reply, Draft) and reply.until:
        calls = _broken_off(calls, reply.until)
    return dataclasses.replace(reply, text=text, tool_calls=calls)


def _broken_off(calls: tuple[ToolCall, ...], until: str) -> tuple[ToolCall, ...]:
    """Nothing follows the call in which a reply breaks off."""
    last = next(n for n, call in enumerate(calls) if until in call.arguments_text)
    return (*calls[:last], dataclasses.replace(calls[last], until=until))


def padded(reply: Answer, characters: int) -> Answer:
    """With longer ids. What a driver has put after the random part of one stays at its end."""
    if not characters:
        return reply
    calls = (
        dataclasses.replace(
            call, id=re.sub("^call_[0-9a-f]+", rf"\g<0>{'f' * characters}", call.id)
        )
        for call in reply.tool_calls
    )
    return dataclasses.replace(reply, tool_calls=tuple(calls))


def again(reply: Answer) -> Answer:
    """The same reply for one more request. A repeated call needs an id of its own."""
    if isinstance(reply, Draft) and reply.tool_calls is reply.early_calls:
        return dataclasses.replace(reply, tool_calls=())
    calls = (dataclasses.replace(call, id=new_call_id()) for call in reply.tool_calls)
    return dataclasses.replace(reply, tool_calls=tuple(calls))
