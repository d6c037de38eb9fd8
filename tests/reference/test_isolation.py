"""Workspaces on real repositories: what the child sees, and that nobody's work is lost unsaid."""

import errno
import itertools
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


LOCKED = """
git config filter.lock.clean 'tr a-z n-za-m'; git config filter.lock.smudge 'tr a-z n-za-m'
echo 'secret* filter=lock' > .gitattributes; echo password > secret; git add .; git commit -qm Lock
"""
LFS = """
git lfs install --skip-repo >/dev/null; git lfs track '*.bin' >/dev/null
echo large > a.bin; git add .; git commit -qm Large
"""
BOTH_MODES = pytest.mark.parametrize("branch", [None, "work"])


@pytest.mark.real
@BOTH_MODES
def test_a_file_in_git_lfs_comes_back_with_its_content(repo, child, branch):
    sh(repo, LFS)
    assert child(repo, "echo more >> a.bin; echo new > b.bin", branch).state == "applied"
    assert sh(repo, "cat a.bin b.bin") == "large\nmore\nnew\n"
    if branch:
        assert sh(repo, "git status -s; rm ?.bin; git checkout -q .; cat b.bin") == "new\n"


@pytest.mark.real
def test_a_patch_of_a_file_in_git_lfs_outlasts_the_copy(repo, tmp_path):
    sh(repo, LFS)
    workspace = Workspace(repo, tmp_path / "copy")
    sh(workspace.cwd, "echo more >> a.bin")
    workspace.close(tmp_path / "child", None, apply=False)
    assert sh(repo, "git apply ../child.patch; cat a.bin") == "large\nmore\n"


@BOTH_MODES
def test_the_repositorys_own_filter_holds_in_the_copy(repo, child, tmp_path, branch):
    sh(repo, LOCKED)
    script = (
        "grep -q password secret; echo token | tee -a secret secret2; git add .; git commit -m S"
    )
    assert child(repo, script, branch).state == "applied"
    assert sh(repo, "cat secret secret2") == "password\ntoken\ntoken\n"
    assert "token" not in sh(repo, "git log --all -p; cat ../child.patch")


@pytest.mark.parametrize(("key", "works"), [("lock/key", True), ("elsewhere", False)])
def test_a_filter_gets_its_key_or_isolation_is_refused(repo, child, key, works):
    program = f"test -f .git/{key} && tr a-z n-za-m"
    sh(repo, f"mkdir .git/lock; touch .git/{key}\n" + LOCKED.replace("tr a-z n-za-m", program))
    if works:
        assert child(repo, "echo token >> secret").state == "applied"
    else:
        with pytest.raises(DeputyError, match=r"(?s)cannot be given isolation.*filter.*lock"):
            child(repo, "true")


def test_the_copy_has_the_repositorys_identity_and_excludes(repo, child):
    sh(repo, "git config user.name Local; echo .env >> .git/info/exclude")
    changes = child(repo, "echo key > .env; git config user.name > a.txt", "work")
    assert sh(repo, "cat a.txt; git log -1 --format=%an; git ls-files .env") == "Local\nLocal\n"
    assert Path(changes.ignored, ".env").read_text() == "key\n"


def test_line_ends_that_git_would_change_stay_as_they_are(repo, child):
    sh(repo, "git config core.autocrlf true")
    assert child(repo, "echo three >> a.txt").state == "applied"
    assert (repo / "a.txt").read_bytes() == b"one\ntwo\nthree\n"


@BOTH_MODES
@pytest.mark.parametrize(("more", "mode"), [("", 0o600), ("chmod +x a.txt", 0o700)])
def test_a_private_file_stays_private(repo, child, branch, more, mode):
    (repo / "a.txt").chmod(0o600)
    assert child(repo, f"echo new > b; mv b a.txt; {more}", branch).state == "applied"
    assert (repo / "a.txt").stat().st_mode & 0o777 == mode


@pytest.mark.parametrize(
    ("mine", "status"),
    [("", " M long\n"), ("git add long", "M  long\n"), ("git commit -qam Mine", "")],
)
def test_a_branch_lands_beside_the_users_edit_of_the_same_file(repo, child, mine, status):
    sh(repo, "seq 20 > long; git add long; git commit -qm Long")
    script = f"sed -i s/^18$/theirs/ long; cd {repo}; sed -i s/^2$/mine/ long; {mine}"
    assert child(repo, script, "work").state == "applied"
    assert sh(repo, "grep -v '[0-9]' long; git status -s") == f"mine\ntheirs\n{status}"
    assert "+mine" not in sh(repo, "git show")


@pytest.mark.parametrize(
    ("mine", "theirs"),
    [
        ("echo mine > sub/own.log", "rm -r sub; echo flat > sub"),
        ("mkdir ../outside; ln -s ../outside new", "mkdir new; echo in > new/file"),
        ("echo mine >> old.txt", "rm old.txt"),
        ("rm old.txt", "echo theirs >> old.txt"),
        ("git update-index --skip-worktree old.txt; echo mine > old.txt", "echo theirs > old.txt"),
    ],
)
def test_what_is_in_the_way_stops_all_of_it(repo, tmp_path, mine, theirs):
    workspace = Workspace(repo, tmp_path / "copy")
    sh(workspace.cwd, f"echo work > a.txt; {theirs}")
    sh(repo, mine)
    before = files(repo)
    assert workspace.close(tmp_path / "child", None, apply=True).state == "not applied"
    assert (files(repo), list(tmp_path.glob("outside/*"))) == (before, [])


@BOTH_MODES
def test_a_full_disk_changes_nothing(repo, tmp_path, small_disk, branch):
    workspace, before = Workspace(repo, tmp_path / "copy"), files(repo)
    sh(workspace.cwd, "rm old.txt; head -c 3000000 /dev/zero >> a.txt")
    with small_disk():
        changes = workspace.close(tmp_path / "child", branch, apply=True)
    assert (changes.state, files(repo)) == ("not applied", before)
    assert sh(repo, "git status -s; git apply ../child.patch; wc -c < a.txt") == "3000008\n"


def test_a_failure_at_any_rename_undoes_those_before_it(repo, tmp_path, monkeypatch):
    rename, before = Path.rename, files(repo)
    for failing in itertools.count():
        workspace, renames = Workspace(repo, tmp_path / "copy"), itertools.count()
        sh(workspace.cwd, EVERY_KIND)

        def unreliable(path, to, renames=renames, failing=failing):
            if next(renames) == failing:
                raise OSError(errno.ENOSPC, "No space left on device")
            return rename(path, to)

        monkeypatch.setattr(Path, "rename", unreliable)
        if workspace.close(tmp_path / "child", None, apply=True).state == "applied":
            break
        assert files(repo) == before
    assert failing > 10


def test_a_locked_index_undoes_the_files_and_the_commit(repo, child):
    before = (files(repo), sh(repo, "git rev-parse HEAD"))
    changes = child(repo, f"echo work > a.txt; touch {repo}/.git/index.lock", "work")
    assert (changes.state, changes.branch_name) == ("not applied", "work")
    assert (files(repo), sh(repo, "git rev-parse HEAD")) == before
