"""How many children run at once, and in what order."""

from assay.contract.actions import EvalAgent
from assay.contract.world import Agent
from assay.provider import ExchangeState
from assay.stage import Stage
from assay.steps import given, then, when

# Long enough for a second child to reach its first request, if nothing holds it up.
OVERLAP_SECONDS = 3


@given("the agents {names:list}, which will each be held")
def held_agents(stage: Stage, names: list[str]) -> None:
    for name in names:
        stage.world.agents.append(Agent(name))
        child = stage.next_child(name)
        child.will(stage.finishing(child, held=True), repeating=True)


def at_work(stage: Stage) -> set[str]:
    held = ((child.assignment.agent, child.held) for child in stage.delegated)
    return {agent for agent, request in held if request and request.state is ExchangeState.OPEN}


@then("just {names:list} {verb:is|are} at work")
def just_at_work(stage: Stage, names: list[str], verb: str) -> None:
    stage.watch_for("those children", lambda: at_work(stage) == set(names))
    stage.check.equal("the children with an open request", set(names), at_work(stage))


@when("the parent starts all of them at once from eval")
def start_all_from_eval(stage: Stage) -> None:
    children = [stage.next_child(agent.name) for agent in stage.world.agents]
    stage.spawn(children, EvalAgent(tuple(child.assignment for child in children), None))


@when("they are given time to overlap")
def time_to_overlap(stage: Stage) -> None:
    stage.wait_for("the first child", lambda: at_work(stage))
    stage.session.process.watch_for("an overlap", lambda: len(at_work(stage)) > 1, OVERLAP_SECONDS)


@when("all are released, the first one last")
def release_in_reverse(stage: Stage) -> None:
    first, *others = stage.delegated
    for child in others:
        child.hold.release()
    if stage.world.settings.max_children != 1:
        stage.wait_for("the others", lambda: all(c.held and c.held.ended_at for c in others))
    first.hold.release()
    stage.finish_turn()


@then("never more than {cap:d} {noun:request|requests} of children {verb:was|were} open at once")
def never_more(stage: Stage, cap: int, noun: str, verb: str) -> None:
    requests = stage.child_requests
    stage.check.control("every child ran", all(child.requests for child in stage.delegated))
    # A held request is certainly open until its release; its end may be logged a moment late.
    spans = [(r.received_at, r.answered_at or r.ended_at or float("inf")) for r in requests]
    most = max(sum(start <= moment < end for start, end in spans) for moment, _ in spans)
    stage.check.that("the most at once", most <= cap, f"at most {cap}", most)


@then("the results are in the order of the batch")
def in_batch_order(stage: Stage) -> None:
    told = [report.child for report in stage.driver.reports(stage.parent_requests[-1])]
    stage.check.equal("the order", [child.name for child in stage.delegated], told)
