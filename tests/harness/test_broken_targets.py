"""`--command` and `--extension`: a build that works is qualified, and no other gets a PASS."""

import shlex
import subprocess
import sys

import pexpect
import pytest

from assay.contract import Build, TargetRequest
from assay.evidence.model import Status
from assay.evidence.store import read_run
from assay.sandbox import census
from assay.targets import obtain
from assay.targets.identity import identify

DEPUTY = f'{shlex.quote(sys.executable)} -P -m deputy "$@"'
READY = """echo '{"type": "ready"}'"""

# A target that only ever meets the deadline gets a short one. The others must not need it.
BROKEN = {
    "exits at once": ("exit 0", "exited with code 0", "120"),
    "prints garbage": (r"printf '\377\033[2J{]\n'; exit 1", "exited with code 1", "120"),
    "floods": ("cat /dev/zero", "flooding", "120"),
    "hangs": ("trap '' TERM; sleep 600 & sleep 600", "waited 0.5 s", "0.5"),
    "answers nonsense": (
        f"""{READY}; echo '{{"type": "response", "id": "1"}}'; cat""",
        "could not understand",
        "120",
    ),
}


def assert_nothing_is_decided(cli, done, cause):
    assert (done.returncode, done.stderr) == (3, ""), done.stdout + done.stderr
    run = read_run(cli.folder / "run")
    assert len(run.manifest.selection) == 99
    assert {record.status for record in run.records.values()} == {Status.UNKNOWN}
    assert cause in run.records["R03"].problem
    assert "\x1b" not in done.stdout
    assert census.processes_of(cli.temp) == []
    assert list(cli.temp.iterdir()) == []


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_command_leaves_every_row_unknown(cli, write_script, name):
    script, cause, patience = BROKEN[name]
    command = write_script("target", script)

    done = cli("run", "--command", command, "--out", "run", ASSAY_PATIENCE=patience)

    assert_nothing_is_decided(cli, done, cause)


def test_a_command_that_is_no_program_leaves_every_row_unknown(cli, write_script):
    command = write_script("target", "")
    command.write_bytes(b"\0no program")

    done = cli("run", "--command", command, "--out", "run")

    assert_nothing_is_decided(cli, done, "Exec format error")


def test_a_target_that_starts_but_cannot_delegate_leaves_every_row_unknown(cli, tmp_path):
    (tmp_path / "extension").mkdir()
    (tmp_path / "extension" / "extension.py").write_text(
        "import os\ndef register(api): api.on('tool_call', lambda *_: os._exit(9))\n"
    )

    done = cli("run", "--extension", "../extension", "--out", "run")

    assert_nothing_is_decided(cli, done, "could not do one plain delegation")


def test_a_wrapper_and_an_extension_run_in_every_scenario(cli, tmp_path, write_script):
    notes = tmp_path / "notes"
    write_script("my build/run", f'echo "wrapper $HOME" >> "{notes}"\nexec {DEPUTY}')
    (tmp_path / "my extension").mkdir()
    (tmp_path / "my extension" / "extension.py").write_text(
        "import os\ndef register(api):\n"
        f"    with open({str(notes)!r}, 'a') as notes:\n"
        "        print('extension', os.environ['HOME'], file=notes)\n"
    )
    options = ["--command", "../my build/run", "--extension", "../my extension"]

    done = cli("run", *options, "--rows", "R04", "-n", "1", "--out", "run")

    assert done.returncode == 0, done.stdout + done.stderr
    run = read_run(cli.folder / "run")
    count = len(run.records["R04"].scenarios)
    assert run.records["R04"].status is Status.PASS
    assert set(run.manifest.target.parts) == {"package", "command", "extension 1"}
    seen = [line.split()[0] for line in set(notes.read_text().splitlines())]
    # One more for the plain delegation with which a run starts.
    assert min(seen.count("wrapper"), seen.count("extension")) >= count + 1
    assert f"[{count}/{count}] PASS" in done.stdout
    assert "\x1b" not in done.stdout


def test_a_wrapper_and_an_extension_each_change_the_identity(tmp_path, write_script):
    command, extension = write_script("run", f"exec {DEPUTY}"), tmp_path / "extension"
    extension.mkdir()
    plain = identify(obtain(TargetRequest("reference"), tmp_path))
    build = obtain(TargetRequest("reference", None, command, (extension,)), tmp_path)

    identities = [plain, identify(build)]
    for edited in (command, extension / "extension.py"):
        edited.write_text("# Edited.\n")
        identities.append(identify(build))

    assert len({each.digest for each in identities}) == 4
    assert {each.parts["package"] for each in identities} == {plain.parts["package"]}


def test_a_build_does_not_take_the_commit_of_the_repository_whose_hook_runs_assay(
    tmp_path, monkeypatch
):
    other, package = tmp_path / "other", tmp_path / "package"
    package.mkdir()
    other.mkdir()
    (other / "file").touch()
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init"], ["add", "file"], [*author, "commit", "-m", "Add a file"]):
        subprocess.run(["git", *arguments], cwd=other, check=True, capture_output=True)
    monkeypatch.setenv("GIT_DIR", str(other / ".git"))

    assert identify(Build("reference", ("run",), parts={"package": str(package)})).commit is None


# pexpect forks, and pytest-xdist's workers have threads.
@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
@pytest.mark.parametrize(("ci", "bar"), [("", True), ("true", False)])
def test_a_terminal_gets_a_progress_bar_except_in_ci(cli, write_script, ci, bar):
    arguments = ["run", "--command", str(write_script("target", "exit 1")), "--rows", "R03"]
    env = cli.env | {"CI": ci, "TERM": "xterm-256color", "PYTHONUTF8": "1"}

    shown = pexpect.run(shlex.join([*cli.argv, *arguments]), cwd=cli.folder, env=env, timeout=300)

    assert ("━" in shown.decode(), "] UNKNOWN" in shown.decode()) == (bar, not bar)
