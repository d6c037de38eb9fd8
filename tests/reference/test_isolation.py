"""Workspaces on real repositories: what the child sees, and that nobody's work is lost unsaid."""

import os
import subprocess
from pathlib import Path

import pytest

from deputy.errors import DeputyError
from deputy.isolation import Workspace

START = """
git init -q -b main repo; cd repo
printf 'one\\ntwo\\n' > a.txt; echo old > old.txt; echo '*.log' > .gitignore
mkdir sub; echo s > sub/s.txt
git add .; git commit -qm First; git commit -qm Second --allow-empty
"""
LIBRARY = "git init -q ../lib; (cd ../lib; echo l > l.txt; git add .; git commit -qm L)\n"
SUBMODULE = f"{LIBRARY}git submodule -q add ../lib lib; git commit -qm Lib\n"
EVERY_KIND = """
printf '\\0\\377' > image.bin; mv old.txt 'new näme.txt'; chmod +x a.txt; ln -s a.txt link
rm -r sub; echo file > sub; printf 'no end' > ' "odd"'; touch empty
"""


def sh(folder, script):
    return subprocess.check_output(["sh", "-ec", script], cwd=folder, text=True)


def files(root):
    return {
        str(path.relative_to(root)): (
            path.readlink() if path.is_symlink() else (path.read_bytes(), os.access(path, os.X_OK))
        )
        for path in root.rglob("*")
        if ".git" not in path.parts and (path.is_symlink() or path.is_file())
    }


@pytest.fixture
def repo(tmp_path, monkeypatch):
    settings = tmp_path / "gitconfig"
    settings.write_text("[user]\nname=A\nemail=a@example.invalid\n[protocol]\nallow=always\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(settings))
    sh(tmp_path, START)
    return tmp_path / "repo"


@pytest.fixture
def child(tmp_path):
    def run(cwd, script, branch=None):
        workspace = Workspace(cwd, tmp_path / "copy")
        sh(workspace.cwd, script)
        return workspace.close(tmp_path / "child", branch, apply=True)

    return run


@pytest.mark.parametrize("branch", [None, "work"])
def test_every_kind_of_change_comes_back(repo, child, tmp_path, branch):
    sh(tmp_path, f"cp -a repo expected; cd expected; {EVERY_KIND}")
    assert child(repo, EVERY_KIND, branch).state == "applied"
    assert files(repo) == files(tmp_path / "expected")


@pytest.mark.parametrize(
    ("state", "place"),
    [
        ("git checkout -q --detach", "repo"),
        ("git worktree add -q ../linked", "linked"),
        ("git clone -q --depth 1 file://$PWD ../shallow", "shallow"),
        (f"{LIBRARY}ln -s ../lib link; git add link", "repo"),
        (f"{SUBMODULE}echo lib >> .gitignore", "repo"),
        ("git update-index --split-index", "repo"),
    ],
    ids=["detached", "linked", "shallow", "link to a repository", "ignored submodule", "split"],
)
def test_the_child_sees_unsaved_work_and_the_index_stays(repo, child, tmp_path, state, place):
    sh(repo, state)
    root = tmp_path / place
    sh(root, "echo staged > b.txt; git add b.txt; echo edited >> b.txt; echo new > c.txt")
    index = sh(root, "git ls-files --stage; git rev-parse HEAD")
    assert child(root / "sub", "git log; cat ../b.txt ../c.txt > s.txt").state == "applied"
    assert (root / "sub/s.txt").read_text() == "staged\nedited\nnew\n"
    assert sh(root, "git ls-files --stage; git rev-parse HEAD") == index


@pytest.mark.parametrize("scope", ["--local", "--global"])
def test_autocrlf_keeps_the_line_endings(repo, child, scope):
    sh(repo, f"git config {scope} core.autocrlf true; rm a.txt; git checkout -q a.txt")
    assert child(repo, "sed s/two/2/ a.txt > b; mv b a.txt").state == "applied"
    assert (repo / "a.txt").read_bytes() == b"one\r\n2\r\n"


def test_work_in_a_submodule_comes_back_even_if_committed(repo, child):
    sh(repo, f"{SUBMODULE}echo mine >> lib/l.txt")
    assert child(repo, "cd lib; echo theirs >> l.txt; git commit -qam Edit").state == "applied"
    assert (repo / "lib/l.txt").read_text() == "l\nmine\ntheirs\n"


@pytest.mark.parametrize(
    ("state", "script"),
    [
        ("", "echo work > a.txt; git stash -q"),
        ("", "git switch -qc side; echo work > a.txt; git commit -qam W; git switch -q main"),
        ("", "git init -q inner; echo work > inner/a.txt"),
        (f"{SUBMODULE}git submodule -q deinit lib", "echo work > lib/a.txt"),
    ],
    ids=["stash", "other branch", "new repository", "submodule that is not checked out"],
)
def test_work_that_no_patch_holds_keeps_the_workspace(repo, child, tmp_path, state, script):
    sh(repo, state)
    changes = child(repo, script)
    assert changes.state == "not captured"
    assert f"kept at {tmp_path / 'copy'}" in changes.for_the_model()
    assert (tmp_path / "copy/.git").is_dir()


def test_the_users_other_branches_are_not_taken_for_the_childs(repo, child):
    sh(repo, "git switch -qc side; git commit -qm S --allow-empty; git tag v1; git switch -q main")
    assert child(repo, "echo work > a.txt").state == "applied"


@pytest.mark.parametrize("more", ["", "echo work > a.txt"])
def test_ignored_files_are_kept_aside_and_named(repo, child, tmp_path, more):
    (repo / "report.log").write_text("mine\n")
    changes = child(repo, f"mkdir out; echo theirs | tee report.log out/b.log; {more}")
    assert f"are in {tmp_path / 'child.ignored'}" in changes.for_the_model()
    assert (tmp_path / "child.ignored/report.log").read_text() == "theirs\n"
    assert (tmp_path / "child.ignored/out/b.log").read_text() == "theirs\n"
    assert (repo / "report.log").read_text() == "mine\n"


@pytest.mark.parametrize("branch", [None, "work"])
def test_a_conflict_changes_nothing_and_keeps_the_patch(repo, child, branch):
    changes = child(repo, f"echo theirs > a.txt; touch new; echo mine > {repo}/a.txt", branch)
    assert changes.state == "not applied"
    assert (repo / "a.txt").read_text() == "mine\n"
    assert not (repo / "new").exists()
    assert "+theirs" in Path(changes.patches["."]).read_text()


def test_the_patch_outlives_a_nested_repository(repo, child):
    sh(repo, SUBMODULE)
    changes = child(repo, f"echo work > lib/l.txt; rm -r {repo}/lib")
    assert changes.state == "not applied"
    assert "+work" in Path(changes.patches["lib"]).read_text()


def test_the_variables_of_a_git_hook_do_not_lead_back_to_the_users_repository(
    repo, tmp_path, monkeypatch
):
    sh(repo, "echo edited > a.txt")
    monkeypatch.setenv("GIT_DIR", str(repo / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(repo / ".git/index"))
    workspace = Workspace(repo, tmp_path / "copy")
    assert (workspace.cwd / "a.txt").read_text() == "edited\n"
    assert sh(repo, "git status --short --branch") == "## main\n M a.txt\n"


def test_an_unborn_head_is_refused_by_name(repo, tmp_path):
    sh(repo, "git init -q fresh")
    with pytest.raises(DeputyError, match="fresh has no commit at HEAD"):
        Workspace(repo, tmp_path / "copy")
    assert not (tmp_path / "copy").exists()
