"""What Pi's events say of children, and its own commands."""

import json
import re
import uuid
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from assay.common.errors import CannotDrive, CommandRefused
from assay.contract.observations import Acknowledgement, ListedCommand, Receipt, State, ToolChoice
from assay.drivers.kit import rpc
from assay.drivers.pi.conversation import STATES, child_of
from assay.sandbox.pipes import Log

Frame = dict[str, Any]

_SNAPSHOT = "PI_SUBAGENT_ASYNC_JSON:"
_LEAVE = "Switch and leave the work here"


class _ChildEvents(rpc.Events):
    def acknowledgement(self, call_id: str) -> Acknowledgement | None:
        # Children in the background are started by a call each, and those ids begin alike.
        stem = "_".join(call_id.split("_")[:2])
        started, ended = (
            [frame for frame in self._calls(kind) if frame["toolCallId"].startswith(stem)]
            for kind in ("tool_execution_start", "tool_execution_end")
        )
        if not ended or len(ended) < len(started):
            return None
        running = (child_of(frame["toolCallId"]) for frame in ended if _run_of(frame))
        return Acknowledgement(
            tuple(receipt for frame in ended for receipt in self._receipts(frame)),
            dict.fromkeys(filter(None, running), State.RUNNING),
        )

    def announced_states(self, child: str) -> list[State]:
        started = any(child in self._children(f) for f in self._calls("tool_execution_start"))
        ends = self._calls("tool_execution_end")
        returned = [r.state for frame in ends for r in self._receipts(frame) if r.child == child]
        ids = {child, *(_run_of(f) for f in ends if child_of(f["toolCallId"]) == child)} - {None}
        notified = [state for name, state in self._notified() if name in ids]
        # A notice waits while the parent is busy. The widget does not, and repeats itself.
        shown = {state for name, state in self._shown() if name in ids} - {State.RUNNING}
        return [State.RUNNING] * started + returned + notified + sorted(shown - {*notified})

    def _calls(self, kind: str) -> list[Frame]:
        return self._frames(kind, toolName="subagent")

    def _children(self, frame: Frame) -> list[str]:
        """Those that a call names: in its id, or in the script that came with it."""
        if child := child_of(frame["toolCallId"]):
            return [child]
        for event in self._frames("message_end"):
            parts = event["message"]["content"] if event["message"]["role"] == "assistant" else []
            if any(part.get("id") == frame["toolCallId"] for part in parts):
                return re.findall(r'"key": "(\w+)"', "".join(p.get("text", "") for p in parts))
        return []

    def _receipts(self, frame: Frame) -> list[Receipt]:
        if _run_of(frame):
            return []
        text, details = frame["result"]["content"][0]["text"], frame["result"].get("details") or {}
        if frame["isError"]:
            return [_receipt(child, {"error": text}, text) for child in self._children(frame)]
        if child := child_of(frame["toolCallId"]):
            return [_receipt(child, result, text) for result in details["results"]]
        items = details.get("workflow", {}).get("value", [])
        return [_receipt(item["key"], (item.get("results") or [item])[0], "") for item in items]

    def _notified(self) -> Iterator[tuple[str, State]]:
        for frame in self._frames("message_end"):
            details = (
                frame["message"].get("details") if frame["message"]["role"] == "custom" else {}
            )
            for run in (details or {}).get("runs", []):
                yield run.get("runId", ""), STATES[run["status"]]
            if details and "childKey" in details:
                yield details["childKey"], STATES[details["outcome"]]

    def _shown(self) -> Iterator[tuple[str, State]]:
        for frame in self._frames("extension_ui_request", widgetKey="subagent-async")[-1:]:
            for line in frame.get("widgetLines") or ():
                for run in json.loads(line.removeprefix(_SNAPSHOT))["runs"]:
                    for node in (run, *run.get("children", ())):
                        yield node["id"], STATES[node["state"]]


class PrintSession(_ChildEvents, rpc.PrintSession):
    # With no user to wake, the extension keeps `agent_end` back until the background is empty.
    end_of_answer = "turn_end"


class SdkSession(_ChildEvents, rpc.SdkSession):
    def open(
        self, name: str, model: str, tools: ToolChoice | None = None, schema: object = None
    ) -> None:
        if tools is not None or schema is not None:
            raise CannotDrive("a session of Pi has no schema, and only one kind of tool list")
        super().open(name, model)


class RpcSession(_ChildEvents, rpc.RpcSession):
    #: Where the probe reports. Only an extension can use the requests that are meant for programs.
    log: Log

    def _wait_until_ready(self) -> None:
        self.command("get_state")

    def read_child(self, child_id: str) -> str:
        return self._request("status", id=child_id, view="transcript")

    def message_child(self, child_id: str, message: str, has_finished: bool) -> None:
        self._request("resume" if has_finished else "steer", id=child_id, message=message)

    def stop_child(self, child_id: str) -> None:
        self._request("stop", id=child_id)

    def _request(self, method: str, **params: str) -> str:
        self.order_probe("request", method=method, params=params)
        reply = self.log.drained("reply")[-1]["reply"]
        if not reply["success"]:
            raise CommandRefused(f"the target refused {method}: {reply['error']}")
        return json.dumps(reply["data"])

    def order_probe(self, order: str, **details: object) -> None:
        # The response to a command comes once it has been handled.
        self.prompt(f"/probe {json.dumps({'order': order, **details})}")

    def spent(self) -> tuple[int, float]:
        """From the extension's own report, since Pi's totals leave background children out."""
        self.prompt("/subagent-cost")
        sent, made, cost, cached = self.process.wait_for("the cost report", self._cost_reports)[-1]
        return int(sent) + int(made) + int(cached or 0), float(cost)

    def _cost_reports(self) -> list[tuple[str, str, str, str]]:
        said = "".join(str(frame["message"]["content"]) for frame in self._frames("message_end"))
        return re.findall(r"Total: ↑(\d+) ↓(\d+) \$([\d.]+)(?: \(cache read (\d+))?", said)

    def new_session(self) -> None:
        """With work in the background, Pi asks whose it is to be. It stays where it is."""
        asked, order = len(self._switches()), uuid.uuid4().hex
        self.process.send({"id": order, "type": "new_session"})
        responses = partial(self._frames, "response", id=order)
        self.process.wait_for("the new session", lambda: responses() or self._switches()[asked:])
        for question in self._switches()[asked:]:
            self.process.send(
                {"type": "extension_ui_response", "id": question["id"], "value": _LEAVE}
            )
        response = self.process.wait_for("the new session", responses)[0]
        if not response["success"] or response["data"]["cancelled"]:
            raise CommandRefused(
                f"the target refused new_session: {response.get('error', 'cancelled')}"
            )

    def _switches(self) -> list[Frame]:
        return [each for each in super()._questions() if _LEAVE in each.get("options", ())]

    def _questions(self) -> list[Frame]:
        return [each for each in super()._questions() if each not in self._switches()]

    def reload_servers(self) -> None:
        self.order_probe("reload")

    def branch_before(self, prompt: str) -> None:
        messages = self.command("get_fork_messages")["messages"]
        self.command("fork", entryId=next(m["entryId"] for m in messages if prompt in m["text"]))

    def commands(self) -> list[ListedCommand]:
        return [rpc.listed_command(each) for each in self.command("get_commands")["commands"]]


def _run_of(frame: Frame) -> str | None:
    """The run that a call has left in the background."""
    run: str | None = (frame["result"].get("details") or {}).get("asyncId")
    return run


def _receipt(child: str, result: dict[str, Any], text: str) -> Receipt:
    error = result.get("error", "")
    if result.get("exitCode") == 0:
        state = State.SUCCEEDED
    else:
        state = State.CANCELLED if re.search("abort|stopped", error, re.I) else State.FAILED
    rejected = False if re.search("structured.output", error, re.I) else None
    patches = re.findall(r"^Full patches: (.+)$", text, re.MULTILINE)
    output = result.get("artifactPaths")
    return Receipt(
        child=child,
        state=state,
        source=None,
        model=result.get("model") and rpc.without_level(result["model"]),
        is_fallback=None,
        role=None,
        error=error,
        data=result.get("structuredOutput"),
        data_is_valid=True if "structuredOutput" in result else rejected,
        patches=tuple(patch for folder in patches for patch in Path(folder).glob("*.patch")),
        branch=None,
        output_file=Path(output["outputPath"]) if isinstance(output, dict) else None,
    )
