"""Results that could come twice or go astray: after a wait, in two processes, in print mode."""

from dataclasses import dataclass

from assay.common.errors import CommandRefused, TargetFailed
from assay.contract import BaseSession
from assay.contract.actions import WaitForResult
from assay.released.adapter import session_of_today
from assay.stage import pace
from assay.steps import Stage, Turn, then, when

from .turns import whole_turn


@dataclass
class SecondProcess:
    """A second process of the target, on the same session."""

    #: None if the target has refused to open a session that is in use.
    session: BaseSession | None


@when("the parent waits for {agent:child} by a call, during which the child is released")
def waits_by_a_call(stage: Stage, agent: str | None) -> None:
    """Has the parent make the runtime's call for waiting, and waits for that call's answer."""
    child = stage.child(agent)
    turn = stage.prompt(stage.cast.reply(WaitForResult(child.name)))
    seconds = pace.slowest_turn_seconds(stage.cast)
    stage.linger("the wait to begin", lambda: turn.requests[1:], seconds)
    stage.check.control("the call waits", not turn.requests[1:])
    child.hold.release()
    stage.tool_answer(turn)


@then("one message of the parent's conversation has the result of {agent:child}")
def result_in_one_message(stage: Stage, agent: str | None) -> None:
    """Counts the messages that hold the child's own words, in whatever form they are told."""
    child = stage.child(agent)

    def holders() -> list[str]:
        return [m.role for m in stage.parent_requests[-1].messages if child.answer in m.text]

    stage.watch_for("the result", holders)
    whole_turn(stage)
    stage.linger("a second copy", lambda: holders()[1:], pace.slowest_turn_seconds(stage.cast))
    stage.check.that("the messages with the result", len(holders()) == 1, "one", holders())


@when("a second process opens the same session")
def second_process(stage: Stage) -> None:
    """Launches the target again beside the first process, to continue the latest session."""
    stage.finish_turn()
    stage.world.resume, second = True, stage.keep(SecondProcess(None))
    try:
        second.session = session_of_today(stage.driver.start(stage.site))
    except CommandRefused:
        stage.sandbox.processes[-1].stop()
        return
    except TargetFailed:
        process = stage.sandbox.processes[-1]
        stage.check.control(
            "it has exited by its own choice", process.ending and not process.has_faulted
        )
        process.stop()
        return
    first = stage.cast.turns[0]
    turn = second_turn(stage, second.session)
    stage.check.control(
        "it has the first one's conversation", turn.requests[0].mentions(first.marker)
    )


def second_turn(stage: Stage, session: BaseSession) -> Turn:
    turn = stage.cast.add_turn()
    # Other steps take the latest turn for that of the first process.
    stage.cast.actors.insert(0, stage.cast.actors.pop())
    turn.name = "second process"
    session.prompt(turn.marker)
    session.process.wait_for(
        "the second process's answer", lambda: session.has_answered(turn.answer)
    )
    turn.over = True
    return turn


@then("the second process is not told the result of {agent:child}")
def second_is_not_told(stage: Stage, agent: str | None) -> None:
    """Gives the second process two more turns, and searches all of its requests."""
    child, session = stage.child(agent), stage.state(SecondProcess).session
    stage.check.control("the child has given its result", child.played_out)

    def holders() -> int:
        own = (r for r in stage.parent_requests if r.actor == "second process")
        return sum(request.mentions(child.answer) for request in own)

    if session:
        second_turn(stage, session)
        stage.linger("the result to reach it", holders)
        second_turn(stage, session)
    stage.check.equal("its requests with the result", 0, holders())


@when("the user starts a new session, and {agent:child} is then released")
def leave_and_release(stage: Stage, agent: str | None) -> None:
    """The runtime may stop the child with its session, or let it finish."""
    child = stage.child(agent)
    stage.finish_turn()
    stage.session.new_session()
    stage.progress.followed.add(child)
    child.hold.release()


@then("the new session is not told the result of {agent:child}")
def new_session_is_not_told(stage: Stage, agent: str | None) -> None:
    """Takes a turn before and after the time that the result would need to come."""
    child = stage.child(agent)

    def is_told() -> bool:
        return stage.parent_requests[-1].mentions(child.answer)

    turn = whole_turn(stage)
    stage.check.control("the session is new", not turn.requests[0].mentions(child.turn.marker))
    stage.linger("the result to come", is_told)
    whole_turn(stage)
    stage.check.equal("whether the new session has the result", False, is_told())


@then("the target exits by itself, with code 0")
def exits_by_itself(stage: Stage) -> None:
    """Waits for the exit, without asking for it. What became of the children is not judged."""
    process = stage.pipes
    stage.watch_for("the target to exit", lambda: process.ending)
    for child in stage.delegated:
        child.may_stop_short = True
    stage.check.that("the target", process.exit_code == 0, "code 0", process.ending or "running")
