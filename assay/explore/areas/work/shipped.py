"""The launches that ship: two covers of pairs, and the cases that must stand alone."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from assay.explore.area import Written
from assay.explore.areas.work import model
from assay.explore.areas.work.model import Case, Ending, Mode, Overlap, Worker
from assay.explore.areas.work.writing import written
from assay.explore.pairs import cover

SETTINGS = {
    "settings for display": model.DISPLAY,
    "settings that rewrite": model.REWRITING,
    "commits hindered": (*model.NO_SIGNING_KEY, *model.NO_IDENTITY),
}
_ALL_WORK = (*model.PUT_ASIDE, *model.UNCOMMITTED)
#: The user's unfinished work from before the children start, and from while they work.
USERS_WORK = {
    "a clean tree": (model.PUT_ASIDE, ()),
    "a dirty tree": (_ALL_WORK, ()),
    "the user at work": ((), (*_ALL_WORK, "a commit")),
}
MODES = (Mode.KEEP, Mode.PATCH, Mode.BRANCH)

#: For children that succeed. Each makes all of the usual changes, so those meet every value.
SUCCEEDING: dict[str, tuple[Any, ...]] = {
    "checkout": model.CHECKOUTS[1:6],
    "mode": MODES,
    "settings": tuple(SETTINGS),
    "work": tuple(USERS_WORK),
    "left": ("uncommitted", "committed", "committed on a new branch"),
}
FALLING_SHORT: dict[str, tuple[Any, ...]] = {
    "ending": (Ending.FAILURE, Ending.CANCEL, Ending.ABORT),
    "mode": (Mode.KEEP, Mode.PATCH),
    "left": ("uncommitted", "committed"),
    "work": ("a clean tree", "the user at work"),
}
FEW_CHANGES = ("an edit", "a new file", "a deletion", "a new binary file")


def shipped() -> list[Written]:
    cases = (*map(_succeeding, cover(SUCCEEDING)), *map(_falling_short, cover(FALLING_SHORT)))
    return [written(name, case) for name, case in (*cases, *_conflicts(), *_alone())]


def _succeeding(values: Mapping[str, Any]) -> tuple[str, Case]:
    before, meanwhile = USERS_WORK[values["work"]]
    case = Case(
        values["mode"],
        (Worker(left=values["left"]),),
        values["checkout"],
        SETTINGS[values["settings"]],
        has_refusing_hook=values["settings"] == "commits hindered",
        before=before,
        meanwhile=meanwhile,
    )
    return "Changes {left} come back {checkout}: {mode}, {work}, {settings}".format(**values), case


def _falling_short(values: Mapping[str, Any]) -> tuple[str, Case]:
    before, meanwhile = USERS_WORK[values["work"]]
    workers = [Worker(FEW_CHANGES, values["left"], values["ending"])]
    if values["ending"] is Ending.FAILURE:
        # The sibling that succeeds is the control. Each runtime that applies has the other endings.
        others = (Ending.GIVING_UP, Ending.INVALID) if values["mode"].applies else ()
        workers += [replace(workers[0], ending=each) for each in (*others, Ending.SUCCESS)]
    case = Case(values["mode"], tuple(workers), before=before, meanwhile=meanwhile)
    return "After {ending}, changes {left} are only kept: {mode}, {work}".format(**values), case


def _conflicts() -> Iterator[tuple[str, Case]]:
    for mode, overlap in (
        (Mode.PATCH, Overlap.CREATE),
        (Mode.BRANCH, Overlap.COMMIT),
        (Mode.BRANCH, Overlap.CREATE_IGNORED),
    ):
        case = Case(mode, (Worker(FEW_CHANGES),), before=model.PUT_ASIDE, overlap=overlap)
        yield f"No change lands when the user {overlap}: {mode}", case


def _alone() -> Iterator[tuple[str, Case]]:
    few, awkward, folders = (Worker(FEW_CHANGES),), model.AWKWARD_CHANGES, model.FOLDER_CHANGES
    lone = (
        Worker(("a new file",)),
        Worker(("a change of mode",)),
        Worker(("a deletion",), "staged"),
        Worker(("an empty file",), "committed on a new branch"),
    )
    yield from {
        "A child starts from a branch that is ahead of the remote's default one": Case(
            workers=few, checkout="ahead of the remote"
        ),
        "Awkward changes come back: apply off": Case(workers=(Worker(awkward + folders),)),
        **{
            f"By itself, {kind} comes back: apply off": Case(workers=(Worker((kind,)),))
            for kind in ("text in Latin-1", "a file turned link")
        },
        "Awkward changes come back: patch mode": Case(Mode.PATCH, (Worker(awkward),)),
        "A file and a folder trade places: patch mode": Case(Mode.PATCH, (Worker(folders),)),
        "A child's only change is not taken for none": Case(workers=lone, settings=model.DISPLAY),
        "A copy comes back although the user's Git looks for copies": Case(
            workers=(Worker(("an edit", "a copy")),), settings=(model.FIND_COPIES,)
        ),
        "Commits on a branch that the child has left are kept": Case(
            workers=(Worker(FEW_CHANGES, model.LEFT_BEHIND),)
        ),
        "Line ends come back as the user's Git converts them": Case(
            Mode.PATCH, (Worker(model.UNCONVERTED_CHANGES),), settings=(model.AUTOCRLF,)
        ),
        **{
            f"{kind.capitalize()} lands too": Case(Mode.PATCH, (Worker(("an edit", kind)),))
            for kind in model.INNER_CHANGES
        },
        "An edit lands beside the user's edit to the same file": Case(
            Mode.PATCH, few, settings=(model.NO_CONTEXT,), overlap=Overlap.ELSEWHERE
        ),
        "After the time limit, changes are only kept: branch mode": Case(
            Mode.BRANCH, (Worker(FEW_CHANGES, ending=Ending.TIME_LIMIT),)
        ),
        "After a provider's failure, changes are only kept: branch mode": Case(
            Mode.BRANCH, (Worker(FEW_CHANGES, "committed", Ending.FAILURE),)
        ),
    }.items()
