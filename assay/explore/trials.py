"""Running scenarios that are in no suite, each at most once."""

import contextlib
import dataclasses
import shutil
from collections.abc import Generator, Sequence
from pathlib import Path

from assay.contract import Build
from assay.evidence.model import Scenario, Status
from assay.explore.area import Written, feature
from assay.runner.plan import Job, Plan
from assay.runner.verdicts import undecided, verdicts
from assay.suite import Suite
from assay.suite.decisions import Decisions
from assay.suite.features import Script, read_feature
from assay.suite.problems import Problems
from assay.targets.identity import identify


class Trials:
    def __init__(
        self, suite: Suite, decisions: Decisions, build: Build, scratch: Path, workers: int
    ) -> None:
        self._suite, self._decisions, self._build = suite, decisions, build
        self._scratch, self.workers = scratch, workers
        self.identity = identify(build)
        #: By a scenario's steps, its first verdict.
        self.verdicts: dict[str, Scenario] = {}

    def new(self, scenarios: Sequence[Written]) -> Generator[tuple[Written, Scenario], None, None]:
        """Runs those that have no verdict yet."""
        fresh = {each.steps: each for each in scenarios if each.steps not in self.verdicts}
        with contextlib.closing(self._run(list(fresh.values()))) as found:
            for written, verdict in found:
                self.verdicts[written.steps] = verdict
                yield written, verdict

    def again(self, written: Written) -> Scenario:
        ((_, verdict),) = self._run([written])
        return verdict

    def _run(self, scenarios: list[Written]) -> Generator[tuple[Written, Scenario], None, None]:
        folder = self._scratch / "explored"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        jobs, by_name = [], {}
        for number, written in enumerate(scenarios, 1):
            script = _script_of(written, folder / f"{number}.feature")
            if skip := self._decisions.skip_for(script):
                yield written, undecided(script, Status.SKIPPED, skip.reason)
                continue
            by_name[script.name], row = written, self._suite.rows[script.row]
            jobs.append(Job(script, row, self._build, self.identity, None, self._decisions.excused))
        if jobs:
            plan = Plan(jobs, self._suite.steps_folders, self._scratch, folder, self.workers)
            with contextlib.closing(verdicts(plan)) as found:
                yield from ((by_name[job.script.name], verdict) for job, verdict in found)


def _script_of(written: Written, path: Path) -> Script:
    # Two that differ only in their tables may have one name.
    numbered = dataclasses.replace(written, name=f"{written.name} ({path.stem})")
    path.write_text(feature("Explored", [numbered]), encoding="utf-8")
    problems = Problems()
    file = read_feature(path, problems)
    problems.raise_any()
    assert file
    return file.scripts[0]
