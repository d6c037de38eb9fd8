"""Shows that each clause can fail, by planting its fault in a copy of the code."""

import os
import shutil
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from assay.evidence.model import Scenario, Status
from assay.runner.verdicts import verdicts
from assay.sandbox import census
from assay.suite import Suite
from assay.suite.faults import Fault, installed_folder
from assay.targets import scratch_folder


@dataclass(frozen=True)
class Finding:
    fault: Fault
    caught: bool
    detail: str


def selfcheck(suite: Suite, faults: Sequence[Fault], workers: int) -> Iterator[Finding]:
    names = list(dict.fromkeys(fault.scenario for fault in faults))
    with scratch_folder() as scratch:
        unpatched = _run(suite, names, scratch, workers)
    pool = ThreadPoolExecutor(workers)
    try:
        yield from pool.map(lambda fault: _try(suite, fault, unpatched[fault.scenario]), faults)
    finally:
        pool.shutdown(cancel_futures=True)


def _try(suite: Suite, fault: Fault, unpatched: Scenario) -> Finding:
    if unpatched.status is not Status.PASS:
        return Finding(fault, False, f"{unpatched.status} without the fault: {unpatched.reason}")
    with scratch_folder() as scratch:
        code = scratch / "code"
        shutil.copytree(installed_folder(fault.package), code / fault.package)
        (code / fault.file).write_text(fault.patched_source(), encoding="utf-8")
        for name in ("matrix", "features"):
            (code / name).symlink_to(suite.root / name)
        patched = _run(suite, [fault.scenario], scratch, 1)[fault.scenario]
    if patched.failure and patched.failure.kind == "contradicted":
        return Finding(fault, True, f'contradicted at "{patched.failure.step}"')
    if patched.status is Status.PASS:
        return Finding(fault, False, "the scenario still passes")
    return Finding(fault, False, f"{patched.status}, but not contradicted: {patched.reason}")


def _run(suite: Suite, names: list[str], scratch: Path, workers: int) -> dict[str, Scenario]:
    scripts = [suite.scripts[name] for name in names]
    arguments = [str(suite.root), str(scratch), str(min(workers, len(names))), *names]
    # Whatever has been copied there is imported in place of the installed package.
    path = os.pathsep.join(filter(None, [str(scratch / "code"), os.environ.get("PYTHONPATH")]))
    env = {"PYTHONPATH": path, census.MARKER: str(scratch)}
    found = verdicts("assay.selfcheck.attempt", arguments, scripts, env)
    return {scenario.name: scenario for scenario in found}
