"""Rows by targets: what every format shows, worked out once."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from assay.evidence.model import Manifest, Package, Record, Status
from assay.gate import Blocker
from assay.report.cells import Cell, Column, Outcome
from assay.report.words import counted
from assay.suite.findings import Finding, findings_of, in_figures
from assay.suite.matrix import Row

#: The row of a check that is about the package as a whole. Each other row is an agent.
PACKAGE_ROW = "A0"


@dataclass(frozen=True)
class Verdict:
    #: "complete" is the only one that may look like a pass.
    tone: Literal["complete", "qualified", "blocked"]
    headline: str
    caveats: list[str]

    def __str__(self) -> str:
        return " ".join([f"{self.headline}.", *self.caveats])


@dataclass(frozen=True)
class Target:
    #: Such as "kit@1.2 on omp@18.2.3".
    label: str
    #: The runtime alone. Like the label, it is numbered if an earlier run has the same.
    runtime: str
    column: Column
    cells: list[Cell]

    @property
    def manifest(self) -> Manifest:
        return self.column.run.manifest

    @property
    def packages(self) -> tuple[Package, ...]:
        return self.manifest.target.packages

    @property
    def is_check(self) -> bool:
        return self.manifest.kind == "check"

    @property
    def agents(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.row.id != PACKAGE_ROW]

    @property
    def headings(self) -> list[str]:
        """Of the table of agents."""
        records = self.column.run.records.values()
        return [*dict.fromkeys(heading for record in records for heading in record.seen)]

    @property
    def covered(self) -> list[Cell]:
        return [cell for cell in self.cells if not cell.left_out]

    @cached_property
    def problems(self) -> list[Outcome]:
        """What failed, was undecided or did not run, expected or not. The worst comes first."""
        found = (each for cell in self.covered for each in cell.outcomes if each.is_amiss)
        return sorted(found, key=lambda each: each.rank)

    @cached_property
    def findings(self) -> list[Finding]:
        """Those that this run has shown. Of two that are as bad, the one that is listed first."""
        shown = [each.expected for each in self.problems if each.expected]
        return findings_of(each for each in self.column.decisions.failures if each in shown)

    @property
    def unexpected(self) -> list[Outcome]:
        return [each for each in self.problems if each.status is Status.FAIL and not each.expected]

    def showing(self, finding: Finding) -> list[Outcome]:
        return [each for each in self.problems if each.expected in finding.entries]

    @property
    def blockers(self) -> dict[str, list[str]]:
        """The rows that each message is about."""
        return _by_message(self.column.blockers)

    @cached_property
    def other_blockers(self) -> dict[str, list[str]]:
        """The same, without those that only repeat one of `problems`."""
        told = [each for each in self.problems if each.reason and not each.expected]
        return _by_message(
            blocker
            for blocker in self.column.blockers
            if not any(p.cell.row.id == blocker.row and p.reason in blocker.message for p in told)
        )

    @property
    def verdict(self) -> Verdict:
        scenarios = [(cell, each) for cell in self.covered for each in cell.scenarios]
        caveats = []
        if expected := sum(cell.expectation(each) is not None for cell, each in scenarios):
            caveats.append(f"{counted(expected, 'scenario')} failed as expected: still FAIL.")
        if figures := in_figures(self.findings):
            caveats.append(f"By cause: {figures}.")
        if skipped := sum(each.status is Status.SKIPPED for _, each in scenarios):
            caveats.append(f"{counted(skipped, 'scenario')} out of scope: not tested.")
        return self._check_verdict(caveats) if self.is_check else self._matrix_verdict(caveats)

    def _check_verdict(self, caveats: list[str]) -> Verdict:
        unexpected = [each for each in self.problems if not each.expected]
        if count := len(unexpected) + len(self.other_blockers):
            word = "fails" if any(each.status is Status.FAIL for each in unexpected) else "blocked"
            return Verdict("blocked", f"Check {word}, for {counted(count, 'reason')}", caveats)
        headline = f"Check passes for {counted(len(self.agents), 'agent')}"
        if caveats:
            return Verdict("qualified", f"{headline}, with exceptions", caveats)
        return Verdict("complete", headline, caveats)

    def _matrix_verdict(self, caveats: list[str]) -> Verdict:
        total, asked = len(self.cells), len(self.covered)
        judged = [cell for cell in self.cells if cell.selected]
        has_exceptions = caveats or any(cell.status is not Status.PASS for cell in judged)
        caveats = [*self._gaps(), *caveats]
        if self.column.is_old:
            return self._old_verdict(caveats)
        if self.column.blockers:
            reasons = counted(len(self.blockers), "reason")
            return Verdict("blocked", f"Gate blocked, for {reasons}", caveats)
        if len(judged) < asked or not judged:
            headline = f"Partial run: {len(judged)} of {asked} rows judged"
        elif asked < total:
            headline = f"Gate passes on the {counted(asked, 'selected row')}"
            headline += ", with exceptions" if has_exceptions else ""
        elif has_exceptions:
            headline = "Gate passes, with exceptions"
        else:
            return Verdict("complete", "Gate passes on the whole matrix", caveats)
        return Verdict("qualified", headline, caveats)

    def _old_verdict(self, caveats: list[str]) -> Verdict:
        why = ["It is an earlier release, so no gate is applied."]
        if stale := len(self.column.stale_rows):
            rows = counted(stale, "row")
            why = [f"The tests of {rows} have changed since, so the gate would not take it today."]
        if unexpected := len(self.unexpected):
            why.append(f"{counted(unexpected, 'scenario')} failed for no known cause.")
        headline = f"As recorded on {self.manifest.finished_at:%Y-%m-%d}"
        return Verdict("qualified", headline, [*why, *caveats])

    def _gaps(self) -> Iterator[str]:
        if elsewhere := sum(cell.in_other_shard for cell in self.cells):
            rows = counted(elsewhere, "row")
            yield f"This is shard {self.manifest.shard}. The others have {rows}; merge them."
        if unknown := sum(cell.record is None for cell in self.cells):
            yield f"The run has no record of {counted(unknown, 'row')}."
        if left_out := sum(cell.left_out for cell in self.cells):
            is_judged = not (self.column.blockers or self.column.is_old)
            so = ", so a full gate would block" if is_judged else ""
            yield f"The run left out {left_out} of the matrix's {len(self.cells)} rows{so}."

    def name_rows(self, rows: Iterable[str]) -> str:
        names = {cell.row.id: cell.name for cell in self.cells}
        return ", ".join(names.get(row, row) for row in rows)

    def cells_of(self, family: str) -> list[Cell]:
        return [cell for cell in self.cells if cell.row.family == family]


@dataclass(frozen=True)
class Line:
    row: Row
    cells: list[Cell]

    @property
    def kinds(self) -> list[str]:
        return sorted({"policy" if clause.policy else "native" for clause in self.row.clauses})

    @property
    def differs(self) -> bool:
        """Two targets can both FAIL a row, and still differ in which scenarios they fail."""
        return any(_outcome(cell) != _outcome(self.cells[0]) for cell in self.cells)

    def outcome_number(self, cell: Cell) -> int:
        """The same for two cells that do not differ."""
        return [*map(_outcome, self.cells)].index(_outcome(cell))


@dataclass(frozen=True)
class Parity:
    targets: list[Target]
    #: The grid. Its columns are `compared`.
    families: dict[str, list[Line]]

    @property
    def checks(self) -> list[Target]:
        """Each has rows of its own, and so stands alone."""
        return [target for target in self.targets if target.is_check]

    @property
    def compared(self) -> list[Target]:
        return [target for target in self.targets if not target.is_check]

    @property
    def lines(self) -> list[Line]:
        return [line for lines in self.families.values() for line in lines]

    @cached_property
    def shared_outcomes(self) -> list[list[Outcome]]:
        """For each scenario of any compared run, what became of it in each."""
        runs = [
            {(cell.row.id, each.name): each for cell in target.cells for each in cell.outcomes}
            for target in self.compared
        ]
        known = {key: each for run in runs for key, each in run.items() if each.scenario}
        absent = {key: Outcome(e.cell, e.name, Status.NOT_RUN, "") for key, e in known.items()}
        return [[run.get(key, absent[key]) for run in runs] for key in known]


def compare(columns: Sequence[Column], matrix: Iterable[Row]) -> Parity:
    rows = {row.id: row for row in matrix}
    for column in columns:
        if column.run.manifest.kind == "matrix":
            for record in column.run.records.values():
                rows.setdefault(record.case, _row_of(record))
    targets = []
    for column, (label, runtime, key) in zip(columns, _names(columns), strict=True):
        is_check = column.run.manifest.kind == "check"
        own = map(_row_of, column.run.records.values()) if is_check else rows.values()
        cells = [Cell(row, column, label, f"{row.id}/{key}") for row in own]
        targets.append(Target(label, runtime, column, cells))
    families: dict[str, list[Line]] = {}
    for across in zip(*(target.cells for target in targets if not target.is_check), strict=True):
        families.setdefault(across[0].row.family, []).append(Line(across[0].row, [*across]))
    return Parity(targets, families)


def _row_of(record: Record) -> Row:
    return Row(record.case, record.title, record.family, "", record.clauses, record.limitations)


def _names(columns: Sequence[Column]) -> Iterable[tuple[str, str, str]]:
    """Each column's label, its runtime and its name in links, which a package has no part in."""
    keys: Counter[str] = Counter()
    labels: Counter[tuple[str, str]] = Counter()
    for column in columns:
        tested = column.run.manifest.target
        packages = " + ".join(package.label for package in tested.packages)
        key = re.sub(r"[^A-Za-z0-9@.]+", "-", tested.label)
        keys[key] += 1
        labels[packages, key] += 1
        label = f"{packages} on {tested.label}" if packages else tested.label
        yield (
            _numbered(label, labels[packages, key]),
            _numbered(tested.label, keys[key]),
            key if keys[key] == 1 else f"{key}~{keys[key]}",
        )


def _numbered(name: str, number: int) -> str:
    return name if number == 1 else f"{name} ({number})"


def _by_message(blockers: Iterable[Blocker]) -> dict[str, list[str]]:
    rows: dict[str, list[str]] = {}
    for blocker in blockers:
        rows.setdefault(blocker.message, []).extend(filter(None, [blocker.row]))
    return rows


def _outcome(cell: Cell) -> tuple[Status, dict[str, Status]]:
    ran = [scenario for scenario in cell.scenarios if scenario.status is not Status.NOT_RUN]
    return cell.status, {scenario.name: scenario.status for scenario in ran}
