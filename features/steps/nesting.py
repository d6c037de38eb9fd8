"""Children that start children."""

from dataclasses import dataclass

from assay.contract.actions import Action, Cancel, Delegate, EvalAgent, EvalPool, FinishItem
from assay.contract.observations import State
from assay.evidence.symptoms import Requests
from assay.steps import Child, Stage, given, then, when

UNKNOWN_ID = "NoSuchChild"


@dataclass
class Cancelling:
    """A child that cancels its own child, an unknown id and a sibling."""

    ids: tuple[str, ...]


def adopt(stage: Stage, boss: Child, agent: str) -> Child:
    child = stage.next_child(agent)
    child.owner = boss
    stage.delegated.append(child)
    return child


@given('"{agent}" will start {agents:list}, one by one, through {route:the task tool|eval|a pool}')
def will_start(stage: Stage, agent: str, agents: list[str], route: str) -> None:
    boss, reply = stage.next_child(agent), stage.cast.reply
    boss.will()
    for child in (adopt(stage, boss, name) for name in agents):
        starts: dict[str, Action] = {
            "the task tool": Delegate((child.assignment,)),
            "eval": EvalAgent((child.assignment,), None),
            "a pool": EvalPool((child.assignment,)),
        }
        boss.replies.append(reply(starts[route]))
        if route == "a pool":
            stage.world.settings.background = True
            child.will(reply(FinishItem({"answer": child.answer})))
    boss.will(*boss.replies, stage.finishing(boss), repeating=True)


@given('"{agent}" will start "{other}", and yield until that is accepted')
def will_start_and_yield(stage: Stage, agent: str, other: str) -> None:
    will_start(stage, agent, [other], "the task tool")


@given('"{agent}" will start "{own}", and then cancel it, "{sibling}" and an unknown id')
def will_cancel(stage: Stage, agent: str, own: str, sibling: str) -> None:
    will_start(stage, agent, [own], "the task tool")
    boss = stage.next_child(agent)
    own_id = stage.driver.nested_id(boss.name, stage.child(own).name)
    ids = stage.keep(Cancelling((own_id, UNKNOWN_ID, stage.next_child(sibling).name))).ids
    boss.replies.insert(1, stage.cast.reply(Cancel(ids), hold=boss.hold))


@when("{agent:child} has {what:yielded|made its first call}")
def has_been_answered(stage: Stage, agent: str | None, what: str) -> None:
    child, count = stage.child(agent), 2 if what == "yielded" else 1
    stage.wait_for(
        "the child's call", lambda: [r for r in child.requests[count - 1 :] if r.ended_at]
    )


@then("the result of {agent:child} goes to {owner:child} alone")
def goes_to_owner(stage: Stage, agent: str | None, owner: str | None) -> None:
    child = stage.child(agent)
    stage.result(stage.child(owner))
    stage.close_session()
    told = {
        request.actor
        for request in stage.provider.exchanges
        for report in stage.driver.results(request)
        if (report.child, report.state) == (child.name, State.SUCCEEDED)
    }
    with stage.check.seen_as(Requests(1, actors=(stage.child(owner).name,), text=child.answer)):
        stage.check.equal("who is told", {stage.child(owner).name}, told)


@then("the saved transcript of {agent:child} is under {owner:child}")
def saved_under(stage: Stage, agent: str | None, owner: str | None) -> None:
    saved = stage.driver.transcript(stage.site, stage.child(agent).name)
    parent = stage.check.found("a saved transcript", saved).parent
    stage.check.equal("its parent", stage.child(owner).name, parent)


@then("{agent:child} was told which id was stopped, which missing and which foreign")
def cancel_was_sorted(stage: Stage, agent: str | None) -> None:
    boss = stage.child(agent)
    stage.result(boss)
    # A runtime may take a call for each id, and make up the ids itself.
    answer = "\n".join(boss.result_of(call) or "" for call in boss.calls[1:])
    known = {child.name: stage.id_of(child) for child in stage.delegated}
    ids = (known.get(each, each) for each in stage.state(Cancelling).ids)
    sorts = [stage.driver.cancel_outcome(answer, each) for each in ids]
    stage.check.that(
        "the answer", sorts == ["stopped", "missing", "foreign"], "one of each", answer
    )
