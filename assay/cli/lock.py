import argparse
from pathlib import Path

from assay.cli import options
from assay.cli.output import say
from assay.common.files import write_atomically
from assay.contract import TargetRequest
from assay.evidence.store import check_outside_runs
from assay.targets import obtain, scratch_folder


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_target(parser)
    parser.add_argument("--out", metavar="FILE", type=Path, required=True, help="for `run --lock`")


def execute(arguments: argparse.Namespace) -> int:
    check_outside_runs(arguments.out)
    with scratch_folder() as scratch:
        build = obtain(TargetRequest(*options.exact_target(arguments.target)), scratch)
    write_atomically(arguments.out, (build.locks or "[]\n").encode())
    say(f"Locks: {arguments.out}{'' if build.locks else ' (empty, as this target needs none)'}")
    return 0
