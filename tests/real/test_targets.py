"""The real runtimes are decided on a sample of the scenarios, and fail only as expected."""

import json
import os
import re
import subprocess
import sys

import psutil
import pytest

from assay.evidence.model import Status
from assay.evidence.store import read_run
from assay.suite import load_suite
from assay.suite.decisions import load_decisions

pytestmark = pytest.mark.real

# Every row would take CI past an hour on two cores. These are spread over the families, the modes
# and the ways of starting a child.
OMP_SAMPLE = "Q01,Q05,R03,R04,R19,R20,E01,E02,E03,S01,S04,G01,P03,D06,B02,L02,T01"
PI_SAMPLE = "Q01,Q05,R03,R04,R17,R21,E01,E02,E05,E10,S01,S04,G04,P03,D06,B02,L02,L08,T01"
# Q02, D01 and D08 are also the rows in which it says the most of its own prompts.
CLAUDE_CODE_SAMPLE = "Q02,Q05,R04,R16,E05,E09,S02,G02,P01,D01,D08,B01,L02,L07,T02"
CODEX_SAMPLE = "Q01,R04,R11,E02,S02,D12,D13,L01,L10,T03"
OPENCODE_SAMPLE = "Q01,R04,E02,D01,D11,B03,T05"
GEMINI_SAMPLE = "Q01,R04,R11,E04,S02,D10,B03,T04"
#: More words in a row than any of our texts or its error messages has.
PROSE = re.compile(r"(?:[A-Za-z][A-Za-z',.;:()/-]* ){25}")
# One more than there are cores, since a scenario that fails spends its time waiting.
WORKERS = str(min(os.cpu_count(), 4) + 1)


def sampled(target, rows, whole):
    """Of each row, the first, the middle and the last scenario that is in the target's scope."""
    suite = load_suite()
    decisions = load_decisions(suite, target)
    for row in suite.select(rows):
        names = [each.name for each in suite.scripts_of(row.id) if not decisions.skip_for(each)]
        assert names, f"{row.id} is out of scope"
        yield from names if row.id in whole else {names[0], names[len(names) // 2], names[-1]}


def qualify(target, rows, tmp_path, whole=()):
    names = [] if os.environ.get("REAL_ROWS") == "all" else list(sampled(target, rows, whole))
    command = [sys.executable, "-m", "assay", "run", "--target", target, "-n", WORKERS]
    done = subprocess.run(
        [*command, *(f"--scenario={name}" for name in names), "--out", "run"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )

    assert done.returncode == 0, done.stdout.rpartition("Blocked:")[2] + done.stderr
    run = read_run(tmp_path / "run")
    statuses = {each.name: each.status for r in run.records.values() for each in r.scenarios}
    assert {statuses[name] for name in names} <= {Status.PASS, Status.FAIL}
    return run


def test_omp(tmp_path):
    assert qualify("omp", OMP_SAMPLE, tmp_path).manifest.target.label == "omp@18.2.3"


def test_claude_code_and_that_its_prompts_stay_out_of_the_evidence(tmp_path):
    talkative = ("Q02", "D01", "D08", "T02")
    run = qualify("claude-code", CLAUDE_CODE_SAMPLE, tmp_path, whole=talkative)

    assert run.manifest.target.label == "claude-code@2.1.358"
    rows = (tmp_path / "run/artifacts" / row for row in talkative)
    texts = {path: path.read_text() for row in rows for path in row.glob("*/*")}
    wires = [text for path, text in texts.items() if path.name == "wire.json"]
    assert any("[withheld, sha256 " in text for text in wires)
    assert [path for path, text in texts.items() if PROSE.search(text)] == []


def test_pi_and_the_end_of_the_runners_that_outlive_it(tmp_path, monkeypatch):
    # Its runners name a file in there, which tells them from anybody else's.
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    run = qualify("pi-subagents", PI_SAMPLE, tmp_path, whole=("L08",))

    assert run.manifest.target.label == "pi-subagents@0.88.1"
    left = (command for each in run.records["L08"].scenarios for command in each.left_running)
    assert any("subagent-runner" in command for command in left)
    commands = (each.info["cmdline"] or [] for each in psutil.process_iter(["cmdline"]))
    assert [
        words for words in commands if "async-cfg" in str(words) and str(tmp_path) in str(words)
    ] == []


@pytest.mark.parametrize(
    ("label", "rows", "unavoidable"),
    [
        ("codex@0.177.3", CODEX_SAMPLE, {"raw.githubusercontent.com:443"}),
        ("opencode@1.19.5", OPENCODE_SAMPLE, set()),
        ("gemini-cli@0.72.0", GEMINI_SAMPLE, {"play.googleapis.com:443"}),
    ],
)
def test_a_runtime_that_would_call_home_unless_told_not_to(tmp_path, label, rows, unavoidable):
    """docs/runtimes.md names the attempts that no setting stops."""
    run = qualify(label.partition("@")[0], rows, tmp_path)

    assert run.manifest.target.label == label
    wires = (json.loads(path.read_text()) for path in tmp_path.glob("run/artifacts/*/*/wire.json"))
    trapped = {line.split()[1] for wire in wires for line in wire["trapped"]}
    assert trapped <= unavoidable
