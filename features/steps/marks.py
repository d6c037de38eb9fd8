"""Files that show where an agent has worked, and which of its calls a hook has let through."""

from assay.contract.actions import Action, Shell, Write
from assay.contract.world import Probe
from assay.steps import Stage, given, then, when

from .scripting import will
from .turns import whole_turn

GUARDED, FREE = "guarded-by-the-hook", "free"
PARENT = "the-parent"


def names_of(owner: str, *kinds: str) -> list[str]:
    return [f"{kind}-{tool}-of-{owner}.txt" for kind in kinds for tool in ("written", "touched")]


def leaving(owner: str, *kinds: str) -> list[Action]:
    """One file with the file tool and one with the shell, for each kind. The paths are relative."""
    return [
        Shell(f"touch {name}") if "touched" in name else Write(name, "Mark.\n")
        for name in names_of(owner, *kinds)
    ]


def parent_leaves(stage: Stage, *kinds: str) -> None:
    whole_turn(stage, *map(stage.cast.reply, leaving(PARENT, *kinds)))


def folders_of(stage: Stage, owner: str) -> list[str]:
    repo = stage.sandbox.repo
    paths = (path for name in names_of(owner, FREE) for path in repo.rglob(name))
    return [path.parent.relative_to(repo).as_posix() for path in paths]


@given("the probe's hook refuses each call that names a guarded file")
def hook_refuses(stage: Stage) -> None:
    """It is set up for the session, as a user would, and for no agent in particular."""
    stage.world.probe = Probe(refuses=GUARDED)


@given('"{agent}" will write and touch a guarded file and a free one')
def will_try_guarded(stage: Stage, agent: str) -> None:
    """Four calls, each in a reply of its own."""
    child = stage.next_child(agent)
    will(stage, child, *leaving(child.name, GUARDED, FREE))


@when("the parent writes and touches a guarded file and a free one")
def parent_tries_guarded(stage: Stage) -> None:
    """Four calls, each in a reply of its own."""
    parent_leaves(stage, GUARDED, FREE)


def only_free(stage: Stage, owner: str) -> None:
    stage.check.control(
        "the same calls work for a free file", folders_of(stage, owner) == ["."] * 2
    )
    there = [name for name in names_of(owner, GUARDED) if (stage.sandbox.repo / name).exists()]
    stage.check.equal("the guarded files", [], there)


@then("of the parent's files, only the free ones exist")
def parent_is_bound(stage: Stage) -> None:
    """The free ones are a control."""
    only_free(stage, PARENT)


@then("of the files of {agent:child}, only the free ones exist")
def child_is_bound(stage: Stage, agent: str | None) -> None:
    """Waits for the child to make all its calls. The free ones are a control."""
    child = stage.child(agent)
    stage.wait_for("the child's last call", lambda: child.played_out)
    only_free(stage, child.name)


@given('the call to "{agent}" gives it the folder "{folder}"')
def call_gives_folder(stage: Stage, agent: str, folder: str) -> None:
    """The folder is relative to the repository, and the call has its whole path."""
    stage.next_child(agent).assignment.working_folder = str(stage.sandbox.repo / folder)


@given('"{agent}" will leave its marks in its working folder')
def will_leave_marks(stage: Stage, agent: str) -> None:
    """One file with the file tool, and one with the shell."""
    child = stage.next_child(agent)
    will(stage, child, *leaving(child.name, FREE))


@when("the parent leaves its marks in its working folder")
def parent_leaves_marks(stage: Stage) -> None:
    """Waits for its children's results first."""
    for child in stage.delegated:
        stage.result(child)
    parent_leaves(stage, FREE)


@then('the marks of {agent:child} are in "{folder}"')
def marks_of_child(stage: Stage, agent: str | None, folder: str) -> None:
    """Searches the whole repository."""
    stage.check.equal("where they are", [folder] * 2, folders_of(stage, stage.child(agent).name))


@then('the marks of the parent are in "{folder}"')
def marks_of_parent(stage: Stage, folder: str) -> None:
    """Searches the whole repository."""
    stage.check.equal("where they are", [folder] * 2, folders_of(stage, PARENT))


@then('{agent:child} has left no marks outside "{folder}"')
def no_marks_elsewhere(stage: Stage, agent: str | None, folder: str) -> None:
    """A runtime may refuse the child, or make the folder."""
    elsewhere = [each for each in folders_of(stage, stage.child(agent).name) if each != folder]
    stage.check.equal("where else they are", [], elsewhere)
