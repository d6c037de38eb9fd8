"""One scenario from set-up to verdict. This is the only place that gives a scenario a PASS."""

import json
import re
import time
from pathlib import Path

import msgspec

from assay import digests
from assay.errors import CannotDrive, Contradicted, ControlFailed, TargetCrashed, TargetFailed
from assay.evidence.model import Failure, Scenario, Status, Step, encode, step_labels
from assay.files import write_atomically
from assay.stage import Stage, artifacts
from assay.suite.features import Script

#: In these a target runs until it is told to exit.
LASTING_MODES = ("rpc", "terminal", "sdk")


class Trial:
    def __init__(self, script: Script, stage: Stage, attempt: int | None = None) -> None:
        self.script = script
        self._attempt = attempt
        self.stage = stage
        self._started = time.monotonic()
        self._steps: list[Step] = []

    def end_step(self, text: str, passed: bool) -> None:
        planned = self.script.steps[len(self._steps)]
        if text != planned.text:
            raise ControlFailed(f"the step {text!r} ran in place of {planned.text!r}")
        outcome = "passed" if passed else "stopped"
        checks = self.stage.check.take()
        self._steps.append(msgspec.structs.replace(planned, outcome=outcome, checks=checks))

    def conclude(self, error: BaseException | None, out: Path) -> Scenario:
        """Stops the target, saves the artifacts, and gives the verdict."""
        stage, script = self.stage, self.script
        status, reason, failure = self._verdict(error)
        stage.stop()
        unread = (each.body.get("unreadable") for each in stage.provider.exchanges)
        if reason and (cause := next(filter(None, unread), None)):
            reason += f"; the provider could not take a request: {cause}"
        placeholders = artifacts.Placeholders(stage.bench.build, stage.sandbox.root)
        folder = f"artifacts/{script.row}/{_slug(script.name)}"
        folder += f"-attempt-{self._attempt}" if self._attempt else ""
        for name, text in artifacts.collect(stage.site).items():
            write_atomically(out / folder / name, placeholders.apply(text).encode(errors="replace"))
        scenario = Scenario(
            name=script.name,
            clauses=script.clauses,
            status=status,
            steps=(*self._steps, *script.steps[len(self._steps) :]),
            reason=reason,
            failure=failure,
            duration_seconds=round(time.monotonic() - self._started, 3),
            launches=tuple(stage.sandbox.launches),
            left_running=tuple(stage.left_running),
            evidence_path=folder,
            target_seconds=round(sum(each.seconds for each in stage.sandbox.processes), 3),
        )
        scenario = _without_paths(scenario, placeholders)
        if self._attempt:
            write_atomically(out / folder / "scenario.json", encode(scenario))
        return scenario

    def _verdict(self, error: BaseException | None) -> tuple[Status, str | None, Failure | None]:
        if error is None:
            if doubt := self._doubt():
                return Status.UNKNOWN, doubt, None
            if crash := self._unnoticed_crash():
                return Status.FAIL, crash, Failure("crashed", step_labels(self._steps)[-1])
            return Status.PASS, None, None
        stopped = next((step for step in self._steps if step.outcome == "stopped"), None)
        label = step_labels(self._steps)[-1] if stopped else ""
        if isinstance(error, Contradicted) and stopped and stopped.kind == "then":
            return Status.FAIL, str(error), Failure("contradicted", label)
        if isinstance(error, TargetFailed) and stopped:
            crashed = isinstance(error, TargetCrashed)
            return Status.FAIL, str(error), Failure("crashed" if crashed else "hung", label)
        if isinstance(error, CannotDrive):
            return Status.NOT_RUN, str(error), None
        if isinstance(error, ControlFailed | Contradicted):
            return Status.UNKNOWN, str(error), None
        return Status.UNKNOWN, f"the harness broke: {error!r}", None

    def _doubt(self) -> str | None:
        """Why a scenario that raised nothing has still shown nothing."""
        if len(self._steps) != len(self.script.steps):
            return "not every step ran"
        for step in self._steps:
            if step.kind == "then" and not step.checks:
                return f"the step '{step.text}' compared nothing"
            if not all(check.held for check in step.checks):
                return f"the step '{step.text}' went on after a check had failed"
        thens = (step for step in self._steps if step.kind == "then")
        if all(check.control for step in thens for check in step.checks):
            return "its Thens checked nothing but controls"
        for request in self.stage.provider.exchanges:
            if request.reply is None:
                sender = request.actor or "an unknown agent"
                return f"{sender} sent a request to {request.path} that has no scripted reply"
        return None

    def _unnoticed_crash(self) -> str | None:
        """A dead target meets every "nothing happened". A step that kills one calls `stop` too."""
        sandbox = self.stage.sandbox
        for process, launch in zip(sandbox.processes, sandbox.launches, strict=True):
            if launch.mode in LASTING_MODES and process.ending and not process.stopped:
                return f"before the scenario had ended, the target {process.ending}"
        return None


def _without_paths(scenario: Scenario, placeholders: artifacts.Placeholders) -> Scenario:
    """The feature file's own words stay, since expected failures are matched by them."""
    text = placeholders.apply(json.dumps(msgspec.to_builtins(scenario), ensure_ascii=False))
    clean = msgspec.json.decode(text.encode(errors="replace"), type=Scenario)
    steps = tuple(
        msgspec.structs.replace(step, checks=cleaned.checks)
        for step, cleaned in zip(scenario.steps, clean.steps, strict=True)
    )
    return msgspec.structs.replace(clean, name=scenario.name, steps=steps, failure=scenario.failure)


def _slug(name: str) -> str:
    words = "-".join(re.findall(r"[a-z0-9]+", name.lower()))
    return f"{words[:60].rstrip('-')}-{digests.of_bytes(name.encode())[:6]}"
