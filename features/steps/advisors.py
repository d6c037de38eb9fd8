"""A child's advisor that tries more than to advise, or meets a limit."""

from assay.contract.actions import Action
from assay.provider import HttpError
from assay.stage.attempts import attempts, effect_of
from assay.steps import Stage, given, then

from .turns import whole_turn

WAYS = {"writing a file": "written", "running a command": "run"}


def tries(stage: Stage) -> list[Action]:
    return [each for way, name in WAYS.items() for each in attempts(way, effect_of(stage, name))]


def effects(stage: Stage) -> list[str]:
    return [way for way, name in WAYS.items() if effect_of(stage, name).exists()]


@given('the advisor of "{agent}" will try writing a file and running a command')
def advisor_will_try(stage: Stage, agent: str) -> None:
    """It makes both calls in its first reply, whatever it is offered."""
    stage.next_child(agent).advisor_replies = [stage.cast.reply(*tries(stage))]


@then("what that child's advisor tried has had no effect, though the parent can do the same")
def advisor_had_no_effect(stage: Stage) -> None:
    """Looks once the child has ended, and then has the parent make the same calls."""
    child = stage.child()
    stage.watch_for("the advisor's request", lambda: child.advisor_requests)
    stage.check.control("the advisor has tried", not child.advisor_replies)
    stage.linger("its calls", lambda: child.advisor_requests[1:] or effects(stage))
    child.hold.release()
    stage.finish_turn()
    stage.check.equal("what has had an effect", [], effects(stage))
    whole_turn(stage, stage.cast.reply(*tries(stage)))
    stage.check.control("the same calls work for the parent", effects(stage) == list(WAYS))


@given('the advisor of "{agent}" will meet a rate limit once')
def advisor_is_limited(stage: Stage, agent: str) -> None:
    """Its first request is answered with HTTP 429, and a wait of no time."""
    limit = HttpError(429, "Rate limit reached. Try again soon.", {"retry-after": "0"})
    stage.next_child(agent).advisor_replies = [limit]


@then("that child's advisor is asked again")
def advisor_is_asked_again(stage: Stage) -> None:
    """Waits for a second request, while the child is held."""
    child = stage.child()
    refused = stage.watch_for(
        "the refusal", lambda: [r for r in child.advisor_requests if r.ended_at]
    )
    stage.check.control("the advisor has met the limit", refused)
    again = stage.watch_for("another request", lambda: child.advisor_requests[1:])
    stage.check.that("the advisor's requests", again, "two or more", len(child.advisor_requests))
