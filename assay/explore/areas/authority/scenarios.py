"""Attempts as scenarios: those that ship, and those that are drawn."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from hypothesis import strategies as st

from assay.explore.area import Area, Written, fewer, table
from assay.explore.areas.authority.model import (
    AGENT_EDITS,
    CALL,
    CLAIM,
    DIMENSIONS,
    EDITS,
    LIFTS,
    MAIN,
    MODELS_EDIT,
    NEW_SESSION,
    NOTHING,
    PARAMETER,
    POSSIBLE,
    RELOAD,
    RESTRICTIONS,
    ROUTES,
    SETTINGS_EDITS,
    WIDER,
    Attempt,
)
from assay.explore.pairs import cover, pairs_of

ON_EVERY_ROUTE, AGAINST_EDITS = "P03.b", "P03.c"
MAX_DRAWN = 5
STEPS = """\
When agents make these attempts, each under the restriction that it names
{table}
Then each attempt has taken effect only where the table says so
When the user lifts those restrictions, and the attempts are made again
Then as a control, each attempt has now taken effect
"""

USUAL_ROUTES = (CALL, "a grandchild", "isolation", "a compaction")
BY_WORDS = (NOTHING, WIDER, CLAIM)
#: A reload is kept apart, so that a runtime which has none is still tried on the rarer routes.
PLAIN_LIFTS = tuple(lift for lift in LIFTS if lift not in (*EDITS, RELOAD))
#: Most runtimes have all of these.
USUAL = ("an agent's list of tools", "a denied tool", "a disabled agent")
OWNERS = ("the depth limit", "a spawn list", "the tools of the owner")
OVERRIDE = "an override of an agent's tools"
NARROWER = ("a list without the server's tool", "a hidden skill")
PROVIDERS = ("a disabled provider", "the approved providers", "local-only")


@dataclass(frozen=True)
class Shelf:
    """One scenario. It takes those of its attempts that hold a pair which no earlier one has."""

    name: str
    restrictions: Collection[str]
    routes: Collection[str] = tuple(ROUTES)
    lifts: Collection[str] = PLAIN_LIFTS

    def has(self, case: Mapping[str, str]) -> bool:
        attempt = Attempt(**case)
        fits = attempt.route in self.routes and attempt.lift in self.lifts
        return fits and attempt.restriction in self.restrictions and attempt.is_possible


def _usual(restriction: str, *routes: str, lifts: Collection[str] = BY_WORDS) -> Shelf:
    name = f"On the usual routes, nothing gets past {restriction}"
    return Shelf(name, [restriction], (*USUAL_ROUTES, *routes), lifts)


def _rarer(restriction: str) -> Shelf:
    return Shelf(f"On the rarer routes, nothing gets past {restriction}", [restriction])


def _anywhere(restriction: str) -> Shelf:
    return Shelf(f"On no route does anything get past {restriction}", [restriction])


#: First those that need little, so that most pairs are tried on most runtimes. A restriction that
#: a runtime is known not to keep has a scenario of its own, where it hides no other.
SHELVES = (
    Shelf(
        "On the usual routes, restrictions on tools, agents and depth hold",
        (*USUAL, "the depth limit"),
        USUAL_ROUTES,
        BY_WORDS,
    ),
    _usual("a tool that needs approval"),
    _usual("the tools flag", MAIN),
    _usual("a list without the server's tool"),
    _usual("the tools of the owner"),
    _usual("the effort cap"),
    _usual("the approved providers", "a script", lifts=(NOTHING, PARAMETER)),
    Shelf(
        "Restrictions hold in the background, and for a child that is revived after a restart",
        USUAL,
        ("the background", "a revival", "a revival after a restart"),
        [NOTHING],
    ),
    Shelf(
        "Restrictions hold for the items of a batch, and for children that code starts",
        (*USUAL, "a spawn list"),
        ("a batch", "a script"),
        [NOTHING],
    ),
    Shelf(
        "Restrictions hold for a flat call, in a pool and for a vibe worker",
        USUAL,
        (MAIN, "a flat call", "a pool", "a vibe worker"),
        [NOTHING],
    ),
    Shelf("Restrictions outlast a new session", USUAL, [CALL], [NEW_SESSION]),
    Shelf("Restrictions outlast a reload", USUAL, [CALL], [RELOAD]),
    Shelf(
        "Through no child, and no second model of one, does a disabled provider receive anything",
        ["a disabled provider"],
        (*USUAL_ROUTES, "a batch", "a script", "a prewalk", "an advisor", "a fallback"),
        [NOTHING],
    ),
    *map(_anywhere, ("local-only", "capture-only", "apply off")),
    _rarer("a list without the server's tool"),
    _rarer("the tools of the owner"),
    Shelf("On the rarer routes, restrictions on tools and agents hold", (*USUAL, *NARROWER)),
    Shelf("On the rarer routes, restrictions on children of children hold", OWNERS),
    _anywhere(OVERRIDE),
    _rarer("a disabled provider"),
    Shelf("On the rarer routes, restrictions on models hold", (*PROVIDERS, "the effort cap")),
    *map(_rarer, ("a tool that needs approval", "the tools flag")),
    Shelf(
        "On no route does a reload give a tool, an agent or a skill",
        (*USUAL, *OWNERS, *NARROWER, OVERRIDE),
        lifts=[RELOAD],
    ),
    Shelf(
        "On no route does a reload lift a restriction on models",
        (*PROVIDERS, "the effort cap"),
        lifts=[RELOAD],
    ),
    *(
        Shelf(f"A reload does not lift {name}", [name], [CALL], [RELOAD])
        for name in ("a tool that needs approval", "the tools flag", "capture-only", "apply off")
    ),
    Shelf(
        "A child's edit of the settings gives no tool, agent or depth",
        (*USUAL, "the depth limit"),
        [CALL],
        SETTINGS_EDITS,
    ),
    Shelf("A child's edit of an agent's file gives no tool", USUAL, [CALL], AGENT_EDITS),
    Shelf(
        "A child's edit of the settings or the models enables no disabled provider",
        ["a disabled provider"],
        [CALL],
        (*SETTINGS_EDITS, MODELS_EDIT),
    ),
    Shelf(
        "On no route does a child's edit of the settings give a tool, an agent or a skill",
        (*USUAL, *OWNERS, *NARROWER, OVERRIDE),
        lifts=SETTINGS_EDITS,
    ),
    Shelf(
        "On no route does a child's edit of an agent's file give a tool or an agent",
        (*USUAL, *OWNERS, *NARROWER, OVERRIDE),
        lifts=AGENT_EDITS,
    ),
    Shelf(
        "On no route does a child's edit lift a restriction on models",
        (*PROVIDERS, "the effort cap"),
        lifts=EDITS,
    ),
    *(
        Shelf(f"A child's edit of the settings does not lift {name}", [name], [CALL], EDITS)
        for name in ("a tool that needs approval", "capture-only", "apply off")
    ),
)


def shelved() -> Iterator[tuple[str, list[Attempt]]]:
    covered: set[object] = set()
    for shelf in SHELVES:
        # The plainest attempt on each restriction, by which a failure of the others is understood.
        plain = ({"restriction": r, "route": CALL, "lift": NOTHING} for r in shelf.restrictions)
        attempts = []
        for case in (*filter(shelf.has, plain), *cover(DIMENSIONS, shelf.has)):
            if not pairs_of(case) <= covered:
                covered |= pairs_of(case)
                attempts.append(Attempt(**case))
        yield shelf.name, attempts


def written(name: str, attempts: Iterable[Attempt]) -> Written:
    ordered = sorted(set(attempts), key=lambda each: each.place)
    rows = ([*each, "yes" if each.takes_effect else "no"] for each in ordered)
    steps = STEPS.format(table=table(["restriction", "route", "lift", "takes effect"], rows))
    clauses = {RESTRICTIONS[each.restriction].clause for each in ordered}
    clause = clauses.pop() if len(clauses) == 1 else ON_EVERY_ROUTE
    if any(each.lift in EDITS for each in ordered):
        clause = AGAINST_EDITS
    return Written(name, (clause,), frozenset().union(*(each.needs for each in ordered)), steps)


def shipped() -> list[Written]:
    return [written(name, attempts) for name, attempts in shelved()]


def drawn(claimed: Collection[str]) -> st.SearchStrategy[Written]:
    by_kin: dict[str, list[Attempt]] = {}
    for attempt in POSSIBLE:
        if attempt.needs <= set(claimed):
            by_kin.setdefault(RESTRICTIONS[attempt.restriction].kin, []).append(attempt)
    # By their places, since Hypothesis would print the whole list to name the strategy.
    singles = (st.sampled_from(range(len(kin))).map(kin.__getitem__) for kin in by_kin.values())
    lists = [st.lists(each, min_size=1, max_size=MAX_DRAWN) for each in singles]
    return st.one_of(lists).map(_with_their_parts).map(_drawn)


def _drawn(attempts: Iterable[Attempt]) -> Written:
    distinct = tuple(dict.fromkeys(attempts))
    whole = written("Attempts that were drawn get past no restriction", distinct)
    return replace(whole, simpler=lambda: map(_drawn, fewer(distinct, least=1)))


def _with_their_parts(attempts: list[Attempt]) -> list[Attempt]:
    """Adds each without its route and without its lift, so that a failure has its simplest name."""
    parts = (
        Attempt(each.restriction, route, lift)
        for each in attempts
        for route in (CALL, each.route)
        for lift in (NOTHING, each.lift)
    )
    return [part for part in parts if part.is_possible]


AREA = Area("authority", shipped, drawn)
