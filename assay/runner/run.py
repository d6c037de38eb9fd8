"""A run: from a build and some rows to a folder of evidence."""

import contextlib
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from assay import digests
from assay.errors import EvidenceError
from assay.evidence import store
from assay.evidence.attempts import combine
from assay.evidence.audit import record_path
from assay.evidence.model import Manifest, Record, Scenario, Shard, Status
from assay.evidence.records import RowEvidence, make_record
from assay.evidence.resume import reopen
from assay.identity import identify
from assay.runner.invocation import Invocation
from assay.runner.plan import Job, Plan
from assay.runner.preflight import preflight
from assay.runner.verdicts import undecided, verdicts
from assay.stage import Bench
from assay.suite import Suite
from assay.suite.decisions import Decisions
from assay.suite.digest import row_parts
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
    shard: Shard | None = None

    @property
    def scripts(self) -> list[Script]:
        return [script for row in self.rows for script in self.suite.scripts_of(row.id)]


class Runner:
    def __init__(self, order: Order, bench: Bench) -> None:
        self.identity = identify(bench.build)
        #: The rows that an earlier attempt finished.
        self.kept: dict[str, Record] = {}
        self._order = order
        self._bench = bench
        self._parts = row_parts(order.suite, order.decisions)
        self._digests = {row: digests.of_listing(self._parts[row].items()) for row in self._parts}
        self._started = datetime.now(UTC)
        self._row_starts: dict[str, datetime] = {}
        self._problem: str | None = None
        self._written: dict[str, str] = {}

    def resume(self) -> None:
        out = self._order.out
        self.kept = reopen(out, self.identity, self._digests, self._order.invocation.repeat)
        self._written = {row: digests.of_file(out / record_path(row)) for row in self.kept}

    @property
    def pending(self) -> list[Script]:
        return [script for script in self._order.scripts if script.row not in self.kept]

    def run(self, on_verdict: Callable[[Script, Scenario], None]) -> None:
        suite = self._order.suite
        self._problem = preflight(self._bench) if self.pending else None
        decided: dict[str, Scenario] = {}
        # Closed at once on an error, so that no scenario goes on writing into the run.
        with contextlib.closing(self._verdicts()) as scenarios:
            for scenario in scenarios:
                script = suite.scripts[scenario.name]
                decided[scenario.name] = scenario
                names = [each.name for each in suite.scripts_of(script.row)]
                if decided.keys() >= set(names):
                    self._write_record(suite.rows[script.row], [decided[name] for name in names])
                on_verdict(script, scenario)
        for row in suite.rows.values():
            if row.id not in self._written:
                scripts = suite.scripts_of(row.id)
                self._write_record(
                    row, [undecided(s, Status.NOT_RUN, "not selected") for s in scripts]
                )
        self._check_target_unchanged()
        self._write_manifest()

    def _verdicts(self) -> Generator[Scenario, None, None]:
        order = self._order
        runnable = []
        for script in self.pending:
            if self._problem:
                yield undecided(script, Status.UNKNOWN, self._problem)
            elif skip := order.decisions.skip_for(script):
                yield undecided(script, Status.SKIPPED, f"{skip.reason} ({skip.source})")
            else:
                runnable.append(script)
        if runnable:
            yield from self._attempt(runnable)

    def _attempt(self, scripts: list[Script]) -> Generator[Scenario, None, None]:
        order, bench, repeat = self._order, self._bench, self._order.invocation.repeat
        jobs = [
            Job(script, order.suite.rows[script.row], bench.build, self.identity, attempt)
            for script in scripts
            for attempt in (range(1, repeat + 1) if repeat > 1 else [None])
        ]
        folders = order.suite.steps_folders
        plan = Plan(jobs, folders, bench.scratch, order.out.absolute(), order.workers)
        tries: dict[str, dict[int, Scenario]] = {}
        with contextlib.closing(verdicts(plan)) as found:
            for job, scenario in found:
                self._note_start(job.row.id, scenario)
                own = tries.setdefault(scenario.name, {})
                own[job.attempt or 1] = scenario
                if len(own) == repeat:
                    yield combine([own[number] for number in sorted(own)])

    def _note_start(self, row: str, scenario: Scenario) -> None:
        started = datetime.now(UTC) - timedelta(seconds=scenario.duration_seconds or 0)
        self._row_starts[row] = min(started, self._row_starts.get(row, started))

    def _write_record(self, row: Row, scenarios: list[Scenario]) -> None:
        order = self._order
        selected = row in order.rows
        finished = datetime.now(UTC) if selected else None
        evidence = RowEvidence(
            row=row,
            digest=self._digests[row.id],
            command=order.invocation.command(self.identity.version, row.id),
            scenarios=scenarios,
            problem=self._problem if selected else None,
            started_at=self._row_starts.get(row.id, finished),
            finished_at=finished,
            artifacts=store.hash_artifacts(order.out, row.id),
            digest_parts=self._parts[row.id],
        )
        self._written[row.id] = store.write_record(order.out, make_record(self.identity, evidence))

    def _check_target_unchanged(self) -> None:
        if identify(self._bench.build).digest != self.identity.digest:
            # Once the edit was undone, --resume would take these for evidence of the old files.
            for row in self._written.keys() - self.kept.keys():
                (self._order.out / record_path(row)).unlink()
            raise EvidenceError("the target's files changed during the run; run it again")

    def _write_manifest(self) -> None:
        order = self._order
        chosen = {row.id for row in order.rows} | self.kept.keys()
        selection = tuple(row for row in order.suite.rows if row in chosen)
        earlier = [record.started_at for record in self.kept.values() if record.started_at]
        rows = order.shard.rows if order.shard else selection
        manifest = Manifest(
            schema_version=1,
            target=self.identity,
            profile=order.profile,
            selection=selection,
            command=order.invocation.command(self.identity.version, ",".join(rows), order.shard),
            started_at=min([self._started, *earlier]),
            finished_at=datetime.now(UTC),
            records={row: self._written[row] for row in order.suite.rows},
            shard=order.shard,
        )
        store.write_manifest(order.out, manifest)
