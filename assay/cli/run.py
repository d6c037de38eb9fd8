import argparse
import dataclasses
import re
import shlex
from pathlib import Path

from assay import gate
from assay.cli import destinations, options, output
from assay.common import bytecode
from assay.common.errors import EvidenceError, InputError
from assay.common.files import BUNDLE
from assay.common.registry import outside_places
from assay.common.watch import Watch
from assay.contract import Build, TargetRequest
from assay.drivers import driver_for
from assay.drivers.kit import locks
from assay.evidence import shards, store
from assay.evidence.model import Record, Scenario, Shard, Status, encode
from assay.evidence.resume import refuse_forgotten_flags
from assay.report import Column, write_report
from assay.runner import narration
from assay.runner.inputs import watch_harness
from assay.runner.invocation import Invocation
from assay.runner.order import Order
from assay.runner.plan import Aids
from assay.runner.run import Runner
from assay.sandbox import keeping
from assay.suite import Suite
from assay.suite.decisions import Decisions
from assay.suite.definitions import check_steps
from assay.suite.features import Script
from assay.suite.lint import load_for_run
from assay.suite.selection import Selection, select
from assay.suite.times import seconds_by_row
from assay.targets import bench_for, obtain, own_patience, scratch_folder

MAX_ATTEMPTS = 100


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    options.add_target(parser)
    options.add_build(parser)
    add("--lock", metavar="FILE|RUN", type=Path, help="install the dependencies that it names")
    options.add_rows(parser, clauses=True)
    options.add_selection(parser)
    about = "only this scenario, or this outline's examples; may be given again"
    add("--scenario", metavar="NAME", action="append", default=[], help=about)
    add("--fail-fast", action="store_true", help="stop at the first unexpected verdict")
    add("--out", metavar="DIR", type=Path, help="default: a new folder in evidence/")
    add("--report", metavar="FILE", type=Path, help="default: a new file in reports/")
    add("--shard", metavar="I/N", type=_fraction, help="run part I of N; see `assay merge`")
    add("--resume", action="store_true", help="keep the rows in --out that are finished and fresh")
    about = "try each scenario N times; attempts that disagree are UNKNOWN"
    add("--repeat", metavar="N", type=_attempts, default=1, help=about)
    add("--keep", action="store_true", help="leave each sandbox, with a script for each launch")
    add("-v", "--verbose", action="store_true", help="show steps and requests as they happen")
    options.add_workers(parser)
    options.add_decisions(parser)
    options.add_suite(parser)


def execute(arguments: argparse.Namespace) -> int:
    request = options.target_request(arguments, *options.named_target(arguments.target))
    # Before anything is read, since the digests are taken later.
    watch = Watch()
    watch_harness(watch, [BUNDLE, *arguments.suite], request.name)
    for path in filter(None, [request.command, *request.configs]):
        watch.add(path)
    driver_for(request.name)
    suite, decisions = load_for_run(
        arguments.suite, request.name, arguments.scope, arguments.expect
    )
    selection, shard = _select(suite, decisions, arguments)
    out, report = destinations.choose(request, arguments.out, arguments.report, arguments.resume)
    request = options.leaving_out(request, [out, report])
    # As they were typed, since the far side of a link may name the user.
    typed = dataclasses.replace(request, extensions=tuple(arguments.extension))
    suites = tuple(dict.fromkeys(arguments.suite))
    invocation = Invocation(
        typed,
        arguments.scope,
        arguments.expect,
        suites,
        arguments.repeat,
        own_patience(),
        tuple(arguments.exclude),
        beside_settings=bool(arguments.in_use or arguments.no_settings),
    )
    aids = Aids(arguments.keep, arguments.verbose)
    order = Order(
        suite,
        selection,
        arguments.profile,
        decisions,
        invocation,
        out,
        arguments.workers,
        shard,
        aids,
    )
    if arguments.resume:
        refuse_forgotten_flags(out, invocation.command(None, ""))
    check_steps(suite.steps_folders, selection.scripts)
    with scratch_folder() as scratch:
        build = _obtain(request, arguments, scratch)
        # A package that holds the run is copied, without its bytecode.
        in_place = [each for each in build.extensions if not out.resolve().is_relative_to(each)]
        # No target that npm installs has any Python.
        own = [*in_place, *([] if build.integrity else build.parts.values())]
        bytecode.refuse_stale([*map(Path, own), *outside_places(request.name)])
        destinations.prepare(build, suite, out, report)
        try:
            with store.sole_writer(out):
                _run(order, Runner(order, bench_for(build, scratch), watch), scratch, arguments)
        finally:
            output.name_kept(scratch, keeping.kept_in(scratch))
    return _conclude(
        order,
        report,
        build,
        is_named=arguments.selection is not None or arguments.profile == "quick",
    )


def _fraction(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]+)/([0-9]+)", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise argparse.ArgumentTypeError(f"{text!r} is not I/N with I from 1 to N, such as 1/4")
    return int(match[1]), int(match[2])


def _attempts(text: str) -> int:
    if (count := options.positive(text)) > MAX_ATTEMPTS:
        raise argparse.ArgumentTypeError(f"{count} is over the limit of {MAX_ATTEMPTS}")
    return count


def _obtain(request: TargetRequest, arguments: argparse.Namespace, scratch: Path) -> Build:
    source = arguments.lock
    if source is None:
        resumed = arguments.resume and arguments.out.is_dir()
        own = store.locks_of(arguments.out) if resumed else None
        return obtain(dataclasses.replace(request, lock=own), scratch)
    if source.is_dir() and not (source / "records").is_dir():
        raise InputError(f"--lock {source}: is a folder, but not a run")
    path = store.locks_of(source) if source.is_dir() else source
    given = locks.read(path) if path else []
    build = obtain(dataclasses.replace(request, lock=path), scratch)
    if build.locks != (encode(given).decode() if given else None):
        names = ", ".join(f"{n}@{version}" for lock in given for n, version in lock.wanted.items())
        raise InputError(
            f"--lock {source}: locks {names or 'nothing'}, which is not what {arguments.target} "
            "needs locked on this machine; make one with `assay lock`"
        )
    return build


def _select(
    suite: Suite, decisions: Decisions, arguments: argparse.Namespace
) -> tuple[Selection, Shard | None]:
    selection = select(suite, arguments.rows, arguments.profile, arguments.scenario)
    if arguments.shard is None:
        return selection, None
    index, count = arguments.shard
    shard = Shard(index, count, tuple(row.id for row in selection.rows))
    own = shards.rows_of(shard, seconds_by_row(suite, decisions, selection.scripts))
    return selection.of_rows(own), shard


def _run(order: Order, runner: Runner, scratch: Path, arguments: argparse.Namespace) -> None:
    if arguments.resume:
        runner.resume()
        output.say(f"Kept: {', '.join(runner.kept) or 'no row'}")
    else:
        # Again, since another run may have filled it while the target was being installed.
        store.check_empty(order.out)
    title = f"Qualifying {output.subject(runner.identity)}"
    with (
        output.progress(title, len(runner.pending), plain=arguments.verbose) as advance,
        narration.listening(scratch, output.say_line) as catch_up,
    ):

        def show(script: Script, scenario: Scenario) -> bool:
            version = runner.identity.version
            expected = order.decisions.excuse_for(scenario, version)
            note = f" (expected{f', a {expected.sort}' * bool(expected.basis)})" if expected else ""
            line = f"{scenario.status:<8} {','.join(script.clauses)}  {script.name}{note}"
            catch_up()
            advance(line, scenario.status is Status.FAIL)
            return arguments.fail_fast and gate.blocks(scenario, script, order.decisions, version)

        try:
            runner.run(show)
        except KeyboardInterrupt as error:
            again = f"--resume --out {shlex.quote(str(order.out))}"
            raise EvidenceError(f"interrupted; to go on, repeat it with {again}") from error


def _conclude(order: Order, report: Path, build: Build, is_named: bool) -> int:
    run = store.read_run(order.out)
    rows = [order.suite.rows[row] for row in run.manifest.selection]
    blockers = gate.judge(run, order.suite, rows, order.decisions)
    unexpected = gate.judge_what_ran(run, order.suite, order.decisions, order.selection.in_part)
    if order.shard:
        # What is in scope may all have been dealt to other shards.
        blockers, unexpected = (
            [each for each in found if each != gate.NOTHING_IN_SCOPE]
            for found in (blockers, unexpected)
        )
    column = Column(run, order.decisions, blockers)
    write_report(report, [column], order.suite.rows.values(), suite=order.suite)
    if inside := store.path_within(order.out, report):
        store.attach(run, inside)
    output.say()
    records = [run.records[row.id] for row in rows]
    output.summarize([each for each in records if not each.in_part or _has_begun(each)])
    output.count_findings(records, order.decisions)
    # Also a row of which some clause has no scenario, when only its other clauses were asked for.
    held_back = {blocker.row for blocker in blockers if blocker not in unexpected}
    # The gate takes a selection of assay.toml as it is.
    held_back -= order.selection.in_part if is_named else set()
    output.explain(unexpected, [row.id for row in rows if row.id in held_back])
    output.name_own_build(build)
    output.name_packages(run.manifest.target, "Package:  ")
    if unexpected and build.extensions and (excluded := order.invocation.excluded):
        output.say(f"Excluded: {', '.join(excluded)} (the runtime was given the package without)")
    output.say(f"Evidence: {order.out}\nReport:   {report}")
    return gate.exit_code(unexpected)


def _has_begun(record: Record) -> bool:
    return not all(scenario.left_out for scenario in record.scenarios)
