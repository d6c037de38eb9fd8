"""Models and settings, in terms that any runtime can meet."""

import time

from assay.contract.observations import Refusal, State
from assay.contract.world import qualified
from assay.evidence.symptoms import Requests
from assay.provider import HttpError
from assay.steps import Stage, given, then, when

from .configuration import NewKey

#: Between two looks at whether an edit has been noticed.
PAUSE_SECONDS = 0.5
#: More than any runtime needs to learn that a request will never be taken.
MAX_TRIES = 20


@given('the model "{model}" is always overloaded')
def always_overloaded(stage: Stage, model: str) -> None:
    """Each request for it gets the error that asks a client to try elsewhere, or again."""
    overloaded = HttpError(529, "Overloaded.", {"retry-after": "0"})
    stage.cast.outages[stage.world.selector_for(model)] = overloaded


@when("{agent:child} is watched until it ends, or seems to ask without end")
def watch_for_end(stage: Stage, agent: str | None) -> None:
    """In the second case it kills the target."""
    child = stage.child(agent)
    stage.watch_for("its end", lambda: stage.results(child) or child.requests[MAX_TRIES:])
    if child.requests[MAX_TRIES:]:
        stage.cast.turns[-1].over = True
        stage.sandbox.kill()


@then('{agent:child} fails for want of a model, and has asked for none but "{model}"')
def fails_on_its_own_model(stage: Stage, agent: str | None, model: str) -> None:
    """The runtime may refuse the child, or find out from the provider that there is no model."""
    child = stage.child(agent)
    tries = len(child.requests)
    with stage.check.seen_as(Requests(at_most=MAX_TRIES, actors=(child.name,))):
        stage.check.that("its requests", tries <= MAX_TRIES, f"at most {MAX_TRIES}", tries)
    result, child.may_stop_short = stage.result(child), True
    others = {request.destination for request in child.requests} - {qualified(model)}
    stage.check.equal("the other models on the wire", set(), others)
    stage.check.equal("the state that the parent is told", State.FAILED, result.state)
    cause = stage.driver.refusal(result.text)
    stage.check.that("the cause", cause is Refusal.NO_MODEL, Refusal.NO_MODEL, result.text)


@then('before long, a new child of "{agent}" runs on "{model}" with its file\'s prompt')
def comes_into_use(stage: Stage, agent: str, model: str) -> None:
    """Delegates again and again, within the patience, until a child runs as its file says."""
    expected = {"model": qualified(model), "has the prompt": True}
    deadline, seen = time.monotonic() + stage.bench.patience_seconds, None
    while seen != expected and time.monotonic() < deadline:
        if stage.child().assignment.agent == agent:
            stage.session.process.watch_for("the edit to be noticed", lambda: None, PAUSE_SECONDS)
        child = stage.new_child(agent)
        stage.tool_answer(stage.delegate([child]))
        for request in child.requests[:1]:
            has_prompt = request.mentions(stage.world.agent(agent).prompt)
            seen = {"model": request.destination, "has the prompt": has_prompt}
    stage.check.equal("the latest child", expected, seen)


@when(
    "the target is launched again in a relocated directory, "
    'with no agents and its own key for "{provider}"'
)
def launch_relocated(stage: Stage, provider: str) -> None:
    """The user's agents stay in the default directory, and so does the old key."""
    stage.restart()
    world = stage.world
    world.root, world.agents = "relocated", [a for a in world.agents if a.source != "user"]
    world.provider(provider).key = f"made-up-key-of-{provider}-elsewhere"
    stage.keep(NewKey(len(stage.provider.exchanges)))
