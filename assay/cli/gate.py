import argparse
from pathlib import Path

from assay import gate
from assay.cli import options, output
from assay.drivers import driver_for
from assay.evidence.store import read_run
from assay.identity import identify
from assay.suite import load_suite
from assay.suite.decisions import load_decisions
from assay.suite.digest import row_digests
from assay.targets import obtain, scratch_folder


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", type=Path)
    options.add_rows(parser)
    options.add_decisions(parser)
    options.add_build(parser)
    parser.add_argument("--commit", metavar="SHA", help="the commit that the run must be of")


def execute(arguments: argparse.Namespace) -> int:
    suite = load_suite()
    rows = suite.select(arguments.rows, arguments.profile)
    run = read_run(arguments.run)
    tested = run.manifest.target
    driver_for(tested.name)
    decisions = load_decisions(suite, tested.name, arguments.scope, arguments.expect)
    blockers = gate.other_commit(run, arguments.commit) if arguments.commit is not None else []
    if "command" in tested.parts and arguments.command is None:
        message = "the run is of your own build; give the same --command, so that it can be hashed"
        blockers.append(gate.Blocker(gate.UNDECIDED, "", message))
    else:
        # Only a published version can be fetched again by its number.
        published = tested.package_integrity and not arguments.command
        request = options.target_request(
            arguments, tested.name, tested.version if published else None
        )
        with scratch_folder() as scratch:
            blockers += gate.other_bytes(run, identify(obtain(request, scratch)))
    blockers += gate.stale_rows(run, rows, row_digests(suite, decisions))
    blockers += gate.judge(run, suite, rows, decisions)
    output.summarize([run.records[row.id] for row in rows if row.id in run.records])
    output.explain(blockers)
    return gate.exit_code(blockers)
