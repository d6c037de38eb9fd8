"""The real runtimes are decided on each row, and fail only as expected."""

import os
import subprocess
import sys

import psutil
import pytest

from assay.evidence.model import Status
from assay.evidence.store import read_run
from assay.suite import load_suite

pytestmark = pytest.mark.real

# Every row on both would take CI far past half an hour on two cores.
EVERY_ROW = os.environ.get("REAL_ROWS") == "all"
OMP_ROWS = "Q*,R*,E*,S*,G*,P*"
# Spread over the families, the modes and the ways of starting a child.
PI_ROWS = "Q04,R03,R04,R21,E02,E05,E09,S04,S05,P03,D04,B01,L03,L08,T01"
# One more than there are cores, since a scenario that fails spends its time waiting.
WORKERS = str(min(os.cpu_count(), 4) + 1)


def qualify(target, chosen, tmp_path):
    rows = [row.id for row in load_suite().select(None if EVERY_ROW else chosen)]
    command = [sys.executable, "-m", "assay", "run", "--target", target, "--rows", ",".join(rows)]
    done = subprocess.run(
        [*command, "-n", WORKERS, "--out", "run"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )

    assert done.returncode == 0, done.stdout.rpartition("Blocked:")[2] + done.stderr
    run = read_run(tmp_path / "run")
    assert {run.records[row].status for row in rows} <= {Status.PASS, Status.FAIL, Status.SKIPPED}
    return run


def test_omp(tmp_path):
    assert qualify("omp", OMP_ROWS, tmp_path).manifest.target.label == "omp@18.2.3"


def test_pi_and_the_end_of_the_runners_that_outlive_it(tmp_path, monkeypatch):
    # Its runners name a file in there, which tells them from anybody else's.
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    run = qualify("pi-subagents", PI_ROWS, tmp_path)

    assert run.manifest.target.label == "pi-subagents@0.88.1"
    after_exit = run.records["L08"].scenarios[0]
    assert any("subagent-runner" in command for command in after_exit.left_running)
    commands = (each.info["cmdline"] or [] for each in psutil.process_iter(["cmdline"]))
    assert [
        words for words in commands if "async-cfg" in str(words) and str(tmp_path) in str(words)
    ] == []
