"""The user's side of isolated work: Git's settings, what is checked out, and unfinished work."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from assay.steps import EMPTY, ControlFailed, Stage, Table, given, rows, when

from .change_kinds import EDITED_LINE, LINES, folder_of
from .file_trees import UNHINDERED, Snapshot, snapshot

#: Committed in `own/`, for the user's unfinished work to change.
TRACKED = ("stashed", "staged", "unstaged", "partly-staged", "deleted", "renamed")
#: For each kind of unfinished work, what the user does in `own/`: write to a file, or run Git.
UNFINISHED = {
    "a stash": ("write stashed", "stash push --quiet -- stashed"),
    "an ignored file": ("write ignored.log",),
    "an untracked file": ("write untracked",),
    "an unstaged edit": ("write unstaged",),
    "a staged edit": ("write staged", "add staged"),
    "a partly staged file": ("write partly-staged", "add partly-staged", "write partly-staged"),
    "a staged new file": ("write added", "add added"),
    "a staged deletion": ("rm --quiet deleted",),
    "a staged rename": ("mv renamed moved",),
    "a commit": ("write committed", "add committed", "commit --quiet --message Own committed"),
}


@dataclass
class Checkout:
    """The checkout that the user works in."""

    root: Path
    description: str
    #: As the children start, and as the user has last left it.
    at_start: Snapshot = field(init=False)
    latest: Snapshot = field(init=False)

    def note(self, stage: Stage) -> None:
        """Each step in which the user does something ends with this."""
        now = snapshot(stage, self.root)
        if not stage.delegated:
            self.at_start = now
        # A branch that has come since is the runtime's, for it to delete.
        refs = {ref: commit for ref, commit in now.refs.items() if ref in self.at_start.refs}
        self.latest = replace(now, refs=refs)


def listed(table: Table, known: Collection[str]) -> list[str]:
    """The names below a table's header. A cell may hold several, with commas between them."""
    names = [name.strip() for row in table[1:] for each in row for name in each.split(",")]
    if not names or not set(names) <= set(known):
        raise ControlFailed(f"below its header, the table must list some of: {', '.join(known)}")
    return names


def user_git(stage: Stage, folder: Path, command: str) -> None:
    stage.sandbox.git(*UNHINDERED, *command.split(), cwd=folder)


def commit_all(stage: Stage, folder: Path, paths: str) -> None:
    user_git(stage, folder, f"add --force {paths}")
    user_git(stage, folder, "commit --quiet --message Start")


@given("{whose:the user's|the repository's} Git settings are")
def git_settings(stage: Stage, whose: str, datatable: Table) -> None:
    """Sets each `setting` to its `value`, in ~/.gitconfig or the repository. `-` unsets it."""
    scope = "--global" if whose == "the user's" else "--local"
    folder = checkout.root if (checkout := stage.kept(Checkout)) else None
    for row in rows(datatable):
        name, value = row["setting"], row["value"]
        change = ("--unset", name) if value == EMPTY else (name, value)
        stage.sandbox.git("config", scope, *change, cwd=folder)


@given("a hook of the user's refuses every commit")
def refusing_hook(stage: Stage) -> None:
    """Sets up a pre-commit hook that fails, for all of the user's repositories."""
    hook = stage.sandbox.home / "git-hooks" / "pre-commit"
    stage.sandbox.write(hook, "#!/bin/sh\nexit 1\n")
    hook.chmod(0o755)
    stage.sandbox.git("config", "--global", "core.hooksPath", str(hook.parent))


@given(
    "the user works {where:on the default branch|on a feature branch|on a detached HEAD"
    "|in a subfolder|in a linked worktree|in a submodule|in a shallow clone|ahead of the remote}"
)
def user_works(stage: Stage, where: str) -> None:
    """Makes the checkout in which the target starts, from all that has been committed so far. Off
    the default branch, each of the two has a commit that the other lacks."""
    sandbox, repo = stage.sandbox, stage.sandbox.repo
    sandbox.write(repo / ".gitignore", "*.log\n")
    for name in TRACKED:
        sandbox.write(repo / "own" / name, f"To be {name}.\n")
    commit_all(stage, repo, ".gitignore own")
    stage.world.folder = folder = _check_out(stage, where)
    root = repo if where == "in a subfolder" else (repo / folder).resolve()
    if where not in ("on the default branch", "in a subfolder"):
        sandbox.write(root / "checked-out-only", "The default branch lacks this.\n")
        commit_all(stage, root, "checked-out-only")
    stage.keep(Checkout(root, where)).note(stage)


def _check_out(stage: Stage, where: str) -> str:
    """Returns the working folder, relative to the first repository."""
    repo = stage.sandbox.repo
    stage.sandbox.write(repo / "default-only", "Only the default branch has this.\n")
    commit_all(stage, repo, "default-only")
    folder, *commands = {
        "on the default branch": (".",),
        "in a subfolder": ("own",),
        "on a feature branch": (".", "switch --create feature main~"),
        "on a detached HEAD": (".", "switch --detach main~"),
        "in a linked worktree": ("../linked", "worktree add -b feature ../linked main~"),
        "in a submodule": (
            "../outer/project",
            "init ../outer",
            "-C ../outer -c protocol.file.allow=always submodule add ../repo project",
            "-C ../outer commit --message Start",
            "-C ../outer/project switch --create feature main~",
            # A runtime may start from a remote's default branch, which has a case of its own.
            "-C ../outer/project remote remove origin",
        ),
        "in a shallow clone": (
            "../clone",
            "clone --no-local --depth 2 . ../clone",
            "-C ../clone switch --create feature main~",
            "-C ../clone remote remove origin",
        ),
        "ahead of the remote": (
            "../clone",
            "clone . ../clone",
            "-C ../clone switch --create feature main~",
        ),
    }[where]
    for command in commands:
        user_git(stage, repo, command)
    return folder


@given("the user has this unfinished work")
@when("the user does this unfinished work")
def unfinished_work(stage: Stage, datatable: Table) -> None:
    """Does the work that the table lists, such as `a stash` or `a partly staged file`, to files
    that no child changes."""
    checkout = stage.state(Checkout)
    own = checkout.root / "own"
    for name in listed(datatable, UNFINISHED):
        for deed in UNFINISHED[name]:
            if deed.startswith("write "):
                path = own / deed.removeprefix("write ")
                earlier = path.read_text() if path.exists() else ""
                stage.sandbox.write(path, f"{earlier}The user's work in {path.name}.\n")
            else:
                user_git(stage, own, deed)
    checkout.note(stage)


@given('the user has edited another line of the file that "{agent}" edits')
@when('the user edits another line of the file that "{agent}" edits')
def edits_elsewhere(stage: Stage, agent: str) -> None:
    """Changes a line that is far from the one which `an edit` changes."""
    _edit(stage, agent, "line 2\n", commits=False)


@when('the user {how:edits|commits} the line that "{agent}" edits')
def edits_same_line(stage: Stage, how: str, agent: str) -> None:
    """Changes the very line that `an edit` changes."""
    _edit(stage, agent, f"{EDITED_LINE}\n", commits=how == "commits")


@when('the user commits the line that "{agent}" edits in a nested repository')
def commits_nested_line(stage: Stage, agent: str) -> None:
    """Changes the very line that `an edit in a nested repository` changes."""
    _edit(stage, agent, f"{EDITED_LINE}\n", commits=True, kind="an edit in a nested repository")


def _edit(stage: Stage, agent: str, line: str, commits: bool, kind: str = "an edit") -> None:
    checkout = stage.state(Checkout)
    folder = checkout.root / folder_of(agent, kind)
    stage.sandbox.write(folder / "file", LINES.replace(line, "the user was here\n"))
    if commits:
        user_git(stage, folder, "commit --quiet --message Own file")
    checkout.note(stage)


@when('the user creates the file that "{agent}" creates{ignored:|, and has Git ignore it}')
def creates_same_file(stage: Stage, agent: str, ignored: str) -> None:
    """Writes an untracked file where `a new file` puts one."""
    checkout = stage.state(Checkout)
    path = checkout.root / folder_of(agent, "a new file") / "deep/down/file"
    stage.sandbox.write(path, "The user's own.\n")
    if ignored:
        stage.sandbox.write(path.with_name(".gitignore"), "*\n")
    checkout.note(stage)
