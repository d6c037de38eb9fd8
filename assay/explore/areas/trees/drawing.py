"""Any tree: deeper than those that ship, in every mode, with more routes at once."""

import itertools
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial

from hypothesis import strategies

from assay.explore.area import Written, fewer
from assay.explore.areas.trees.cases import (
    CALLS,
    Branch,
    Case,
    Event,
    Moment,
    Place,
    Route,
    is_possible,
)
from assay.explore.areas.trees.writing import needs_of, written

MODES = ("rpc", "print", "terminal", "sdk")
MAX_BRANCHES = 3
MAX_DEPTH = 3
MAX_MESSAGES = 4
#: The queue and the hook for set-up bind every child of a launch.
_APART = (Moment.QUEUE, Moment.SET_UP)


def drawn(claimed: Collection[str]) -> strategies.SearchStrategy[Written]:
    choices = [
        (event, place, mode, branches)
        for mode, event, place in itertools.product(MODES, Event, Place)
        if (branches := _branches(event, place, mode, frozenset(claimed)))
    ]
    if not choices:
        return strategies.nothing()
    # By their places, since Hypothesis would print the whole list to name the strategy.
    cases = strategies.sampled_from(range(len(choices))).flatmap(lambda at: _cases(*choices[at]))
    return cases.map(partial(_named, frozenset(claimed)))


def _branches(event: Event, place: Place, mode: str, claimed: frozenset[str]) -> list[Branch]:
    top_routes = (*CALLS, Route.REVIVAL, Route.CODE)
    every = (
        Branch(route, moment, depth, top_route)
        for depth, moment, route in itertools.product(range(1, MAX_DEPTH + 1), Moment, Route)
        for top_route in (top_routes if depth > 1 else (Route.CALL,))
    )
    return [
        branch
        for branch in every
        if is_possible(event, place, branch)
        and (branch.depth == 1 or _can_own(place, branch.top_route))
        and _fits(mode, event, place, branch)
        and needs_of(Case(event, place, (branch,), mode)) <= claimed
    ]


def _can_own(place: Place, route: Route) -> bool:
    if place is Place.BACKGROUND:
        return route is not Route.CODE
    return route in (Route.CALL, Route.BATCH) or (route is Route.CODE and place is Place.FOREGROUND)


def _fits(mode: str, event: Event, place: Place, branch: Branch) -> bool:
    if branch.route is Route.USER:
        return mode == "terminal"
    # Only RPC has a command to abort, and events that show an end before it is delivered.
    if mode == "rpc" or branch.moment is Moment.UNDELIVERED:
        return mode == "rpc"
    if mode == "print":
        # It has one prompt. S06 asks whether it waits for the background at all.
        return place is Place.FOREGROUND and event is not Event.ABORT
    if mode == "sdk" and event in (Event.SIGTERM, Event.EXIT):
        # The process is the host's, and so is what happens at its end.
        return False
    lasting = event not in (Event.ABORT, Event.RELOAD, Event.RESTART)
    return lasting and branch.moment is not Moment.SET_UP


@strategies.composite
def _cases(
    draw: strategies.DrawFn, event: Event, place: Place, mode: str, branches: list[Branch]
) -> Case:
    first = draw(strategies.sampled_from(branches))
    beside = [each for each in branches if _go_together(place, first, each)]
    others = strategies.lists(strategies.sampled_from(beside), max_size=MAX_BRANCHES - 1)
    messages = draw(strategies.integers(2, MAX_MESSAGES)) if event is Event.MESSAGES else 2
    return Case(event, place, (first, *(draw(others) if beside else ())), mode, messages)


def _go_together(place: Place, first: Branch, other: Branch) -> bool:
    if first.moment in _APART or other.moment in _APART:
        return first.moment is other.moment is Moment.QUEUE
    # A parent that waits makes one call.
    in_one_call = first.first_route is other.first_route is not Route.CALL
    return place is Place.BACKGROUND or in_one_call


def _named(claimed: frozenset[str], case: Case) -> Written:
    place = (
        "the foreground and the background" if case.place is Place.MIXED else f"the {case.place}"
    )
    return replace(
        written(f"A tree in {place} after {case.event}, in {case.mode} mode", case),
        simpler=lambda: (
            _named(claimed, each) for each in _simpler(case) if _is_sound(claimed, each)
        ),
    )


def _simpler(case: Case) -> Iterator[Case]:
    yield from (replace(case, branches=rest) for rest in fewer(case.branches, least=1))
    yield replace(case, mode=MODES[0])
    yield replace(case, messages=2)
    for at, branch in enumerate(case.branches):
        for each in (
            Branch(Route.CALL, branch.moment),
            Branch(branch.route, branch.moment),
            replace(branch, depth=min(branch.depth, 2)),
            replace(branch, route=Route.CALL),
            replace(branch, top_route=Route.CALL),
            replace(branch, moment=Moment.REQUEST),
        ):
            yield replace(case, branches=(*case.branches[:at], each, *case.branches[at + 1 :]))


def _is_sound(claimed: frozenset[str], case: Case) -> bool:
    """Whether it could have been drawn."""
    first, *others = case.branches
    possible = _branches(case.event, case.place, case.mode, claimed)
    return all(each in possible for each in case.branches) and all(
        _go_together(case.place, first, each) for each in others
    )
