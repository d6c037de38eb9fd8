"""Talking to a running target, over RPC or through its screen."""

import itertools
import json
import re
from collections.abc import Callable
from typing import Any, Literal

from assay.contract.observations import Acknowledgement, ListedCommand, ModelFacts, Receipt, State
from assay.errors import CommandRefused
from assay.sandbox import PipeProcess, TerminalProcess

_STATES = {
    "pending": State.RUNNING,
    "started": State.RUNNING,
    "running": State.RUNNING,
    "completed": State.SUCCEEDED,
    "failed": State.FAILED,
    "aborted": State.CANCELLED,
}
_SOURCES: dict[str, Literal["extension", "skill"]] = {"extension": "extension", "skill": "skill"}
_LEVEL_SUFFIX = re.compile(r":(off|minimal|low|medium|high|xhigh|max|auto)$")


class _Events:
    """The JSON events that print mode and RPC mode have in common."""

    process: PipeProcess

    def has_answered(self, text: str) -> bool:
        said = False
        for frame in self.process.frames:
            if frame.get("type") == "message_end" and frame["message"]["role"] == "assistant":
                said = said or text in json.dumps(frame["message"]["content"])
            elif said and frame.get("type") == "agent_end":
                return True
        return False

    def acknowledgement(self, call_id: str) -> Acknowledgement | None:
        for frame in self._frames("tool_execution_end", toolCallId=call_id):
            details = frame["result"].get("details") or {}
            receipts = tuple(map(_receipt, details.get("results", [])))
            ended = {receipt.child for receipt in receipts}
            others = [each for each in details.get("progress", []) if each["id"] not in ended]
            return Acknowledgement(
                receipts, {each["id"]: _STATES[each["status"]] for each in others}
            )
        return None

    def announced_states(self, child: str) -> list[State]:
        payloads = [frame["payload"] for frame in self._frames("subagent_lifecycle")]
        return [_STATES[payload["status"]] for payload in payloads if payload["id"] == child]

    def _frames(self, kind: str, **fields: str) -> list[dict[str, Any]]:
        wanted = (fields | {"type": kind}).items()
        return [frame for frame in self.process.frames if wanted <= frame.items()]


class PrintSession(_Events):
    """A process that is launched with its one prompt."""

    def __init__(self, launch: Callable[[str], PipeProcess]) -> None:
        self._launch = launch

    def prompt(self, text: str) -> None:
        self.process = self._launch(text)
        self.process.ask_to_exit()


class RpcSession(_Events):
    def __init__(self, process: PipeProcess) -> None:
        self.process = process
        self._ids = itertools.count(1)
        process.wait_for("the ready frame", lambda: self._frames("ready"))
        self.command("set_subagent_subscription", level="progress")

    def command(self, kind: str, **fields: Any) -> Any:
        command_id = str(next(self._ids))
        self.process.send({"id": command_id, "type": kind, **fields})
        response = self.process.wait_for(
            f"the response to {kind}", lambda: self._frames("response", id=command_id)
        )[0]
        if not response["success"]:
            raise CommandRefused(f"the target refused {kind}: {response.get('error')}")
        return response.get("data")

    def prompt(self, text: str) -> None:
        # A background result may have started a turn that the scenario did not ask for.
        self.command("prompt", message=text, streamingBehavior="followUp")

    def order_probe(self, order: str, **details: object) -> None:
        done = len(self._frames("prompt_result"))
        self.prompt(f"/probe {json.dumps({'order': order, **details})}")
        self.process.wait_for("the probe's command", lambda: self._frames("prompt_result")[done:])

    def abort(self) -> None:
        self.command("abort")

    def set_model(self, model: str) -> None:
        provider, model_id = model.split("/", 1)
        self.command("set_model", provider=provider, modelId=model_id)

    def new_session(self) -> None:
        self.command("new_session")

    def branch_before(self, prompt: str) -> None:
        messages = self.command("get_branch_messages")["messages"]
        self.command("branch", entryId=next(m["entryId"] for m in messages if prompt in m["text"]))

    def commands(self) -> list[ListedCommand]:
        return [
            ListedCommand(
                each["name"].removeprefix("skill:"), _SOURCES.get(each["source"], "other")
            )
            for each in self.command("get_available_commands")["commands"]
        ]

    def models(self) -> dict[str, ModelFacts]:
        models = self.command("get_available_models")["models"]
        return {f"{model['provider']}/{model['id']}": _facts(model) for model in models}


def _facts(model: dict[str, Any]) -> ModelFacts:
    return ModelFacts(
        chat_completions=model["api"] and model["api"] == "openai-completions",
        context_limit=model["contextWindow"],
        images=model["input"] and "image" in model["input"],
        tools=model.get("supportsTools", True),
    )


def _receipt(result: dict[str, Any]) -> Receipt:
    if result.get("aborted"):
        state = State.CANCELLED
    else:
        state = State.SUCCEEDED if result["exitCode"] == 0 else State.FAILED
    causes = (result.get(key) for key in ("error", "abortReason", "stderr"))
    error = "\n".join(dict.fromkeys(filter(None, causes)))
    structured = result.get("structuredOutput") or {}
    model = result.get("resolvedModel")
    return Receipt(
        child=result["id"],
        state=state,
        source=result.get("agentSource"),
        model=model and _LEVEL_SUFFIX.sub("", model),
        is_fallback=bool(result.get("resolvedModelIsFallback")),
        role=result.get("modelRole"),
        error=error,
        data=structured.get("data"),
        data_is_valid=structured["status"] == "valid" if structured else None,
    )


class ScreenSession:
    def __init__(self, process: TerminalProcess, state_patterns: dict[State, str]) -> None:
        self.process = process
        self._terminal = process.terminal
        self._state_patterns = state_patterns
        # The editor is drawn before it takes Enter; the title is set once it does.
        process.wait_for("the prompt", lambda: re.search(rb"\x1b\][02];", self._terminal.raw()))

    def type(self, text: str) -> None:
        self._terminal.send(text)

    def prompt(self, text: str) -> None:
        self.type(f"{text}\r")

    def screen(self) -> list[str]:
        return self._terminal.lines()

    def has_answered(self, text: str) -> bool:
        return text in self._terminal.text()

    def states_shown(self, child: str) -> set[State]:
        text = self._terminal.text()
        return {
            state
            for state, pattern in self._state_patterns.items()
            if re.search(pattern.replace("NAME", rf"\b{re.escape(child)}\b"), text)
        }
