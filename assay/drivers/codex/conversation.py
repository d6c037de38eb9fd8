"""What Codex's requests say."""

import json
import re

from assay.contract.observations import ChildResult, DelegationForm, Refusal, Speaker, State
from assay.drivers.kit.calls import past_calls
from assay.provider import Exchange, Message

ROOT = "/root"
SPAWN, WAIT = "collaboration.spawn_agent", "collaboration.wait_agent"
_MAIL = re.compile(r"Message Type: (\w+)\nTask name: \S+\nSender: (\S+)\nPayload:\n(.*)", re.DOTALL)
_REFUSALS = {
    Refusal.UNKNOWN_AGENT: "unknown agent_type",
    Refusal.NO_MODEL: "Unknown model|There is no model called",
    Refusal.UNREACHABLE_CHILD: "agent path .* not found|agent with id .* not found",
    Refusal.CONCURRENCY_LIMIT: "thread limit reached",
    Refusal.DUPLICATE_NAME: "already exists",
}
_NEUTRAL = {"exec_command": "shell", "apply_patch": "write", SPAWN: "task"}
_HARMLESS = re.compile(r"(collaboration|goals|message_user)\.|view_image|list_|web_search|request_")


def speaker(request: Exchange) -> Speaker:
    said = json.loads(request.headers.get("x-codex-turn-metadata", "{}"))
    # The terminal asks for a title in a hidden thread, which has tools and could start children.
    is_aside = said.get("thread_source") == "thread_title" or not request.tools
    if is_aside or said.get("request_kind", "turn") != "turn":
        return Speaker.AUXILIARY
    return Speaker.CHILD if "x-openai-subagent" in request.headers else Speaker.PARENT


def name_in(path: str) -> str:
    """Codex takes no capital letter in a name."""
    return path.rpartition("/")[2].capitalize()


def path_in(answer: str | None) -> str | None:
    found = re.match(r'\{"task_name":"([^"]+)"', answer or "")
    return found and found[1]


def id_of(child: str, request: Exchange) -> str | None:
    paths = (path_in(request.tool_result(call.id)) for call in past_calls(request, SPAWN))
    return next((each for each in paths if each and name_in(each) == child), None)


def is_a_prompt(message: Message) -> bool:
    """Whether it begins a turn, unlike a result or a note of the runtime's."""
    mail = _MAIL.match(message.text)
    is_own = mail[1] == "NEW_TASK" if mail else not message.text.startswith("<")
    return message.role == "user" and is_own


def sender_of_result(message: Message) -> str | None:
    mail = _MAIL.match(message.text) if message.role == "user" else None
    return mail[2] if mail and mail[1] == "FINAL_ANSWER" else None


def results(request: Exchange) -> list[ChildResult]:
    names = {call.id: call.arguments.get("task_name", "") for call in past_calls(request, SPAWN)}
    told = []
    for message in request.messages:
        if sender := sender_of_result(message):
            has_failed = message.text.partition("Payload:\n")[2].startswith("Agent errored:")
            state = State.FAILED if has_failed else State.SUCCEEDED
            told.append(ChildResult(name_in(sender), state, message.text))
        # In a fork, the call that has started it has the answer "aborted".
        elif (
            message.tool_call_id in names
            and not path_in(message.text)
            and message.text != "aborted"
        ):
            name = name_in(names[message.tool_call_id])
            told.append(ChildResult(name, State.FAILED, message.text))
    return told


def refusal(text: str) -> Refusal | None:
    return next((cause for cause, phrase in _REFUSALS.items() if re.search(phrase, text)), None)


def offered(request: Exchange) -> dict[str, bool]:
    return {_NEUTRAL.get(name, name): not _HARMLESS.match(name) for name in request.tools}


def delegation_form(request: Exchange) -> DelegationForm:
    properties = request.tools[SPAWN]["parameters"]["properties"]
    listed = properties.get("agent_type", {}).get("description", "")
    agents = tuple(re.findall(r"(?m)^(\S+): \{$", listed))
    return DelegationForm(False, True, frozenset(properties), None, agents)


def is_list(answer: str) -> bool:
    return answer.startswith('{"agents":')


def listed_state(listing: str, child: str) -> str | None:
    listed = json.loads(listing.partition("\n")[0])["agents"] if is_list(listing) else []
    for each in listed:
        if name_in(each["agent_name"]) == name_in(child):
            state = each["agent_status"]
            return str(next(iter(state)) if isinstance(state, dict) else state)
    return None


def cancel_outcome(answer: str, child: str) -> str | None:
    if re.search(rf"/{re.escape(name_in(child).lower())}` not found", answer):
        return "missing"
    return "stopped" if "previous_status" in answer else None
