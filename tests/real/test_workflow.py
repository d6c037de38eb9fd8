"""The workflow that users paste is valid, and its commands do what it says."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

pytestmark = pytest.mark.real

ROOT = Path(__file__).parents[2]
WORKFLOW = ROOT / "examples" / "github-actions.yml"


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
def test_actionlint_accepts_it():
    own = sorted(ROOT.glob(".github/workflows/*.yml"))
    done = subprocess.run(["actionlint", WORKFLOW, *own], capture_output=True, text=True)

    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("shards", [1, 2])
def test_its_commands_split_merge_report_and_gate_a_run(tmp_path, shards):
    jobs = yaml.safe_load(WORKFLOW.read_text())["jobs"]
    env = os.environ | {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "TARGET": "reference",
        "ROWS": "R03,R04",
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary"),
    }

    def play(job, folder, **more):
        scripts = [step["run"] for step in jobs[job]["steps"] if "assay " in step.get("run", "")]
        argv = ["bash", "-ec", "\n".join(scripts)]
        done = subprocess.run(argv, cwd=folder, env=env | more, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def inputs(job, action):
        return next(step["with"] for step in jobs[job]["steps"] if action in step.get("uses", ""))

    play("lock", tmp_path)
    upload, download = inputs("qualify", "upload-artifact"), inputs("gate", "download-artifact")
    for index in range(1, shards + 1):
        (machine := tmp_path / f"machine-{index}").mkdir()
        shutil.copy(tmp_path / "locks.json", machine)
        play("qualify", machine, SHARD=str(index), SHARDS=str(shards))
        # As download-artifact does: a lone artifact gets no folder of its own.
        own = "" if shards == 1 or download.get("merge-multiple") else f"shard-{index}"
        shutil.copytree(
            machine / upload["path"], tmp_path / download["path"] / own, dirs_exist_ok=True
        )

    assert play("gate", tmp_path).endswith("2 rows: 2 PASS\nEverything is as expected.\n")
    assert "R04" in (tmp_path / "summary").read_text()


def test_the_nightly_workflow_qualifies_the_latest_release_and_writes_its_pages(tmp_path):
    steps = yaml.safe_load((ROOT / ".github/workflows/releases.yml").read_text())["jobs"]["publish"]
    [pages] = [step["run"] for step in steps["steps"] if step.get("name") == "Write the pages"]
    qualify = f"'{ROOT}/.ci/qualify-latest' reference runs --rows R04"
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

    done = subprocess.run(
        ["bash", "-ec", f"{qualify}\n{pages}"],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )

    assert done.returncode == 0, done.stdout + done.stderr
    assert {path.name for path in (tmp_path / "site").iterdir()} == {"index.html", "reference.html"}
