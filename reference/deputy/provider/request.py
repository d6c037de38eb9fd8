"""A request in the form of Chat Completions."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from deputy.config.models import Model
from deputy.routing import Route, is_of_openai
from deputy.transcript.messages import AssistantMessage, Message, ToolResult


@dataclass(frozen=True)
class Request:
    model: Model
    route: Route
    system_prompt: str
    messages: Sequence[Message]
    tools: Sequence[dict[str, Any]]
    forced_tool: str | None = None


def body_of(request: Request) -> dict[str, Any]:
    route, entry = request.route, request.model.entry
    system = {"role": "system", "content": request.system_prompt}
    tools = [] if entry.supports_tools is False else request.tools
    body = {
        "model": entry.id,
        "messages": [system, *(_on_the_wire(each, request.model) for each in request.messages)],
        "tools": [{"type": "function", "function": tool} for tool in tools],
        "tool_choice": request.forced_tool
        and {"type": "function", "function": {"name": request.forced_tool}},
        "stream": True,
        "stream_options": {"include_usage": True},
        # OpenAI's newer models refuse the one, and Ollama ignores the other.
        "max_completion_tokens" if is_of_openai(entry.id) else "max_tokens": entry.max_tokens,
        "reasoning_effort": route.effort,
        "service_tier": route.tier_on_the_wire,
        "provider": route.upstream and {"only": [route.upstream]},
    }
    return {key: value for key, value in body.items() if value}


def _on_the_wire(message: Message, model: Model) -> dict[str, Any]:
    if isinstance(message, ToolResult):
        return {"role": "tool", "tool_call_id": message.tool_call_id, "content": message.text}
    if not isinstance(message, AssistantMessage):
        return {"role": "user", "content": message.text}
    # A model may need its own reasoning back, and would refuse that of another.
    is_own = (message.provider, message.model) == (model.provider_name, model.entry.id)
    calls = [
        {
            "id": call.id,
            "type": "function",
            "function": {"name": call.name, "arguments": json.dumps(call.arguments)},
        }
        | ({"extra_content": call.extra} if is_own and call.extra else {})
        for call in message.tool_calls
    ]
    said = {"role": "assistant", "content": message.text} | (message.reasoning if is_own else {})
    return said | ({"tool_calls": calls} if calls else {})
