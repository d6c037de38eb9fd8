"""Actions as tool calls, and requests as observations."""

import re
from collections.abc import Iterator
from typing import Any, assert_never

from assay.common.errors import CannotDrive
from assay.contract import actions
from assay.contract.observations import ChildResult, DelegationForm, Refusal, Speaker, State
from assay.drivers.family.configuration import TOOL_NAMES
from assay.drivers.kit import common
from assay.drivers.kit.texts import without_none
from assay.provider import Exchange, ToolCall

_RESULT = re.compile(
    r'<task-result id="(?P<child>[^"]+)"[^>]*? status="(?P<status>[^"]+)".*?</task-result>',
    re.DOTALL,
)
_REPORTED_STATES = {"completed": State.SUCCEEDED, "cancelled": State.CANCELLED}
_LISTED_STATES = ("interrupted", "waiting", "running", "idle", "parked")
_CANCEL_OUTCOMES = {
    "foreign": "foreign|not spawned by",
    "missing": "missing|not found",
    "stopped": "stopped|Cancelled",
}
_REFUSALS = {
    Refusal.INVALID_SCHEMA: "[Ii]nvalid .*schema",
    Refusal.DUPLICATE_NAME: "Duplicate task name",
    Refusal.COST_CAP: r"task\.maxCost",
    Refusal.IDLE_LIMIT: r"task\.idleStopMs",
    Refusal.FAILED_LAUNCH: "could not be launched",
    Refusal.UNKNOWN_AGENT: "Unknown agent",
    Refusal.DISABLED_AGENT: "is disabled in",
    Refusal.BATCH_IS_OFF: r"task\.batch",
    Refusal.NO_MODEL: r"No model|Model .* not found",
    Refusal.NO_CREDENTIALS: "has no credentials|No API key",
    Refusal.EFFORT_CAP: r"task\.maxEffort",
    Refusal.BROKEN_SETTINGS: "not valid TOML|Settings config is invalid",
    Refusal.TIME_LIMIT: r"task\.maxRuntimeMs",
    Refusal.FORBIDDEN_PROVIDER: "Policy forbids",
    Refusal.NOT_ADMITTED: "since it was admitted",
    Refusal.NO_ISOLATION: r"(given|them) isolation|isolation\.enabled|not found for isolated",
    Refusal.NOT_APPLIED: "not applied|merge failed",
    Refusal.UNREACHABLE_CHILD: "No such child|cannot be revived|: failed",
    Refusal.MOVED_BASE: "base has moved",
    Refusal.CHANGED_ARTIFACT: "artifact has changed",
    Refusal.STALE_RECEIPT: "receipt is stale",
    Refusal.EDITED_SINCE: "edited since the migration",
}


def tool_call(action: actions.PlainAction) -> ToolCall:
    match action:
        case actions.Delegate():
            return ToolCall("task", _task_arguments(action))
        case actions.Finish(data, blank_error):
            error = "" if blank_error else None
            return ToolCall("yield", without_none({"data": data, "error": error}))
        case actions.FinishSection(section, data):
            return ToolCall(
                "yield", without_none({"type": [section] if section else "result", "data": data})
            )
        case actions.GiveUp(reason):
            return ToolCall("yield", {"error": reason})
        case actions.Read() | actions.Write() | actions.Shell():
            return common.plain_call(action)
        case actions.Cancel(children):
            return ToolCall("hub", {"op": "cancel", "ids": list(children)})
        case actions.StartProcess(argv):
            start = {"op": "start", "name": "job", "application": argv[0], "args": list(argv[1:])}
            return ToolCall("hub", start)
        case actions.AskLanguageServer(path):
            return ToolCall("lsp", {"action": "diagnostics", "file": path})
        case actions.Send(to, message, wait):
            return ToolCall(
                "hub", {"op": "send", "to": to or "Main", "message": message, "await": wait}
            )
        case actions.WaitForMessage(sender):
            return ToolCall("hub", {"op": "wait", "from": sender})
        case actions.ListChildren(parked):
            return ToolCall("hub", {"op": "list"} | ({"status": "parked"} if parked else {}))
        case actions.AskProgress(child):
            return ToolCall("hub", {"op": "probe", "ids": [child]})
        case actions.Dismiss(child):
            return ToolCall("hub", {"op": "done", "ids": [child]})
        case actions.ClearChildren():
            return ToolCall("hub", {"op": "clear"})
        case actions.CallServer(tool, text):
            return ToolCall(f"mcp__probe_{tool}", {"text": text})
        case actions.Plan():
            return ToolCall("todo", {"op": "init", "list": [{"phase": "Work", "items": ["Do it"]}]})
        case actions.StartWorker(kind, assignment):
            common.refuse_options("a vibe worker", assignment)
            if assignment.agent != kind:
                raise CannotDrive("a vibe worker's agent is its kind")
            return ToolCall(
                "vibe_spawn", {"cli": kind, "prompt": assignment.text, "name": assignment.name}
            )
    assert_never(action)


def refuse_what_code_cannot_say(action: actions.OwnAction) -> None:
    if isinstance(action, actions.EvalAgent):
        for each in action.assignments:
            common.refuse_options("a child that eval starts", each, "isolated")
    if isinstance(action, actions.EvalPool):
        for each in action.assignments:
            common.refuse_options("a pool", each)
        if len({each.agent for each in action.assignments}) != 1:
            raise CannotDrive("a pool has one agent")


def _task_arguments(call: actions.Delegate) -> dict[str, Any]:
    if not call.batch:
        if len(call.assignments) != 1 or call.instructions != actions.NO_INSTRUCTIONS:
            raise CannotDrive("the flat form holds one assignment, and no instructions beside it")
        if call.model and call.assignments[0].model:
            raise CannotDrive("the flat form names one model at most")
    items = [
        without_none(
            {
                "name": each.name,
                "agent": each.agent,
                "task": None if each.file else each.text,
                "taskFile": each.file,
                "interactive": each.interactive or None,
                "outputSchema": each.schema,
                "schemaMode": "strict" if each.strict else None,
                "effort": each.effort,
                "isolated": each.isolated or None,
                "model": each.model,
                "fork": each.fork or None,
                "folder": each.working_folder,
            }
        )
        for each in call.assignments
    ]
    form = {"context": call.instructions, "tasks": items} if call.batch else items[0]
    return form | without_none({"model": call.model, "group": call.group or None})


def nested_id(owner: str, child: str) -> str:
    return f"{owner}.{child}"


def own_name(child_id: str) -> str:
    return child_id.rpartition(".")[2]


def listed_state(listing: str, child: str) -> str | None:
    line = next((line for line in listing.splitlines() if re.search(rf"\b{child}\b", line)), None)
    return line and next((state for state in _LISTED_STATES if state in line), "other")


def is_list(answer: str) -> bool:
    return bool(re.match(r".*\(running \d+, idle \d+|No children\.$|\S+ \[\w+\] ", answer))


def cancel_outcome(answer: str, child: str) -> str | None:
    line = next((line for line in answer.splitlines() if re.search(rf"\b{child}\b", line)), "")
    return next((sort for sort, words in _CANCEL_OUTCOMES.items() if re.search(words, line)), None)


def budget_notices(request: Exchange) -> int:
    return request.text("user", "system", "developer").count("[budget notice]")


def speaker(request: Exchange) -> Speaker:
    if "advise" in request.tools:
        return Speaker.ADVISOR
    if "yield" in request.tools:
        return Speaker.CHILD
    return Speaker.PARENT if request.tools else Speaker.AUXILIARY


def results(request: Exchange) -> list[ChildResult]:
    return [
        ChildResult(
            own_name(match["child"]), _REPORTED_STATES.get(match["status"], State.FAILED), match[0]
        )
        for match in _RESULT.finditer(request.text("tool", "user"))
    ]


def refusal(text: str) -> Refusal | None:
    return next((cause for cause, phrase in _REFUSALS.items() if re.search(phrase, text)), None)


def offered(request: Exchange) -> dict[str, bool]:
    neutral = {own: name for name, own in TOOL_NAMES.items()}
    return {neutral.get(name, name): _has_power(name, tool) for name, tool in request.tools.items()}


def _has_power(name: str, tool: dict[str, Any]) -> bool:
    if name == "hub":
        return "start" in tool["parameters"]["properties"]["op"]["enum"]
    # A tool that this driver does not know is not assumed to be harmless.
    return name not in ("read", "glob", "grep", "yield", "task", "todo", "web_search")


def tagged_agents(request: Exchange) -> list[str]:
    return re.findall(r'<model agent="([^"]+)"', request.text("user"))


def delegation_form(request: Exchange) -> DelegationForm:
    parameters = request.tools["task"]["parameters"]
    properties = dict(_properties(parameters))
    effort = properties.get("effort")
    choices = [each for option in _options(effort or {}) for each in option.get("enum", [])]
    return DelegationForm(
        batch="tasks" in parameters["properties"],
        flat="task" in parameters["properties"],
        fields=frozenset(properties),
        efforts=None if effort is None else tuple(choices),
        agents=tuple(re.findall(r"^### (\S+)", request.tools["task"]["description"], re.MULTILINE)),
    )


def _options(schema: dict[str, Any]) -> list[dict[str, Any]]:
    return [schema, *schema.get("anyOf", []), *schema.get("oneOf", [])]


def _properties(schema: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(schema, dict):
        yield from schema.get("properties", {}).items()
        schema = list(schema.values())
    if isinstance(schema, list):
        for each in schema:
            yield from _properties(each)
