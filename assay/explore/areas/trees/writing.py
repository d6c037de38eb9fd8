"""A case as Gherkin, with the model's predictions as its Thens."""

from collections.abc import Iterable, Iterator

from assay.explore.area import Written, table
from assay.explore.areas.trees.cases import (
    AT_WORK,
    BY_THE_OWNER,
    CALLS,
    ENDS_OF_A_SESSION,
    Case,
    Event,
    Moment,
    Place,
    Route,
)
from assay.explore.areas.trees.model import Fate, Node, fate, is_orphan, nodes_of, told

_CLAUSES = {
    Event.REFUSAL: "L04.a",
    Event.CANCEL: "E08.a",
    Event.MESSAGES: "L01.b",
    Event.ABORT: "E08.a",
    Event.OWNER_CANCELS: "E08.a",
    Event.OWNER_FAILS: "E08.e",
    Event.OWNER_FINISHES: "L04.f",
    Event.TIME_LIMIT: "B02.a",
    Event.RESTART: "L04.a",
    **dict.fromkeys(ENDS_OF_A_SESSION, "L08.a"),
}
_NEEDS: dict[str, tuple[str, ...]] = {
    Event.ABORT: ("blocking-calls",),
    Event.CANCEL: ("cancelling",),
    Event.MESSAGES: ("steering",),
    Event.OWNER_CANCELS: ("cancelling", "nested-cancelling"),
    Event.TIME_LIMIT: ("time-limit",),
    Event.RELOAD: ("extension-reload", "hooks", "session-reload"),
    Event.RESTART: ("resume",),
    Place.BACKGROUND: ("background",),
    Place.MIXED: ("background", "blocking-agents"),
    Route.REVIVAL: ("revival",),
    Route.CODE: ("code-tool", "scripted-delegation"),
    Route.POOL: ("worker-pools",),
    Route.USER: ("user-start",),
    Moment.UNDELIVERED: ("status-events",),
    Moment.QUEUE: ("concurrency-limit", "queueing"),
    Moment.SET_UP: ("child-events", "hooks"),
    "print": ("print-mode",),
    "terminal": ("terminal",),
    "sdk": ("sdk",),
}
_PLAIN_EVENTS = {
    Event.ABORT: "the user aborts the turn",
    Event.SIGTERM: "the target is sent SIGTERM",
    Event.EXIT: "the client closes its end",
    Event.RELOAD: "the extensions are reloaded 1 times",
}


def written(name: str, case: Case) -> Written:
    nodes = nodes_of(case)
    stopped = [node for node in nodes if fate(case.event, node) is Fate.STOPS]
    clauses = [_CLAUSES[case.event]]
    if case.event in (Event.CANCEL, Event.ABORT) and any(node.owner for node in stopped):
        clauses.append("E08.d")
    parts = [
        ("Given", _givens(case, nodes)),
        ("When", _whens(case, nodes)),
        ("Then", _at_once(case.event, nodes, stopped)),
    ]
    if case.event not in (Event.SIGTERM, Event.EXIT):
        parts.append(("When", iter(["everything that waits is released"])))
        parts.append(("Then", _in_the_end(case.event, nodes, stopped)))
    return Written(name, tuple(clauses), needs_of(case), "\n".join(_with_keywords(parts)))


def needs_of(case: Case) -> frozenset[str]:
    nodes = nodes_of(case)
    values = [case.event, case.place, case.mode]
    values += [value for node in nodes for value in (node.route, node.moment)]
    needs = {need for value in values for need in _NEEDS.get(value, ())}
    for node in (each for each in nodes if each.owner):
        needs |= {"nesting"} if node.route in CALLS else {"nesting", "scripts-in-children"}
    return frozenset(needs | ({"depth-limit"} if _depth(case) > 2 else set()))


def _depth(case: Case) -> int:
    return max(branch.depth for branch in case.branches)


def _with_keywords(parts: Iterable[tuple[str, Iterable[str]]]) -> Iterator[str]:
    last = None
    for keyword, steps in parts:
        for step in steps:
            yield f"{'And' if keyword == last else keyword} {step}"
            last = keyword


def _listed(nodes: Iterable[Node]) -> str:
    *others, last = (f'"{node.name}"' for node in nodes)
    return f"{', '.join(others)} and {last}" if others else last


def _givens(case: Case, nodes: list[Node]) -> Iterator[str]:
    if case.mode != "rpc":
        yield f"the target starts in {case.mode} mode"
    if case.place is not Place.MIXED:
        yield f"children run in the {case.place}"
    if _depth(case) > 2:
        yield f"the depth limit is {_depth(case)}"
    if any(node.moment is Moment.QUEUE for node in nodes):
        yield "at most 1 child may run"
    if case.event is Event.RELOAD:
        yield "the probe is loaded"
    header = ("child", "owner", "started by", "waits", "then")
    yield f"this tree of children\n{table(header, (_row(case, node) for node in nodes))}"
    if case.event is Event.TIME_LIMIT:
        yield "children have a time limit within which the whole tree can start"
    if case.place is Place.MIXED:
        own = _listed(node for node in nodes if not node.owner)
        yield f"the parent waits for {own}, whose own children run in the background"


def _row(case: Case, node: Node) -> tuple[str, ...]:
    waits: str = Moment.LAST_REPLY if node.moment is Moment.UNDELIVERED else node.moment
    if node.starts_by and (case.place is Place.FOREGROUND or node.starts_by not in CALLS):
        waits = "for its children"
    ending = "is refused" if fate(case.event, node) is Fate.FAILS else "finishes"
    if case.event is Event.OWNER_CANCELS and node.is_target:
        ending = "cancels its children"
    return node.name, node.owner.name if node.owner else "-", node.route, waits, ending


def _whens(case: Case, nodes: list[Node]) -> Iterator[str]:
    if case.mode == "sdk":
        yield 'the session "main" is opened on "parent-model"'
    yield "the tree is started, and every child gets to where it waits"
    # The queue first, or a runtime that cancels one by one could fairly start the next in it.
    targets = sorted((n for n in nodes if n.is_target), key=lambda n: n.moment is not Moment.QUEUE)
    if undelivered := [node for node in nodes if node.moment is Moment.UNDELIVERED]:
        if case.event is Event.CANCEL:
            yield f"the parent is about to cancel the children {_listed(targets)}"
        else:
            yield "a prompt has been acknowledged, while the parent's reply is held"
        for node in undelivered:
            yield f'the child of "{node.name}" is released'
            yield f'the child of "{node.name}" has ended'
    if case.event is Event.RESTART:
        yield "the session is resumed in a new process"
        yield "the parent takes another turn"
    elif undelivered:
        yield "the parent's reply is released"
    elif case.event is Event.CANCEL:
        yield f"the parent cancels the children {_listed(targets)}"
    elif case.event is Event.MESSAGES:
        yield f"the parent sends {case.messages} messages to each of {_listed(targets)}"
    elif case.event in BY_THE_OWNER:
        yield (
            f"the owners {_listed(targets)} go on"
            if targets[1:]
            else f"the owner {_listed(targets)} goes on"
        )
    elif case.event in _PLAIN_EVENTS:
        yield _PLAIN_EVENTS[case.event]


def _at_once(event: Event, nodes: list[Node], stopped: list[Node]) -> Iterator[str]:
    # For a restart, the harness itself ends whatever the first process has left.
    if stopped and event is not Event.RESTART:
        yield f"after {event}, no request or command of {_listed(stopped)} goes on"
    if event is Event.MESSAGES and any(node.moment is Moment.SET_UP for node in nodes):
        yield "no child has been sent a message without its assignment"
    queued = [node for node in nodes if node.moment is Moment.QUEUE and node not in stopped]
    if queued and event is Event.CANCEL:
        yield f"just {_listed(queued[:1])} is at work"
    spared = [n for n in nodes if n not in stopped and n.moment in AT_WORK and not n.is_target]
    if spared and event in (Event.CANCEL, *BY_THE_OWNER):
        yield f"after {event}, the work of {_listed(spared)} goes on"


def _in_the_end(event: Event, nodes: list[Node], stopped: list[Node]) -> Iterator[str]:
    if event is Event.MESSAGES:
        targets = _listed(node for node in nodes if node.is_target)
        yield f"the messages have reached {targets} once each, in order, and no other child"
    if orphans := [node for node in nodes if is_orphan(event, node)]:
        names = _listed(orphans)
        yield f"the results of {names} have each come once, to their owner or else to the parent"
    if rows := [(node.name, what) for node in nodes if (what := told(event, node))]:
        reports = table(("child", "of"), rows)
        yield f"after {event}, each child's owner, and nobody else, has been told once\n{reports}"
    if stopped:
        yield f"after {event}, nothing more has been asked by {_listed(stopped)}"
