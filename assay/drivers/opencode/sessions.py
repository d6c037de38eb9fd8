"""opencode's server, and the events of `opencode run`."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from assay.contract import BaseSession
from assay.contract.observations import Acknowledgement, Receipt, State
from assay.drivers.kit.calls import stem_of
from assay.drivers.kit.http import ServerProcess
from assay.drivers.opencode.conversation import state_in
from assay.sandbox import PipeProcess

Frame = dict[str, Any]


class PrintSession(BaseSession):
    process: PipeProcess

    def __init__(self, launch: Callable[[str], PipeProcess]) -> None:
        self._launch = launch

    def prompt(self, text: str) -> None:
        self.process = self._launch(text)
        self.process.ask_to_exit()

    def has_answered(self, text: str) -> bool:
        return any(text in each.get("part", {}).get("text", "") for each in self.process.frames)


class ServerSession(BaseSession):
    process: ServerProcess

    def __init__(self, process: ServerProcess, resume: bool, model: str | None) -> None:
        self.process = process
        self._model = model
        self._mains: list[str] = []
        self._answered: set[str] = set()
        # Otherwise it starts its servers only for the first prompt.
        process.request("GET", "/mcp")
        if resume and (saved := process.request("GET", "/session?roots=true")):
            self._mains.append(saved[0]["id"])
        else:
            self.new_session()

    def new_session(self) -> None:
        self._mains.append(self.process.request("POST", "/session", {"title": "Main"})["id"])

    def prompt(self, text: str) -> None:
        self._post("prompt_async", {"parts": [{"type": "text", "text": text}], **self._chosen()})

    def abort(self) -> None:
        self._post("abort")

    def read_child(self, child_id: str) -> str:
        return json.dumps(self.process.request("GET", f"/session/{child_id}/message"))

    def message_child(self, child_id: str, message: str, has_finished: bool) -> None:
        agent = self._events("message.updated", child_id)[0]["info"]["agent"]
        prompt = {"agent": agent, "parts": [{"type": "text", "text": message}]}
        self.process.request("POST", f"/session/{child_id}/prompt_async", prompt)

    def stop_child(self, child_id: str) -> None:
        self.process.request("POST", f"/session/{child_id}/abort")

    def set_model(self, model: str) -> None:
        self._model = model

    def compact(self) -> None:
        used = self._events("message.updated", self._mains[-1])[-1]["info"]
        model = used.get("model") or used
        self._post("summarize", {key: model[key] for key in ("providerID", "modelID")})

    def has_answered(self, text: str) -> bool:
        said = False
        for kind, event in self._stream(*self._mains):
            part = event.get("part", {})
            said = said or (text in part.get("text", "") and "time" in part)
            if said and kind == "session.idle":
                return True
        return False

    def turns_ended(self) -> int:
        return sum(state is not State.RUNNING for state in self._states(*self._mains))

    def announced_states(self, child: str) -> list[State]:
        return self._states(*self._sessions_of(child))

    def acknowledgement(self, call_id: str) -> Acknowledgement | None:
        parts = (event["part"] for event in self._events("message.part.updated"))
        own = (each for each in parts if stem_of(each.get("callID", "")) == stem_of(call_id))
        calls = {each["callID"]: each["state"] for each in own}.values()
        if not calls or any(each["status"] in ("pending", "running") for each in calls):
            return None
        ends = [(each, state_in(each.get("output") or each["error"])) for each in calls]
        return Acknowledgement(
            tuple(_receipt(each, state) for each, state in ends if state),
            {each["input"]["description"]: State.RUNNING for each, state in ends if not state},
        )

    def spent(self) -> tuple[int, float]:
        """Each reply has its own figures. The parent's session does not add its children's."""
        parts = {each["part"]["id"]: each["part"] for each in self._events("message.part.updated")}
        steps = [each for each in parts.values() if each["type"] == "step-finish"]
        counts = (each["tokens"] for each in steps)
        tokens = sum(
            each["input"] + each["output"] + sum(each["cache"].values()) for each in counts
        )
        return tokens, sum(each["cost"] for each in steps)

    def has_question(self) -> bool:
        return bool(self._questions())

    def question(self) -> str:
        return json.dumps(self._questions()[-1])

    def answer_question(self, confirmed: bool) -> None:
        self._answered.add(asked := self._questions()[-1]["id"])
        reply = {"reply": "once"} if confirmed else {"reply": "reject", "message": "Not that."}
        self.process.request("POST", f"/permission/{asked}/reply", reply)

    def _questions(self) -> list[Frame]:
        over = self._answered | {each["requestID"] for each in self._events("permission.replied")}
        return [each for each in self._events("permission.asked") if each["id"] not in over]

    def _chosen(self) -> Frame:
        provider, _, model = (self._model or "").partition("/")
        return {"model": {"providerID": provider, "modelID": model}} if model else {}

    def _post(self, command: str, body: Frame | None = None) -> None:
        self.process.request("POST", f"/session/{self._mains[-1]}/{command}", body)

    def _stream(self, *sessions: str) -> list[tuple[str, Frame]]:
        events = (frame["payload"] for frame in self.process.frames)
        pairs = ((each["type"], each.get("properties", {})) for each in events)
        return [pair for pair in pairs if not sessions or pair[1].get("sessionID") in sessions]

    def _events(self, kind: str, *sessions: str) -> list[Frame]:
        return [event for own, event in self._stream(*sessions) if own == kind]

    def _sessions_of(self, child: str) -> list[str]:
        infos = (
            event["info"] for kind, event in self._stream() if "title" in event.get("info", {})
        )
        return [*{each["id"] for each in infos if each["title"].startswith(f"{child} (")}] or [""]

    def _states(self, *sessions: str) -> list[State]:
        """A session is busy and then idle. An error in between says how it has ended."""
        states: list[State] = []
        end = State.SUCCEEDED
        for kind, event in self._stream(*sessions):
            is_running = states[-1:] == [State.RUNNING]
            error = event.get("error") or event.get("info", {}).get("error")
            if error and error["name"] != "ContextOverflowError":
                end = State.CANCELLED if error["name"] == "MessageAbortedError" else State.FAILED
                # The error of a message may be saved after the session has gone idle.
                states[-1:] = states[-1:] if is_running else [end]
            elif kind == "session.idle" and is_running:
                states.append(end)
            elif event.get("status", {}).get("type") == "busy" and not is_running:
                states, end = [*states, State.RUNNING], State.SUCCEEDED
        return states


def _receipt(call: Frame, state: State) -> Receipt:
    facts = call.get("metadata", {})
    model = "{providerID}/{modelID}".format(**facts["model"]) if "model" in facts else None
    saved = facts.get("outputPath")
    name, error = call["input"].get("description", ""), call.get("error", "")
    return Receipt.plain(name, state, model, error, Path(saved) if saved else None)
