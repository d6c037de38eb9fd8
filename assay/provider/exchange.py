"""One request as the provider saw it, and what became of it."""

import dataclasses
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any

from assay.common.structured import within
from assay.provider.call_ids import Issued, restored
from assay.provider.protocols.choice import CODECS, protocol_of
from assay.provider.reply import Answer, Reply
from assay.provider.request import Message, Protocol, RawRequest, Request


class ExchangeState(StrEnum):
    """How far the reply has come."""

    OPEN = "open"
    ANSWERED = "answered"
    CUT = "cut"
    DISCONNECTED = "disconnected"


@dataclass
class Exchange:
    """A request and its reply. Its properties read alike in all protocols, and never wait."""

    provider: str
    path: str
    #: By their names in lower case.
    headers: dict[str, str]
    #: As it was sent. What reads this works in one protocol only.
    body: dict[str, Any]
    received_at: float
    #: Whose script claimed the request; None when nobody's did.
    actor: str | None = None
    #: None when the request was unscripted.
    reply: Reply | None = None
    state: ExchangeState = ExchangeState.OPEN
    answered_at: float | None = None
    ended_at: float | None = None
    #: Why the real API would refuse it, as this provider then does.
    objection: str | None = None
    query: dict[str, str] = field(default_factory=dict)
    #: If the actor is a child, the agent that it is of.
    agent: str | None = None

    @property
    def protocol(self) -> Protocol:
        """The protocol to which its path belongs; Chat Completions if the path is unknown."""
        return protocol_of(self.path, self.headers)

    @property
    def is_chat(self) -> bool:
        """Whether it asks a model for a reply, in any protocol."""
        return CODECS[self.protocol].is_generation(self.path)

    @property
    def lists_models(self) -> bool:
        """Whether it asks which models there are."""
        return self.path.endswith("/models")

    @property
    def unreadable(self) -> str | None:
        """Why the provider could not take it, in which case it seems to ask nothing."""
        return str(self.body["unreadable"]) if self.body.keys() == {"unreadable"} else None

    @property
    def credential(self) -> str | None:
        """The key, in whichever way its protocol lets a client send one."""
        return CODECS[self.protocol].credential_from_raw(self.raw)

    @property
    def key_headers(self) -> tuple[str, ...]:
        """The names of the headers in which its protocol takes a key."""
        return CODECS[self.protocol].KEY_HEADERS

    @property
    def raw(self) -> RawRequest:
        """What was sent, for a codec."""
        return RawRequest(self.path, self.headers, self.body, self.query)

    @cached_property
    def request(self) -> Request:
        """All that it asks. A request that is no chat has no messages and no tools."""
        request = CODECS[self.protocol].request_from_raw(self.raw)
        return request if self.is_chat else dataclasses.replace(request, messages=(), tools=())

    @property
    def model(self) -> str:
        """The model's id, or nothing."""
        return self.request.model

    @property
    def destination(self) -> str:
        """`provider/model`."""
        return f"{self.provider}/{self.model}"

    @property
    def effort(self) -> str | None:
        """The level of reasoning. For some models it is a number of tokens."""
        return self.request.effort

    @property
    def forced_tool(self) -> bool:
        """Whether the model is made to call one named tool."""
        return self.request.forced_tool

    @property
    def tier(self) -> str | None:
        """The tier of service."""
        return self.request.tier

    @property
    def upstream(self) -> str | None:
        """The providers to which a gateway is told to keep, joined by commas."""
        return self.request.upstream

    @property
    def streams(self) -> bool:
        """Whether it asks for the reply as a stream of events."""
        return self.request.streams

    @property
    def messages(self) -> list[Message]:
        """The conversation in order, with the system text wherever the protocol keeps that."""
        return list(self.request.messages)

    @cached_property
    def tools(self) -> dict[str, dict[str, Any]]:
        """The offered tools by name, each with its `description` and `parameters`."""
        return {tool["name"]: tool for tool in self.request.tools}

    @property
    def tool_names(self) -> list[str]:
        """The names of the offered tools, each as often as it is offered."""
        return [tool["name"] for tool in self.request.tools]

    def text(self, *roles: str) -> str:
        """The text of the messages with these roles."""
        return "\n".join(each.text for each in self.request.messages if each.role in roles)

    @property
    def instructions(self) -> str:
        """The system prompt, under either role that it may be sent in."""
        return self.text("system", "developer")

    @property
    def strings(self) -> list[str]:
        """Every text in it, even if it is no chat."""
        return [each for each in within(self.body) if isinstance(each, str)]

    def mentions(self, word: str) -> bool:
        """Whether the word is anywhere in the request, tool definitions and arguments included."""
        return json.dumps(word)[1:-1] in json.dumps(self.body)

    def tool_result(self, call_id: str) -> str | None:
        """The text of the result of that call, or None if the request holds none."""
        results = (each for each in self.request.messages if each.tool_call_id == call_id)
        return next((each.text for each in results), None)

    def recognise_calls(self, earlier: Sequence["Exchange"]) -> None:
        """For the provider: gives back to calls the ids that Gemini lets a client drop."""
        if self.protocol is Protocol.GEMINI:
            issued = [
                Issued(each.request.messages, each.reply.tool_calls)
                for each in earlier
                if isinstance(each.reply, Answer) and each.reply.tool_calls
            ]
            messages = restored(self.request.messages, issued)
            self.request = dataclasses.replace(self.request, messages=messages)
