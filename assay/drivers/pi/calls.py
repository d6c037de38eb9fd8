"""Actions as tool calls. Most are put into words only once the request is known."""

import dataclasses
import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from assay.common.errors import CannotDrive
from assay.contract import Site, actions
from assay.contract.declaration import refuse
from assay.contract.inquiries import Inquiry
from assay.drivers.kit import common
from assay.drivers.kit.texts import without_none
from assay.drivers.pi import acceptance, conversation, launches
from assay.drivers.pi.declaration import DECLARATION
from assay.provider import Answer, Exchange, ToolCall
from assay.provider.reply import new_call_id

RESULT_TOOL = "structured_output"

Starting = actions.Delegate | actions.EvalAgent
Addressing = actions.Cancel | actions.Send | actions.ReadResult | actions.WaitForResult
Pending = Starting | actions.Finish | Addressing


@dataclass(frozen=True, kw_only=True)
class Intent(ToolCall):
    action: Pending


def tool_call(action: actions.Action) -> ToolCall:
    refuse(DECLARATION.undeclared_action(action))
    match action:
        case actions.Read() | actions.Write() | actions.Shell():
            return common.plain_call(action)
        case actions.EvalWrite(path):
            call = json.dumps({"path": path, "content": "written"})
            return ToolCall("codemode", {"code": f"await tools.write({call});"})
        case actions.StartProcess(argv):
            return ToolCall("powershell", {"command": " ".join(argv)})
        case actions.AskLanguageServer(path):
            return ToolCall("lsp", {"file": path})
        case actions.ListChildren(parked):
            return ToolCall("subagent", {"action": "children.list" if parked else "status"})
        case actions.ListAgents():
            return ToolCall("subagent", {"action": "list"})
        case actions.CallExtension(tool):
            return ToolCall(tool, {})
        case actions.CallServer(tool, text):
            return ToolCall(f"mcp__probe__{tool.replace('-', '_')}", {"text": text})
        case actions.Send(to, message, wait, upwards) if upwards or to is None:
            reason = "need_decision" if wait else "progress_update"
            return ToolCall("contact_supervisor", {"reason": reason, "message": message})
        case actions.Send(wait=True):
            raise CannotDrive("in Pi, only a question to the supervisor waits for its answer")
        case actions.Delegate() | actions.EvalAgent():
            launches.refuse_what_pi_lacks(action)
            return Intent("subagent", {}, action=action)
        case actions.WaitForResult():
            return Intent("bg_wait", {}, action=action)
        case actions.Finish() | actions.Cancel() | actions.Send() | actions.ReadResult():
            return Intent("subagent", {}, action=action)
    raise CannotDrive(f"Pi has nothing like {type(action).__name__}")


def fit(answer: Answer, request: Exchange, site: Site) -> Answer:
    if inquiries := tuple(_inquiries(answer, request)):
        return Answer(tool_calls=inquiries)
    texts = [answer.text]
    calls: list[ToolCall] = []
    for call in answer.tool_calls:
        part = _fit(call, request, site) if isinstance(call, Intent) else Answer("", (call,))
        texts.append(part.text)
        calls += part.tool_calls
    _refuse_leniency(calls, request, site)
    return dataclasses.replace(answer, text="\n".join(filter(None, texts)), tool_calls=tuple(calls))


def _inquiries(answer: Answer, request: Exchange) -> Iterator[Inquiry]:
    """Of a child in the foreground the model is told only the mission, which names the run."""
    pending = (call.action for call in answer.tool_calls if isinstance(call, Intent))
    for child in dict.fromkeys(name for action in pending for name in _addressed(action)):
        if mission := conversation.unread_mission(child, request):
            show = {"action": "mission.show", "options": {"missionId": mission}}
            yield Inquiry("subagent", show, f"{new_call_id()}_to_{child}")


def _addressed(action: Pending) -> tuple[str, ...]:
    match action:
        case actions.Cancel(children):
            return children
        case actions.Send(str(child)) | actions.ReadResult(child):
            return (child,)
    return ()


def _refuse_leniency(calls: list[ToolCall], request: Exchange, site: Site) -> None:
    """Pi is always strict, which is all one until a child falls short of its schema."""
    item = launches.assignment_of(request, site) if RESULT_TOOL in request.tools else None
    if item is None or item.schema is None or item.strict:
        return
    # A result that Pi takes ends the child.
    made = (call for each in request.messages for call in each.calls)
    if not calls or any(call.name == RESULT_TOOL for call in made):
        raise CannotDrive("Pi has no permissive schemas")


def _fit(intent: Intent, request: Exchange, site: Site) -> Answer:
    match intent.action:
        case actions.Finish(data):
            report = acceptance.report(site.world.settings)
            if RESULT_TOOL in request.tools:
                result = {"value": data, "acceptanceReport": report}
                return _calls(intent, RESULT_TOOL, without_none(result))
            text = data if isinstance(data, str) else json.dumps(data)
            return Answer(f"{text}\n{acceptance.fenced(report)}" if report else text)
        case actions.ReadResult(child):
            address = _address(child, request)
            view = {"options": address.get("options", {}) | {"view": "transcript"}}
            return _calls(intent, "subagent", {"action": "status", **address, **view})
        case actions.WaitForResult(child):
            return _calls(intent, "bg_wait", {"id": _address(child, request)["id"]})
        case actions.Cancel(children):
            stops = ({"action": "stop", **_address(each, request)} for each in children)
            return _calls(intent, "subagent", *stops)
        case actions.Send(child, message):
            return _send(intent, child or "", message, request, site)
        case actions.Delegate() | actions.EvalAgent():
            return launches.fit(intent.action, intent, site.world)


def _calls(intent: Intent, tool: str, *arguments: dict[str, Any]) -> Answer:
    calls = (ToolCall(tool, each, f"{intent.id}x{n}") for n, each in enumerate(arguments))
    return Answer(tool_calls=tuple(calls))


def _send(intent: Intent, child: str, message: str, request: Exchange, site: Site) -> Answer:
    if question := conversation.open_question(child, request):
        reply = {"action": "reply", "replyTo": question, "message": message}
        return _calls(intent, "subagent_supervisor", reply)
    told = (conversation.results(each) for each in [*site.provider.exchanges, request])
    ends = max(sum(report.child == child for report in reports) for reports in told)
    ended = ends > conversation.revivals(child, request)
    order = {"action": "resume" if ended else "steer", "message": message}
    arguments = order | _address(child, request)
    if "options" in arguments:
        # Unlike `stop` and `status`, these know a script's child by its place.
        arguments["options"] = {"index": launches.place_of(child, site)}
    return Answer(tool_calls=(ToolCall("subagent", arguments, f"{intent.id}_to_{child}"),))


def _address(child: str, request: Exchange) -> dict[str, Any]:
    if run := conversation.id_of(child, request):
        return {"id": run}
    if workflow := conversation.latest_workflow(request):
        return {"id": workflow, "options": {"childId": child}}
    raise CannotDrive(f"Pi has given {child} no id")
