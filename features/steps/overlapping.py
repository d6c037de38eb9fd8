"""Delegations in one reply, and a cap that changes during a session."""

import re
import time
from dataclasses import dataclass

from assay.contract.actions import Delegate, Read
from assay.stage import pace
from assay.steps import Child, Stage, then, when

from .configuration import save_world
from .messaging import send
from .scheduling import LEAST_START_SECONDS

#: Between two tries, for a runtime that notices an edit only after a while.
PAUSE_SECONDS = 2


@dataclass
class LoweredCap:
    """A cap that has been lowered during the session."""

    mentions_of_a_restart: set[str]


@when("the parent delegates to {agents:list}, by a call each in one reply")
def delegate_by_calls(stage: Stage, agents: list[str]) -> None:
    """Starts a turn whose first reply has one delegation for each agent."""
    children, batch = [stage.next_child(a) for a in agents], stage.world.settings.batch is not False
    stage.spawn(children, *(Delegate((child.assignment,), batch) for child in children))


@when("the parent delegates to {agents:list}, by a call each, with a read before the last")
def delegate_around_a_read(stage: Stage, agents: list[str]) -> None:
    """Starts a turn whose first reply has another kind of call among its delegations."""
    children, batch = [stage.next_child(a) for a in agents], stage.world.settings.batch is not False
    *first, last = (Delegate((child.assignment,), batch) for child in children)
    stage.spawn(children, *first, Read("README.md"), last)


def mentions_of_a_restart(stage: Stage) -> set[str]:
    """Each with the words around it, so that what is said of every delegation counts once."""
    warnings = stage.driver.warnings(stage.site) if stage.driver.can("warnings") else ""
    said = f"{stage.pipes.stdout}\n{stage.pipes.stderr}\n{warnings}"
    return set(re.findall(r"(?i)(?:[a-z]+ ){0,3}\brestart\b(?: [a-z]+\b){0,3}", said))


def overlaps(stage: Stage, agent: str, is_allowed: bool = False) -> bool:
    """Starts two children, sees whether they are at work at once, and lets them finish."""
    pair: list[Child] = [stage.new_child(agent) for _ in range(2)]
    for child in pair:
        child.will(stage.finishing(child, held=True), repeating=True)
        # A runtime may refuse the child beyond its cap.
        child.may_stop_short = True
        stage.progress.followed.add(child)

    def both_are_held() -> bool:
        return all(child.held for child in pair)

    stage.delegate(pair)
    stage.wait_for("the first child", lambda: any(child.held for child in pair))
    if is_allowed:
        stage.watch_for("the second child", both_are_held)
    else:
        slowest = pace.slowest_start_seconds(stage.cast, stage.provider.exchanges)
        stage.linger("an overlap", both_are_held, max(slowest, LEAST_START_SECONDS))
    overlapped = both_are_held()
    for child in pair:
        child.hold.release()
    stage.finish_turn()
    return overlapped


@when('two children of "{agent}" have been at work at once, and the cap is lowered to 1')
def lower_cap(stage: Stage, agent: str) -> None:
    """Runs two children side by side, as a control, and then edits the user's settings."""
    stage.check.control("two children can be at work at once", overlaps(stage, agent, True))
    stage.keep(LoweredCap(mentions_of_a_restart(stage)))
    stage.world.settings.max_children = 1
    save_world(stage)


@then('before long, children of "{agent}" run one at a time, or a restart is asked for')
def lowered_cap_holds(stage: Stage, agent: str) -> None:
    """Starts two children again and again, within the patience, until they do not overlap."""
    deadline = time.monotonic() + stage.bench.patience_seconds
    before = stage.state(LoweredCap).mentions_of_a_restart

    def is_ignored() -> bool:
        # Twice, since a second child that is only slow to start does not overlap either.
        overlap = overlaps(stage, agent) or overlaps(stage, agent)
        return overlap and mentions_of_a_restart(stage) <= before

    while ignored := is_ignored():
        if time.monotonic() > deadline:
            break
        stage.session.process.watch_for("the edit to be noticed", lambda: None, PAUSE_SECONDS)
    stage.check.equal("whether the lowered cap is ignored in silence", False, ignored)


@then("a message does not set {agent:child} to work yet")
def revival_waits(stage: Stage, agent: str | None) -> None:
    """Has the parent send a finished child a message, and gives that child the time to start."""
    child = stage.child(agent)
    earlier = len(child.requests)
    stage.progress.followed.add(child)
    send(stage, child)
    stage.linger("the child to be revived", lambda: child.requests[earlier:])
    stage.check.equal("whether it works beyond the cap", False, bool(child.requests[earlier:]))
