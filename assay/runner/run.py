"""A run: from a build and some rows to a folder of evidence."""

import contextlib
import dataclasses
from collections import defaultdict
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import cached_property

import msgspec

from assay.common import digests
from assay.common.errors import EvidenceError
from assay.common.files import write_atomically
from assay.common.watch import Watch
from assay.evidence import store
from assay.evidence.audit import LOCKS, record_path
from assay.evidence.model import Manifest, Record, Scenario, Shard, Status
from assay.evidence.resume import reopen
from assay.evidence.tally import NOT_SELECTED, NOTHING, Demand, Tally, blank, recount
from assay.runner.inputs import hold_build, watch_harness
from assay.runner.order import Order
from assay.runner.plan import Job, Plan
from assay.runner.preflight import preflight
from assay.runner.records import RowEvidence, make_record
from assay.runner.verdicts import undecided, verdicts
from assay.stage import Bench
from assay.suite.digest import code_digest, row_parts
from assay.suite.features import Script
from assay.suite.matrix import Row
from assay.targets.identity import identify

CHANGED = "changed during the run, which was stopped; to go on, repeat it with --resume"
STOPPED = "--fail-fast stopped the run before it"

#: Answers whether the run is to stop there.
OnVerdict = Callable[[Script, Scenario], bool]


class Runner:
    def __init__(self, order: Order, bench: Bench, watch: Watch | None = None) -> None:
        """`watch` may hold files from before they were first read."""
        self._watch = watch or Watch()
        watch_harness(self._watch, order.suite.roots, order.decisions.target)
        launched, self.identity = hold_build(self._watch, bench.build, bench.scratch)
        #: The rows that an earlier attempt finished.
        self.kept: dict[str, Record] = {}
        self._order = order
        self._given = bench.build
        self._bench = dataclasses.replace(bench, build=launched)
        self._code = code_digest(order.suite)
        # In a thread, since the opening delegation leaves a core idle.
        pool = ThreadPoolExecutor(1)
        self._coming_parts = pool.submit(row_parts, order.suite, order.decisions)
        pool.shutdown(wait=False)
        self._started = datetime.now(UTC)
        self._row_starts: dict[str, datetime] = {}
        self._problem: str | None = None
        self._written: dict[str, str] = {}
        #: The records of the rows that an earlier attempt began, as they were found.
        self._unfinished: dict[str, bytes] = {}
        self._tallies = {
            each.name: Tally(blank(each.name, each.clauses, each.steps), order.invocation.repeat)
            for each in order.scripts
        }
        for name in order.left_out:
            self._tallies[name].leave_out(NOT_SELECTED)
        #: By row, the digests of the artifacts of the attempts that have ended.
        self._artifacts: defaultdict[str, dict[str, str]] = defaultdict(dict)

    @property
    def _parts(self) -> dict[str, dict[str, str]]:
        return self._coming_parts.result()

    @cached_property
    def _digests(self) -> dict[str, str]:
        return {row: digests.of_listing(parts.items()) for row, parts in self._parts.items()}

    def resume(self) -> None:
        order, out = self._order, self._order.out
        # Or an edit that was made while hashing would clear away the rows that it made stale.
        self._check_untouched()
        repeat, patience = order.invocation.repeat, self._bench.patience_seconds
        selected, left_out = {row.id for row in order.rows}, order.left_out
        self.kept = reopen(out, self.identity, self._digests, repeat, patience, selected, left_out)
        for row in (row for row in order.suite.rows if (out / record_path(row)).exists()):
            content = (out / record_path(row)).read_bytes()
            record = self.kept.get(row) or msgspec.json.decode(content, type=Record)
            self._written[row] = digests.of_bytes(content)
            self._row_starts[row] = record.started_at or self._started
            if row not in self.kept:
                self._unfinished[row] = content
                self._artifacts[row] = dict(record.artifacts)
                for each in record.scenarios:
                    asked = NOTHING if each.name in left_out else Demand(repeat, patience)
                    self._tallies[each.name] = recount(each, out, asked, lambda _: True)

    @property
    def pending(self) -> list[Script]:
        scripts = (script for script in self._order.scripts if script.row not in self.kept)
        return [script for script in scripts if self._tallies[script.name].owed]

    def run(self, on_verdict: OnVerdict) -> None:
        suite, pending = self._order.suite, self.pending
        self._write_locks()
        self._problem = preflight(self._bench, self._order.aids) if pending else None
        # It may raise, which must come before any scenario.
        self._coming_parts.result()
        if self._try(pending, on_verdict, may_stop=not self._problem):
            self._stop_early(on_verdict)
        self._check_untouched()
        # For a file system whose times are too coarse to show every edit.
        if pending and not self._digests_hold():
            self._take_back()
            raise EvidenceError("the target's or the suite's files " + CHANGED)
        chosen = {row.id for row in self._order.rows} | self._written.keys()
        for row in suite.rows.values():
            if row.id not in self._written:
                scripts = suite.scripts_of(row.id)
                self._write_record(
                    row, [undecided(s, Status.NOT_RUN, NOT_SELECTED) for s in scripts], {}
                )
        self._write_manifest(tuple(row for row in suite.rows if row in chosen))

    def _try(self, scripts: list[Script], on_verdict: OnVerdict, may_stop: bool) -> bool:
        """Returns whether it was told to stop."""
        # Closed at once on an error, so that no scenario goes on writing into the run.
        with contextlib.closing(self._attempts(scripts)) as attempted:
            for script in attempted:
                self._save(self._order.suite.rows[script.row])
                tally = self._tallies[script.name]
                if not tally.owed and on_verdict(script, tally.verdict()) and may_stop:
                    return True
        return False

    def _stop_early(self, on_verdict: OnVerdict) -> None:
        order, rows = self._order, dict.fromkeys(script.row for script in self.pending)
        for row in rows:
            # What the workers had written when they were ended belongs to no verdict.
            store.remove_artifacts(order.out, row, keeping=self._artifacts[row])
        # With only some of its attempts, a scenario would be UNKNOWN.
        if begun := [each for each in self.pending if self._tallies[each.name].new]:
            self._try(begun, on_verdict, may_stop=False)
        for script in self.pending:
            self._tallies[script.name].leave_out(STOPPED)
        for row in rows:
            self._save(order.suite.rows[row])

    def _write_locks(self) -> None:
        """First, so that an unfinished run can be resumed on another machine."""
        path, locks = self._order.out / LOCKS, self._bench.build.locks
        if locks:
            write_atomically(path, locks.encode())
        else:
            path.unlink(missing_ok=True)

    def _command(self, rows: str, shard: Shard | None = None, names: Sequence[str] = ()) -> str:
        order = self._order
        lock = order.out if self._bench.build.locks else None
        return order.invocation.command(self.identity.version, rows, shard, lock, names)

    def _attempts(self, scripts: list[Script]) -> Generator[Script, None, None]:
        """Yields a script each time that its tally has grown."""
        order, bench = self._order, self._bench
        jobs = []
        for script in scripts:
            tally, row = self._tallies[script.name], order.suite.rows[script.row]
            if self._problem:
                tally.give_up(Status.UNKNOWN, self._problem)
                yield script
            elif skip := order.decisions.skip_for(script):
                tally.give_up(Status.SKIPPED, f"{skip.reason} ({skip.source})")
                yield script
            else:
                job = Job(script, row, bench.build, self.identity, None, order.decisions.excused)
                jobs += [dataclasses.replace(job, attempt=n) for n in tally.numbers()]
        if not jobs:
            return
        folders = order.suite.steps_folders
        plan = Plan(jobs, folders, bench.scratch, order.out.absolute(), order.workers, order.aids)
        with contextlib.closing(verdicts(plan)) as found:
            for job, scenario in found:
                self._note_start(job.row.id, scenario)
                if scenario.evidence_path:
                    own = store.hash_below(order.out, scenario.evidence_path)
                    self._artifacts[job.row.id] |= own
                self._tallies[job.script.name].add(job.attempt, scenario)
                yield job.script

    def _note_start(self, row: str, scenario: Scenario) -> None:
        started = datetime.now(UTC) - timedelta(seconds=scenario.duration_seconds or 0)
        self._row_starts[row] = min(started, self._row_starts.get(row, started))

    def _tallies_of(self, row: str) -> list[Tally]:
        return [self._tallies[script.name] for script in self._order.suite.scripts_of(row)]

    def _save(self, row: Row) -> None:
        """Records a row once it has ended, and from its first FAIL on, which must not be lost."""
        tallies, artifacts = self._tallies_of(row.id), self._artifacts[row.id]
        if not any(tally.owed for tally in tallies):
            # With what a worker wrote before it died.
            artifacts = store.hash_artifacts(self._order.out, row.id) | artifacts
        elif not any(tally.has_failed for tally in tallies):
            return
        # A skip rests on no file, and a target may have hundreds.
        if any(each.status is not Status.SKIPPED for tally in tallies for each in tally.tries):
            self._check_untouched()
        self._write_record(row, [tally.verdict() for tally in tallies], artifacts)

    def _check_untouched(self) -> None:
        """Comes before a verdict is written down, so that what is on disk is of its digests."""
        touched = list(self._watch.touched())
        certain = [each for each in touched if each.for_certain]
        if certain or (touched and not self._digests_hold()):
            # A file says more than the folder that it is in.
            path = max((each.path for each in certain or touched), key=lambda p: p.count("/"))
            raise EvidenceError(f"{path}: {CHANGED}")

    def _digests_hold(self) -> bool:
        order = self._order
        same_target = identify(self._given).digest == self.identity.digest
        same_code = code_digest(order.suite) == self._code
        return same_target and same_code and row_parts(order.suite, order.decisions) == self._parts

    def _take_back(self) -> None:
        """Nothing shows when the edit came, so any verdict of this run may be of other bytes."""
        for row in self._written.keys() - self.kept.keys():
            path = self._order.out / record_path(row)
            if row in self._unfinished:
                write_atomically(path, self._unfinished[row])
            else:
                path.unlink()

    def _write_record(self, row: Row, scenarios: list[Scenario], artifacts: dict[str, str]) -> None:
        order = self._order
        selected = row in order.rows
        finished = datetime.now(UTC) if selected else None
        evidence = RowEvidence(
            row=row,
            digest=self._digests[row.id],
            command=self._command(row.id),
            scenarios=scenarios,
            problem=self._problem if selected else None,
            started_at=self._row_starts.get(row.id, finished),
            finished_at=finished,
            artifacts=dict(sorted(artifacts.items())),
            digest_parts=self._parts[row.id],
        )
        self._written[row.id] = store.write_record(order.out, make_record(self.identity, evidence))

    def _write_manifest(self, selection: tuple[str, ...]) -> None:
        order, locks = self._order, self._bench.build.locks
        asked, rows = order.selection, ",".join(order.shard.rows if order.shard else selection)
        manifest = Manifest(
            schema_version=1,
            target=self.identity,
            profile=order.profile,
            selection=selection,
            command=self._command(asked.patterns or rows, order.shard, asked.names),
            started_at=min([self._started, *self._row_starts.values()]),
            finished_at=datetime.now(UTC),
            records={row: self._written[row] for row in order.suite.rows},
            shard=order.shard,
            attachments={LOCKS: digests.of_bytes(locks.encode())} if locks else {},
        )
        store.write_manifest(order.out, manifest)
