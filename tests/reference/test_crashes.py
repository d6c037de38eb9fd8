"""SIGKILL on either side of each journal transition of an integration and a push."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from deputy.isolation import Workspace
from deputy.policy.journal import Journal

# deputy has no switch for this, so the kill is wrapped around the journal from outside.
DYING = """
import os, signal, sys
from deputy.cli import main
from deputy.policy.journal import Journal

side, fatal, *arguments = sys.argv[1:]
move = Journal.move

def dying(self, work, state, **facts):
    if (side, fatal) == ("before", state):
        os.kill(os.getpid(), signal.SIGKILL)
    moved = move(self, work, state, **facts)
    if (side, fatal) == ("after", state):
        os.kill(os.getpid(), signal.SIGKILL)
    return moved

Journal.move = dying
sys.exit(main(arguments))
"""
USER_FILES = {"notes.txt": "edited\n", "staged.txt": "staged\n", "untracked.txt": "untracked\n"}


class Project:
    """A repository with the user's unsaved work, a bare remote, and one child's valid patch."""

    def __init__(self, root):
        self.repo, self.remote, self.home = root / "repo", root / "remote.git", root / "deputy"
        self.pushes = root / "pushes"
        self.repo.mkdir()
        self.git("init", "--initial-branch", "main")
        (self.repo / "notes.txt").write_text("first\n")
        self.git("add", ".")
        self.git("-c", "user.name=A", "-c", "user.email=a@example.invalid", "commit", "-m", "Start")
        self.git("clone", "--bare", ".", str(self.remote))
        self.git("remote", "add", "origin", str(self.remote))
        hook = self.remote / "hooks" / "pre-receive"
        hook.write_text(f"#!/bin/sh\necho push >> '{self.pushes}'\n")
        hook.chmod(0o755)
        for name, text in USER_FILES.items():
            (self.repo / name).write_text(text)
        self.git("add", "staged.txt")
        self.status = self.git("status", "--porcelain")
        workspace = Workspace(self.repo, root / "workspace")
        (workspace.cwd / "work.txt").write_text("work\n")
        journal = Journal(self.home)
        changes = workspace.close(root / "Kid", branch=None, apply=False)
        journal.move("one/Kid", "finished", child="Kid", changes=changes)
        journal.move("one/Kid", "valid")
        (self.home / "config.toml").write_text('workflow.checks = ["test -f work.txt"]\n')

    def git(self, *arguments):
        return subprocess.check_output(["git", *arguments], cwd=self.repo, text=True).strip()

    def deputy(self, *arguments, dying=("", "")):
        command = [sys.executable, "-c", DYING, *dying, *arguments, "--mode", "json"]
        env = os.environ | {"DEPUTY_DIR": str(self.home)}
        return subprocess.run(command, cwd=self.repo, env=env, capture_output=True, text=True)

    def states(self):
        with closing(sqlite3.connect(self.home / "journal.sqlite")) as database:
            return [state for (state,) in database.execute("SELECT state FROM transitions")]

    def push_count(self):
        return len(self.pushes.read_text().split()) if self.pushes.exists() else 0

    def assert_user_files_are_intact(self):
        assert {name: (self.repo / name).read_text() for name in USER_FILES} == USER_FILES
        assert self.git("status", "--porcelain") == self.status


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path.resolve())


@pytest.mark.parametrize("side", ["before", "after"])
@pytest.mark.parametrize("state", ["merged", "checked", "accepted"])
def test_a_killed_integration_lands_once_after_a_restart(project, side, state):
    assert project.deputy("integrate", "Kid", dying=(side, state)).returncode == -signal.SIGKILL
    project.assert_user_files_are_intact()
    assert (project.repo / "work.txt").exists() == (state == "accepted")

    again = project.deputy("integrate", "Kid")

    assert again.returncode == 0, again.stderr
    assert json.loads(again.stdout)[0]["proven"]
    assert project.git("log", "--format=%s").splitlines() == ["Integrate one/Kid", "Start"]
    assert project.states().count("accepted") == 1
    project.assert_user_files_are_intact()


@pytest.mark.parametrize(
    ("side", "state", "reported", "pushes"),
    [
        ("before", "pushing", "done", 1),
        ("after", "pushing", "not done", 0),
        ("before", "done", "done", 1),
        ("after", "done", "done", 1),
    ],
)
def test_a_killed_push_is_looked_up_and_not_replayed(project, side, state, reported, pushes):
    assert project.deputy("integrate", "Kid").returncode == 0
    assert project.deputy("publish", dying=(side, state)).returncode == -signal.SIGKILL

    again = project.deputy("publish")

    assert [push["state"] for push in json.loads(again.stdout)] == [reported]
    assert project.push_count() == pushes
    at_remote = project.git("ls-remote", "origin", "main").split()[0]
    assert (at_remote == project.git("rev-parse", "HEAD")) == (reported == "done")
    assert project.states().count("pushing") == 1
    project.assert_user_files_are_intact()


@pytest.mark.parametrize("side", ["before", "after"])
def test_a_kill_at_a_failed_check_lands_nothing(project, side):
    (project.home / "config.toml").write_text('workflow.checks = ["false"]\n')
    assert project.deputy("integrate", "Kid", dying=(side, "failed")).returncode == -signal.SIGKILL

    assert project.deputy("integrate", "Kid").returncode == 1
    assert project.git("log", "--format=%s") == "Start"
    project.assert_user_files_are_intact()


def test_a_push_reported_as_not_done_can_be_asked_for_again(project):
    project.deputy("integrate", "Kid")
    project.deputy("publish", dying=("after", "pushing"))

    assert [project.deputy("publish").returncode for _ in range(3)] == [1, 0, 0]
    assert project.push_count() == 1
