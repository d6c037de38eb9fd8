import argparse
from pathlib import Path

from assay import gate
from assay.check import runs
from assay.cli import options, output, settings
from assay.common.errors import InputError
from assay.evidence.store import Run, read_run
from assay.report import Column, check_destination, write_report
from assay.report.proof import proofs_for, read_proof
from assay.suite import Suite, load_suite
from assay.suite.decisions import Decisions, load_decisions
from assay.suite.digest import row_digests


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("runs", metavar="RUN", type=Path, nargs="+")
    endings = ".html, .md, .xml (JUnit), .svg or .sarif"
    add("--out", metavar="FILE", type=Path, required=True, help=endings)
    about = "in JUnit, show an expected failure as skipped"
    add("--expected-as-skipped", action="store_true", help=about)
    add("--selfcheck", metavar="FILE", type=Path, help="show the faults that this selfcheck caught")
    options.add_decisions(parser)
    options.add_suite(parser)


def execute(arguments: argparse.Namespace) -> int:
    check_destination(arguments.out)
    suite = load_suite(added=arguments.suite)
    proof = read_proof(arguments.selfcheck) if arguments.selfcheck else None
    columns = []
    for run in map(read_run, arguments.runs):
        if arguments.out.resolve().is_relative_to(run.folder.resolve()):
            raise InputError(
                f"{arguments.out}: is inside the run {run.folder}; choose another --out"
            )
        target = run.manifest.target.name
        own = settings.for_run(arguments, run)
        if run.manifest.kind == "check":
            decisions = runs.decisions_of(run, own.expect)
            columns.append(
                Column(run, decisions, runs.judge(run, decisions) + runs.stale(run, None))
            )
            continue
        decisions = load_decisions(suite, target, own.scope, own.expect)
        proofs = proofs_for(proof, run.records, suite, decisions) if proof else {}
        judged, stale = _blockers(run, suite, decisions)
        stale_rows = frozenset(each.row for each in stale)
        columns.append(Column(run, decisions, [*judged, *stale], proofs, stale_rows))
    rows, skip = suite.rows.values(), arguments.expected_as_skipped
    write_report(arguments.out, columns, rows, suite=suite, expected_as_skipped=skip)
    output.say(f"Report: {arguments.out}")
    return 0


def _blockers(
    run: Run, suite: Suite, decisions: Decisions
) -> tuple[list[gate.Blocker], list[gate.Blocker]]:
    """What the gate says today of the selected rows' verdicts, and of their age."""
    selection = run.manifest.selection
    rows = [row for row in suite.rows.values() if row.id in selection]
    stale = gate.stale_rows(run, rows, row_digests(suite, decisions))
    return gate.judge(run, suite, rows, decisions), [*stale, *gate.unknown_rows(run, suite)]
