"""A pool's failed item, what a child's events name, and how deep children nest by default."""

from assay.contract.actions import EvalPool, FinishItem
from assay.contract.world import World
from assay.steps import Child, Stage, given, then, when

from .evaluating import Pool


@when('the parent gives 2 items to a pool of "{agent}", whose provider refuses the first')
def pool_with_a_failure(stage: Stage, agent: str) -> None:
    """Just two, since a pool may give a worker all the items that have queued up at once."""
    first, second = stage.keep(Pool([stage.new_child(agent) for _ in range(2)])).items
    first.will(first.refusal(), repeating=True)
    second.will(stage.cast.reply(FinishItem({"answer": second.answer})))
    stage.spawn([first, second], EvalPool((first.assignment, second.assignment)))


def tells_of_failure(stage: Stage, text: str, item: Child) -> bool:
    """By the provider's own words, or by a pool's mark on the item."""
    marked = stage.driver.failed_items(text) if stage.driver.can("failed_items") else []
    return item.refusal().message in text or item.assignment.text in marked


@then("the parent is told that the first item has failed, and the result of the second")
def told_of_failure_and_result(stage: Stage) -> None:
    """Also checks that the second is not marked as failed."""
    items, expected = stage.state(Pool).items, [["failed"], ["its result"]]

    def told() -> list[list[str]]:
        text = stage.parent_requests[-1].text("user", "tool")
        return [
            ["failed"] * tells_of_failure(stage, text, item)
            + ["its result"] * (item.answer in text)
            for item in items
        ]

    stage.watch_for("the pool's results", lambda: all(told()))
    stage.check.equal("what the parent is told of each item", expected, told())


@then("the probe has been told the agent of that child, and that it is in the shell")
def events_name_agent_and_tool(stage: Stage) -> None:
    """Reads the agent from the event of the child's start, and the tool from its progress."""
    child = stage.child()

    def named(status: str, field: str) -> set[str]:
        own = (e for e in stage.probed("child") if (e["id"], e["status"]) == (child.name, status))
        return {each[field] for each in own if each.get(field)}

    stage.watch_for("the child's tool", lambda: named("progress", "tool"))
    stage.check.equal("the agent at its start", {child.assignment.agent}, named("started", "agent"))
    stage.check.equal("the tool in its progress", {child.calls[0].name}, named("progress", "tool"))


@given("the runtime's own limits hold")
def own_limits(stage: Stage) -> None:
    """Keeps a driver that would raise a low default from doing so."""
    raises_them = "default_limits" in stage.driver.declares.fields.get(World, ())
    stage.world.default_limits = raises_them


@then("as many levels of children have run as the runtime documents for its default")
def default_depth_holds(stage: Stage) -> None:
    """For a chain in which each child starts the next, and which is longer than that default."""
    limit, chain = stage.driver.default_depth(stage.site), stage.delegated
    stage.check.control("the chain is longer than the default", len(chain) > limit, len(chain))
    stage.result(next(child for child in chain if not child.owner))
    for child in chain:
        child.may_stop_short = not child.requests
    stage.check.equal("the levels that have run", limit, sum(bool(c.requests) for c in chain))
