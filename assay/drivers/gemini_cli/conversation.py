"""Gemini CLI's tool calls, and what its requests say. A child's name ends the id of its call."""

import dataclasses
import re
from collections.abc import Iterator, Sequence

from assay.contract import CannotDrive, Site, actions
from assay.contract.observations import ChildResult, DelegationForm, Refusal, Speaker, State
from assay.contract.world import server_tool
from assay.drivers.gemini_cli.configuration import TOOL_NAMES, tool_name
from assay.drivers.kit.calls import Call, as_words, each_as_calls, past_calls
from assay.provider import Answer, Exchange

INVOKE, COMPLETE = TOOL_NAMES["task"], TOOL_NAMES["result"]
_REFUSALS = {
    Refusal.UNKNOWN_AGENT: "Subagent '.*' not found",
    Refusal.TIME_LIMIT: "Termination Reason: TIMEOUT",
    Refusal.NO_MODEL: "There is no model called|ModelNotFound",
}
_HARMLESS = (
    *("read_file", "list_directory", "glob", "grep_search", INVOKE, COMPLETE, "update_topic"),
    *("google_web_search", "activate_skill"),
)


def render(meant: Sequence[actions.Action], request: Exchange, site: Site) -> Answer:
    names = (
        i.name for each in meant if isinstance(each, actions.Delegate) for i in each.assignments
    )
    calls = (
        dataclasses.replace(call, id=f"{call.id}_{next(names)}") if call.name == INVOKE else call
        for call in each_as_calls(meant, _calls).tool_calls
    )
    return Answer(tool_calls=tuple(calls))


def _calls(action: actions.Action) -> Iterator[Call]:
    match action:
        case actions.Delegate(items):
            yield from ((INVOKE, {"agent_name": each.agent, "prompt": each.text}) for each in items)
        case actions.Finish(data):
            yield COMPLETE, {} if data is None else {"result": as_words(data)}
        case actions.Read(path):
            yield "read_file", {"file_path": path}
        case actions.Write(path, content):
            yield "write_file", {"file_path": path, "content": content}
        case actions.Shell(command):
            yield "run_shell_command", {"command": command}
        case actions.CallServer(tool, text):
            yield tool_name(server_tool(tool)), {"text": text}
        case _:
            raise CannotDrive(f"Gemini CLI has no call for {type(action).__name__}")


def name_in(call_id: str) -> str:
    return call_id.rpartition("_")[2]


def is_last_chance(request: Exchange) -> bool:
    return "one final chance" in request.messages[-1].text


def speaker(request: Exchange) -> Speaker:
    if COMPLETE in request.tools:
        # After a time-out, the one more turn may lack the assignment, and so be nobody's.
        is_late = is_last_chance(request) and "time limit" in request.messages[-1].text
        return Speaker.AUXILIARY if is_late else Speaker.CHILD
    return Speaker.PARENT if request.tools else Speaker.AUXILIARY


def results(request: Exchange) -> list[ChildResult]:
    calls = {call.id for call in past_calls(request, INVOKE)}
    return [
        ChildResult(name_in(each.tool_call_id or ""), state_in(each.text), each.text)
        for each in request.messages
        if each.tool_call_id in calls
    ]


def state_in(answer: str) -> State:
    """The reason comes before the child's own words."""
    reason = next(iter(re.findall(r"Termination Reason: (\w+)", answer)), None)
    if reason == "GOAL":
        return State.SUCCEEDED
    is_stopped = reason == "ABORTED" or (not reason and re.search("(?i)cancel|abort", answer))
    return State.CANCELLED if is_stopped else State.FAILED


def refusal(text: str) -> Refusal | None:
    return next((cause for cause, phrase in _REFUSALS.items() if re.search(phrase, text)), None)


def offered(request: Exchange) -> dict[str, bool]:
    neutral = {own: name for name, own in TOOL_NAMES.items()}
    return {neutral.get(name, name): name not in _HARMLESS for name in request.tools}


def delegation_form(request: Exchange) -> DelegationForm:
    fields = frozenset(request.tools[INVOKE]["parameters"]["properties"])
    agents = re.findall(r"<subagent>\s*<name>(.+?)</name>", request.instructions)
    return DelegationForm(False, True, fields, None, tuple(agents))
