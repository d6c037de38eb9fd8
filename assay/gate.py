"""Whether evidence is good enough to release on. It starts from the matrix, not the results."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from assay.errors import InputError
from assay.evidence.model import Identity, Record, Scenario, Status, uncovered
from assay.evidence.store import Run
from assay.suite import Suite
from assay.suite.decisions import Decisions, ExpectedFailure
from assay.suite.features import Script
from assay.suite.matrix import Row

UNEXPECTED = 1
UNDECIDED = 3


@dataclass(frozen=True)
class Blocker:
    exit_code: int
    #: Empty when it concerns the whole run.
    row: str
    message: str

    def __str__(self) -> str:
        return f"{self.row}: {self.message}" if self.row else self.message


def exit_code(blockers: Sequence[Blocker]) -> int:
    return max((blocker.exit_code for blocker in blockers), default=0)


def judge(run: Run, suite: Suite, rows: Sequence[Row], decisions: Decisions) -> list[Blocker]:
    blockers = []
    for row in rows:
        problems = _row_problems(run.records.get(row.id), suite.scripts_of(row.id), decisions)
        blockers += [Blocker(code, row.id, message) for code, message in problems]
    if not blockers and all(run.records[row.id].status is Status.SKIPPED for row in rows):
        blockers.append(Blocker(UNEXPECTED, "", "nothing is in scope; widen the rows or the scope"))
    return blockers


def other_bytes(run: Run, now: Identity) -> list[Blocker]:
    then = run.manifest.target
    if now.digest == then.digest:
        return []
    changed = ", ".join(sorted({name for name, _ in now.parts.items() ^ then.parts.items()})[:5])
    return [Blocker(UNDECIDED, "", f"stale: the target's files differ ({changed}); run it again")]


def other_commit(run: Run, commit: str) -> list[Blocker]:
    if not re.fullmatch(r"[0-9a-fA-F]{7,64}", commit):
        raise InputError(f"--commit {commit}: give at least seven digits of a commit's hash")
    tested = run.manifest.target
    if not (tested.commit or "").startswith(commit.lower()):
        problem = f"is of {tested.commit or 'no known commit'}, not {commit}"
    elif tested.dirty:
        problem = f"had edits that {commit} does not hold"
    else:
        return []
    return [Blocker(UNDECIDED, "", f"stale: the run {problem}; run it again on that commit")]


def stale_rows(run: Run, rows: Sequence[Row], digests_now: Mapping[str, str]) -> list[Blocker]:
    message = "stale: the row, its feature, the steps, the scope or the harness changed; run again"
    return [
        Blocker(UNDECIDED, row.id, message)
        for row in rows
        if row.id in run.records and run.records[row.id].row_digest != digests_now[row.id]
    ]


def _row_problems(
    record: Record | None, scripts: list[Script], decisions: Decisions
) -> Iterator[tuple[int, str]]:
    if record is None:
        yield UNDECIDED, "the run has no record of this row; run it"
    elif record.problem:
        yield UNDECIDED, f"UNKNOWN: {record.problem}"
    elif not record.scenarios:
        yield UNDECIDED, "NOT_RUN: the row has no feature yet"
    elif missing := uncovered(record.clauses, record.scenarios):
        yield UNDECIDED, f"NOT_RUN: no scenario covers {', '.join(missing)}"
    elif record.started_at is None:
        yield UNDECIDED, "NOT_RUN: the run did not select this row; run it"
    else:
        recorded = {scenario.name: scenario for scenario in record.scenarios}
        for script in scripts:
            expected = decisions.failure_for(script.name, record.target_version)
            may_skip = decisions.skip_for(script) is not None
            if problem := _scenario_problem(recorded.get(script.name), expected, may_skip):
                yield problem[0], f'"{script.name}" {problem[1]}'


def _scenario_problem(
    scenario: Scenario | None, expected: ExpectedFailure | None, may_skip: bool
) -> tuple[int, str] | None:
    if scenario is None:
        return UNDECIDED, "is not in the record; run the row again"
    if scenario.status in (Status.UNKNOWN, Status.NOT_RUN):
        return UNDECIDED, f"is {scenario.status}: {scenario.reason}"
    if scenario.status is Status.SKIPPED:
        return None if may_skip else (UNEXPECTED, "was skipped, but the scope lists no such skip")
    if scenario.status is Status.PASS:
        return (UNEXPECTED, "now passes; remove its expected failure") if expected else None
    failure = scenario.failure
    if failure is None:
        return UNDECIDED, "failed, but the record does not say where; run the row again"
    found = f'{failure.kind} at "{failure.step}"'
    if expected is None:
        return UNEXPECTED, f"is a new failure, {found}: {scenario.reason}"
    if (expected.kind, expected.step) != (failure.kind, failure.step):
        return UNEXPECTED, f'is {found}, not {expected.kind} at "{expected.step}" as expected'
    if expected.expires and expected.expires < datetime.now(UTC).date():
        return UNEXPECTED, f"was expected to fail until {expected.expires}; mend it or renew that"
    return None
