"""Each way of installing gives an `assay` that works away from the checkout, as do the examples."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from assay.evidence.model import Status
from assay.evidence.store import read_run

pytestmark = pytest.mark.real

CHECKOUT = Path(__file__).resolve().parents[2]
ROWS = ["Q01", "R03", "T01"]


def attempt(*command, cwd):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)


def succeed(*command, cwd):
    done = attempt(*command, cwd=cwd)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """The bin folder of an environment that has the wheel."""
    root = tmp_path_factory.mktemp("wheel")
    # `build` makes the wheel from the source distribution, and so tests both.
    succeed(sys.executable, "-m", "build", "--outdir", root / "dist", cwd=CHECKOUT)
    (wheel,) = root.glob("dist/*.whl")
    succeed(sys.executable, "-m", "venv", root / "venv", cwd=root)
    pins = CHECKOUT / "constraints.txt"
    succeed(root / "venv/bin/pip", "install", "--constraint", pins, wheel, cwd=root)
    return root / "venv" / "bin"


@pytest.fixture
def examples(tmp_path):
    return shutil.copytree(CHECKOUT / "examples", tmp_path / "examples")


def qualify(programs, folder, rows):
    assert "usage: deputy" in succeed(programs / "deputy", "--help", cwd=folder)

    succeed(programs / "assay", "run", "--rows", ",".join(rows), "--out", "run", cwd=folder)

    run = read_run(folder / "run")
    assert {run.records[row].status for row in rows} == {Status.PASS}
    assert len(list(folder.glob("reports/*.html"))) == 1
    return run


def test_a_wheel_runs_rows_and_claims_no_commit(programs, tmp_path):
    assert qualify(programs, tmp_path, ROWS).records["R03"].target_commit is None


def test_a_wheel_has_the_hidden_folder_that_makes_claude_codes_probe_a_plugin(programs):
    (probe,) = programs.parent.glob("lib/*/site-packages/assay/drivers/claude_code/probe")

    assert (probe / ".claude-plugin/plugin.json").is_file()


def test_a_separate_package_adds_a_driver_and_a_row(programs, examples):
    assay, own = programs / "assay", ("--suite", "driver/suite", "--rows", "X01")
    succeed(programs / "pip", "install", "./driver", cwd=examples)
    assert "pi-example" in succeed(assay, "targets", cwd=examples)

    succeed(assay, "run", "--target", "pi-example", *own, "--out", "run", cwd=examples)

    record = read_run(examples / "run").records["X01"]
    assert (record.target, record.status) == ("pi-example", Status.PASS)
    assert succeed(assay, "gate", "run", *own, cwd=examples).endswith("as expected.")


@pytest.mark.parametrize(
    ("more", "code", "status"),
    [(("--extension", "capture-only/extension"), 0, Status.PASS), ((), 1, Status.FAIL)],
    ids=["with", "without"],
)
def test_an_extension_gives_omp_a_policy_guarantee(programs, examples, more, code, status):
    # The native clause is the same either way, and test_targets.py has it.
    skip = '[[skip]]\ncovers = ["E06.a"]\nreason = "Slow."\nsource = "this test"\n'
    with (examples / "capture-only/suite/matrix/targets/omp/scope.toml").open("a") as scope:
        scope.write(skip)
    own = ("--target", "omp", "--suite", "capture-only/suite", "--rows", "E06", *more)

    done = attempt(programs / "assay", "run", *own, "--out", "run", cwd=examples)

    assert done.returncode == code, done.stdout + done.stderr
    scenarios = read_run(examples / "run").records["E06"].scenarios
    statuses = [each.status for each in scenarios if each.clauses == ("E06.b",)]
    # One needs a reload of extensions, which OMP does not claim.
    assert sorted(statuses) == sorted([status] * 6 + [Status.SKIPPED])


#: For each example: the file, the text and what takes its place, and words of the failure.
BUGS = {
    "omp-package": [
        ("agents/kit-reviewer.md", "grep, glob", "grep, glob, bash", "tools gained bash"),
        ("agents/kit-builder.md", "@builder", "@biulder", "did you mean `builder`?"),
        ("agents/kit-lead.md", "---\nname", "\ufeff---\nname", "byte-order mark"),
        ("agents/kit-reviewer.md", "house-style", "house-stile", "did you mean `house-style`?"),
        ("index.js", "export default", "export defualt", "Failed to load extension"),
    ],
    "claude-project": [
        (".claude/agents/reviewer.md", "Grep, Glob", "Grep, Glob, Bash", "tools gained Bash"),
        (".claude/agents/builder.md", "sonnet", "sonet", "did you mean `sonnet`?"),
        # This release takes a byte-order mark, and so the header is broken in another way.
        (".claude/agents/scribe.md", "description:", "descripton:", "has no `description`"),
        (".claude/agents/reviewer.md", "house-style", "house-stile", "did you mean `house-style`?"),
        (".claude/settings.json", "no-push.sh", "no_push.sh", "no_push.sh"),
    ],
}


@pytest.mark.parametrize("name", BUGS)
def test_an_example_passes_its_check_and_each_bug_fails_it(programs, examples, name):
    folder = examples / name
    succeed(programs / "assay", "check", cwd=folder)
    for file, old, new, _ in BUGS[name]:
        (folder / file).write_text((folder / file).read_text().replace(old, new, 1))

    done = attempt(programs / "assay", "check", "--out", "run", cwd=folder)

    assert done.returncode == 1, done.stdout + done.stderr
    scenarios = [s for each in read_run(folder / "run").records.values() for s in each.scenarios]
    failed = [(each.place.file, each.reason) for each in scenarios if each.status is Status.FAIL]
    for file, _, _, words in BUGS[name]:
        assert any(file == place and words in reason for place, reason in failed), done.stdout


def test_a_teams_scenario_tests_its_own_hook_on_its_own_agent(programs, examples):
    folder, run = examples / "omp-package", (programs / "assay", "run", "--selection", "own")
    succeed(*run, cwd=folder)
    (folder / "index.js").write_text("export default function register() {}\n")

    done = attempt(*run, cwd=folder)

    assert (done.returncode, "pushed.txt" in done.stdout) == (1, True), done.stdout


# Last, since it replaces the wheel.
def test_an_install_from_git_runs_rows_and_records_its_commit(programs, tmp_path):
    commit = succeed("git", "rev-parse", "HEAD", cwd=CHECKOUT)
    source = f"git+{CHECKOUT.as_uri()}@{commit}"
    succeed(programs / "pip", "install", "--no-deps", "--force-reinstall", source, cwd=tmp_path)

    assert qualify(programs, tmp_path, ["R03"]).records["R03"].target_commit == commit
