import argparse
from pathlib import Path

from assay.cli import output
from assay.evidence import shards
from assay.evidence.store import check_empty, check_outside_runs, read_run


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("runs", metavar="RUN", type=Path, nargs="+")
    parser.add_argument("--out", metavar="DIR", type=Path, required=True)


def execute(arguments: argparse.Namespace) -> int:
    check_empty(arguments.out)
    check_outside_runs(arguments.out)
    run = shards.merge([read_run(folder) for folder in arguments.runs], arguments.out)
    output.summarize([run.records[row] for row in run.manifest.selection])
    output.say(f"Evidence: {arguments.out}\nMerging judges nothing; `assay gate` does.")
    return 0
