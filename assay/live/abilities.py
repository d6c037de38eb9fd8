"""Streaming, tool calls and images. Each gives a yes or a no with its proof, or is Inconclusive."""

import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass

from assay.live import picture
from assay.live.chat import Chat, Completion
from assay.live.endpoint import Inconclusive, Refused, decode
from assay.live.evidence import Ability, Answer

Observation = tuple[Answer, str]


@dataclass(frozen=True)
class Check:
    attempt: Callable[[Chat], Observation]
    #: A pattern for the ways in which servers name the ability.
    called: str

    def observe(self, chat: Chat, stated: Answer) -> Ability:
        try:
            return Ability(stated, *self.attempt(chat))
        except Inconclusive as error:
            denied = isinstance(error, Refused) and self._is_denied_by(error.message)
            return Ability(stated, "no" if denied else "unknown", str(error))

    def _is_denied_by(self, message: str) -> bool:
        """A refusal of this one request, say for the format of its image, denies nothing."""
        name = rf"""['"`]?\b(?:{self.called})\b['"`]?"""
        pattern = (
            rf"(?:not|n't) support {name}(?! \w)"
            rf"|{name} (?:is |are )?(?:not supported|unsupported|only supported by)"
        )
        return bool(re.search(pattern, message, re.IGNORECASE))


def _stream(chat: Chat) -> Observation:
    response = chat.send("Count from one to ten in words.", stream=True)
    if not response.content_type.lower().startswith("text/event-stream"):
        chat.read(response)
        return "no", "asked for a stream, it sent one whole reply"
    pieces, finished = 0, False
    for line in response.body.splitlines():
        data = line.removeprefix(b"data:").strip()
        if not line.startswith(b"data:") or data in (b"", b"[DONE]"):
            continue
        event = decode(data, Completion)
        if event is None or event.error:
            shown = chat.endpoint.access.quote(data.decode(errors="replace"))
            raise Inconclusive(f"the stream held an error or an unreadable event: {shown}")
        for choice in event.choices[:1]:
            pieces += bool(choice.delta and choice.delta.has_words)
            finished = finished or choice.finish_reason in ("stop", "length")
    if not finished:
        raise Inconclusive("the stream ended before the reply did")
    if pieces < 2:
        raise Inconclusive("the reply was not spread over several events")
    return "yes", f"the reply came in {pieces} events, and finished"


def _call_a_tool(chat: Chat) -> Observation:
    # The name is in the definition alone, so a call shows that the definition arrived.
    name, code = f"report_{secrets.token_hex(3)}", f"K{secrets.token_hex(3).upper()}"
    parameters = {
        "type": "object",
        "properties": {"code": {"type": "string"}},
        "required": ["code"],
    }
    function = {"name": name, "description": "Reports a code.", "parameters": parameters}
    reply = chat.ask(
        f"Report the code {code} by calling your tool.",
        tools=[{"type": "function", "function": function}],
    )
    if not reply.message.tool_calls:
        raise Inconclusive(f"the model called no tool; {chat.describe(reply)}")
    for call in reply.message.tool_calls:
        arguments = decode(call.function.arguments.encode(), dict[str, object])
        if call.function.name == name and arguments == {"code": code}:
            return "yes", "the model called the offered tool with the right argument"
    raise Inconclusive("the model called another tool, or with other arguments")


def _look(chat: Chat) -> Observation:
    stripes = picture.random_stripes()
    question = (
        f"The image has {len(stripes)} vertical stripes. Name their colours from left to right, "
        f"and say nothing else. Choose from: {', '.join(picture.COLOURS)}."
    )
    image = {"type": "image_url", "image_url": {"url": picture.data_url(stripes)}}
    reply = chat.ask([{"type": "text", "text": question}, image])
    named = [word for word in re.findall("[a-z]+", reply.text.lower()) if word in picture.COLOURS]
    if named != stripes:
        raise Inconclusive(f"the image was accepted, but not described; {chat.describe(reply)}")
    return "yes", f"the model named the {len(stripes)} random stripes of an image in order"


STREAMING = Check(_stream, "stream|streaming")
TOOLS = Check(_call_a_tool, "tools|tool use|(?:tool|function) call(?:s|ing)")
IMAGES = Check(_look, "images|image inputs?|image_url|vision")
