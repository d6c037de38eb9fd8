"""What a request shows of Pi's children: their ids, results and questions."""

import json
import re
from collections.abc import Iterator
from typing import Any

from assay.contract.inquiries import ids_told
from assay.contract.observations import ChildResult, DelegationForm, Refusal, Speaker, State
from assay.drivers.pi.configuration import TOOL_NAMES
from assay.provider import Exchange

STATES = {
    **dict.fromkeys(("queued", "pending", "running"), State.RUNNING),
    **dict.fromkeys(("complete", "completed"), State.SUCCEEDED),
    **dict.fromkeys(("stopped", "paused", "cancelled"), State.CANCELLED),
    **dict.fromkeys(("failed", "partial", "rejected"), State.FAILED),
}
_ID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_CALL = re.compile(r"call_[0-9a-f]+_(?P<message>to_)?(?P<child>\w+)")
_ACKNOWLEDGEMENT = re.compile(rf"^(?:Async: .*\[|Revived run: )({_ID})", re.MULTILINE)
_MISSION = re.compile(rf"^Mission: ({_ID})", re.MULTILINE)
_RUN_OF_MISSION = re.compile(rf"^Runs:\n  ({_ID}) \(single", re.MULTILINE)
_NOTICE = re.compile(r"<pi_subagents_notice .*?</pi_subagents_notice>", re.DOTALL)
_FAILURE = re.compile(r"^Mission: \S+ \((?!completed)|^Output artifact: ", re.MULTILINE)
_LIST = re.compile(
    r"^(No active|Active) async runs|^(No r|R)etained workflow children", re.MULTILINE
)
_REFUSALS = {
    Refusal.INVALID_SCHEMA: "[Ii]nvalid outputSchema",
    Refusal.DUPLICATE_NAME: "[Dd]uplicate .*key",
    Refusal.FAILED_LAUNCH: "ENOENT|was not found on PATH",
    Refusal.DISABLED_AGENT: "is disabled",
    Refusal.UNKNOWN_AGENT: "Unknown agent",
    Refusal.FORBIDDEN_PROVIDER: "outside the configured subagent model scope",
    Refusal.MISSING_TOOL: "MCP tools did not register",
    Refusal.NO_MODEL: "Unknown subagent model",
    Refusal.NO_CREDENTIALS: "No API key|Failed to resolve API key",
    Refusal.EFFORT_CAP: "exceeds configured maximum",
    Refusal.BROKEN_SETTINGS: "Failed to parse settings",
    Refusal.TIME_LIMIT: "timed out after",
    Refusal.NO_ISOLATION: "worktree isolation requires",
    Refusal.UNREACHABLE_CHILD: (
        "cannot be resumed|[Rr]un.* not found|No async run found|cwd does not exist: .*pi-worktree"
    ),
    Refusal.INTERRUPTED: "disappeared before writing a result",
}
_HARMLESS = ("read", "grep", "find", "ls", "result", "bg_wait", "contact_supervisor")


def speaker(request: Exchange) -> Speaker:
    # A fork keeps its parent's system prompt, and has its own in a message.
    is_fork = any(each.text.startswith("<subagent_instructions>") for each in request.messages)
    if is_fork or "<active_agent name=" in request.text("system", "developer"):
        return Speaker.CHILD
    return Speaker.PARENT if request.tools else Speaker.AUXILIARY


def refusal(text: str) -> Refusal | None:
    return next((cause for cause, phrase in _REFUSALS.items() if re.search(phrase, text)), None)


def offered(request: Exchange) -> dict[str, bool]:
    neutral = {own: name for name, own in TOOL_NAMES.items()} | {"structured_output": "result"}
    names = (neutral.get(name, name) for name in request.tools)
    return {name: name not in _HARMLESS for name in names}


def delegation_form(request: Exchange) -> DelegationForm:
    fields = frozenset(request.tools["subagent"]["parameters"]["properties"])
    catalog = request.text("system", "developer").partition("<advertised_subagents>")[2]
    agents = re.findall(r"<name>(.*?)</name>", catalog.partition("</advertised_subagents>")[0])
    return DelegationForm("workflow" in fields, "task" in fields, fields, None, tuple(agents))


def listed_state(listing: str, child: str) -> str | None:
    """By the id of its run or, for a child of a script that has ended, by its key too."""
    name = re.escape(child)
    active = rf"^- {name} \| (\w+)"
    ended = rf"^- (?={name} |.*\n  workflow: \S+ \({name}\))\S+ \| \S+ \| (\w+) \| \d{{4}}-"
    found = re.search(ended, listing, re.MULTILINE) or re.search(active, listing, re.MULTILINE)
    return found[1] if found else None


def is_list(answer: str) -> bool:
    return bool(_LIST.search(answer))


def listed_source(answer: str, agent: str) -> str | None:
    found = re.search(rf"^- {re.escape(agent)} \((\w+)", answer, re.MULTILINE)
    return found[1].replace("builtin", "bundled") if found else None


def child_of(call_id: str) -> str | None:
    """The child that a call starts, if it starts just one."""
    found = _CALL.fullmatch(call_id)
    return found["child"] if found and not found["message"] else None


def _runs(request: Exchange) -> dict[str, str]:
    """The child of each run whose id the model has been told, oldest first."""
    runs: dict[str, str] = {}
    for message in request.messages:
        if call := _CALL.fullmatch(message.tool_call_id or ""):
            runs |= dict.fromkeys(_ACKNOWLEDGEMENT.findall(message.text), call["child"])
            if call["message"]:
                runs |= dict.fromkeys(_RUN_OF_MISSION.findall(message.text), call["child"])
        runs |= {i["runId"]: i["key"] for i in _returned(message.text) if i.get("runId")}
        runs |= ids_told(message.text) if message.role == "user" else {}
    return runs


def id_of(child: str, request: Exchange) -> str | None:
    return next((run for run, name in reversed(_runs(request).items()) if name == child), None)


def revivals(child: str, request: Exchange) -> int:
    answers = (m.text for m in request.messages if (m.tool_call_id or "").endswith(f"_to_{child}"))
    return sum("\nRevived run: " in answer for answer in answers)


def unread_mission(child: str, request: Exchange) -> str | None:
    """The mission of a child whose run the model neither knows nor has asked about."""
    calls = ((_CALL.fullmatch(each.tool_call_id or ""), each.text) for each in request.messages)
    told = [(call, text) for call, text in calls if call and call["child"] == child]
    if not told or told[-1][0]["message"] or id_of(child, request):
        return None
    return next(reversed(_MISSION.findall(told[-1][1])), None)


def latest_workflow(request: Exchange) -> str | None:
    return next(reversed(re.findall(rf"Async workflow \[({_ID})", request.text("tool"))), None)


def open_question(child: str, request: Exchange) -> str | None:
    asked = re.findall(
        rf'Run: {id_of(child, request)}\n.*?replyTo: "({_ID})"', request.text("user"), re.DOTALL
    )
    return next((each for each in asked if each not in request.text("tool")), None)


def results(request: Exchange) -> list[ChildResult]:
    runs = _runs(request)
    found: list[ChildResult] = []
    for message in request.messages:
        # In a fork, the call that has started it has this answer.
        if message.role == "tool" and message.text != "No result provided":
            found += _inline_reports(message.tool_call_id or "", message.text)
        if message.role in ("tool", "user"):
            for notice in _notices(message.text):
                found += _notified_reports(notice, runs)
    return found


def _notices(text: str) -> list[str]:
    """A message is one notice. Any more that stand in it by themselves read like notices too."""
    found = _NOTICE.findall(text)
    return [text, *found[1:]] if _NOTICE.match(text) else found


def _inline_reports(call_id: str, text: str) -> Iterator[ChildResult]:
    if (child := child_of(call_id)) and not _ACKNOWLEDGEMENT.search(text):
        # The model is sent no error flag. A launch that was refused has no count of launches.
        ran = text.startswith("Run fan-out") and not _FAILURE.search(text)
        yield ChildResult(child, State.SUCCEEDED if ran else State.FAILED, text)
    for item in _returned(text):
        state = State.SUCCEEDED if item["ok"] else State.FAILED
        yield ChildResult(item["key"], state, json.dumps(item, ensure_ascii=False))
    if re.match(r"Run fan-out.*\nWorkflow failed: Workflow script timed out", text):
        # It returns nothing, and its trace shows which children have ended with it.
        for key, state in dict(re.findall(r"^- run (\w+): (\w+)", text, re.MULTILINE)).items():
            if state == "started":
                yield ChildResult(key, State.FAILED, text)


def _returned(text: str) -> list[dict[str, Any]]:
    """What a workflow in the foreground has returned."""
    heading = re.match(r"Run fan-out.*\nWorkflow completed\.\n\nReturn:\n", text)
    return list(json.JSONDecoder().raw_decode(text, heading.end())[0]) if heading else []


def _notified_reports(notice: str, runs: dict[str, str]) -> Iterator[ChildResult]:
    if step := re.search(r"^Workflow child (\w+): \*\*(\w+)\*\*", notice, re.MULTILINE):
        yield ChildResult(step[2], STATES[step[1]], notice)
    elif heading := re.search(r"^Background task(s?) (\w+)", notice, re.MULTILINE):
        # Successes that come together share one notice, in which each ends with its folder.
        folder = rf"async directory: [^\n]*/({_ID})"
        for part in re.finditer(f"(?s).*?{folder}" if heading[1] else f"(?s).*{folder}.*", notice):
            if part[1] in runs:
                yield ChildResult(runs[part[1]], STATES[heading[2]], part[0])
