"""The messages of a conversation, as they are saved and sent to RPC clients."""

from typing import Any

import msgspec


class Text(msgspec.Struct, frozen=True, tag="text"):
    text: str


class ToolCall(msgspec.Struct, frozen=True, tag="toolCall", omit_defaults=True):
    id: str
    name: str
    #: The raw text, when the model sent something that is not a JSON object.
    arguments: dict[str, Any] | str
    #: What its provider wants back with it.
    extra: dict[str, Any] | None = None


class Usage(msgspec.Struct, frozen=True):
    input: int = 0
    output: int = 0
    cost: float = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(self.input + other.input, self.output + other.output, self.cost + other.cost)


class _Message(msgspec.Struct, frozen=True, rename="camel", tag_field="role"):
    content: tuple[Text | ToolCall, ...]

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.content if isinstance(part, Text))


class UserMessage(_Message, frozen=True, tag="user"):
    pass


class Notice(_Message, frozen=True, tag="custom"):
    """Something that the runtime tells the model, such as a background result."""

    custom_type: str


class AssistantMessage(_Message, frozen=True, tag="assistant"):
    provider: str
    model: str
    usage: Usage
    #: Whether it broke off at the model's limit of output.
    is_cut: bool = False
    #: Under the provider's own keys, to be sent back as it came.
    reasoning: dict[str, Any] = {}

    @property
    def tool_calls(self) -> list[ToolCall]:
        return [part for part in self.content if isinstance(part, ToolCall)]


class ToolResult(_Message, frozen=True, tag="toolResult"):
    tool_call_id: str
    tool_name: str
    is_error: bool = False
    details: Any = None


Message = UserMessage | Notice | AssistantMessage | ToolResult


def user_message(text: str) -> UserMessage:
    return UserMessage((Text(text),))


def notice(kind: str, text: str) -> Notice:
    return Notice((Text(text),), kind)
