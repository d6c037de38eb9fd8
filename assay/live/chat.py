"""Chat Completions with one model."""

from dataclasses import dataclass
from typing import Any

import msgspec

from assay.live.endpoint import Endpoint, Inconclusive, Response, decode


class Function(msgspec.Struct):
    name: str
    arguments: str


class Call(msgspec.Struct):
    id: str
    function: Function


class Message(msgspec.Struct):
    content: str | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None
    tool_calls: list[Call] | None = None

    @property
    def has_words(self) -> bool:
        return bool(self.content or self.reasoning or self.reasoning_content)


class Choice(msgspec.Struct):
    message: Message | None = None
    delta: Message | None = None
    finish_reason: str | None = None


class Usage(msgspec.Struct):
    prompt_tokens: int | None = None


class Completion(msgspec.Struct):
    """A whole reply, or one event of a stream."""

    model: str | None = None
    choices: list[Choice] = []
    usage: Usage | None = None
    error: Any = None


@dataclass(frozen=True)
class Reply:
    message: Message
    model: str | None
    prompt_tokens: int | None
    ran_out: bool

    @property
    def text(self) -> str:
        return self.message.content or ""


@dataclass
class Chat:
    endpoint: Endpoint
    model: str
    reply_tokens: int
    limit_field: str = "max_tokens"

    def send(self, content: object, **fields: object) -> Response:
        body = {
            "model": self.model,
            "messages": [{"role": "user", "content": content}],
            self.limit_field: self.reply_tokens,
        }
        return self.endpoint.send("chat/completions", body | fields)

    def ask(self, content: object, **fields: object) -> Reply:
        return self.read(self.send(content, **fields))

    def read(self, response: Response) -> Reply:
        whole = decode(response.body, Completion) or Completion()
        choice = next(iter(whole.choices), Choice())
        if whole.error or choice.message is None or choice.finish_reason == "error":
            shown = self.endpoint.access.quote(response.body.decode(errors="replace"))
            raise Inconclusive(f"the answer is not a chat completion: {shown}")
        counted = (whole.usage or Usage()).prompt_tokens
        return Reply(choice.message, whole.model, counted, choice.finish_reason == "length")

    def describe(self, reply: Reply) -> str:
        cut = ", and ran out of --reply-tokens" if reply.ran_out else ""
        return f'it said "{self.endpoint.access.quote(reply.text)}"{cut}'
