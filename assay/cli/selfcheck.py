import argparse

from assay.cli import options, output
from assay.errors import InputError
from assay.selfcheck import selfcheck
from assay.suite import load_suite
from assay.suite.faults import load_faults
from assay.suite.lint import lint


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_rows(parser)
    options.add_workers(parser)


def execute(arguments: argparse.Namespace) -> int:
    suite = load_suite()
    rows = {row.id for row in suite.select(arguments.rows, arguments.profile)}
    lint(suite)
    faults = [fault for fault in load_faults(suite) if suite.scripts[fault.scenario].row in rows]
    if not faults:
        raise InputError("none of those rows has a feature yet, so none has a fault")
    caught = 0
    with output.progress("Planting faults", len(faults)) as advance:
        for finding in selfcheck(suite, faults, arguments.workers):
            caught += finding.caught
            word, fault = "caught" if finding.caught else "MISSED", finding.fault
            advance(f"{word}  {fault.clause}  {fault.name}: {finding.detail}", not finding.caught)
    output.say(f"{caught} of {len(faults)} faults caught.")
    return 0 if caught == len(faults) else 1
