"""Google's Gemini API: `generateContent` and `streamGenerateContent`."""

import email.utils
import re
import time
from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from assay.provider.protocols.pieces import (
    Event,
    Json,
    Phase,
    bearer,
    estimated_tokens,
    fragments,
    listed,
    mapping,
    message_from_blocks,
    messages_from_blocks,
    new_id,
    optional_text,
    text_of,
    tool,
)
from assay.provider.reply import Answer, HttpError, ModelList
from assay.provider.request import Message, PastCall, RawRequest, Request

KEY_HEADERS: tuple[str, ...] = ("x-goog-api-key", "authorization")
REPEATED_FIELDS: tuple[str, ...] = ("systemInstruction", "contents", "tools")
FINAL_STATUS = 400
TERMINATOR: str | None = None

_STREAM = ":streamGenerateContent"
_STATUSES = {
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    429: "RESOURCE_EXHAUSTED",
    503: "UNAVAILABLE",
    504: "DEADLINE_EXCEEDED",
}


def is_generation(path: str) -> bool:
    return path.endswith((":generateContent", _STREAM))


def credential_from_raw(raw: RawRequest) -> str | None:
    return raw.headers.get("x-goog-api-key") or raw.query.get("key") or bearer(raw.headers)


def request_from_raw(raw: RawRequest) -> Request:
    body = _fields(raw.body)
    system = listed(_fields(body.get("systemInstruction")).get("parts"))
    messages = [message_from_blocks("system", system)] if system else []
    thinking = _thinking(body)
    level = optional_text(thinking.get("thinkingLevel"))
    calling = _fields(_fields(body.get("toolConfig")).get("functionCallingConfig"))
    allowed = listed(calling.get("allowedFunctionNames"))
    return Request(
        model=_model(raw),
        messages=(*messages, *_messages_from_contents(listed(body.get("contents")))),
        tools=tuple(
            tool(
                each.get("name"),
                each.get("description"),
                each.get("parametersJsonSchema") or _json_schema(each.get("parameters")),
            )
            for each in _declarations(body)
        ),
        effort=level.lower() if level else optional_text(thinking.get("thinkingBudget")),
        tier=optional_text(body.get("serviceTier")),
        forced_tool=calling.get("mode") == "ANY" and len(allowed) == 1,
        streams=raw.path.endswith(_STREAM) and raw.query.get("alt") == "sse",
    )


def _fields(value: object) -> Json:
    """The API takes each of its own keys in snake case too."""
    return {
        re.sub("_([a-z])", lambda match: match[1].upper(), key): each
        for key, each in mapping(value).items()
    }


def _model(raw: RawRequest) -> str:
    return raw.path.partition("/models/")[2].rpartition(":")[0]


def _thinking(body: Json) -> Json:
    return _fields(_fields(body.get("generationConfig")).get("thinkingConfig"))


def _declarations(body: Json) -> Iterator[Json]:
    for group in map(_fields, listed(body.get("tools"))):
        yield from map(_fields, listed(group.get("functionDeclarations")))


def _json_schema(schema: object) -> object:
    """Gemini's own kind of schema spells its types in capitals, and its counts as strings."""
    if not isinstance(schema, dict):
        return schema
    converted = _fields(schema)
    for key, value in converted.items():
        if key == "type" and isinstance(value, str):
            converted[key] = [value.lower(), "null"] if schema.get("nullable") else value.lower()
        elif key == "properties":
            converted[key] = {name: _json_schema(each) for name, each in mapping(value).items()}
        elif key == "anyOf":
            converted[key] = [_json_schema(each) for each in listed(value)]
        elif key == "items":
            converted[key] = _json_schema(value)
        elif key.startswith(("min", "max")) and isinstance(value, str) and value.isdecimal():
            converted[key] = int(value)
    return converted


def _messages_from_contents(contents: list[object]) -> Iterator[Message]:
    unanswered: list[PastCall] = []
    for number, content in enumerate(map(mapping, contents)):
        blocks: list[object] = []
        for place, part in enumerate(listed(content.get("parts"))):
            fields = _fields(part)
            if call := mapping(fields.get("functionCall")):
                call_id = text_of(call.get("id") or f"contents[{number}].parts[{place}]")
                made = PastCall(text_of(call.get("name")), text_of(call.get("args") or {}), call_id)
                blocks.append(made)
            elif result := mapping(fields.get("functionResponse")):
                blocks.append(_message_from_result(result, unanswered))
            else:
                # A thought has a `text` too, but is nothing that was said.
                blocks.append({"thought": fields.get("text")} if fields.get("thought") else part)
        unanswered += [each for each in blocks if isinstance(each, PastCall)]
        role = "assistant" if content.get("role") == "model" else "user"
        yield from messages_from_blocks(role, blocks)


def _message_from_result(result: Json, unanswered: list[PastCall]) -> Message:
    """Takes its call out of `unanswered`: the one with its id, or else the first of its name."""
    by_id = [call for call in unanswered if call.id == result.get("id")]
    by_name = [call for call in unanswered if call.name == result.get("name")]
    call = next(iter(by_id or by_name), None)
    if call:
        unanswered.remove(call)
    response = result.get("response")
    failed = bool(mapping(response).get("error"))
    if isinstance(response, dict) and list(response) in (["output"], ["error"]):
        (response,) = response.values()
    blocks = [text_of(response), *listed(result.get("parts"))]
    return message_from_blocks(
        "tool", blocks, call.id if call else text_of(result.get("id")), failed
    )


def events_from_answer(answer: Answer, raw: RawRequest) -> Iterator[Event]:
    head = _head(raw)
    texts: list[Json] = [{"text": fragment} for fragment in fragments(answer.text, answer)]
    for part in texts + _call_parts(answer):
        yield Event(Phase.CONTENT, head | {"candidates": [_candidate([part])]})
    yield Event(Phase.ENDING, head | _ending([{"text": ""}], answer))


def document_from_answer(answer: Answer, raw: RawRequest) -> object:
    parts: list[Json] = [{"text": answer.text}] if answer.text else []
    document = _head(raw) | _ending(parts + _call_parts(answer) or [{"text": ""}], answer)
    # A stream that is not asked for as events is a list of its pieces.
    return [document] if raw.path.endswith(_STREAM) else document


def _head(raw: RawRequest) -> Json:
    return {"modelVersion": _model(raw), "responseId": new_id("")}


def _call_parts(answer: Answer) -> list[Json]:
    """The API never sends part of a call. It drops the call, and says so as it ends."""
    return [
        {"functionCall": {"id": call.id, "name": call.name, "args": dict(call.arguments)}}
        for call in answer.tool_calls
        if not call.is_truncated
    ]


def _candidate(parts: list[Json]) -> Json:
    return {"index": 0, "content": {"role": "model", "parts": parts}}


def _ending(parts: list[Json], answer: Answer) -> Json:
    truncated = any(call.is_truncated for call in answer.tool_calls)
    reason = "MALFORMED_FUNCTION_CALL" if truncated else "STOP"
    reason = "MAX_TOKENS" if answer.at_output_limit else reason
    usage = answer.usage
    return {
        "candidates": [_candidate(parts) | {"finishReason": reason}],
        "usageMetadata": {
            "promptTokenCount": usage.prompt_tokens,
            "cachedContentTokenCount": usage.cached_tokens,
            "candidatesTokenCount": usage.completion_tokens,
            "totalTokenCount": usage.prompt_tokens + usage.completion_tokens,
        },
    }


def document_from_refusal(refusal: HttpError) -> Json:
    other = "INTERNAL" if refusal.status >= 500 else "INVALID_ARGUMENT"
    message = refusal.message
    if refusal.meaning == "overflow":
        message = "The input token count exceeds the maximum number of tokens allowed (200000)."
    status = _STATUSES.get(refusal.status, other)
    error: Json = {"code": refusal.status, "message": message, "status": status}
    if wait := refusal.headers.get("retry-after"):
        # This API names a wait in the body.
        delay = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": _delay(wait)}
        error["details"] = [delay]
    return {"error": error}


def _delay(retry_after: str) -> str:
    if not (date := email.utils.parsedate_tz(retry_after)):
        return f"{retry_after}s"
    return f"{max(0, email.utils.mktime_tz(date) - time.time()):.3f}s"


def document_from_listing(listing: ModelList) -> Json:
    return {"models": [dict(each) | document_from_model(each["id"]) for each in listing.models]}


def document_from_model(model: str) -> Json:
    methods = ["generateContent", "countTokens"]
    return {"name": f"models/{model}", "displayName": model, "supportedGenerationMethods": methods}


def token_count_from_raw(raw: RawRequest) -> Json | None:
    asked = raw.path.endswith(":countTokens")
    return {"totalTokens": estimated_tokens(raw.body)} if asked else None


_TOOL_NAME = re.compile("[a-zA-Z_][a-zA-Z0-9_.:-]{0,127}")
# The last two are what older clients give to the turn that holds results.
_ROLES = ("", "user", "model", "function", "tool")


class _Content(msgspec.Struct):
    parts: Annotated[list[dict[str, Any]], Meta(min_length=1)] | dict[str, Any]
    role: str | None = None


class _Request(msgspec.Struct):
    contents: Annotated[list[_Content], Meta(min_length=1)] | _Content
    tools: list[dict[str, Any]] | dict[str, Any] | None = None


def objections_to_body(body: object) -> Iterator[str]:
    yield from _history_faults(listed(msgspec.convert(body, _Request).contents))
    fields = _fields(body)
    names = Counter(text_of(each.get("name")) for each in _declarations(fields))
    for each in _declarations(fields):
        name = text_of(each.get("name"))
        if not _TOOL_NAME.fullmatch(name):
            yield f"a tool cannot have the name {name!r}"
        if names[name] > 1:
            yield f"the tool {name} is offered twice"
        if each.get("parameters") and each.get("parametersJsonSchema"):
            yield f"the tool {name} has both `parameters` and `parametersJsonSchema`"
    thinking = _thinking(fields)
    if thinking.get("thinkingLevel") and thinking.get("thinkingBudget") is not None:
        yield "`thinkingLevel` and `thinkingBudget` are both given"


def _history_faults(contents: list[_Content]) -> Iterator[str]:
    awaited, after_model = 0, False
    for number, content in enumerate(contents):
        place, role = f"contents[{number}]", (content.role or "").lower()
        kinds = Counter(key for part in listed(content.parts) for key in _fields(part))
        if role not in _ROLES:
            yield f"{place} has the unknown role {content.role!r}"
        # A client may keep each piece of a streamed reply as an entry of its own.
        if role == "model" and after_model:
            awaited += kinds["functionCall"]
            continue
        if kinds["functionResponse"] != awaited:
            yield f"{place} has {kinds['functionResponse']} results for {awaited} calls"
        awaited, after_model = kinds["functionCall"], role == "model"
