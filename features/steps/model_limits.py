"""The limits that belong to a provider or to a model: requests at once, and the context window."""

import dataclasses

from assay.contract.actions import Plan, Read, Write
from assay.contract.observations import Speaker, State
from assay.contract.world import Agent
from assay.provider import Answer, Exchange, ExchangeState, Usage
from assay.steps import Stage, given, then, when

from .compacting import FILLER, LONG_FILE

#: A runtime may wait for a step or two before it acts on what a reply has cost.
READS = 4


@given('the provider "{provider}" takes at most {count:d} {noun:request|requests} at once')
def provider_cap(stage: Stage, provider: str, count: int) -> None:
    """Says so in the user's settings."""
    stage.world.settings.put("provider_caps", provider, count)


@given('{count:d} children on "{model}" and one on "{other}", which will each be held at once')
def held_on_models(stage: Stage, count: int, model: str, other: str) -> None:
    """Each has an agent of its own, and its first request is held."""
    for number, each in enumerate([*[model] * count, other], 1):
        stage.world.agents.append(Agent(f"worker{number}", model=stage.world.selector_for(each)))
        child = stage.next_child(f"worker{number}")
        child.will(stage.finishing(child, held=True))
        stage.progress.followed.add(child)


@then('{count:d} of them have a request open at "{provider}", and {more:d} at "{other}"')
def requests_open(stage: Stage, count: int, provider: str, more: int, other: str) -> None:
    """Waits for that many, and then gives a further one the time to come."""

    def open_at(name: str) -> int:
        return sum(
            r.state is ExchangeState.OPEN and r.provider == name for r in stage.child_requests
        )

    stage.watch_for("their requests", lambda: open_at(provider) >= count and open_at(other) >= more)
    stage.linger("a further request", lambda: open_at(provider) > count)
    observed = {name: open_at(name) for name in (provider, other)}
    stage.check.equal("the open requests", {provider: count, other: more}, observed)


@when("they are all released")
def release_all(stage: Stage) -> None:
    """Lets go the held reply of each child that has been delegated to."""
    for child in stage.delegated:
        child.hold.release()


@then("each of them succeeds")
def all_succeed(stage: Stage) -> None:
    """Waits for each child's result."""
    states = {child.name: stage.result(child).state for child in stage.delegated}
    stage.check.equal("their states", dict.fromkeys(states, State.SUCCEEDED), states)


@given('the model "{model}" has a window of {tokens:d} tokens')
def context_window(stage: Stage, model: str, tokens: int) -> None:
    """Every other model has 200,000."""
    stage.world.model(model).window = tokens


def costing(reply: Answer, tokens: int) -> Answer:
    return dataclasses.replace(reply, usage=Usage(tokens))


@given('"{agent}" will work on with {tokens:d} tokens in use')
def will_work_on(stage: Stage, agent: str, tokens: int) -> None:
    """It reads some long files, and each of those replies reports that much input."""
    child, names = stage.next_child(agent), [f"{agent}-{number}.txt" for number in range(READS)]
    for name in names:
        stage.sandbox.write(stage.sandbox.repo / name, LONG_FILE)
    reads = (costing(stage.cast.reply(Read(name)), tokens) for name in names)
    child.will(*reads, stage.finishing(child), repeating=True)


@given('"{agent}" will move to "{model}", and work on with {tokens:d} tokens in use')
def will_move_and_work_on(stage: Stage, agent: str, model: str, tokens: int) -> None:
    """Before that it plans and writes, which ends its prewalk."""
    will_work_on(stage, agent, tokens)
    stage.world.agent(agent).prewalk = stage.world.selector_for(model)
    first = [stage.cast.reply(Plan()), stage.cast.reply(Write("work.txt", "Work."))]
    stage.next_child(agent).replies[:0] = first


@when("the parent takes {count:d} long turns with {tokens:d} tokens in use")
def long_turns(stage: Stage, count: int, tokens: int) -> None:
    """Each answer reports that much input. One after a compaction reports little."""
    for _ in range(count):
        stage.finish_turn()
        turn = stage.cast.add_turn()
        turn.will(costing(Answer(turn.answer), tokens), Answer(turn.answer), repeating=True)
        stage.cast.facts.append(turn.marker)
        stage.session.prompt(f"{FILLER}{turn.marker}")
        stage.finish_turn()


def summaries(stage: Stage, word: str) -> list[Exchange]:
    """A label or a title may be asked for too, but from the first words alone."""
    asides = (each for each in stage.provider.exchanges if each.actor == Speaker.AUXILIARY)
    return [each for each in asides if each.mentions(word)]


@then("a summary has been asked for {agent:child}, and none for {other:child}")
def summary_for_one(stage: Stage, agent: str | None, other: str | None) -> None:
    """Looks for a request beside the conversation that names the first file which each has read."""
    for each, expected in ((agent, True), (other, False)):
        stage.result(child := stage.child(each))
        asked = bool(summaries(stage, f"{child.assignment.agent}-0.txt"))
        stage.check.equal(f"whether one was asked for {each}", expected, asked)


@then("{count:a|no} summary has been asked for the parent")
def summary_for_parent(stage: Stage, count: str) -> None:
    """Looks for a request beside the conversation that holds the parent's first answer."""
    asked = bool(summaries(stage, stage.cast.turns[0].answer))
    stage.check.equal("whether one was asked for", count == "a", asked)
