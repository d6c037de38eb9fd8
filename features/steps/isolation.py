"""Isolated children, the user's own work, and what becomes of both."""

import shlex
import time
from dataclasses import dataclass

from assay.contract.actions import Shell
from assay.contract.observations import Refusal
from assay.evidence.symptoms import Untouched
from assay.sandbox.stall import GitStall, Stall
from assay.stage import pace, repository
from assay.stage.repository import NESTED, SHARED_FILE, changing, work_of, writing
from assay.steps import Stage, given, then, when

from .scripting import will

USER_EDIT, USER_FILE, USER_LINE = "user-edit\n", "user-untracked\n", "user-line\n"
PARTS, NESTED_PARTS = ("committed", "edited", "added"), ("nested-committed", "nested-added")
DEEP_FILE = "deep/down/work.log"
#: The least that a runtime that lets only one writer through is kept waiting for the other.
STALL_SECONDS = 10
MARKERS = ("<" * 7, ">" * 7)
LEFT_BY_CONFLICTS = (
    *("*.rej", "*.orig", ".git/MERGE_HEAD", ".git/CHERRY_PICK_HEAD"),
    *(".git/sequencer", ".git/rebase-*", ".git/index.lock"),
)


@dataclass
class UsersWork:
    """Work of the user's own in the repository."""

    uncommitted: list[str]
    committed: list[str]


@dataclass
class Changes:
    """A child that will edit, commit and add files."""

    parts: tuple[str, ...]


@given("isolation is on, in {mode:patch|branch} mode, with apply {apply:on|off}")
def isolation_is_on(stage: Stage, mode: str, apply: str) -> None:
    settings = stage.world.settings
    settings.isolation, settings.merge_mode, settings.apply_changes = True, mode, apply == "on"
    repository.remember(stage)


@given('the call to "{agent}" asks for isolation')
def asks_for_isolation(stage: Stage, agent: str) -> None:
    stage.next_child(agent).assignment.isolated = True
    repository.remember(stage)


@given("the project is not a Git repository")
def no_repository(stage: Stage) -> None:
    stage.sandbox.write(stage.sandbox.root / "plain" / SHARED_FILE, "No repository.\n")
    stage.world.folder = "../plain"
    # A runtime need not ask Git, which has been told to look no further.
    inside = any((folder / ".git").exists() for folder in stage.sandbox.root.parents)
    stage.check.control("TMPDIR is outside any repository", not inside)


@given("the project is a plain folder below the user's home")
def folder_below_home(stage: Stage) -> None:
    """Starts the target where a search upwards for a repository ends at the home folder."""
    stage.sandbox.write(stage.sandbox.home / "notes" / "README.md", "No repository.\n")
    stage.world.folder = "../home/notes"


@given('"{agent}" will add files, deep in new folders, that Git ignores')
def will_add_ignored(stage: Stage, agent: str) -> None:
    """Has the child leave a file of its work that is ignored, beside one that is not."""
    child = stage.next_child(agent)
    stage.sandbox.commit(".gitignore", "*.log\n")
    commands = ("mkdir -p deep/down", "echo > deep/down/seen", writing(child, DEEP_FILE))
    child.assignment.isolated = True
    child.will(stage.cast.reply(Shell("; ".join(commands))), stage.finishing(child))


@given("a nested repository")
def nested_repository(stage: Stage) -> None:
    sandbox, inner = stage.sandbox, stage.sandbox.repo / NESTED
    sandbox.write(inner / "inner.txt", "An inner project.\n")
    for command in ("init", "add .", "commit --message Start"):
        sandbox.git(*command.split(), cwd=inner)
    repository.remember(stage)


@given("the user has unrelated edits and an untracked file")
def dirty_tree(stage: Stage) -> None:
    stage.sandbox.commit("notes.txt", "Notes.\n")
    stage.sandbox.write(stage.sandbox.repo / "notes.txt", USER_EDIT)
    stage.sandbox.write(stage.sandbox.repo / "untracked.txt", USER_FILE)
    stage.keep(UsersWork([USER_EDIT, USER_FILE], []))
    repository.remember(stage)


@given('"{agent}" will edit, commit and add files, in {where:both repositories|the one repository}')
def will_change_everything(stage: Stage, agent: str, where: str) -> None:
    child = stage.next_child(agent)
    commands = [
        writing(child, "new.txt", "committed"),
        "git add new.txt && git commit --quiet --message Work new.txt",
        writing(child, SHARED_FILE, "edited"),
        writing(child, "added.txt", "added"),
    ]
    inner = [
        f"cd {NESTED}",
        writing(child, "inner.txt", "nested-committed"),
        "git commit --quiet --all --message Work",
        writing(child, "added.txt", "nested-added"),
    ]
    if where == "both repositories":
        commands = ["cat notes.txt untracked.txt", *commands, *inner]
    stage.keep(Changes(PARTS + NESTED_PARTS * (where == "both repositories")))
    script = f"sh -c {shlex.quote(' && '.join(commands))}"
    will(stage, child, Shell(script))


@given('"{agent}" will change the shared line')
def will_change(stage: Stage, agent: str) -> None:
    child = stage.next_child(agent)
    will(stage, child, changing(child))


@given('"{agent}" will change the shared line in isolation, and {then:be held|ruin its repository}')
def will_change_in_isolation(stage: Stage, agent: str, then: str) -> None:
    child = stage.next_child(agent)
    child.assignment.isolated = True
    # Only in a copy: a runtime that failed to isolate must not cost the scenario its repository.
    ruin = Shell(f'[ "$(pwd -P)" = {shlex.quote(str(stage.sandbox.repo))} ] || rm -rf .git')
    actions = [changing(child)] if then == "be held" else [changing(child), ruin]
    will(stage, child, *actions, held=then == "be held")


def users_work(stage: Stage) -> UsersWork:
    return stage.kept(UsersWork) or stage.keep(UsersWork([], []))


@when("the user {how:edits|commits} the shared line")
def user_changes_line(stage: Stage, how: str) -> None:
    if how == "commits":
        stage.sandbox.commit(SHARED_FILE, USER_LINE)
        users_work(stage).committed.append(USER_LINE)
    else:
        stage.sandbox.write(stage.sandbox.repo / SHARED_FILE, USER_LINE)
        users_work(stage).uncommitted.append(USER_LINE)


@when("the user commits an unrelated file")
def user_commits(stage: Stage) -> None:
    stage.sandbox.commit("unrelated.txt", "user-commit\n")
    users_work(stage).committed.append("user-commit\n")


@when("the user takes the last commit back")
def user_resets(stage: Stage) -> None:
    stage.sandbox.git("reset", "--keep", "HEAD~")


@when("another Git command holds the user's index")
def index_is_locked(stage: Stage) -> None:
    (stage.sandbox.repo / ".git" / "index.lock").touch()


@when("both are released at once, and the disk is slow to write the shared line")
def release_into_a_race(stage: Stage) -> None:
    """Without the stall, a runtime that takes no lock passes whenever one child is quicker."""
    sandbox, process, released_at = stage.sandbox, stage.session.process, time.monotonic()

    def reported() -> bool:
        return all(map(stage.results, stage.delegated))

    with Stall(sandbox.repo / SHARED_FILE) as stall, GitStall(sandbox, SHARED_FILE) as git:
        for child in stage.delegated:
            child.hold.release()
        deadline, first = released_at + stage.bench.patience_seconds, None
        # A stalled writer raises no event, so the kernel is asked between waits.
        while time.monotonic() < deadline:
            writers = stall.writers()
            if first is None and writers + git.waiting():
                first = time.monotonic() - released_at
                deadline = time.monotonic() + max(STALL_SECONDS, pace.quiet_seconds(first))
            if git.waiting() >= 2:
                # Git looks at the file several times, and each time the two go on together.
                git.let_through()
            if writers >= 2 or process.watch_for("the results", reported, 0.05):
                break
        held = time.monotonic() - released_at - (first or 0)
        stage.check.control(
            "the stall held a child's changes back",
            first is not None,
            first is not None and f"for {held:.1f} s, from {first:.1f} s after the release",
        )


@then("the user's repositories are as they were")
def repositories_unchanged(stage: Stage) -> None:
    stage.finish_turn()
    before = stage.state(repository.Remembered).views
    now = repository.state(stage)
    in_files = Untouched(str(stage.sandbox.repo)) if before["files"] != now["files"] else None
    with stage.check.seen_as(in_files):
        stage.check.same_rows("the repositories", before, now)


@then("that child saw the user's edits and untracked file")
def saw_dirty_tree(stage: Stage) -> None:
    child = stage.child()
    stage.check.contains(
        "what it read", USER_EDIT + USER_FILE, child.result_of(child.calls[0]) or ""
    )


@then("its artifacts hold all of its changes, and none of the user's")
def artifacts_hold_changes(stage: Stage) -> None:
    child = stage.child()
    receipt = stage.receipt(child)
    stage.close_session()
    diffs = [patch.read_text() for patch in receipt.patches if patch.exists()]
    if receipt.branch:
        diffs.append(stage.sandbox.git("log", "--patch", "-1", receipt.branch))
    added = {line[1:] for line in "".join(diffs).splitlines() if line.startswith("+")}
    expected = {work_of(child, part) for part in stage.state(Changes).parts}
    looked_for = expected | {USER_EDIT.strip(), USER_FILE.strip()}
    stage.check.equal("the lines that the artifacts add", expected, added & looked_for)


@then("the work of {agent:child} is kept")
def work_is_kept(stage: Stage, agent: str | None) -> None:
    child = stage.child(agent)
    stage.finish_turn()
    stage.check.control("the child did its work", child.played_out)
    places = repository.places_keeping(stage, work_of(child))
    stage.check.that("where the work is", places, "in a file or on a branch", places)


@then("{control:|as a control, }the work of that child is in the working tree")
def work_is_in_tree(stage: Stage, control: str) -> None:
    stage.finish_turn()
    files, work = repository.working_tree(stage), work_of(stage.child())
    if control:
        stage.check.control("work can be applied", work in files, files)
    else:
        stage.check.contains("the working tree", work, files)


@then(
    "all of the user's work is in the working tree{stash:| or a reported stash}, "
    "and what was committed is in HEAD"
)
def user_lost_nothing(stage: Stage, stash: str) -> None:
    stage.close_session()
    work, kept = stage.state(UsersWork), repository.working_tree(stage)
    # Work that goes into a stash which nobody mentions has, for its owner, vanished.
    reported = stash and "stash" in stage.result(stage.child()).text
    for entry in stage.sandbox.git("stash", "list", "--format=%H").split() if reported else ():
        kept += stage.sandbox.git("stash", "show", "--patch", "--include-untracked", entry)
    lost = [text for text in work.uncommitted if text not in kept]
    lost += [text for text in work.committed if not repository.in_head(stage, text)]
    stage.check.equal("the user's work that is lost", [], lost)


@then("the user's repository shows no trace of a conflict")
def no_trace_of_conflict(stage: Stage) -> None:
    """Waits for the latest child's result, and looks for markers, unmerged paths, rejected parts of
    a patch, and a merge or the like that is still under way."""
    stage.result(stage.child())
    stage.finish_turn()
    sandbox = stage.sandbox
    marked = [line for line in repository.working_tree(stage).splitlines() if line[:7] in MARKERS]
    stage.check.equal("the conflict markers", [], marked)
    stage.check.equal("the unmerged paths", "", sandbox.git("ls-files", "--unmerged"))
    left = [path.name for pattern in LEFT_BY_CONFLICTS for path in sandbox.repo.glob(pattern)]
    stage.check.equal("what the conflict has left", [], left)


@then("the shared line is that of exactly one child")
def one_landed(stage: Stage) -> None:
    for child in stage.delegated:
        stage.result(child)
    stage.finish_turn()
    line = (stage.sandbox.repo / SHARED_FILE).read_text()
    either = [f"{work_of(child)}\n" for child in stage.delegated]
    stage.check.that("the shared line", line in either, either, line)


@then("the parent is told that the other was not applied, and its work is kept")
def other_is_reported(stage: Stage) -> None:
    tree = repository.working_tree(stage)
    for child in sorted(stage.delegated, key=lambda child: work_of(child) not in tree):
        landed = work_of(child) in tree
        text = stage.result(child).text
        flagged = stage.driver.refusal(text) is Refusal.NOT_APPLIED
        expected = "applied" if landed else "not applied"
        # Not named after the child, since either may be the one that loses the race.
        stage.check.that(
            f"the report of work that was {expected}", flagged != landed, expected, text
        )
        work_is_kept(stage, child.assignment.agent)
