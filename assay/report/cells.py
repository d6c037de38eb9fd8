"""One row of one run, and the outcomes in it."""

import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from assay.evidence.model import Clause, Place, Record, Scenario, Status, row_status, uncovered
from assay.evidence.store import Run
from assay.gate import Blocker
from assay.report.proof import Outcome as Fault
from assay.report.proof import RowProof
from assay.suite.classes import rank
from assay.suite.decisions import Decisions, ExpectedFailure
from assay.suite.matrix import Row


@dataclass(frozen=True)
class Column:
    """One run, with what the gate said of the rows that it selected."""

    run: Run
    decisions: Decisions
    blockers: Sequence[Blocker]
    #: By row, and only those that hold for this run's records.
    proofs: Mapping[str, RowProof] = field(default_factory=dict)
    #: Those that ran with another matrix, steps, scope or harness than today's.
    stale_rows: frozenset[str] = frozenset()
    #: Whether it is shown as it was recorded, and not as today's gate judges it.
    is_old: bool = False


@dataclass(frozen=True)
class Cell:
    row: Row
    column: Column
    label: str
    anchor: str

    @property
    def in_check(self) -> bool:
        return self.column.run.manifest.kind == "check"

    @property
    def name(self) -> str:
        """What a reader knows the row by. An agent's id tells nothing."""
        return self.row.title if self.in_check else self.row.id

    @property
    def record(self) -> Record | None:
        return self.column.run.records.get(self.row.id)

    @property
    def status(self) -> Status:
        return self.record.status if self.record else Status.NOT_RUN

    @property
    def scenarios(self) -> tuple[Scenario, ...]:
        return self.record.scenarios if self.record else ()

    @property
    def seen(self) -> Mapping[str, str]:
        return self.record.seen if self.record else {}

    @property
    def selected(self) -> bool:
        return self.row.id in self.column.run.manifest.selection

    @property
    def in_other_shard(self) -> bool:
        shard = self.column.run.manifest.shard
        return shard is not None and self.row.id in shard.rows and not self.selected

    @property
    def left_out(self) -> bool:
        """Whether the user chose not to run it. Nobody chose so for a row that has no record."""
        if self.record is None or self.selected or self.in_other_shard or self.in_check:
            return False
        return self.status in (Status.NOT_RUN, Status.SKIPPED)

    @cached_property
    def outcomes(self) -> list["Outcome"]:
        record, title = self.record, self.row.title
        if record is None:
            return [Outcome(self, title, Status.NOT_RUN, "the run has no record of this row")]
        if self.in_other_shard:
            return [Outcome(self, title, Status.NOT_RUN, "another shard has this row; merge them")]
        gaps = [Outcome(self, title, Status.UNKNOWN, record.problem)] if record.problem else []
        gaps += [
            Outcome(self, clause, Status.NOT_RUN, "no scenario covers this clause")
            for clause in uncovered(record.clauses, record.scenarios)
        ]
        found = [Outcome(self, s.name, s.status, s.reason or "", s) for s in record.scenarios]
        return gaps + found or [Outcome(self, title, Status.NOT_RUN, "the row has no scenario")]

    @property
    def passes_in_part(self) -> bool:
        statuses = {scenario.status for scenario in self.scenarios}
        return self.status is Status.PASS and Status.SKIPPED in statuses

    @property
    def is_stale(self) -> bool:
        return self.row.id in self.column.stale_rows

    @property
    def worst(self) -> "Outcome | None":
        """Of its failures."""
        failed = (each for each in self.outcomes if each.status is Status.FAIL)
        return min(failed, key=lambda each: each.rank, default=None)

    @property
    def only_differs(self) -> bool:
        """Whether it fails, but by no defect."""
        worst = self.worst
        return bool(worst and worst.expected and worst.expected.sort == "difference")

    @property
    def blockers(self) -> list[Blocker]:
        return [blocker for blocker in self.column.blockers if blocker.row == self.row.id]

    @property
    def proof(self) -> RowProof | None:
        return self.column.proofs.get(self.row.id)

    @property
    def faults(self) -> list[Fault]:
        """Those of its proof. One that a skipped scenario catches shows nothing of this run."""
        ran = {s.name for s in self.scenarios if s.status not in (Status.SKIPPED, Status.NOT_RUN)}
        return [each for each in self.proof.faults if each.scenario in ran] if self.proof else []

    @property
    def skips(self) -> dict[str, list[Scenario]]:
        """The scenarios that are out of scope, by the reason."""
        by_reason: dict[str, list[Scenario]] = {}
        for each in (each for each in self.scenarios if each.status is Status.SKIPPED):
            by_reason.setdefault(each.reason or "", []).append(each)
        return by_reason

    @property
    def failures(self) -> list[Scenario]:
        return [scenario for scenario in self.scenarios if scenario.status is Status.FAIL]

    @property
    def notes(self) -> list[str]:
        """What the status alone would hide."""
        if self.record is None:
            return ["no record"]
        if self.in_check and self.status is not Status.PASS:
            # The rest is in the list of failures, below the table.
            excused = self.failures and all(map(self.expectation, self.failures))
            return ["as expected"] if excused else []
        notes = ["in another shard"] if self.in_other_shard else []
        if failures := self.failures:
            expected = ", as expected" if all(map(self.expectation, failures)) else ""
            notes.append(f"{len(failures)} of {len(self.scenarios)} failed{expected}")
            if self.worst and (known := self.worst.expected) and known.basis:
                harm = f": {known.harm}" if known.harm and known.basis.is_defect else ""
                notes.insert(0, known.sort + harm)
        if self.record.in_part:
            notes.append(self.record.in_part)
        if self.record.in_scope:
            notes.append(self.record.in_scope)
        if self.blockers:
            notes.append("blocks the gate")
        if self.is_stale and self.column.is_old:
            notes.append("stale")
        return notes

    def expectation(self, scenario: Scenario) -> ExpectedFailure | None:
        return self.column.decisions.excuse_for(scenario, self.column.run.manifest.target.version)

    def place_of(self, scenario: Scenario) -> Place | None:
        """With its path from the root of the package's repository."""
        place, packages = scenario.place, self.column.run.manifest.target.packages
        if place is None or not packages:
            return place
        return Place(posixpath.normpath(posixpath.join(packages[0].folder, place.file)), place.line)

    def clause_status(self, clause: Clause) -> Status:
        scenarios = [scenario for scenario in self.scenarios if clause.id in scenario.clauses]
        return row_status([clause], scenarios, self.record.problem if self.record else None)

    def clause_scope(self, clause: Clause) -> str | None:
        """Such as "1 of 4 in scope"; None if all of its scenarios are, or none."""
        statuses = [each.status for each in self.scenarios if clause.id in each.clauses]
        tested = len(statuses) - statuses.count(Status.SKIPPED)
        return f"{tested} of {len(statuses)} in scope" if 0 < tested < len(statuses) else None


@dataclass(frozen=True)
class Outcome:
    """A scenario's verdict, or a gap in its row that no scenario shows."""

    cell: Cell
    name: str
    status: Status
    reason: str
    scenario: Scenario | None = None

    @cached_property
    def expected(self) -> ExpectedFailure | None:
        return self.cell.expectation(self.scenario) if self.scenario else None

    @property
    def rank(self) -> tuple[int, ...]:
        """What nobody expected comes first, and then the worst."""
        known = self.expected
        return rank(known.basis, known.harm) if known else (-1,)

    @property
    def is_amiss(self) -> bool:
        return self.status not in (Status.PASS, Status.SKIPPED)

    @property
    def place(self) -> Place | None:
        return self.cell.place_of(self.scenario) if self.scenario else None

    @property
    def anchor(self) -> str:
        if self.scenario is None:
            return self.cell.anchor
        return f"{self.cell.anchor}/{self.cell.scenarios.index(self.scenario) + 1}"
