"""Talking to a running target, through its JSON events and commands."""

import dataclasses
import itertools
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

from assay.contract.abilities import ToolChoice
from assay.contract.observations import Acknowledgement, ListedCommand, ModelFacts, Receipt, State
from assay.errors import CommandRefused
from assay.sandbox import PipeProcess

_STATES = {
    "pending": State.RUNNING,
    "started": State.RUNNING,
    "running": State.RUNNING,
    "completed": State.SUCCEEDED,
    "failed": State.FAILED,
    "aborted": State.CANCELLED,
}
_SOURCES: dict[str, Literal["extension", "skill"]] = {"extension": "extension", "skill": "skill"}
_MILESTONES = {
    "auto_retry_start": "retry started",
    "auto_retry_end": "retry ended",
    "settled": "settled",
}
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

    def turns_ended(self) -> int:
        return len(self._frames("agent_end"))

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


class _Commands(_Events):
    def __init__(self, process: PipeProcess) -> None:
        self.process = process
        self._ids = itertools.count(1)
        process.wait_for("the ready frame", lambda: self._frames("ready"))

    def command(self, kind: str, **fields: Any) -> Any:
        command_id = str(next(self._ids))
        self.process.send({"id": command_id, "type": kind, **fields})
        response = self.process.wait_for(
            f"the response to {kind}", lambda: self._frames("response", id=command_id)
        )[0]
        if not response["success"]:
            raise CommandRefused(f"the target refused {kind}: {response.get('error')}")
        return response.get("data")


class RpcSession(_Commands):
    def __init__(self, process: PipeProcess, reload_command: str) -> None:
        super().__init__(process)
        self._reload_command = reload_command
        self.command("set_subagent_subscription", level="progress")

    def prompt(self, text: str) -> None:
        # A background result may have started a turn that the scenario did not ask for.
        self.command("prompt", message=text, streamingBehavior="followUp")

    def order_probe(self, order: str, **details: object) -> None:
        done = len(self._frames("prompt_result"))
        self.prompt(f"/probe {json.dumps({'order': order, **details})}")
        self.process.wait_for("the probe's command", lambda: self._frames("prompt_result")[done:])

    def have_probe_ask(self) -> None:
        order = json.dumps({"order": "ask"})
        self.process.send({"type": "prompt", "message": f"/probe {order}"})
        self.process.wait_for("the probe's question", self._questions)

    def answer_question(self, confirmed: bool) -> None:
        question = self._questions()[-1]
        answer = {"type": "extension_ui_response", "id": question["id"]}
        # An approval may be a choice between yes and no, in that order.
        options = question.get("options")
        self.process.send(
            answer
            | ({"value": options[0 if confirmed else -1]} if options else {"confirmed": confirmed})
        )

    def has_question(self) -> bool:
        return bool(self._questions())

    def _questions(self) -> list[dict[str, Any]]:
        return [
            f for f in self._frames("extension_ui_request") if f["method"] in ("confirm", "select")
        ]

    def spent(self) -> tuple[int, float]:
        stats = self.command("get_session_stats")
        return stats["tokens"]["input"] + stats["tokens"]["output"], stats["cost"]

    def reload_servers(self) -> None:
        self.prompt(self._reload_command)

    def output_of(self, line: str) -> str:
        self.prompt(line)
        return str(self._frames("command_output")[-1]["text"])

    def compact(self) -> None:
        self.command("compact")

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


class SdkSession(_Commands):
    """The driver's own host program, which tags each event with its session."""

    current = ""

    def open(
        self, name: str, model: str, tools: ToolChoice | None = None, schema: object = None
    ) -> None:
        self.command(
            "open",
            session=name,
            schema=schema,
            model=model,
            tools=tools and dataclasses.asdict(tools),
        )
        self.current = name

    def prompt(self, text: str) -> None:
        self.command("prompt", session=self.current, message=text)

    def dispose(self, name: str) -> None:
        self.command("dispose", session=name)

    def set_key(self, provider: str, key: str) -> None:
        self.command("set_key", provider=provider, key=key)

    def missing_exports(self) -> list[str]:
        return list(self.command("missing_exports"))

    def heard(self, name: str) -> str:
        return json.dumps([frame for frame in self.process.frames if frame.get("session") == name])

    def milestones(self, name: str) -> list[str]:
        kinds = (frame["type"] for frame in self.process.frames if frame.get("session") == name)
        return [_MILESTONES[kind] for kind in kinds if kind in _MILESTONES]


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
    # The reference groups these under `changes`.
    changes = result.get("changes") or result
    patches = [
        *changes.get("patches", {}).values(),
        changes.get("patchPath"),
        *changes.get("nestedPatchPaths", []),
    ]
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
        patches=tuple(map(Path, filter(None, patches))),
        branch=changes.get("branchName"),
        output_file=Path(result["outputPath"]) if result.get("outputPath") else None,
    )
