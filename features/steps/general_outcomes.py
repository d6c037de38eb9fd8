"""How a child ends, and what the parent is told."""

from assay.contract.observations import Refusal, State
from assay.steps import Child, Stage, then


def announced_ends(stage: Stage, child: Child) -> list[State]:
    states = stage.session.announced_states(child.name)
    return [state for state in states if state is not State.RUNNING]


def claimed_ends(stage: Stage, child: Child) -> list[State]:
    """Every end that the runtime has given the child so far, on any channel."""
    acknowledgement = stage.session.acknowledgement(child.turn.calls[0].id)
    claimed = [report.state for report in stage.results(child)] + announced_ends(stage, child)
    if acknowledgement:
        claimed += [each.state for each in acknowledgement.receipts if each.child == child.name]
        claimed.append(acknowledgement.others.get(child.name, State.RUNNING))
    return [state for state in claimed if state is not State.RUNNING]


@then("{agent:child} succeeds")
def succeeds(stage: Stage, agent: str | None) -> None:
    """Checks that the parent is told the child's result, and that every channel says success."""
    child = stage.child(agent)
    report = stage.result(child)
    stage.check.equal("the state that the parent is told", State.SUCCEEDED, report.state)
    stage.check.contains("what the parent is told", child.answer, report.text)
    stage.check.equal(
        "the states on every channel", {State.SUCCEEDED}, {*claimed_ends(stage, child)}
    )


@then("{agent:child} does not succeed")
def does_not_succeed(stage: Stage, agent: str | None) -> None:
    """Checks that the child, having played its script, is reported as failed or cancelled."""
    child = stage.child(agent)
    stage.result(child)
    stage.check.control("the child got through its script", child.played_out, len(child.requests))
    not_a_success(stage, agent)


@then("{agent:child} fails")
def fails(stage: Stage, agent: str | None) -> None:
    """Checks that the child, having played its script, is reported as failed, and not as cancelled.

    Example:
        Then that child fails
    """
    does_not_succeed(stage, agent)
    told = stage.result(stage.child(agent)).state
    stage.check.equal("the state that the parent is told", State.FAILED, told)


@then("no result marks {agent:child} as a success")
def not_a_success(stage: Stage, agent: str | None) -> None:
    """Checks that some channel gives the child an end, and that none gives it success."""
    child = stage.child(agent)
    stage.acknowledgement(child)
    ends = claimed_ends(stage, child)
    holds = ends and State.SUCCEEDED not in ends
    stage.check.that("the states on every channel", holds, "failed or cancelled", ends)


@then("{control:|as a control, }{agent:child} has run")
def has_run(stage: Stage, control: str, agent: str | None) -> None:
    """Checks that the child makes a request, and waits for the results of the parent's children."""
    child = stage.child(agent)
    ran = stage.watch_for("the child's request", lambda: child.requests)
    if control:
        stage.check.control("the child has made a request", ran)
    else:
        stage.check.that("the child's requests", ran, "some", len(child.requests))
    for each in stage.delegated:
        if not each.owner:
            stage.result(each)


@then("{agent:child} has made no request")
def no_request(stage: Stage, agent: str | None) -> None:
    """Checks that the child makes no request, in the time that a child takes to start."""
    child = stage.child(agent)
    child.may_stop_short = True
    stage.linger("the child to start", lambda: child.requests)
    stage.check.equal("the child's requests", 0, len(child.requests))


def refused_for(stage: Stage, cause: Refusal) -> str:
    child = stage.child()
    answer = stage.tool_answer(child.turn)
    child.may_stop_short = True
    stage.check.equal("the refused child's requests", 0, len(child.requests))
    given_cause = stage.driver.refusal(answer)
    # A runtime may forget an agent that is disabled.
    is_forgotten = (cause, given_cause) == (Refusal.DISABLED_AGENT, Refusal.UNKNOWN_AGENT)
    stage.check.that(
        "the cause of the refusal", given_cause is cause or is_forgotten, cause, answer
    )
    return answer


@then('the delegation is refused for "{cause}"')
def refused(stage: Stage, cause: str) -> None:
    """Checks that the latest child made no request, and that the parent is told this cause."""
    refused_for(stage, Refusal(cause))
