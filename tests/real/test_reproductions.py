"""Each real target's worst defect shows in a script that has no assay."""

import os
import subprocess
import sys

import pytest

from assay.contract import TargetRequest
from assay.drivers.kit.npm import cache_folder
from assay.report.findings import PRODUCTS
from assay.suite import load_suite
from assay.suite.decisions import load_decisions
from assay.suite.findings import findings_of
from assay.targets import obtain, scratch_folder

pytestmark = pytest.mark.real

SCRIPT = "import runpy, sys; sys.path[:0] = ['.']; runpy.run_path('reproduce.py')"


@pytest.mark.parametrize("target", PRODUCTS)
def test_the_worst_defect_is_reproduced(cli, target):
    with scratch_folder() as scratch:
        build = obtain(TargetRequest(target), scratch)
    failures = load_decisions(load_suite(), target).failures
    worst = findings_of(each for each in failures if each.applies_to(build.version))[0].first
    run = ("run", "--target", target, "--scenario", worst.scenario, "--out", "run")
    cli(*run, ASSAY_CACHE=str(cache_folder()))

    exported = cli("repro", "run", worst.scenario, "--out", "bug")

    assert exported.returncode == 0, exported.stderr
    needs_package = "--target PATH" in (cli.folder / "bug/README.md").read_text()
    package = ["--target", build.parts["package"]] if needs_package else []
    done = subprocess.run(
        [sys.executable, "-I", "-S", "-c", SCRIPT, *package, *build.argv],
        cwd=cli.folder / "bug",
        env={"PATH": build.env.get("PATH", os.environ["PATH"])},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "THE BUG IS THERE" in done.stdout) == (1, True), done
