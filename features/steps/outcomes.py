"""How and when a child's end becomes known, to the parent's model and to programs."""

from assay.contract.observations import State
from assay.provider import ExchangeState
from assay.stage import pace
from assay.steps import Stage, given, then, when

from .general_outcomes import (
    announced_ends,
    claimed_ends,
)


@given("the user does not ask the parent for news of its children")
def no_news_is_asked_for(stage: Stage) -> None:
    """Otherwise the user does, wherever a child's end wakes nobody."""
    stage.news.is_asked_for = False


@when("{agent:child} has ended")
def has_ended(stage: Stage, agent: str | None) -> None:
    child = stage.child(agent)
    stage.wait_for("the child's end", lambda: announced_ends(stage, child))


@then("the parent is told that {agent:child} did not succeed, and of the provider's refusal")
def told_of_refusal(stage: Stage, agent: str | None) -> None:
    child = stage.child(agent)
    report = stage.result(child)
    stage.check.equal("the state that the parent is told", State.FAILED, report.state)
    stage.check.contains("what the parent is told", child.refusal().message, report.text)


@then("the runtime announces {agent:child} as {state:succeeded|failed|cancelled}, once")
def announces(stage: Stage, agent: str | None, state: str) -> None:
    child = stage.child(agent)
    stage.watch_for("the child's end", lambda: announced_ends(stage, child))
    stage.finish_turn()
    stage.check.equal("the ends announced", [State(state)], announced_ends(stage, child))


@then("the acknowledgement has no result, and shows {agent:child} as running")
def acknowledged_as_running(stage: Stage, agent: str | None) -> None:
    child = stage.child(agent)
    acknowledgement = stage.acknowledgement(child)
    stage.check.equal("the acknowledgement's results", (), acknowledgement.receipts)
    stage.check.equal("its children", {child.name: State.RUNNING}, acknowledgement.others)


@then("the acknowledgement shows {agent:child} as failed, without a request")
def acknowledged_as_failed(stage: Stage, agent: str | None) -> None:
    child = stage.child(agent)
    stage.check.control("the child was kept from starting", not child.requests)
    state = stage.acknowledgement(child).others.get(child.name)
    stage.check.equal("its state in the acknowledgement", State.FAILED, state)


@then("nothing has marked {agent:child} as ended")
def not_ended(stage: Stage, agent: str | None) -> None:
    child = stage.child(agent)
    stage.finish_turn()
    turn_seconds = pace.slowest_turn_seconds(stage.cast)
    stage.linger("an end to be given", lambda: claimed_ends(stage, child), turn_seconds)
    stage.check.equal("the ends given on any channel", [], claimed_ends(stage, child))
    held = stage.check.found("a held request", child.held)
    stage.check.equal("the held request", ExchangeState.OPEN, held.state)


@then("the result of {agent:child} is in the delegation's answer")
def returned_inline(stage: Stage, agent: str | None) -> None:
    child = stage.child(agent)
    stage.check.contains("the delegation's answer", child.answer, stage.tool_answer(child.turn))
    stage.check.equal("the result's state", State.SUCCEEDED, stage.receipt(child).state)
