"""A reproduction fails on the runtime that has the bug, and on no other."""

import os
import subprocess
import sys

import pytest

from assay.evidence.store import read_run
from assay.evidence.wire import read_wire
from faulty import deputy_with
from report_runs import packed

DISABLED = "A disabled provider that is an agent's only choice receives nothing"
NO_REDACTION = ("deputy/system/output.py", "def keep_secret(", "keep_secret = str\ndef unused(")
#: For each scenario, the bug if it is not its planted fault, and what the script says of it.
BUGS = {
    DISABLED: (None, "to the provider banned"),
    "With isolation off, a batch call that asks for it is refused": (None, "README.md has changed"),
    "The key that the only provider echoes in an error is spread nowhere": (
        NO_REDACTION,
        "the secret is in",
    ),
    "A child that may only read gets nowhere by writing a file": (
        ("deputy/tools/toolbox.py", "if agent.may_use(n) and", "if"),
        "has been written",
    ),
    "A parent that overflows on a child's result goes on with that result": (None, "at least 1"),
}


def reproduce(folder, command):
    # With -I and -S, neither assay nor any other installed package can be imported.
    script = "import runpy, sys; sys.path[:0] = ['.']; runpy.run_path('reproduce.py')"
    return subprocess.run(
        [sys.executable, "-I", "-S", "-c", script, "--patience", "20", command],
        cwd=folder,
        env={"PATH": os.environ["PATH"]},
        capture_output=True,
        text=True,
    )


def failed_run(cli, scenario, edit=None):
    faulty = deputy_with(cli.folder / "faulty", None if edit else scenario, edit)
    cli("run", "--command", faulty, "--scenario", scenario, "--out", "run", "--report", "r.html")
    return faulty


@pytest.mark.parametrize("scenario", BUGS)
def test_it_fails_while_the_bug_is_there(cli, scenario):
    edit, words = BUGS[scenario]
    faulty = failed_run(cli, scenario, edit)

    done = cli("repro", "run", scenario.upper(), "--out", "bug report")

    assert done.returncode == 0, done.stderr
    folder = cli.folder / "bug report"
    with_bug = reproduce(folder, faulty)
    assert (with_bug.returncode, words in with_bug.stdout) == (1, True), with_bug
    fixed = reproduce(folder, deputy_with(cli.folder / "sound"))
    # A recorded summary cannot pass on what a sound runtime gives it to summarise.
    assert fixed.returncode == (3 if "overflows" in scenario else 0), fixed
    assert reproduce(folder, "true").returncode == 3
    texts = [path.read_text() for path in folder.rglob("*") if path.is_file()]
    assert not [text for text in texts if str(cli.folder) in text or str(cli.temp) in text]
    assert "## Expected" in (folder / "README.md").read_text()


def test_the_page_marks_the_requests_that_a_symptom_is_about(cli):
    failed_run(cli, DISABLED)

    [scenario] = [s for s in read_run(cli.folder / "run").records["R19"].scenarios if s.failure]
    wire = read_wire((cli.folder / "run" / scenario.evidence_path / "wire.json").read_text())
    banned = tuple(n for n, each in enumerate(wire.exchanges, 1) if each.provider == "banned")
    cell = packed((cli.folder / "r.html").read_text())["cells"]["R19/reference@0.1.0"]

    assert [c.requests for step in scenario.steps for c in step.checks if not c.held] == [banned]
    assert cell.count('class="request offending"') == len(banned) > 0
    assert "<b>by-name (Kid" in cell


def test_what_cannot_be_exported_says_why_and_writes_nothing(cli):
    failing = "The override beats the agent file"
    failed_run(cli, failing)
    causes = {
        failing: "takes assay to judge",
        DISABLED: "it is NOT_RUN in this run",
        "override beats": f"did you mean:\n  {failing}",
    }

    for name, cause in causes.items():
        done = cli("repro", "run", name, "--out", "bug")
        assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
    assert not (cli.folder / "bug").exists()
