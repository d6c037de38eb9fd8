"""Runs scenarios on whichever reference and harness are first on the import path.

The target is identified here, not by the caller, because the faults of Q01 are in that code.
"""

import sys
from pathlib import Path

from assay.contract.driver import TargetRequest
from assay.identity import identify
from assay.runner.plan import Plan
from assay.runner.session import run_pytest
from assay.targets import obtain

if __name__ == "__main__":
    suite, scratch, workers, *names = sys.argv[1:]
    build = obtain(TargetRequest("reference"), Path(scratch))
    plan = Plan(build, identify(build), suite, tuple(names), scratch, scratch, int(workers))
    raise SystemExit(run_pytest(plan.save()))
