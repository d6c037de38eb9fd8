"""Each way of installing gives an `assay` that works away from the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from assay.evidence.model import Status
from assay.evidence.store import read_run

pytestmark = pytest.mark.real

CHECKOUT = Path(__file__).resolve().parents[2]
ROWS = ["Q01", "R03", "T01"]


def succeed(*command, cwd):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def install_and_qualify(requirement, tmp_path):
    programs, empty = tmp_path / "venv" / "bin", tmp_path / "empty"
    empty.mkdir()
    succeed(sys.executable, "-m", "venv", programs.parent, cwd=empty)
    pins = CHECKOUT / "constraints.txt"
    succeed(programs / "pip", "install", "--constraint", pins, requirement, cwd=empty)
    assert "usage: deputy" in succeed(programs / "deputy", "--help", cwd=empty)

    succeed(programs / "assay", "run", "--rows", ",".join(ROWS), "--out", "run", cwd=empty)

    run = read_run(empty / "run")
    assert {run.records[row].status for row in ROWS} == {Status.PASS}
    assert len(list(empty.glob("reports/*.html"))) == 1
    return run


def test_a_wheel_runs_rows_and_claims_no_commit(tmp_path):
    # `build` makes the wheel from the source distribution, and so tests both.
    succeed(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", cwd=CHECKOUT)
    (wheel,) = tmp_path.glob("dist/*.whl")

    run = install_and_qualify(wheel, tmp_path)

    assert run.records["R03"].target_commit is None


def test_an_install_from_git_runs_rows_and_records_its_commit(tmp_path):
    commit = succeed("git", "rev-parse", "HEAD", cwd=CHECKOUT)

    run = install_and_qualify(f"git+{CHECKOUT.as_uri()}@{commit}", tmp_path)

    assert run.records["R03"].target_commit == commit
