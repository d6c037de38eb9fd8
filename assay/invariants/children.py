"""A stopped child stays stopped, and a result comes once."""

import contextlib
import math
import time
from collections import Counter
from collections.abc import Callable, Iterator

from assay.contract import actions
from assay.contract.observations import State
from assay.invariants.scripts import NotJudged, label, lineage, played
from assay.stage import Stage
from assay.stage.cast import Child

#: A request that was sent just before a stop may be read by the provider just after it.
IN_FLIGHT_SECONDS = 2

_STOPS = (State.CANCELLED, State.FAILED)
_Does = Callable[[actions.Action, Child], bool]


class Stops:
    """When the runtime itself had said that a child was stopped. A request to stop is not that."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._said_at: dict[tuple[Child, State], float] = {}

    def note_announced(self) -> None:
        """Events carry no time, so each counts from the end of the step in which it came."""
        session = self._stage.live_session
        if session is None or not session.can("announced_states"):
            return
        for child in (each for each in self._stage.cast.children if each.requests or each.owner):
            # No step has asked for this, so a driver that cannot say must not spoil the scenario.
            # What the child's owner is told still counts.
            with contextlib.suppress(Exception):
                for state in set(session.announced_states(child.name)).intersection(_STOPS):
                    self._said_at.setdefault((child, state), time.time())

    def breaches(self) -> Iterator[str]:
        stage = self._stage
        _refuse_repairs(stage)
        self._note_told()
        for child in stage.cast.children:
            # A child that has failed may fairly leave its own children at work.
            stops = [(child, State.FAILED), *((each, State.CANCELLED) for each in lineage(child))]
            at, stop = min(
                ((self._said_at.get(each, math.inf), each) for each in stops), key=lambda s: s[0]
            )
            if self._goes_on(child, at):
                who = "it" if stop[0] is child else label(stop[0])
                yield f"{label(child)}, made a request after {who} had been reported as {stop[1]}"

    def _note_told(self) -> None:
        stage = self._stage
        by_name = {child.name: child for child in stage.cast.children}
        for request in (each for actor in stage.cast.actors for each in actor.requests):
            for result in stage.driver.results(request):
                if result.state in _STOPS and result.child in by_name:
                    key = by_name[result.child], result.state
                    self._said_at[key] = min(self._said_at.get(key, math.inf), request.received_at)

    def _goes_on(self, child: Child, stopped_at: float) -> bool:
        # Also a message from before the stop, which the runtime may have kept for afterwards.
        calls = (at for each in lineage(child) for at in _calls_upon(self._stage, each, _wakes))
        until = min(calls, default=math.inf)
        if _starts(self._stage, child) > 1 or _typed_to(self._stage, child):
            return False
        for before, request in zip([None, *child.requests], child.requests, strict=False):
            if not stopped_at < request.received_at < until:
                continue
            follows_on = before and (before.ended_at or 0) > stopped_at
            if follows_on or request.received_at > stopped_at + IN_FLIGHT_SECONDS:
                return True
        return False


def repeated_results(stage: Stage) -> Iterator[str]:
    _refuse_repairs(stage)
    most: Counter[str] = Counter()
    for request in (each for actor in stage.cast.actors for each in actor.requests):
        most |= Counter(result.child for result in stage.driver.results(request))
    for child in stage.cast.children:
        if most[child.name] > 1 and not child.assignment.interactive:
            asked = len(list(_calls_upon(stage, child, _asks_after)))
            if most[child.name] > _starts(stage, child) + asked + _typed_to(stage, child):
                yield f"one request holds the result of {label(child)}, {most[child.name]} times"


def _refuse_repairs(stage: Stage) -> None:
    if any(layer.auto_integrate for layer in stage.world.layers.values()):
        raise NotJudged("a repair is a new child that looks like the old one")


def _typed_to(stage: Stage, child: Child) -> int:
    """How often the user may have set it to work again from the keyboard, or a client has."""
    conversations = {request.text("user") for request in child.requests}
    is_typed = stage.world.mode == "terminal"
    return max(len(conversations) - 1, 0) if is_typed else child.messages_from_a_client


def _calls_upon(stage: Stage, child: Child, does: _Does) -> Iterator[float]:
    """When another agent did that to the child, or made a call whose meaning is not known."""
    for actor, request, reply in played(stage):
        if actor is not child:
            count = sum(does(each, child) for each in reply.actions) if reply.actions else 1
            yield from [request.received_at] * count


def _wakes(action: actions.Action, child: Child) -> bool:
    return isinstance(action, actions.Send) and child.name in (action.to or "")


def _asks_after(action: actions.Action, child: Child) -> bool:
    if isinstance(action, actions.ReadResult | actions.AskProgress):
        return child.name in action.child
    return isinstance(action, actions.ListChildren) or _wakes(action, child)


def _starts(stage: Stage, child: Child) -> int:
    """A scenario may give one assignment several times."""
    done = (action for _, _, reply in played(stage) for action in reply.actions)
    items = (item for action in done for item in getattr(action, "assignments", ()))
    return max(sum(item.name == child.name for item in items), 1)
