"""Agents that could wait for each other, or wake each other, without end."""

from assay.contract.actions import Cancel, Delegate, Send, WaitForResult
from assay.contract.inquiries import id_told
from assay.provider import Answer
from assay.stage import pace
from assay.steps import Child, Stage, given, then, when

from .conversations import message_for, times_given
from .nesting import adopt

#: Well above what one message and its answer take, with every reminder to hand over a result.
MAX_FURTHER_REQUESTS = 24
#: In the form that most runtimes give their ids.
UNKNOWN_ID = "00000000-0000-4000-8000-000000000000"


def question_of(child: Child) -> str:
    return f"question-of-{child.name}"


@given('"{agent}" will be held, and then ask its owner a question')
def will_ask_owner(stage: Stage, agent: str) -> None:
    """It waits for the answer, and finishes with whatever it is told."""
    started = (each for each in stage.delegated if each.assignment.agent == agent)
    child = next(started, None) or stage.next_child(agent)
    owner = child.owner.name if child.owner else None
    question = Send(owner, question_of(child), wait=True, upwards=bool(owner))
    child.will(stage.cast.reply(question, hold=child.hold), stage.finishing(child), repeating=True)


@given('"{agent}" will start "{other}", and then try to finish')
def will_start_and_finish(stage: Stage, agent: str, other: str) -> None:
    """It hands over its result as often as it is asked."""
    boss = stage.next_child(agent)
    start = Delegate((adopt(stage, boss, other).assignment,))
    boss.will(stage.cast.reply(start), stage.finishing(boss), repeating=True)


@when("the parent begins to wait for {agent:child}")
def begins_to_wait(stage: Stage, agent: str | None) -> None:
    """Has the parent make the runtime's call for waiting, and leaves it in that call."""
    turn = stage.prompt(stage.cast.reply(WaitForResult(stage.child(agent).name)))
    stage.progress.followed.add(turn)
    seconds = pace.slowest_turn_seconds(stage.cast)
    stage.linger("the wait to begin", lambda: turn.requests[1:], seconds)
    stage.check.control("the call waits", not turn.requests[1:])


@then("{agent:child} goes on, or its owner is shown its question")
def no_stalemate(stage: Stage, agent: str | None) -> None:
    """A refusal will do, and so will an answer that the runtime gives in the owner's place."""
    child = stage.child(agent)

    def moved() -> bool:
        owners = child.owner.requests if child.owner else stage.parent_requests
        return bool(child.requests[1:] or times_given(owners[-1], question_of(child)))

    stage.check.control("the child has asked", child.calls)
    has_moved = stage.watch_for("either to go on", moved)
    stage.check.that("the two", has_moved, "one goes on", "one does" if has_moved else "both wait")
    child.may_stop_short = True


@when("the parent revives {agent:child}, which writes to {other:child}")
def revive_to_write(stage: Stage, agent: str | None, other: str | None) -> None:
    """From then on, both answer each request with a few words and no call."""
    sender, recipient = stage.child(agent), stage.child(other)
    stage.finish_turn()
    stage.check.control("both have finished", sender.played_out and recipient.played_out)
    sender.replies.append(stage.cast.reply(Send(recipient.name, message_for(recipient))))
    for child in (sender, recipient):
        child.will(*child.replies, Answer("Thank you."), repeating=True)
        child.may_stop_short = True
        stage.progress.followed.add(child)
    stage.prompt(stage.cast.reply(Send(sender.name, message_for(sender))))
    stage.watch_for("its message", lambda: sender.played_out)
    stage.check.control("the message was sent or refused", sender.played_out)


@then("the children come to rest, though each answers whatever it is told")
def come_to_rest(stage: Stage) -> None:
    """Waits for a quiet spell, or for more requests than any bounded exchange takes."""
    first, seen = len(stage.child_requests), 0

    def further() -> int:
        return len(stage.child_requests) - first

    def has_more() -> bool:
        return further() > seen

    while seen <= MAX_FURTHER_REQUESTS:
        stage.linger("another request", has_more)
        if not has_more():
            break
        seen = further()
    limit = MAX_FURTHER_REQUESTS
    stage.check.that("their further requests", seen <= limit, f"at most {limit}", seen)


@given('"{agent}" will start "{other}", send it a message once it has finished, and be held')
def will_revive_own_child(stage: Stage, agent: str, other: str) -> None:
    """The other child gives its result again if the message revives it."""
    boss, reply = stage.next_child(agent), stage.cast.reply
    child = adopt(stage, boss, other)
    child.repeats = True
    is_nested = stage.driver.can("nested_id")
    to = stage.driver.nested_id(boss.name, child.name) if is_nested else child.name
    message = Send(to, message_for(child))
    start = Delegate((child.assignment,))
    boss.will(reply(start), reply(message), stage.finishing(boss, held=True), repeating=True)


@then("{agent:child} is sent its history and its owner's message")
def revived_by_owner(stage: Stage, agent: str | None) -> None:
    """Looks for its assignment, its first call and its result in the request with the message."""
    child = stage.child(agent)
    stage.check.control("the child had finished", child.played_out)
    message = message_for(child)
    revived = stage.watch_for("it", lambda: [r for r in child.requests if r.mentions(message)])
    request = stage.check.found("a request with the message", revived)[0]
    words = [child.marker, child.calls[0].id, child.answer]
    stage.check.equal("its history", words, list(filter(request.mentions, words)))


@when("the parent cancels an id that no child has")
def cancel_unknown(stage: Stage) -> None:
    """The user gives the model that id. Waits for the tool's answer."""
    cancel = stage.cast.reply(Cancel(("Nobody",)))
    stage.tool_answer(stage.prompt(cancel, text=id_told("Nobody", UNKNOWN_ID)))
