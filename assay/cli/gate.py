import argparse
import dataclasses
from pathlib import Path

from assay import gate
from assay.check import runs
from assay.cli import options, output, settings, signature
from assay.cli.agents import show_check
from assay.drivers import driver_for
from assay.evidence.audit import LOCKS
from assay.evidence.store import Run, UnsoundRun, read_run
from assay.gate import Blocker
from assay.suite import load_suite
from assay.suite.decisions import load_decisions
from assay.suite.digest import row_digests, row_parts
from assay.suite.selection import select
from assay.targets import obtain, scratch_folder
from assay.targets.identity import identify


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("run", metavar="RUN", type=Path)
    options.add_rows(parser)
    options.add_selection(parser)
    # Only a selection that assay.toml names can set the bar at part of a row.
    parser.set_defaults(scenario=[])
    options.add_decisions(parser)
    options.add_build(parser)
    add("--target", metavar="NAME[@VERSION]", help="the target that the run must be of")
    add("--commit", metavar="SHA", help="the commit that the package, or your build, must be of")
    options.add_signature(parser)
    options.add_suite(parser)


def execute(arguments: argparse.Namespace) -> int:
    suite = load_suite(added=arguments.suite)
    if arguments.typed.rows is not None:
        suite.select(arguments.rows, arguments.profile)  # It refuses clauses.
    selection = select(suite, arguments.rows, arguments.profile, arguments.scenario)
    rows = selection.rows
    try:
        run = read_run(arguments.run)
    except UnsoundRun as error:
        return _conclude(gate.damage(error))
    # Before anything else, since what a run says decides which package is installed.
    if objection := signature.objection(run, arguments):
        return _conclude([Blocker(gate.UNDECIDED, "", objection)])
    arguments = settings.for_run(arguments, run)
    if arguments.target is not None and (
        mismatch := gate.other_target(run, *options.exact_target(arguments.target))
    ):
        return _conclude(mismatch)
    target = run.manifest.target.name
    driver_for(target)
    if run.manifest.kind == "check":
        return _conclude(_of_check(run, arguments))
    decisions = load_decisions(suite, target, arguments.scope, arguments.expect)
    blockers = gate.other_commit(run, arguments.commit) if arguments.commit is not None else []
    blockers += _hash_again(run, arguments) + gate.unknown_rows(run, suite)
    blockers += gate.stale_rows(
        run, rows, row_digests(suite, decisions), row_parts(suite, decisions)
    )
    blockers += gate.judge_selection(run, suite, selection, decisions)
    output.say(f"Target: {output.one_line(run.manifest.target.label)}")
    output.name_packages(run.manifest.target)
    records = [run.records[row.id] for row in rows if row.id in run.records]
    output.summarize(records)
    output.count_findings(records, decisions)
    if in_part := [row.id for row in rows if row.id in selection.in_part]:
        output.say(f"Judged in part, as the selection asks: {', '.join(in_part)}")
    return _conclude(blockers)


def _of_check(run: Run, arguments: argparse.Namespace) -> list[Blocker]:
    typed = arguments.typed
    if typed.rows or typed.selection or typed.suite or typed.profile != "all":
        message = "the run is a check of agents, and has no row of the matrix; gate it as a whole"
        return [Blocker(gate.UNDECIDED, "", message)]
    blockers = gate.other_commit(run, arguments.commit) if arguments.commit is not None else []
    blockers += _hash_again(run, arguments) + runs.stale(run, arguments.extension[0])
    decisions = runs.decisions_of(run, arguments.expect)
    output.say(f"Target: {output.one_line(run.manifest.target.label)}")
    output.name_packages(run.manifest.target)
    show_check(run, decisions)
    return blockers + runs.judge(run, decisions)


def _hash_again(run: Run, arguments: argparse.Namespace) -> list[Blocker]:
    tested = run.manifest.target
    if "command" in tested.parts and arguments.command is None:
        message = "the run is of your own build; give the same --command, so that it can be hashed"
        return [Blocker(gate.UNDECIDED, "", message)]
    lock = run.folder / LOCKS if LOCKS in run.manifest.attachments else None
    # Only a published version can be fetched again by its number.
    published = (tested.package_integrity or lock) and not arguments.command
    request = options.target_request(arguments, tested.name, tested.version if published else None)
    with scratch_folder() as scratch:
        build = obtain(dataclasses.replace(request, lock=lock), scratch)
        output.name_own_build(build)
        return gate.other_bytes(run, identify(build))


def _conclude(blockers: list[Blocker]) -> int:
    output.explain(blockers)
    return gate.exit_code(blockers)
