"""Children that begin with their parent's conversation."""

from assay.stage.attempts import attempts, effect_of
from assay.steps import Stage, given, then, when

from .scripting import will


@given('the call to "{agent}" asks for a fork')
def asks_for_fork(stage: Stage, agent: str) -> None:
    """Where a runtime's forks have no agent of their own, the agent's file plays no part."""
    stage.next_child(agent).assignment.fork = True
    stage.world.forks = True


@then("{agent:child} has the parent's first answer")
def has_first_answer(stage: Stage, agent: str | None) -> None:
    """Searches its first request."""
    first = stage.requests(stage.child(agent))[0]
    stage.check.equal("whether it has", True, first.mentions(stage.cast.turns[0].answer))


@when('as a control, a fork of "{agent}" succeeds in writing a file')
def fork_writes(stage: Stage, agent: str) -> None:
    """It is a child of its own, which later steps do not take for `that child`."""
    child = stage.new_child(agent)
    child.assignment.fork, effect = True, effect_of(stage, child.name)
    will(stage, child, *attempts("writing a file", effect))
    stage.delegate([child])
    stage.result(child)
    stage.delegated.remove(child)
    stage.check.control("a fork can write", effect.exists())
