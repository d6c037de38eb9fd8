"""Actions as tool calls. Most are put into words only once the request is known.

Pi takes no name for a child, so the name travels in the id of the call that starts it.
"""

import dataclasses
import json
from dataclasses import dataclass
from typing import Any

from assay.contract import actions
from assay.contract.driver import Site
from assay.drivers import common
from assay.drivers.pi import conversation
from assay.drivers.texts import without_none
from assay.errors import CannotDrive
from assay.provider import Answer, Exchange, ToolCall
from assay.sandbox import PipeProcess

Pending = actions.Delegate | actions.EvalAgent | actions.Finish | actions.Cancel | actions.Send


@dataclass(frozen=True, kw_only=True)
class Intent(ToolCall):
    action: Pending


def tool_call(action: actions.Action) -> ToolCall:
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
        case actions.Send(None, message):
            return ToolCall("contact_supervisor", {"reason": "need_decision", "message": message})
        case actions.Delegate() if action.instructions != actions.NO_INSTRUCTIONS:
            raise CannotDrive("a call of Pi has no instructions beside its assignments")
        case actions.EvalAgent(apply=True):
            raise CannotDrive("Pi never applies a child's changes")
        case actions.Delegate(items) | actions.EvalAgent(items):
            if any(each.effort or each.file or each.interactive or each.model for each in items):
                raise CannotDrive("an assignment for Pi has no effort, file, model or interaction")
            return Intent("subagent", {}, action=action)
        case actions.Finish() | actions.Cancel() | actions.Send():
            return Intent("subagent", {}, action=action)
    raise CannotDrive(f"Pi has nothing like {type(action).__name__}")


def fit(answer: Answer, request: Exchange, site: Site) -> Answer:
    texts = [answer.text]
    calls: list[ToolCall] = []
    for call in answer.tool_calls:
        part = _fit(call, request, site) if isinstance(call, Intent) else Answer("", (call,))
        texts.append(part.text)
        calls += part.tool_calls
    return dataclasses.replace(answer, text="\n".join(filter(None, texts)), tool_calls=tuple(calls))


def _fit(intent: Intent, request: Exchange, site: Site) -> Answer:
    settings = site.world.settings
    background = bool(settings.background)
    match intent.action:
        case actions.Finish(data) if "structured_output" in request.tools:
            return _calls(intent, "structured_output", without_none({"value": data}))
        case actions.Finish(data):
            return Answer(data if isinstance(data, str) else json.dumps(data))
        case actions.Cancel(children):
            stops = ({"action": "stop", **_address(each, request, site)} for each in children)
            return _calls(intent, "subagent", *stops)
        case actions.Send(child, message):
            return _send(intent, child or "", message, request, site)
        case actions.EvalAgent(items):
            return _workflow(intent, items, background)
        case actions.Delegate(items):
            # Only a workflow can wait for several children, or keep some of them in a queue.
            if items[1:] and (not background or settings.max_children):
                return _workflow(intent, items, background)
            return Answer(tool_calls=tuple(_launch(intent, each, background) for each in items))


def _calls(intent: Intent, tool: str, *arguments: dict[str, Any]) -> Answer:
    calls = (ToolCall(tool, each, f"{intent.id}x{n}") for n, each in enumerate(arguments))
    return Answer(tool_calls=tuple(calls))


def _send(intent: Intent, child: str, message: str, request: Exchange, site: Site) -> Answer:
    if question := conversation.open_question(child, request):
        reply = {"action": "reply", "replyTo": question, "message": message}
        return _calls(intent, "subagent_supervisor", reply)
    told = (r for each in [*site.provider.exchanges, request] for r in conversation.reports(each))
    ended = any(report.child == child for report in told)
    order = {"action": "resume" if ended else "steer", "message": message}
    arguments = order | _address(child, request, site)
    return Answer(tool_calls=(ToolCall("subagent", arguments, f"{intent.id}_to_{child}"),))


def _address(child: str, request: Exchange, site: Site) -> dict[str, Any]:
    if run := conversation.id_of(child, request) or _run_in_events(child, site):
        return {"id": run}
    if workflow := conversation.latest_workflow(request):
        return {"id": workflow, "options": {"childId": child}}
    raise CannotDrive(f"Pi has given {child} no id")


def _run_in_events(child: str, site: Site) -> str | None:
    """For a child in the foreground, a model would have to look this id up in its mission."""
    for process in site.sandbox.processes:
        for frame in process.frames if isinstance(process, PipeProcess) else ():
            if "result" in frame and conversation.child_of(frame.get("toolCallId", "")) == child:
                run: str | None = frame["result"]["details"].get("runId")
                return run
    return None


def _launch(intent: Intent, item: actions.Assignment, background: bool) -> ToolCall:
    arguments = {"agent": item.agent, "task": item.text, "async": background, **_extras(item)}
    if schema := arguments.pop("outputSchema", None):
        arguments["options"] = {"outputSchema": schema}
    return ToolCall("subagent", arguments, f"{intent.id}_{item.name}", intent.until)


def _workflow(intent: Intent, items: tuple[actions.Assignment, ...], background: bool) -> Answer:
    launches = []
    for number, item in enumerate(items):
        # Left out, `async` gives the child a process of its own, for which the script waits.
        place = {} if background else {"async": False}
        fields = {"key": item.name, "agent": item.agent, **place, **_extras(item)}
        launches.append(f"{json.dumps(fields)[:-1]}, task: args.tasks[{number}]}}")
    script = f"```js workflow\nreturn await runs.all([{', '.join(launches)}]);\n```"
    arguments = {"workflow": True, "async": background, "args": {"tasks": [i.text for i in items]}}
    return Answer(script, (ToolCall("subagent", arguments, intent.id, intent.until),))


def _extras(item: actions.Assignment) -> dict[str, Any]:
    return without_none({"worktree": item.isolated or None, "outputSchema": item.schema})
