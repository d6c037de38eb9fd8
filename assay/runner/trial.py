"""One scenario from set-up to its evidence."""

import dataclasses
import json
import re
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from assay.common import digests
from assay.common.changes import ON_THE_MACHINE
from assay.common.errors import ControlFailed, RequestRefused, TargetFailed
from assay.common.files import write_atomically
from assay.evidence.attempts import DECIDED
from assay.evidence.inputs import FILE as INPUTS
from assay.evidence.model import Check, Scenario, Status, Step, encode
from assay.evidence.replay import FILE as REPLAY
from assay.invariants import Invariants
from assay.runner import blame
from assay.runner.judgement import Verdict, judge, with_breaches
from assay.stage import LAST_EXIT_SECONDS, Stage, artifacts, complaints, inputs, loading, replay
from assay.stage.withholding import placeholders_of
from assay.suite.features import Script


class Trial:
    def __init__(
        self,
        script: Script,
        stage: Stage,
        attempt: int | None = None,
        tell: Callable[[str], None] = lambda line: None,
        excused: Mapping[str, str] | None = None,
    ) -> None:
        self.script = script
        self.folder_name = _slug(script.name) + (f"-attempt-{attempt}" if attempt else "")
        self._tell = tell
        #: What the target had said by the last Then that held, which explains nothing later.
        self._judged = complaints.Mark()
        self._attempt = attempt
        self.stage = stage
        self._invariants = Invariants(stage, excused or {})
        self._started = time.monotonic()
        self._steps: list[Step] = []
        self._running: Step | None = None
        self._before = self._world_and_handovers()
        tell(f"Scenario: {script.name}" + (f" (attempt {attempt})" if attempt else ""))

    def begin_step(self, text: str) -> None:
        planned = self.script.steps[len(self._steps)]
        if text != planned.text:
            raise ControlFailed(f"the step {text!r} ran in place of {planned.text!r}")
        self._running, self._before = planned, self._world_and_handovers()
        self._tell(f"  {planned.keyword} {text}")
        self.stage.sandbox.journal.after_target()
        self._invariants.before_step(planned.kind)
        if planned.kind == "then":
            self.stage.settle()

    def end_step(self, passed: bool, in_background: bool = False) -> None:
        if self._running:
            outcome, checks = "passed" if passed else "stopped", self.stage.check.take()
            if to_blame := replay.blamed(self.stage, self.stage.check.symptom):
                checks = (*checks[:-1], *(replace(c, requests=to_blame) for c in checks[-1:]))
            self._steps.append(replace(self._running, outcome=outcome, checks=checks))
            if passed and self._running.kind == "then":
                # Whatever was waited for in vain has been judged, and explains no later failure.
                self.stage.changes.missed = None
                self._judged = complaints.mark(self.stage)
            world, handovers = self._before
            if self._running.kind == "given" and self._world_and_handovers()[0] != world:
                self.stage.last_given = self._running.text, handovers
            if self._running.kind == "given":
                self.stage.scripts.note(in_background)
            self._invariants.after_step(self._running.kind)
        self._running = None

    def conclude(
        self, error: BaseException | None, out: Path, suites: Sequence[Path] = ()
    ) -> Scenario:
        """Stops the target, saves the artifacts, and gives the verdict."""
        stage, script = self.stage, self.script
        self.end_step(passed=False)
        verdict = judge(stage, script.steps, self._steps, error)
        verdict = self._led_by_its_cause(verdict, error)
        went_ahead = verdict.status is Status.UNKNOWN and bool(stage.progress.late)
        timed_out = went_ahead or (verdict.status is not Status.PASS and bool(stage.changes.missed))
        stage.stop(LAST_EXIT_SECONDS)
        steps = [*self._steps, *script.steps[len(self._steps) :]]
        if isinstance(refusal := stage.changes.halted, RequestRefused):
            # Again, since it may have come on the target's way out.
            verdict, timed_out = judge(stage, script.steps, self._steps, error), False
            check = Check(refusal.check, "accepted", str(refusal), held=False)
            steps[-1] = replace(steps[-1], outcome="stopped", checks=(*steps[-1].checks, check))
        invariants: dict[str, str] = {}
        if verdict.status in DECIDED:
            outcome = self._invariants.outcome()
            if outcome.breaches and verdict.status is Status.PASS:
                checks = (*steps[-1].checks, *outcome.breaches)
                steps[-1] = replace(steps[-1], outcome="stopped", checks=checks)
            verdict, invariants = with_breaches(verdict, steps, outcome.breaches), outcome.states
        placeholders = placeholders_of(stage, suites)
        folder = f"artifacts/{script.row}/{self.folder_name}"
        given = {INPUTS: inputs.collect(stage.site, placeholders.apply)}
        for name, text in (self._artifacts(verdict) | given).items():
            write_atomically(out / folder / name, placeholders.apply(text).encode(errors="replace"))
        scenario = Scenario(
            name=script.name,
            clauses=script.clauses,
            status=verdict.status,
            steps=tuple(steps),
            reason=verdict.reason,
            failure=verdict.failure,
            duration_seconds=round(time.monotonic() - self._started, 3),
            launches=tuple(stage.sandbox.launches),
            left_running=tuple(stage.left_running),
            evidence_path=folder,
            target_seconds=round(sum(each.seconds for each in stage.sandbox.processes), 3),
            patience_seconds=stage.bench.patience_seconds,
            timed_out=timed_out,
            invariants=invariants,
        )
        scenario = _without_paths(scenario, placeholders)
        if self._attempt:
            write_atomically(out / folder / "scenario.json", encode(scenario))
        # Here, since the run may end this process as soon as it has the verdict.
        stage.sandbox.leave_if_kept()
        why = f": {' '.join(verdict.reason.split())}" if verdict.reason else ""
        self._tell(f"{verdict.status}{why}")
        return scenario

    def _led_by_its_cause(self, verdict: Verdict, error: BaseException | None) -> Verdict:
        """If something never came, the target has often said why."""
        stage = self.stage
        # Any of these is a cause already.
        known = verdict.surprise or stage.changes.halted or verdict.status is Status.NOT_RUN
        if known or not verdict.reason:
            return verdict
        checks = self._steps[-1].checks[-1:] if self._steps else ()
        never_came = (
            stage.changes.missed not in (None, ON_THE_MACHINE)
            or stage.progress.late
            or any(isinstance(each, TargetFailed) for each in (error, error and error.__cause__))
            or any(not each.held and each.expected == "present" for each in checks)
            or (verdict.failure and verdict.failure.kind == "crashed")
            or (not error and verdict.reason == stage.scripts.doubt())
        )
        if not never_came or loading.not_loaded(stage):
            return verdict
        reason = complaints.leading(stage, verdict.reason, self._judged, checks)
        if not verdict.failure or verdict.failure.kind == "hung":
            reason = complaints.of_an_unstarted_child(stage, reason)
        return dataclasses.replace(verdict, reason=reason)

    def _world_and_handovers(self) -> tuple[str, int]:
        return repr(self.stage.world), self.stage.sandbox.handovers

    def _artifacts(self, verdict: Verdict) -> dict[str, str]:
        files = dict(artifacts.collect(self.stage.site))
        symptom = self.stage.check.symptom
        if verdict.failure and symptom and replay.is_shown(self.stage, symptom):
            text = replay.collect(self.stage, symptom)
            files |= {REPLAY: text} if len(text) <= artifacts.MAX_ARTIFACT_BYTES else {}
        if verdict.surprise:
            files["traceback.txt"] = blame.traceback_of(verdict.surprise)
        return files


def _without_paths(scenario: Scenario, placeholders: artifacts.Placeholders) -> Scenario:
    """The feature file's own words stay, since expected failures are matched by them."""
    text = placeholders.apply(json.dumps(msgspec.to_builtins(scenario), ensure_ascii=False))
    clean = msgspec.json.decode(text.encode(errors="replace"), type=Scenario)
    steps = tuple(
        replace(step, checks=cleaned.checks)
        for step, cleaned in zip(scenario.steps, clean.steps, strict=True)
    )
    failure = scenario.failure
    if failure and clean.failure:
        failure = replace(failure, check=clean.failure.check)
    return replace(clean, name=scenario.name, steps=steps, failure=failure)


def _slug(name: str) -> str:
    words = "-".join(re.findall(r"[a-z0-9]+", name.lower()))
    return f"{words[:60].rstrip('-')}-{digests.of_bytes(name.encode())[:6]}"
