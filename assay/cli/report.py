import argparse
from pathlib import Path

from assay import gate
from assay.cli import options, output
from assay.evidence.store import read_run
from assay.report import Column, check_destination, write_report
from assay.suite import load_suite
from assay.suite.decisions import load_decisions


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("runs", metavar="RUN", type=Path, nargs="+")
    parser.add_argument("--out", metavar="FILE", type=Path, required=True)
    options.add_decisions(parser)


def execute(arguments: argparse.Namespace) -> int:
    check_destination(arguments.out)
    suite = load_suite()
    columns = []
    for run in map(read_run, arguments.runs):
        manifest = run.manifest
        decisions = load_decisions(suite, manifest.target.name, arguments.scope, arguments.expect)
        rows = [row for row in suite.rows.values() if row.id in manifest.selection]
        columns.append(Column(run, decisions, gate.judge(run, suite, rows, decisions)))
    write_report(arguments.out, columns)
    output.say(f"Report: {arguments.out}")
    return 0
