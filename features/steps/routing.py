"""Which model, at what effort, the provider is asked for."""

from collections.abc import Iterable

from assay.contract.observations import Refusal, State
from assay.contract.world import qualified
from assay.provider import Exchange
from assay.stage import Stage
from assay.steps import then


def models(requests: Iterable[Exchange]) -> set[str]:
    return {request.destination for request in requests}


@then('every request of {agent:child} asks for "{model}"')
def child_asks_for(stage: Stage, agent: str | None, model: str) -> None:
    asked = models(stage.requests(stage.child(agent)))
    stage.check.equal("the models on the wire", {qualified(model)}, asked)


@then('as a control, {agent:child} asks for "{model}"')
def control_asks_for(stage: Stage, agent: str | None, model: str) -> None:
    child = stage.child(agent)
    stage.report(child)
    asked = models(child.requests)
    stage.check.control(f"a child can reach {model}", asked == {qualified(model)}, asked)


@then('every request of the parent asks for "{model}"')
def parent_asks_for(stage: Stage, model: str) -> None:
    stage.finish_turn()
    stage.check.equal("the parent's models", {qualified(model)}, models(stage.parent_requests))


@then('its result names the model "{model}"')
def result_names_model(stage: Stage, model: str) -> None:
    stage.check.equal("the result's model", qualified(model), stage.receipt(stage.child()).model)


@then('every request of {agent:child} has the effort "{effort}"')
def child_has_effort(stage: Stage, agent: str | None, effort: str) -> None:
    efforts = {request.effort for request in stage.requests(stage.child(agent))}
    stage.check.equal("the efforts on the wire", {effort}, efforts)


@then("{agent:child} fails for want of a model, without a request")
def fails_without_model(stage: Stage, agent: str | None) -> None:
    child = stage.child(agent)
    report = stage.report(child)
    stage.check.equal("the models on the wire", set(), models(child.requests))
    stage.check.equal("the state that the parent is told", State.FAILED, report.state)
    cause = stage.driver.refusal(report.text)
    stage.check.that("the cause", cause is Refusal.NO_MODEL, Refusal.NO_MODEL, report.text)
