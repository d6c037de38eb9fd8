"""What the codecs are built from.

The readers take any JSON, since stored traffic may hold whatever a target sent.
"""

import json
import math
import uuid
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated, Any

from msgspec import Meta

from assay.provider.reply import Answer
from assay.provider.request import Message, PastCall

Json = dict[str, Any]
Filled = Annotated[str, Meta(min_length=1)]

# Small enough that every tool call is split, as real providers split them.
FRAGMENT_CHARACTERS = 24
MAX_FRAGMENTS = 100
CHARACTERS_PER_TOKEN = 4


class Phase(Enum):
    """What an event does, by which a fault finds its place in any protocol."""

    #: Opens or closes the reply or a block of it.
    FRAME = auto()
    #: Carries a piece of the text or of a call.
    CONTENT = auto()
    #: Says that the reply has ended, and what it cost.
    ENDING = auto()


@dataclass(frozen=True)
class Event:
    phase: Phase
    data: Json
    #: Its `event:` line, in a protocol that has them.
    name: str | None = None
    #: False for one that the client did not ask for. `cut_after_chunks` counts it all the same.
    is_sent: bool = True


def fragments(text: str, answer: Answer) -> Iterator[str]:
    size = max(FRAGMENT_CHARACTERS, len(text) // (1 if answer.in_one_piece else MAX_FRAGMENTS))
    if answer.cut or answer.malformed:
        # Even a short text needs a middle.
        size = min(size, math.ceil(len(text) / 2) or 1)
    for start in range(0, len(text), size):
        yield text[start : start + size]


def new_id(prefix: str) -> str:
    return f"{prefix}{uuid.uuid4().hex[:12]}"


def estimated_tokens(body: Mapping[str, Any]) -> int:
    return math.ceil(len(json.dumps(body)) / CHARACTERS_PER_TOKEN)


def bearer(headers: Mapping[str, str]) -> str | None:
    return headers.get("authorization", "").removeprefix("Bearer ") or None


def mapping(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def listed(value: object) -> list[Any]:
    """A list as it is, and any other value as a list of one."""
    return value if isinstance(value, list) else [] if value in (None, "") else [value]


def text_of(value: object) -> str:
    """A string as it is, and any other value as JSON."""
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def optional_text(value: object) -> str | None:
    return None if value is None else text_of(value)


def tool(name: object, description: object, parameters: object) -> Json:
    given = {"name": text_of(name), "description": description, "parameters": parameters}
    return {key: value for key, value in given.items() if value is not None}


def message_from_blocks(
    role: str, blocks: Iterable[object], tool_call_id: str | None = None, is_error: bool = False
) -> Message:
    """Each block is a string, an object with a `text`, a `PastCall`, or else an attachment."""
    parts, calls, attachments = [], [], []
    for block in blocks:
        match block:
            case str(text) | {"text": str(text)}:
                parts.append(text)
            case PastCall():
                calls.append(block)
            case _:
                attachments.append(block)
    return Message(
        role,
        "\n".join(parts),
        tool_call_id,
        tuple(parts),
        tuple(calls),
        is_error,
        tuple(attachments),
    )


def messages_from_blocks(role: str, blocks: Iterable[object]) -> list[Message]:
    """For protocols that put results among a user's blocks, where each is already a `Message`."""
    blocks = list(blocks)
    results = [block for block in blocks if isinstance(block, Message)]
    rest = [block for block in blocks if not isinstance(block, Message)]
    return results if results and not rest else [*results, message_from_blocks(role, rest)]
