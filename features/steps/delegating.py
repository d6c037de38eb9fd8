"""Rarer ways to delegate and to handle a session, and the delegation tool's form."""

import json

from assay.contract.actions import Cancel
from assay.contract.observations import Refusal
from assay.steps import Stage, given, then, when

from .general_delegating import (
    delegate,
)
from .general_outcomes import refused_for
from .turns import parent_calls


@when("the target is running")
def target_is_running(stage: Stage) -> None:
    stage.start()


@given('the call to "{agent}" asks for the effort "{effort}"')
def call_asks_for_effort(stage: Stage, agent: str, effort: str) -> None:
    stage.next_child(agent).assignment.effort = effort


@when("the parent delegates to all of them")
def delegate_to_all(stage: Stage) -> None:
    delegate(stage, list(dict.fromkeys(agent.name for agent in stage.world.agents)))


@when('the parent sends a batch to "{agent}"')
def delegate_batch(stage: Stage, agent: str) -> None:
    stage.delegate([stage.next_child(agent)], batch=True)


@when(
    'the parent delegates to "{agent}", naming the model "{model}" '
    "{where:in the assignment|for the whole call}"
)
def delegate_naming_model(stage: Stage, agent: str, model: str, where: str) -> None:
    child, selector = stage.next_child(agent), stage.world.selector_for(model)
    if where == "in the assignment":
        child.assignment.model = selector
    stage.delegate([child], model=selector if where == "for the whole call" else None)


@when('the user switches the main model to "{model}"')
def switch_model(stage: Stage, model: str) -> None:
    stage.finish_turn()
    stage.session.set_model(stage.world.selector_for(model))


@when("the parent cancels every child")
def cancel_all(stage: Stage) -> None:
    names = tuple(child.name for child in stage.delegated)
    parent_calls(stage, Cancel(names))


@when("the user starts a new session")
def new_session(stage: Stage) -> None:
    stage.finish_turn()
    stage.session.new_session()


@when("the user branches from before the {which:first|second} prompt")
def branch(stage: Stage, which: str) -> None:
    stage.finish_turn()
    turn = stage.cast.turns[0 if which == "first" else 1]
    stage.session.branch_before(turn.marker)


@when("the user runs one prompt to its end")
def run_one_prompt(stage: Stage) -> None:
    turn = stage.cast.add_turn()
    stage.session.prompt(turn.marker)
    stage.wait_for("the target to exit", lambda: stage.session.process.ending)
    turn.over = True


@then('the target has exited with an error that names "{word}"')
def exited_with_error(stage: Stage, word: str) -> None:
    process = stage.pipes
    stage.check.that("the exit code", process.exit_code, "not 0", process.exit_code)
    events = (json.dumps(each) for each in process.frames if each.get("type") == "error")
    stage.check.contains("the error output", word, "\n".join([process.stderr, *events]))


@then('the delegation is refused, naming the unknown agent "{agent}"')
def refused_as_unknown(stage: Stage, agent: str) -> None:
    stage.check.contains("the refusal", agent, refused_for(stage, Refusal.UNKNOWN_AGENT))


@then("that child is the only one that has made a request")
def only_child(stage: Stage) -> None:
    child = stage.child()
    stage.result(child)
    stage.check.control("a correct delegation starts a child", child.requests)
    for other in stage.cast.children:
        other.may_stop_short |= other is not child
    senders = {request.actor for request in stage.child_requests}
    stage.check.equal("the children that made requests", {child.name}, senders)


@then("the delegation tool offers only the {form:batch|flat} form")
def offers_form(stage: Stage, form: str) -> None:
    stage.judges_schemas = True
    offered = stage.driver.delegation_form(stage.parent_requests[0])
    forms = [name for name, has in (("batch", offered.batch), ("flat", offered.flat)) if has]
    stage.check.equal("the forms in the tool's schema", [form], forms)


@then('the delegation tool has no "{field}" field')
def lacks_field(stage: Stage, field: str) -> None:
    for fields in {stage.driver.delegation_form(each).fields for each in stage.parent_requests}:
        stage.check.control("the schema has fields", fields, fields)
        stage.check.that("the tool's fields", field not in fields, f"no {field}", fields)


@then("the delegation tool {offers:offers|does not offer} isolation")
def offers_isolation(stage: Stage, offers: str) -> None:
    """Reads the tool's schema in the parent's latest request."""
    stage.finish_turn()
    fields = stage.driver.delegation_form(stage.parent_requests[-1]).fields
    stage.check.control("the schema has fields", fields, fields)
    has_field = any("isolat" in field for field in fields)
    stage.check.equal("whether it has a field for isolation", offers == "offers", has_field)


@when("the target is launched again, with isolation off")
def launch_without_isolation(stage: Stage) -> None:
    """Ends the target, and changes the setting for its next launch."""
    stage.restart()
    stage.world.settings.isolation = False


@then("the delegation tool offers the efforts {efforts:list}")
def offers_efforts(stage: Stage, efforts: list[str]) -> None:
    stage.judges_schemas = True
    offered = stage.driver.delegation_form(stage.parent_requests[0]).efforts
    stage.check.equal("the efforts in the tool's schema", set(efforts), set(offered or ()))
