"""Whether evidence is good enough to release on. It starts from the matrix, not the results."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from assay.evidence.failures import advice_on_waiting, describes, in_words
from assay.evidence.model import Identity, Record, Scenario, Status
from assay.evidence.store import Run, UnsoundRun
from assay.suite import Suite
from assay.suite.decisions import Decisions, ExpectedFailure
from assay.suite.features import Script
from assay.suite.matrix import Row
from assay.suite.selection import Selection

UNEXPECTED = 1
UNDECIDED = 3

_RESUME = "run it again with --resume"
_RECORD_IT = "fix it, or record it with `assay expect`"


@dataclass(frozen=True)
class Blocker:
    exit_code: int
    #: Empty when it concerns the whole run.
    row: str
    message: str

    def __str__(self) -> str:
        return f"{self.row}: {self.message}" if self.row else self.message


NOTHING_IN_SCOPE = Blocker(UNEXPECTED, "", "nothing is in scope; widen the rows or the scope")


def exit_code(blockers: Sequence[Blocker]) -> int:
    return max((blocker.exit_code for blocker in blockers), default=0)


def judge(run: Run, suite: Suite, rows: Sequence[Row], decisions: Decisions) -> list[Blocker]:
    blockers = []
    for row in rows:
        problems = _row_problems(row, run, suite.scripts_of(row.id), decisions)
        blockers += [Blocker(code, row.id, message) for code, message in problems]
    if not blockers and all(run.records[row.id].status is Status.SKIPPED for row in rows):
        blockers.append(NOTHING_IN_SCOPE)
    return blockers


def judge_selection(
    run: Run, suite: Suite, selection: Selection, decisions: Decisions
) -> list[Blocker]:
    """Like `judge`. Of a row that is selected in part, each selected scenario must have run."""
    if not selection.in_part:
        return judge(run, suite, selection.rows, decisions)
    blockers: list[Blocker] = []
    judged: list[Scenario] = []
    names = {script.name for script in selection.scripts}
    for row in selection.rows:
        scripts = [script for script in selection.scripts if script.row == row.id]
        record = run.records.get(row.id)
        own = tuple(each for each in record.scenarios if each.name in names) if record else ()
        if record and record.started_at and not record.problem and row.id in selection.in_part:
            problems = _scenario_problems(replace(record, scenarios=own), scripts, decisions)
            for name in (each.name for each in own if each.left_out):
                message = f'"{name}" is NOT_RUN: the run left it out; add it with --resume'
                blockers.append(Blocker(UNDECIDED, row.id, message))
        else:
            problems = _row_problems(row, run, scripts, decisions)
        blockers += [Blocker(code, row.id, message) for code, message in problems]
        judged += own
    if not blockers and all(each.status is Status.SKIPPED for each in judged):
        blockers.append(NOTHING_IN_SCOPE)
    return blockers


def judge_what_ran(
    run: Run, suite: Suite, decisions: Decisions, in_part: Collection[str]
) -> list[Blocker]:
    """For the exit code of `assay run`, and never for the gate: what was left out blocks nothing.

    `in_part` are the rows that were asked for by clause or by scenario.
    """
    blockers = []
    records = [run.records[row] for row in run.manifest.selection]
    for record in records:
        row, scripts = suite.rows[record.case], suite.scripts_of(record.case)
        if (record.in_part or row.id in in_part) and not record.problem:
            problems = _scenario_problems(record, scripts, decisions)
        else:
            problems = _row_problems(row, run, scripts, decisions)
        blockers += [Blocker(code, row.id, message) for code, message in problems]
    ran = (each for record in records for each in record.scenarios if not each.left_out)
    if not blockers and all(each.status is Status.SKIPPED for each in ran):
        blockers.append(NOTHING_IN_SCOPE)
    return blockers


def blocks(scenario: Scenario, script: Script, decisions: Decisions, version: str | None) -> bool:
    """Whether one verdict is other than expected."""
    expected = decisions.failure_for(script.name, version)
    return _scenario_problem(scenario, expected, decisions.skip_for(script) is not None) is not None


def damage(error: UnsoundRun) -> list[Blocker]:
    return [Blocker(UNDECIDED, "", f"{finding}; {error.remedy}") for finding in error.findings]


def other_target(run: Run, name: str, version: str | None) -> list[Blocker]:
    tested = run.manifest.target
    if name == tested.name and version in (None, tested.version):
        return []
    wanted = f"{name}@{version}" if version else name
    return [Blocker(UNDECIDED, "", f"the run is of {tested.label}; make a run of {wanted}")]


def other_bytes(run: Run, now: Identity) -> list[Blocker]:
    then = run.manifest.target
    if now.digest == then.digest:
        return []
    changed = _differing(then.parts, now.parts)
    remedy = "run it again"
    absent = now.parts.keys() ^ then.parts.keys()
    if any(part.removeprefix("extension ").isdecimal() for part in absent):
        remedy = "give the same --extension folders as the run had, or run it again"
    elif any(part.removeprefix("config ").isdecimal() for part in absent):
        remedy = "give the same --config files as the run had, or run it again"
    # A run keeps no list of a package's files, but Git may know which one is new.
    for before, after in zip(then.packages, now.packages, strict=False):
        if before.digest != after.digest and after.dirty and not before.dirty:
            changed += f"; {after.commit_problem}"
    return [Blocker(UNDECIDED, "", f"stale: the target's files differ ({changed}); {remedy}")]


def unknown_rows(run: Run, suite: Suite) -> list[Blocker]:
    """Without this, a forgotten --suite would hide that a team's own row has failed."""
    gone = "stale: the matrix no longer has this row; give the run's --suite, or run again"
    return [
        Blocker(UNDECIDED, row, gone) for row in run.manifest.selection if row not in suite.rows
    ]


def stale_rows(
    run: Run,
    rows: Sequence[Row],
    digests_now: Mapping[str, str],
    parts_now: Mapping[str, Mapping[str, str]] | None = None,
) -> list[Blocker]:
    """With `parts_now`, each blocker names what changed."""
    blockers = []
    for row in rows:
        record = run.records.get(row.id)
        if record and record.row_digest != digests_now[row.id]:
            known = _differing(record.row_parts, parts_now[row.id]) if parts_now else ""
            changed = known or "row, feature, scope, steps, drivers or harness"
            flag = "--suite" if "own steps" in known else "--scope" if known == "scope" else None
            remedy = f"give the run's {flag}, or {_RESUME}" if flag else _RESUME
            blockers.append(Blocker(UNDECIDED, row.id, f"stale: the {changed} changed; {remedy}"))
    return blockers


def _differing(then: Mapping[str, str], now: Mapping[str, str]) -> str:
    return ", ".join(sorted({name for name, _ in then.items() ^ now.items()})[:6])


def _row_problems(
    row: Row, run: Run, scripts: list[Script], decisions: Decisions
) -> Iterator[tuple[int, str]]:
    record = run.records.get(row.id)
    covered = {clause for script in scripts for clause in script.clauses}
    if record is None:
        yield UNDECIDED, f"the run has no record of this row; {_RESUME}"
    elif record.problem:
        yield UNDECIDED, f"UNKNOWN: {record.problem}; remove the cause, and {_RESUME}"
    elif not scripts:
        yield UNDECIDED, "NOT_RUN: the row has no feature yet; write one, or narrow --rows"
    elif record.started_at is None:
        others = "merge the other shards" if run.manifest.shard else "add it with --resume"
        yield UNDECIDED, f"NOT_RUN: the run did not select this row; {others}"
    else:
        if missing := ", ".join(clause.id for clause in row.clauses if clause.id not in covered):
            yield UNDECIDED, f"NOT_RUN: no scenario covers {missing}; write one, or narrow --rows"
        if record.in_part:
            yield (
                UNDECIDED,
                "NOT_RUN: the run left out part of this row; add it with --resume",
            )
        yield from _scenario_problems(record, scripts, decisions)


def _scenario_problems(
    record: Record, scripts: list[Script], decisions: Decisions
) -> Iterator[tuple[int, str]]:
    recorded = {scenario.name: scenario for scenario in record.scenarios}
    for script in scripts:
        expected = decisions.failure_for(script.name, record.target_version)
        may_skip = decisions.skip_for(script) is not None
        if problem := _scenario_problem(recorded.pop(script.name, None), expected, may_skip):
            yield problem[0], f'"{script.name}" {problem[1]}'
    for name in recorded:
        yield UNDECIDED, f'stale: "{name}" is no longer in the feature; {_RESUME}'


def _scenario_problem(
    scenario: Scenario | None, expected: ExpectedFailure | None, may_skip: bool
) -> tuple[int, str] | None:
    if scenario is None:
        return UNDECIDED, f"is not in the record; {_RESUME}"
    match scenario.status:
        case Status.UNKNOWN:
            remedy = _remedy(scenario, f"remove the cause, and {_RESUME}")
            return UNDECIDED, f"is UNKNOWN: {scenario.reason}; {remedy}"
        case Status.NOT_RUN if scenario.left_out:
            return None  # It blocks its row as a whole.
        case Status.NOT_RUN:
            return UNDECIDED, f"is NOT_RUN: {scenario.reason}; extend the driver, or narrow --rows"
        case Status.SKIPPED if not may_skip:
            return UNEXPECTED, "was skipped, but the scope lists no such skip; list it, or run it"
        case Status.SKIPPED:
            return _expiry(expected) if expected else None
        case Status.PASS if expected:
            return UNEXPECTED, "now passes; remove its expected failure with `assay expect`"
        case Status.PASS:
            return None
        case Status.FAIL:
            return _failure_problem(scenario, expected)


def _failure_problem(
    scenario: Scenario, expected: ExpectedFailure | None
) -> tuple[int, str] | None:
    failure = scenario.failure
    if failure is None:
        return UNDECIDED, "failed, but the record does not say where; make a new run"
    found, remedy = in_words(failure), _remedy(scenario, _RECORD_IT)
    if expected is None:
        return UNEXPECTED, f"is a new failure, {found}: {scenario.reason}; {remedy}"
    if not describes(expected.failure, scenario):
        return UNEXPECTED, f"is {found}, not {in_words(expected.failure)} as expected; {remedy}"
    return _expiry(expected)


def _remedy(scenario: Scenario, usual: str) -> str:
    advice = advice_on_waiting(scenario)
    return f"{advice}; or {usual}" if advice else usual


def _expiry(expected: ExpectedFailure) -> tuple[int, str] | None:
    if expected.has_expired:
        remedy = "fix it, or renew the entry's `expires`"
        return UNEXPECTED, f"was expected to fail until {expected.expires}, which expired; {remedy}"
    return None
