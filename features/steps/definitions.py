"""Agent files, per-agent settings, and what a call must be like to start anything."""

import dataclasses

from assay.contract.actions import Delegate
from assay.contract.world import Agent
from assay.provider import Cut
from assay.steps import Stage, given, then, when

TEXTS = {
    "placeholders and markup": "Use $1, $@ and ${HOME}; keep {{name}} and <b>&amp;</b>.",
    "a backslash escape": r"Split on a\nb and on a\tb.",
    "odd whitespace": "  indented\n\n\n\n\ttabbed  \r\nlast line  \n\n",
}


@given("a {fault:broken|duplicate|reserved} agent file beside it")
def faulty_agent(stage: Stage, fault: str) -> None:
    names = {"broken": "unusable", "duplicate": stage.world.agents[0].name, "reserved": "main"}
    stage.world.agents.append(Agent(names[fault], saved_with="no header end" * (fault == "broken")))


@then("warnings name {words:list}")
def warnings_name(stage: Stage, words: list[str]) -> None:
    stage.close_session()
    warnings = stage.driver.warnings(stage.site)
    stage.check.that("the warnings", all(word in warnings for word in words), words, warnings)


@then("a warning names the last agent file")
def warning_names_file(stage: Stage) -> None:
    """For a duplicate, the name that two files share and their folder will do."""
    *others, last = stage.world.agents
    path = stage.driver.agent_file(stage.site, len(others))
    stage.close_session()
    is_twin = any(each.name == last.name for each in others)
    lines = stage.driver.warnings(stage.site).splitlines() if is_twin else ()
    by_folder = any(last.name in each and f"{path.parent}" in each for each in lines)
    warnings_name(stage, [last.name, str(path.parent)] if by_folder else [path.name])


@given(
    'the {layer:user|project} layer gives "{agent}" the level "{level}" and only the tool "{tool}"'
)
def agent_override(stage: Stage, layer: str, agent: str, level: str, tool: str) -> None:
    stage.world.layer(layer).put("agent_overrides", agent, (level, [tool]))


@given('the {layer:user|project} layer gives "{agent}" its own model at the level "{level}"')
def level_override(stage: Stage, layer: str, agent: str, level: str) -> None:
    selector = f"{stage.world.agent(agent).model}:{level}"
    stage.world.layer(layer).put("agent_models", agent, selector)


@then("of reading, writing and the shell, {agent:child} is offered just {tools:list}")
def offered_just(stage: Stage, agent: str | None, tools: list[str]) -> None:
    offered = stage.driver.offered(stage.requests(stage.child(agent))[0])
    stage.check.equal("the tools", set(tools), offered.keys() & {"read", "write", "shell"})


@when(
    "the parent sends a good item and one with "
    "{fault:an unknown agent|a disabled agent|an invalid schema|the same name}"
)
def bad_batch(stage: Stage, fault: str) -> None:
    agents = {"an unknown agent": "nobody", "a disabled agent": "banned"}
    good, bad = stage.new_child("probe"), stage.new_child(agents.get(fault, "probe"))
    if fault == "an invalid schema":
        bad.assignment.schema, bad.assignment.strict = {"type": "object", "properties": 7}, True
    elif fault == "the same name":
        bad.assignment.name = good.name.upper()
    stage.delegate([good, bad])


@given(
    'the assignment of "{agent}" is given {how:inline|in a file}, with {text:'
    + "|".join(TEXTS)
    + "}"
)
def odd_assignment(stage: Stage, agent: str, how: str, text: str) -> None:
    assignment = stage.next_child(agent).assignment
    assignment.text = f"{TEXTS[text]}{assignment.text}{TEXTS[text]}"
    if how == "in a file":
        assignment.file = "assignment.txt"
        stage.sandbox.commit(assignment.file, assignment.text)


@then("that child is sent its assignment byte for byte")
def sent_verbatim(stage: Stage) -> None:
    child = stage.child()
    stage.check.contains(
        "its request", child.assignment.text, stage.requests(child)[0].text("user")
    )


@when("the parent streams a whole delegation, and the stream is then cut")
def stream_and_cut(stage: Stage) -> None:
    """All of the arguments come, and nothing that closes the call. A closed call may be run."""
    reply = stage.cast.reply(Delegate((stage.new_child("probe").assignment,)))
    stage.prompt(dataclasses.replace(reply, cut=Cut.BEFORE_THE_CLOSE))
    stage.cast.children[-1].delegated_in = stage.cast.turns[-1]
    stage.end_of_turn()


@when("the parent streams a delegation whose second item breaks off")
def stream_broken_arguments(stage: Stage) -> None:
    children = [stage.new_child("probe") for _ in range(2)]
    call = Delegate(tuple(child.assignment for child in children))
    turn = stage.prompt(stage.cast.reply(call, until=children[1].marker))
    for child in children:
        child.delegated_in = turn
    stage.end_of_turn()
