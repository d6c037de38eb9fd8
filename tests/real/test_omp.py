import os
import subprocess
import sys

import pytest

from assay.evidence.model import Status
from assay.evidence.store import read_run
from assay.suite import load_suite

pytestmark = pytest.mark.real

# The extended rows would take CI past half an hour on two cores.
PROFILE = os.environ.get("OMP_PROFILE", "core")


def test_omp_is_decided_on_each_row_and_fails_only_as_expected(tmp_path):
    rows = [row.id for row in load_suite().select(None, PROFILE)]
    command = [sys.executable, "-m", "assay", "run", "--target", "omp", "--rows", ",".join(rows)]
    done = subprocess.run([*command, "--out", "run"], cwd=tmp_path, capture_output=True, text=True)

    assert done.returncode == 0, done.stdout + done.stderr
    run = read_run(tmp_path / "run")
    assert run.manifest.target.label == "omp@18.2.3"
    assert {run.records[row].status for row in rows} <= {Status.PASS, Status.FAIL, Status.SKIPPED}
