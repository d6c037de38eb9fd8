"""Gemini CLI over the Agent Client Protocol, and its events in print mode."""

import json
import signal
from collections.abc import Callable
from itertools import starmap

import psutil

from assay.contract import BaseSession, Site
from assay.contract.observations import Acknowledgement, Receipt, State
from assay.drivers.gemini_cli.configuration import model_name
from assay.drivers.gemini_cli.conversation import name_in
from assay.drivers.kit.calls import stem_of
from assay.drivers.kit.common import working_directory
from assay.drivers.kit.jsonrpc import Frame, JsonRpcSession
from assay.sandbox import PipeProcess

_STATES = {
    "in_progress": State.RUNNING,
    **dict.fromkeys(("completed", "success"), State.SUCCEEDED),
    **dict.fromkeys(("failed", "error"), State.FAILED),
}


class PrintSession(BaseSession):
    """A process for each prompt, which resumes the session of the one before."""

    process: PipeProcess

    def __init__(
        self, launch: Callable[[list[str]], PipeProcess], model: str | None, resume: bool
    ) -> None:
        self._launch, self._model, self._resumes = launch, model, resume
        self._processes: list[PipeProcess] = []

    def prompt(self, text: str) -> None:
        for earlier in self._processes[-1:]:
            earlier.finished()
        flags = ["--resume=latest"] * self._resumes + [f"--model={self._model}"] * bool(self._model)
        self.process = self._launch([*flags, "--output-format=stream-json", "-p", text])
        self.process.ask_to_exit()
        self._processes.append(self.process)
        self._resumes = True

    def has_answered(self, text: str) -> bool:
        return text in "".join(each["content"] for each in self._frames(role="assistant"))

    def turns_ended(self) -> int:
        return sum(bool(each.ending) for each in self._processes)

    def abort(self) -> None:
        psutil.Process(self.process.pid).send_signal(signal.SIGINT)

    def set_model(self, model: str) -> None:
        self._model = model_name(model)

    def new_session(self) -> None:
        self._resumes = False

    def spent(self) -> tuple[int, float]:
        self.process.finished()
        return sum(each["stats"]["total_tokens"] for each in self._frames(type="result")), 0

    def announced_states(self, child: str) -> list[State]:
        own = (each for each in self._frames() if name_in(each.get("tool_id", "")) == child)
        return [_STATES[each.get("status", "in_progress")] for each in own]

    def acknowledgement(self, call_id: str) -> Acknowledgement | None:
        own = (each for each in self._frames() if stem_of(call_id) in each.get("tool_id", ""))
        calls = {name_in(each["tool_id"]): each for each in own}
        if not calls or not all("status" in each for each in calls.values()):
            return None
        return Acknowledgement(tuple(starmap(_receipt, calls.items())), {})

    def _frames(self, **fields: str) -> list[Frame]:
        frames = (frame for each in self._processes for frame in each.frames)
        return [frame for frame in frames if fields.items() <= frame.items()]


class AcpSession(JsonRpcSession):
    def __init__(self, process: PipeProcess, site: Site, resumed: str | None) -> None:
        super().__init__(process)
        self._where: Frame = {"cwd": str(working_directory(site)), "mcpServers": []}
        self._prompts: list[int] = []
        self.call("initialize", protocolVersion=1, clientCapabilities={})
        if resumed:
            self._session = resumed
            self.call("session/load", sessionId=resumed, **self._where)
        else:
            self.new_session()

    def new_session(self) -> None:
        self._session = self.call("session/new", **self._where)["sessionId"]

    def prompt(self, text: str) -> None:
        words = [{"type": "text", "text": text}]
        self._prompts.append(self.send("session/prompt", sessionId=self._session, prompt=words))

    def has_answered(self, text: str) -> bool:
        said = "".join(each["content"].get("text", "") for each in self._updates("agent_message"))
        return text in said and self.turns_ended() == len(self._prompts)

    def turns_ended(self) -> int:
        return len(self._ends())

    def abort(self) -> None:
        self.notify("session/cancel", sessionId=self._session)

    def set_model(self, model: str) -> None:
        self.call("session/set_model", sessionId=self._session, modelId=model_name(model))

    def answer_question(self, confirmed: bool) -> None:
        question, kind = self.questions()[-1], "allow_once" if confirmed else "reject_once"
        option = next(each for each in question["params"]["options"] if each["kind"] == kind)
        self.respond(question, {"outcome": {"outcome": "selected", "optionId": option["optionId"]}})

    def announced_states(self, child: str) -> list[State]:
        own = (each for each in self._updates("tool_call") if name_in(each["toolCallId"]) == child)
        states = [_STATES[each["status"]] for each in own if each.get("status") in _STATES]
        if states[-1:] != [State.FAILED]:
            return states
        # The protocol has no state for a call that was cancelled. The end of the turn tells.
        if not (end := self.response(self._prompts[-1])):
            return states[:-1]
        is_cancelled = end.get("result", {}).get("stopReason") == "cancelled"
        return [*states[:-1], State.CANCELLED] if is_cancelled else states

    def acknowledgement(self, call_id: str) -> Acknowledgement | None:
        """The calls of one reply are announced one by one, so only the turn's end shows all."""
        own = (
            each for each in self._updates("tool_call") if stem_of(call_id) in each["toolCallId"]
        )
        calls = {name_in(each["toolCallId"]): each for each in own}
        if self.turns_ended() < len(self._prompts):
            return None
        return Acknowledgement(tuple(starmap(_receipt, calls.items())), {})

    def _updates(self, kind: str) -> list[Frame]:
        updates = (each["update"] for each in self.told("session/update"))
        return [each for each in updates if each["sessionUpdate"].startswith(kind)]

    def _ends(self) -> list[Frame]:
        return list(filter(None, map(self.response, self._prompts)))


def _receipt(child: str, call: Frame) -> Receipt:
    state = _STATES[call["status"]]
    error = json.dumps(call.get("error") or call.get("content")) if state is State.FAILED else ""
    return Receipt.plain(child, state, None, error)
