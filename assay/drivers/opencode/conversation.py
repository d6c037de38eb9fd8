"""opencode's tool calls, and what its requests say. A child's name is its call's description."""

import dataclasses
import re
from collections.abc import Iterator, Sequence

from assay.contract import CannotDrive, Site, actions
from assay.contract.observations import ChildResult, DelegationForm, Refusal, Speaker, State
from assay.drivers.kit.calls import Call, each_as_calls, last_words, past_calls
from assay.drivers.opencode.configuration import SERVER
from assay.provider import Answer, Exchange, ToolCall

_STATES = {"completed": State.SUCCEEDED, "error": State.FAILED, "cancelled": State.CANCELLED}
_TASK = re.compile(r'<task id="(\w+)" state="(\w+)">')
_REFUSALS = {
    Refusal.UNKNOWN_AGENT: "Unknown agent type",
    Refusal.NO_MODEL: "Model not found|ModelNotFound|There is no model called",
    Refusal.DISABLED_AGENT: "specified a rule which prevents",
}
_NEUTRAL = {"bash": "shell"}
_HARMLESS = ("read", "glob", "grep", "task", "skill", "todowrite", "question", "invalid")


def render(meant: Sequence[actions.Action], request: Exchange, site: Site) -> Answer:
    return last_words(meant) or each_as_calls(meant, lambda each: _calls(each, request, site))


def _calls(action: actions.Action, request: Exchange, site: Site) -> Iterator[Call]:
    where = {"background": True} if site.world.settings.background else {}
    match action:
        case actions.Delegate(items):
            for each in items:
                call = {"description": each.name, "prompt": each.text, "subagent_type": each.agent}
                yield "task", call | where
        case actions.Send(str(child), message):
            requests = [request, *site.provider.exchanges]
            starts = (call.arguments for each in requests for call in past_calls(each, "task"))
            start = next(each for each in starts if each.get("description") == child)
            task = next(filter(None, (id_of(child, each) for each in requests)), child)
            yield "task", start | {"prompt": message, "task_id": task} | where
        case actions.Read(path):
            yield "read", {"filePath": path}
        case actions.Write(path, content):
            yield "write", {"filePath": path, "content": content}
        case actions.Shell(command):
            yield (
                "bash",
                with_description(ToolCall("bash", {"command": command}), request).arguments,
            )
        case actions.CallServer(tool, text):
            yield f"{SERVER}_{tool}", {"text": text}
        case actions.CallExtension(tool):
            yield tool, {}
        case _:
            raise CannotDrive("a child's result is its last words, and it can send no message")


def with_description(call: ToolCall, request: Exchange) -> ToolCall:
    """Older releases want one for each command, and newer ones take none."""
    wanted = request.tools.get(call.name, {}).get("parameters", {}).get("required", ())
    more = {"description": "Run"} if "description" in wanted else {}
    return dataclasses.replace(call, arguments={**more, **call.arguments})


def speaker(request: Exchange) -> Speaker:
    is_child = "x-parent-session-id" in request.headers
    # A child may have no tools, but the prompts for a title or a summary describe no environment.
    if not (request.tools or (is_child and "<env>" in request.instructions)):
        return Speaker.AUXILIARY
    return Speaker.CHILD if is_child else Speaker.PARENT


def is_last_chance(request: Exchange) -> bool:
    return "MAXIMUM STEPS REACHED" in request.messages[-1].text


def _names(request: Exchange) -> dict[str, str]:
    return {each.id: each.arguments.get("description", "") for each in past_calls(request, "task")}


def id_of(child: str, request: Exchange) -> str | None:
    answers = (request.tool_result(call) for call, name in _names(request).items() if name == child)
    found = (
        re.match(r'(?:<task id="|task_id: |Subagent failed \(task_id: )(\w+)', a or "")
        for a in answers
    )
    return next((each[1] for each in found if each), None)


def results(request: Exchange) -> list[ChildResult]:
    names, told = _names(request), []
    for message in request.messages:
        if (name := names.get(message.tool_call_id or "")) and (state := state_in(message.text)):
            told.append(ChildResult(name, state, message.text))
        for part in message.parts if message.role == "user" else ():
            notice = re.match(rf"{_TASK.pattern}\n<summary>Background task \w+: (\w+)", part)
            if notice and notice[2] in _STATES:
                told.append(ChildResult(notice[3], _STATES[notice[2]], part))
    return told


def state_in(answer: str) -> State | None:
    """Of a call's answer. None while the child is at work."""
    if found := _TASK.match(answer):
        return _STATES.get(found[2])
    if answer.startswith("task_id: "):
        return None if "\nstate: running" in answer else State.SUCCEEDED
    is_stopped = re.search(
        "aborted|cancelled|interrupted", answer.partition("\n")[0], re.IGNORECASE
    )
    return State.CANCELLED if is_stopped else State.FAILED


def refusal(text: str) -> Refusal | None:
    return next((cause for cause, phrase in _REFUSALS.items() if re.search(phrase, text)), None)


def offered(request: Exchange) -> dict[str, bool]:
    return {_NEUTRAL.get(name, name): name not in _HARMLESS for name in request.tools}


def delegation_form(request: Exchange) -> DelegationForm:
    tool = request.tools["task"]
    agents = re.findall(r"(?m)^- (\S+): ", tool["description"].partition("Available agent")[2])
    return DelegationForm(
        False, True, frozenset(tool["parameters"]["properties"]), None, (*agents,)
    )
