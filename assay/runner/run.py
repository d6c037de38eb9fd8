"""A run: from a build and some rows to a folder of evidence."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from assay.errors import EvidenceError
from assay.evidence import store
from assay.evidence.model import Manifest, Scenario, Status
from assay.evidence.records import RowEvidence, make_record
from assay.identity import identify
from assay.runner.invocation import Invocation
from assay.runner.plan import Plan
from assay.runner.preflight import preflight
from assay.runner.verdicts import undecided, verdicts
from assay.stage import Bench
from assay.suite import Suite
from assay.suite.decisions import Decisions
from assay.suite.digest import row_digests
from assay.suite.features import Script
from assay.suite.matrix import Row


@dataclass(frozen=True)
class Order:
    """What the user asked for."""

    suite: Suite
    rows: Sequence[Row]
    profile: str
    decisions: Decisions
    invocation: Invocation
    out: Path
    workers: int

    @property
    def scripts(self) -> list[Script]:
        return [script for row in self.rows for script in self.suite.scripts_of(row.id)]


class Runner:
    def __init__(self, order: Order, bench: Bench) -> None:
        self.identity = identify(bench.build)
        self._order = order
        self._bench = bench
        self._row_digests = row_digests(order.suite, order.decisions)
        self._started = datetime.now(UTC)
        self._problem: str | None = None
        self._written: dict[str, str] = {}

    def run(self, on_verdict: Callable[[Script, Scenario], None]) -> None:
        order = self._order
        self._problem = preflight(self._bench)
        decided: dict[str, Scenario] = {}
        for scenario in self._verdicts():
            script = order.suite.scripts[scenario.name]
            decided[scenario.name] = scenario
            on_verdict(script, scenario)
            names = [each.name for each in order.suite.scripts_of(script.row)]
            if decided.keys() >= set(names):
                self._write_record(order.suite.rows[script.row], [decided[name] for name in names])
        for row in order.suite.rows.values():
            if row.id not in self._written:
                scripts = order.suite.scripts_of(row.id)
                self._write_record(
                    row, [undecided(s, Status.NOT_RUN, "not selected") for s in scripts]
                )
        self._write_manifest()

    def _verdicts(self) -> Iterator[Scenario]:
        order, bench = self._order, self._bench
        runnable = []
        for script in order.scripts:
            if self._problem:
                yield undecided(script, Status.UNKNOWN, self._problem)
            elif skip := order.decisions.skip_for(script):
                yield undecided(script, Status.SKIPPED, f"{skip.reason} ({skip.source})")
            else:
                runnable.append(script)
        if runnable:
            plan = Plan(
                build=bench.build,
                identity=self.identity,
                suite=str(order.suite.root),
                scenarios=tuple(script.name for script in runnable),
                scratch=str(bench.scratch),
                out=str(order.out.absolute()),
                workers=min(order.workers, len(runnable)),
            )
            yield from verdicts("assay.runner.session", [str(plan.save())], runnable, {})

    def _write_record(self, row: Row, scenarios: list[Scenario]) -> None:
        order = self._order
        selected = row in order.rows
        evidence = RowEvidence(
            row=row,
            digest=self._row_digests[row.id],
            command=order.invocation.command(self.identity.version, row.id),
            scenarios=scenarios,
            problem=self._problem if selected else None,
            started_at=self._started if selected else None,
            finished_at=datetime.now(UTC) if selected else None,
            artifacts=store.hash_artifacts(order.out, row.id),
        )
        self._written[row.id] = store.write_record(order.out, make_record(self.identity, evidence))

    def _write_manifest(self) -> None:
        order = self._order
        if identify(self._bench.build).digest != self.identity.digest:
            raise EvidenceError("the target's files changed during the run; run it again")
        selection = tuple(row.id for row in order.rows)
        manifest = Manifest(
            schema_version=1,
            target=self.identity,
            profile=order.profile,
            selection=selection,
            command=order.invocation.command(self.identity.version, ",".join(selection)),
            started_at=self._started,
            finished_at=datetime.now(UTC),
            records={row: self._written[row] for row in order.suite.rows},
        )
        store.write_manifest(order.out, manifest)
