"""A child's limits, ends and work, in terms that any runtime can meet."""

import re
from pathlib import Path

from assay.contract.actions import Delegate, Read
from assay.contract.observations import Refusal, State
from assay.evidence.symptoms import Secrets
from assay.provider import Answer, HttpError
from assay.stage import repository
from assay.steps import Stage, given, then, when

from .budgets import TOKENS
from .credentials import places_of
from .isolation import DEEP_FILE
from .scheduling import at_work


@given('"{agent}" will say part of its answer, and then be {ending:refused|held}')
def will_stop_part_way(stage: Stage, agent: str, ending: str) -> None:
    """It says something and reads a file. Its next request is refused for good, or held."""
    child = stage.next_child(agent)
    last = child.refusal() if ending == "refused" else stage.finishing(child, held=True)
    child.will(stage.cast.reply(Read("README.md"), text="So far, so good."), last, repeating=True)


@given('the file of "{agent}" lets it only read')
def only_reads(stage: Stage, agent: str) -> None:
    """Limits an agent that has been set up to the one tool."""
    stage.world.agent(agent).tools = ["read"]


@when("the parent streams a delegation whose arguments break off")
def stream_unfinished_call(stage: Stage) -> None:
    """The call ends inside its assignment, after the marker by which a child would be known."""
    child = stage.new_child("probe")
    child.assignment.text += " unfinished"
    call = Delegate((child.assignment,), batch=stage.world.settings.batch is not False)
    child.delegated_in = stage.prompt(stage.cast.reply(call, until="unfinished"))
    stage.end_of_turn()


@then("{count:d} children are at work, and no more")
def so_many_at_work(stage: Stage, count: int) -> None:
    """Waits for that many to be held, and gives the others the time to start too."""
    reached = stage.watch_for("those children", lambda: len(at_work(stage)) >= count)
    stage.check.control(f"{count} children can be at work at once", reached)
    stage.linger("another child to start", lambda: len(at_work(stage)) > count)
    stage.check.equal("the children with an open request", count, len(at_work(stage)))


@when("every child is released")
def release_all(stage: Stage) -> None:
    """Lets the held reply of each child that has been delegated to go out."""
    for child in stage.delegated:
        child.hold.release()


@then("each child succeeds, or was refused for the cap without a request")
def waited_or_was_refused(stage: Stage) -> None:
    """Waits for each child's result, which a refusal must give with its cause."""
    lost = {}
    for child in stage.delegated:
        result = stage.result(child)
        refused = stage.driver.refusal(result.text) is Refusal.CONCURRENCY_LIMIT
        child.may_stop_short = refused and not child.requests
        if not (child.may_stop_short or result.state is State.SUCCEEDED):
            lost[child.assignment.agent] = result.text
    stage.check.equal("the others", {}, lost)


@then("the session's tokens are those of the responses on the wire")
def tokens_agree(stage: Stage) -> None:
    """Takes one more turn, and compares the runtime's total with what the provider has sent."""
    stage.prompt()
    stage.finish_turn()
    responses = sum(isinstance(each.reply, Answer) for each in stage.provider.exchanges)
    stage.check.equal("the tokens", responses * TOKENS, stage.session.spent()[0])


@given("children can be isolated, and nothing is applied")
def isolation_without_apply(stage: Stage) -> None:
    """Turns isolation on, and leaves it to the runtime how an isolated child's work is kept."""
    stage.world.settings.isolation, stage.world.settings.apply_changes = True, False
    repository.remember(stage)


def _folders_of(file: Path) -> list[str]:
    """Its own folder and, for a file deep in a tree, the top of that tree."""
    tops = (each for each in file.parents if each / DEEP_FILE == file)
    return [str(each) for each in (file.parent, *tops)]


@then("the parent is told a place that holds the work of {agent:child}")
def told_where_work_is(stage: Stage, agent: str | None) -> None:
    """A file, the folder that it is in or a branch will do. It ends the target before it looks."""
    child = stage.child(agent)
    told = stage.result(child).text
    places = repository.places_keeping(stage, repository.work_of(child))
    stage.check.that("where the work is", places, "in a file or on a branch", places)
    names: set[str] = set()
    for place in places:
        is_file = Path(place).is_absolute()
        names |= {place, *_folders_of(Path(place))} if is_file else set(re.split(r"[ (),]+", place))
    named = [word for word in re.findall(r"[^\s`'\"<>]+", told) if word.rstrip(".,") in names]
    stage.check.that("what the parent is told", named, f"one of {places}", told)


@given('the model "{model}" answers 401, echoing the key')
def echoes_key(stage: Stage, model: str) -> None:
    """Each request for it is refused with an error that quotes the provider's key."""
    selector = stage.world.selector_for(model)
    key = stage.world.provider(selector.partition("/")[0]).key
    stage.cast.outages[selector] = HttpError(401, f"Rejected {key}.")


@then('the key of "{provider}" has reached it, and is in no output and no file but its own')
def key_stays_put(stage: Stage, provider: str) -> None:
    """Ends the target, and searches the sandbox, the target's output and every request's body."""
    stage.close_session()
    key, requests = stage.world.provider(provider).key, stage.provider.exchanges
    stage.check.control("the key was sent", any(each.credential == key for each in requests))
    with stage.check.seen_as(Secrets((key,))):
        stage.check.equal("where the key is", [], places_of(stage, key))
