"""How outcomes are delivered, and how long children are listed."""

from collections import Counter
from functools import partial

from assay.contract.actions import ClearChildren, ListChildren, ReadResult
from assay.contract.observations import Refusal, State
from assay.provider import Answer
from assay.stage import pace
from assay.steps import Stage, given, then, when

from .messaging import sent_to
from .turns import parent_calls, whole_turn

PARK_MS = 200
LOOKS_FOR_PARKING = 50


@when("the parent delegates to {agents:list} as one group")
def delegate_group(stage: Stage, agents: list[str]) -> None:
    stage.delegate([stage.next_child(agent) for agent in agents], group=True)


@when("the session is resumed before that reply")
def resume_mid_turn(stage: Stage) -> None:
    turn = stage.cast.turns[-1]
    # The outcome may be announced a moment before it is queued for the parent.
    stage.linger("the outcome to be queued", lambda: False, pace.slowest_turn_seconds(stage.cast))
    turn.over = True
    stage.restart()
    # The new process may take that prompt up again, and must not be held for it.
    turn.will(Answer(turn.answer), repeating=True)
    stage.world.resume = True


@then("the parent has been told of {whom:each child exactly once|no child}")
def told_once(stage: Stage, whom: str) -> None:
    expected = {} if whom == "no child" else {child.name: 1 for child in stage.delegated}
    if expected:
        stage.watch_for("the results", lambda: all(map(stage.results, stage.delegated)))
        # A second copy may be waiting for the turn that the first one began to end.
        whole_turn(stage)
        asked, seconds = len(stage.parent_requests), pace.slowest_turn_seconds(stage.cast)
        stage.linger("a second copy", lambda: stage.parent_requests[asked:], seconds)
    told = Counter(report.child for report in stage.driver.results(stage.parent_requests[-1]))
    stage.check.equal("the results in its conversation", expected, dict(told))


@then("the parent knows the result of that child by then")
def knows_by_then(stage: Stage) -> None:
    """No further prompt is sent. A turn that the result itself starts is waited for."""
    child = stage.child()
    stage.watch_for("the result", lambda: stage.results(child))
    stage.check.equal("the results in its conversation", 1, len(stage.results(child)))


@then("one message tells the parent of every child")
def one_report(stage: Stage) -> None:
    stage.result(stage.child())
    answers = [child.answer for child in stage.delegated]
    messages = ([a for a in answers if a in m.text] for m in stage.parent_requests[-1].messages)
    stage.check.equal("the results, by message", [answers], list(filter(None, messages)))


@then("the runtime has announced no end of {agent:child}")
def no_end(stage: Stage, agent: str | None) -> None:
    states = stage.session.announced_states(stage.child(agent).name)
    stage.check.equal("the states announced", {State.RUNNING}, set(states))


@given("that limit is no less than {seconds:d} seconds")
def limit_at_least(stage: Stage, seconds: int) -> None:
    settings = stage.world.settings
    settings.time_limit_ms = max(settings.time_limit_ms or 0, seconds * 1000)


@then("as a control, the time limit has stopped {agent:child} and no other")
def only_one_timed_out(stage: Stage, agent: str | None) -> None:
    # A child that was cancelled in time may never be reported.
    named = stage.child(agent)
    told = [
        stage.result(c) for c in stage.delegated if c is named or not c.held or stage.results(c)
    ]
    stopped = [r.child for r in told if stage.driver.refusal(r.text) is Refusal.TIME_LIMIT]
    stage.check.control("the others ended within the limit", stopped == [named.name], stopped)


def listing(stage: Stage) -> dict[str, str]:
    """By agent, the state that the parent's model is given for each child that it is shown."""
    turn = whole_turn(
        stage, stage.cast.reply(ListChildren(parked=False), ListChildren(parked=True))
    )
    answers = [turn.result_of(call) or "" for call in turn.calls]
    state_of = partial(stage.driver.listed_state, "\n".join(answers))
    states = {child.assignment.agent: state_of(stage.id_of(child)) for child in stage.delegated}
    # An error names no child either. For a driver that cannot tell, a child in the list will do.
    if stage.driver.can("is_list") or not any(states.values()):
        is_list = stage.driver.is_list
        stage.check.control("the parent was given its lists", all(map(is_list, answers)), answers)
    return {agent: state for agent, state in states.items() if state}


@then('the parent\'s list has that child as "{state}"')
def listed_as(stage: Stage, state: str) -> None:
    stage.check.equal("its state", state, listing(stage).get(stage.child().assignment.agent))


@then("the parent's list, or a result, shows that child as interrupted")
def shown_as_interrupted(stage: Stage) -> None:
    child = stage.child()
    listed = listing(stage).get(child.assignment.agent)
    causes = [stage.driver.refusal(report.text) for report in stage.results(child)]
    shown = listed == "interrupted" or (listed is None and causes[-1:] == [Refusal.INTERRUPTED])
    stage.check.that("what is shown", shown, "interrupted", {"listed": listed, "told": causes})


@then("the parent's list has just {agents:list}")
def lists_just(stage: Stage, agents: list[str]) -> None:
    stage.check.equal("the children listed", set(agents), set(listing(stage)))


@then("the parent's list is empty")
def lists_none(stage: Stage) -> None:
    lists_just(stage, [])


@then("the parent's list has every child")
def lists_all(stage: Stage) -> None:
    lists_just(stage, [child.assignment.agent for child in stage.delegated])


@then("the parent can read the result of {agent:child}")
def can_read(stage: Stage, agent: str | None) -> None:
    child = stage.child(agent)
    answer = parent_calls(stage, ReadResult(child.name))
    stage.check.contains("what it reads", child.answer, answer)


@when("the parent clears its children")
def clear(stage: Stage) -> None:
    parent_calls(stage, ClearChildren())


@then("{agent:child} is unknown, and the message has not revived it")
def is_unknown(stage: Stage, agent: str | None) -> None:
    child = stage.child(agent)
    _, earlier, answer = sent_to(stage, child)
    refused = stage.driver.refusal(answer) is Refusal.UNREACHABLE_CHILD
    stage.check.that("the answer to the message", refused, Refusal.UNREACHABLE_CHILD, answer)
    stage.check.equal("the child's further requests", 0, len(child.requests) - earlier)
    del child.replies[child.replies_given :]


@given("idle children are parked at once")
def park_at_once(stage: Stage) -> None:
    stage.world.settings.park_after_ms = PARK_MS


@when("that child is parked")
def is_parked(stage: Stage) -> None:
    # Parking has no event, so the parent looks again until the child is no longer merely idle.
    agent = stage.child().assignment.agent
    states = (listing(stage).get(agent) for _ in range(LOOKS_FOR_PARKING))
    parked = any(state not in (None, "running", "idle") for state in states)
    stage.check.control("the child is parked", parked)


@when("the settings of single agents are removed")
def remove_overrides(stage: Stage) -> None:
    stage.world.settings.agent_models = None
    stage.install()
