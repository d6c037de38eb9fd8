"""Writes a scenario's wire.json: each request as it was sent, and in neutral terms."""

import json
from collections.abc import Sequence
from typing import Any

import msgspec

from assay.common import digests
from assay.evidence.wire import Path
from assay.provider.exchange import Exchange
from assay.provider.protocols.choice import CODECS, as_sent
from assay.provider.reply import Answer, Housekeeping, ModelList
from assay.provider.request import Message, Protocol

#: A text that is shorter takes less room than the path to it.
MIN_SHARED_CHARACTERS = 120
#: No protocol keeps a text or a schema deeper than this.
MAX_PATH_STEPS = 6


def wire_text(exchanges: Sequence[Exchange], trapped: Sequence[str]) -> str:
    """The text of wire.json."""
    shared = _Shared()
    requests = [_entry(each, shared) for each in exchanges]
    return json.dumps({"requests": requests, "trapped": trapped, "shared": shared.values}, indent=1)


class _Shared:
    """Each request repeats the tools and the history, which would dwarf everything else."""

    def __init__(self) -> None:
        self.values: dict[str, Any] = {}
        self._keys: dict[str, str] = {}
        self._paths: dict[str, Path] = {}

    def key(self, value: object) -> str:
        """Stores a piece of a body, and notes where the long values in it are."""
        text = json.dumps(value)
        if text not in self._keys:
            self._keys[text] = self.key_of_view(value)
            self._note(value, [self._keys[text]])
        return self._keys[text]

    def key_of_view(self, value: object) -> str:
        key = _digest(json.dumps(value))[:12]
        self.values[key] = value
        return key

    def path_or_value(self, value: object) -> object:
        """The path to a long value that a body holds too, and to any list: a list reads as one."""
        if path := self._paths.get(json.dumps(value)):
            return path
        return [self.key_of_view(value)] if isinstance(value, list) else value

    def _note(self, value: object, path: Path) -> None:
        text = json.dumps(value)
        if len(text) < MIN_SHARED_CHARACTERS:
            return
        self._paths.setdefault(text, path)
        if isinstance(value, dict | list) and len(path) < MAX_PATH_STEPS:
            for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
                self._note(inner, [*path, step])


def _digest(text: str) -> str:
    return digests.of_bytes(text.encode(errors="surrogatepass"))


def _entry(exchange: Exchange, shared: _Shared) -> dict[str, Any]:
    return {
        "actor": exchange.actor,
        "agent": exchange.agent,
        "provider": exchange.provider,
        "protocol": exchange.protocol,
        "path": exchange.path,
        "query": exchange.query,
        "headers": exchange.headers,
        "body": _body(exchange, shared),
        "view": _view(exchange, shared),
        "reply": _reply(exchange),
        "state": exchange.state,
        "receivedAt": exchange.received_at,
        "endedAt": exchange.ended_at,
    }


def _body(exchange: Exchange, shared: _Shared) -> dict[str, Any]:
    repeated = CODECS[exchange.protocol].REPEATED_FIELDS
    body = dict(exchange.body)
    if exchange.protocol is Protocol.CHAT_COMPLETIONS:
        # Readers that were written for 0.1.0 count on both lists.
        body |= {name: body.get(name) or [] for name in repeated}
    for name, value in body.items():
        if name in repeated:
            body[name] = (
                list(map(shared.key, value)) if isinstance(value, list) else shared.key(value)
            )
    return body


def _view(exchange: Exchange, shared: _Shared) -> dict[str, Any]:
    request = exchange.request
    tools = ({key: shared.path_or_value(each) for key, each in t.items()} for t in request.tools)
    return {
        "model": request.model,
        "effort": request.effort,
        "tier": request.tier,
        "upstream": request.upstream,
        "forcedTool": request.forced_tool,
        "streams": request.streams,
        "messages": [shared.key_of_view(_message(each, shared)) for each in request.messages],
        "tools": list(map(shared.key_of_view, tools)),
    }


def _message(message: Message, shared: _Shared) -> dict[str, Any]:
    optional = {
        "parts": [shared.path_or_value(part) for part in message.parts],
        "calls": [
            {"name": c.name, "arguments": shared.path_or_value(c.arguments_text), "id": c.id}
            for c in message.calls
        ],
        "attachments": [shared.path_or_value(each) for each in message.attachments],
        "toolCallId": message.tool_call_id,
        "isError": message.is_error,
    }
    return {"role": message.role} | {name: value for name, value in optional.items() if value}


def _reply(exchange: Exchange) -> dict[str, Any] | None:
    reply = exchange.reply
    if reply is None:
        return None
    held = {"held": reply.hold is not None}
    if isinstance(reply, Answer):
        calls = msgspec.to_builtins(reply.tool_calls)
        return held | {"text": reply.text, "toolCalls": calls, "faults": _faults(reply)}
    if isinstance(reply, ModelList):
        return held | {"status": 200, "message": json.dumps(reply.models)}
    if isinstance(reply, Housekeeping):
        return held | {"status": 200, "message": json.dumps(reply.document)}
    refusal = as_sent(exchange.protocol, reply)
    return held | {"status": refusal.status, "message": refusal.message}


def _faults(answer: Answer) -> list[str]:
    faults = {
        f"cut {answer.cut or f'at chunk {answer.cut_after_chunks}'}": answer.is_cut,
        "with no error": answer.is_cut and answer.cut_quietly,
        "malformed": answer.is_malformed,
        "ended at the output limit": answer.at_output_limit,
        "truncated arguments": any(call.is_truncated for call in answer.tool_calls),
    }
    return [fault for fault, applies in faults.items() if applies]
