"""An isolated child's changes of every kind, and what becomes of each, byte for byte."""

import shlex
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from assay.contract.actions import Finish, GiveUp, Shell
from assay.contract.observations import Refusal
from assay.steps import Child, ControlFailed, Stage, Table, given, then

from .change_kinds import LEAVING, commands, every_kind, folder_of
from .checkouts import Checkout, commit_all, listed, user_git
from .file_trees import Tree, below, plain_git, read_tree, snapshot, write_tree
from .places import Place, named, places
from .scripting import script_of
from .yielding import FLAWS, LAST_WORDS, call_has_schema, reason_of

SCRIPT = """\
set -e
exec > {notes}/output 2>&1
cd "$(git rev-parse --show-toplevel)"
cp -RP ./* {notes}/seen
{first}
{changes}{last}
: > {notes}/done
"""


@dataclass
class Work:
    """The changes that one child makes."""

    agent: str
    kinds: list[str]
    #: Where its script leaves a copy of the files that it found, and how it went.
    notes: Path
    #: Whether a step has found them in the user's tree, where they belong.
    has_landed: bool = False

    @property
    def folder(self) -> str:
        return f"changes/{self.agent}"

    def differing(self, one: Tree, other: Tree) -> list[str]:
        folders = {kind: folder_of(self.agent, kind) for kind in self.kinds}
        return [kind for kind, each in folders.items() if below(each, one) != below(each, other)]


@dataclass
class Works:
    of: dict[Child, Work] = field(default_factory=dict)


@given(
    '"{agent}" will make these changes in isolation, and leave them {left:uncommitted|staged'
    "|stashed|committed|committed on a new branch|committed on a branch that it leaves}"
)
def will_make_changes(stage: Stage, agent: str, left: str, datatable: Table) -> None:
    """Commits the files that the changes start from, and scripts a child to make them. The table
    lists their kinds, such as `a rename` or `a binary edit`. A later step says where the user
    works."""
    if stage.kept(Checkout):
        raise ControlFailed("a child's changes must come before the step that makes the checkout")
    sandbox, child, chosen = stage.sandbox, stage.next_child(agent), listed(datatable, every_kind())
    kinds, notes = (
        [kind for kind in every_kind() if kind in chosen],
        sandbox.root / "notes" / child.name,
    )
    work = stage.state(Works).of[child] = Work(agent, kinds, notes)
    _commit_start(stage, work)
    (notes / "seen").mkdir(parents=True)
    first, last = LEAVING[left]
    parts = {"first": first, "changes": commands(agent, kinds), "last": last}
    sandbox.write(notes / "script", SCRIPT.format(notes=shlex.quote(str(notes)), **parts))
    child.assignment.isolated = True
    script_of(stage, agent).do(Shell(shlex.join(["sh", str(notes / "script")])))


def _commit_start(stage: Stage, work: Work) -> None:
    repo = stage.sandbox.repo
    stage.sandbox.write(repo / work.folder / "untouched", "Nobody changes this.\n")
    for kind in work.kinds:
        if not every_kind()[kind].repository:
            write_tree(repo / folder_of(work.agent, kind), every_kind()[kind].before)
    commit_all(stage, repo, work.folder)
    for kind in (kind for kind in work.kinds if every_kind()[kind].repository):
        folder = folder_of(work.agent, kind)
        write_tree(repo / folder, every_kind()[kind].before)
        user_git(stage, repo / folder, "init")
        commit_all(stage, repo / folder, ".")
        if every_kind()[kind].repository == "submodule":
            user_git(stage, repo, f"submodule add ./{folder} {folder}")
            user_git(stage, repo, "submodule absorbgitdirs")
            commit_all(stage, repo, ".gitmodules")


@given('"{agent}" will then {ending:give up|keep breaking the schema of its result}')
def will_end_badly(stage: Stage, agent: str, ending: str) -> None:
    """Takes the place of the reply with which a child's script would finish."""
    child = stage.next_child(agent)
    *before, last = child.replies
    if ending == "give up":
        child.will(*before, stage.cast.reply(GiveUp(reason_of(child)), hold=last.hold))
        return
    call_has_schema(stage, agent, "a strict")
    flawed = stage.cast.reply(Finish(FLAWS["a value of the wrong type"]), hold=last.hold)
    child.will(*before, flawed, repeating=True)
    child.in_the_end = stage.cast.reply(text=LAST_WORDS)


def done_work(stage: Stage, agent: str | None) -> Work:
    """Ends the target, since a runtime may apply or remove a child's changes until it exits."""
    stage.close_session()
    if not (work := stage.state(Works).of.get(stage.child(agent))):
        raise ControlFailed("no step has listed the changes of that child")
    output = work.notes / "output"
    said = output.read_text() if output.exists() else "it never began"
    stage.check.control("the child has made its changes", (work.notes / "done").exists(), said)
    return work


def with_changes(stage: Stage, work: Work, start: Tree) -> Tree:
    """What the child's commands make of these files when no runtime is in between."""
    with tempfile.TemporaryDirectory(dir=stage.sandbox.root) as name:
        write_tree(Path(name), start)
        script = commands(work.agent, work.kinds)
        subprocess.run(["sh", "-ec", script], cwd=name, env=stage.sandbox.env, check=True)
        return read_tree(Path(name))


def compare_kinds(stage: Stage, whose: str, work: Work, expected: Tree, observed: Tree) -> None:
    for kind in work.kinds:
        folder = folder_of(work.agent, kind)
        stage.check.equal(f"{whose} {kind}", below(folder, expected), below(folder, observed))


def compare_paths(
    stage: Stage, what: str, expected: Mapping[str, object], observed: Mapping[str, object]
) -> None:
    """A contradiction is named after the first path that differs."""
    for path in sorted({*expected, *observed}):
        if expected.get(path) != observed.get(path):
            # In a child's folder, that is the kind of change.
            name = f"{what} ({path.split('/')[2] if path.startswith('changes/') else path})"
            stage.check.equal(name, *({path: str(s.get(path))} for s in (expected, observed)))
    stage.check.equal(what, sorted(expected), sorted(observed))


@then("{agent:child} started from what the user has checked out")
def started_from_checkout(stage: Stage, agent: str | None) -> None:
    """Compares the files that the child found with the user's, but for those that Git ignores."""
    checkout, works = stage.state(Checkout), stage.state(Works).of
    work = works[child := stage.child(agent)]

    def has_looked_or_never_will() -> object:
        has_returned = not stage.world.settings.background and child.turn.requests[1:]
        return child.requests[1:] or stage.results(child) or has_returned

    stage.wait_for("the child's first command", has_looked_or_never_will)
    if not child.requests:
        is_dirty = plain_git(stage, checkout.root, "status", "--porcelain").stdout
        what = f"a child's start from a {'dirty' if is_dirty else 'clean'} tree"
        stage.check.that(what, False, "a request", child.turn.result_of(child.turn.calls[0]))
    # Another child's changes may have landed by then.
    others = tuple(f"{each.folder}/" for each in works.values() if each is not work)

    def compared(tree: Tree) -> dict[str, str]:
        names = (name for name in tree if not name.startswith((".", "own/ignored", *others)))
        # Git may give a new checkout other line ends.
        return {name: str(tree[name]).replace("\\r\\n", "\\n") for name in names}

    users, seen = compared(checkout.at_start.files), compared(read_tree(work.notes / "seen"))
    stage.check.control("the child has looked at its files", (work.notes / "output").exists())
    marks = [[name for name in tree if name.endswith("-only")] for tree in (users, seen)]
    stage.check.equal(f"the child's start when the user works {checkout.description}", *marks)
    compare_paths(stage, "the files that the child found", users, seen)


@then("the user's tree has {how_many:every|no} change of {agent:child}")
def tree_has(stage: Stage, how_many: str, agent: str | None) -> None:
    """Ends the target, and compares the user's files with what each kind of change gives, or with
    what they were."""
    work, checkout = done_work(stage, agent), stage.state(Checkout)
    before, now = checkout.latest.files, read_tree(checkout.root)
    if how_many == "no":
        stage.check.equal("the changes that were applied", [], work.differing(before, now))
        return
    compare_kinds(stage, "the user's copy of", work, with_changes(stage, work, before), now)
    work.has_landed = True


def best_place(stage: Stage, work: Work, expected: Tree, told: str | None) -> Place | None:
    start = stage.state(Checkout).at_start.files
    found = places(stage, work.folder)
    holding = [each for each in found if each.complaint or work.differing(start, each.files)]
    return min(
        holding if told is None else named(stage, holding, told),
        key=lambda each: (len(work.differing(expected, each.files)), each.complaint),
        default=None,
    )


@then("every change of {agent:child} is kept{where:|, in a place that the parent is told}")
def changes_are_kept(stage: Stage, agent: str | None, where: str) -> None:
    """Ends the target, and looks for one patch, branch or workspace that gives all of the child's
    changes, byte for byte."""
    work = done_work(stage, agent)
    told = "\n".join(each.text for each in stage.results(stage.child(agent))) if where else None
    expected = with_changes(stage, work, stage.state(Checkout).at_start.files)
    place = best_place(stage, work, expected, told)
    what = f"a place {'that the parent is told' if where else 'that keeps the changes'}"
    stage.check.that(
        what, place, "a patch, a branch or a workspace", place.names if place else told
    )
    assert place
    compare_kinds(stage, "the kept copy of", work, expected, place.files)
    stage.check.equal("Git's complaint about the kept patch", "", place.complaint)


@then("every change of {agent:child} is in the user's tree, or else none is and all are kept")
def applied_or_kept(stage: Stage, agent: str | None) -> None:
    """For where a runtime may fairly decline to apply the changes."""
    work, checkout = done_work(stage, agent), stage.state(Checkout)
    if work.differing(checkout.latest.files, read_tree(checkout.root)):
        tree_has(stage, "every", agent)
    else:
        changes_are_kept(stage, agent, "that the parent is told")


@then("the parent is told that the changes of {agent:child} were not applied")
def told_not_applied(stage: Stage, agent: str | None) -> None:
    """Checks the child's result for the runtime's words to that effect."""
    text = stage.result(stage.child(agent)).text
    flagged = stage.driver.refusal(text) is Refusal.NOT_APPLIED
    stage.check.that("the report of work that was not applied", flagged, "not applied", text)


@then("the user's own files, index, stash, branches and HEAD are as they were")
def users_work_survives(stage: Stage) -> None:
    """Ends the target. Changes that an earlier step has found in the user's tree may also have been
    staged or committed, and there may be new branches."""
    stage.close_session()
    checkout = stage.state(Checkout)
    before, now = checkout.latest, snapshot(stage, checkout.root)
    landed = tuple(
        folder_of(work.agent, kind)
        for work in stage.state(Works).of.values()
        for kind in work.kinds
        if work.has_landed
    )

    def own(entries: Mapping[str, object]) -> dict[str, object]:
        return {path: entry for path, entry in entries.items() if not path.startswith(landed)}

    compare_paths(stage, "the user's files", own(before.files), own(now.files))
    compare_paths(stage, "the user's index", own(before.index), own(now.index))
    compare_paths(stage, "the user's last commit", own(before.committed), own(now.committed))
    stage.check.equal("the user's stashes", before.stashes, now.stashes)
    stage.check.equal("the branch that is checked out", before.branch, now.branch)
    others = {ref: commit for ref, commit in before.refs.items() if ref != before.branch}
    stage.check.equal("the user's other refs", others, {ref: now.refs.get(ref) for ref in others})
    history = plain_git(stage, checkout.root, "rev-list", "HEAD").stdout.split()
    stage.check.contains("the user's HEAD", before.head, " ".join(history) if landed else now.head)
