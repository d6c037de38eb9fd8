"""Agents, models and common settings, before the target starts."""

from typing import Any

from assay.contract.world import Agent, Skill, Source
from assay.provider import HttpError
from assay.steps import Stage, given

AN_AGENT = '{kind:an|a project|a user|a package|a blocking|a background} agent "{name}"'
SOURCES: dict[str, Source] = {"a user": "user", "a package": "package"}
TOOLS = {
    "may only read": ["read"],
    "may only read and delegate": ["read", "task"],
    "declares every tool": ["read", "write", "shell"],
    "declares no tool": [],
}
OUTAGE = HttpError.final("This model is out of order.")


@given(AN_AGENT)
def agent(stage: Stage, kind: str, name: str) -> None:
    """Adds an agent with a prompt of its own and every tool. By default it is the project's."""
    stage.world.agents.append(
        Agent(
            name,
            source=SOURCES.get(kind, "project"),
            prompt=f"Your role is {stage.cast.marker('role')}.",
            blocking=kind == "a blocking" or None,
        )
    )


@given(AN_AGENT + ' whose file selects the model "{model}"')
def agent_with_model(stage: Stage, kind: str, name: str, model: str) -> None:
    """Adds an agent whose file names a model, and adds that model."""
    selector = stage.world.selector_for(model)
    agent(stage, kind, name)
    stage.world.agent(name).model = selector


@given('an agent "{name}" that {which:' + "|".join(TOOLS) + "}")
def agent_with_tools(stage: Stage, name: str, which: str) -> None:
    """Adds an agent whose file lists its tools."""
    stage.world.agents.append(Agent(name, tools=TOOLS[which]))


@given('an agent "{name}" that may spawn {agents:list}')
def spawning_agent(stage: Stage, name: str, agents: list[str]) -> None:
    """Adds an agent whose file lets it start children of these agents."""
    stage.world.agents.append(Agent(name, spawns=",".join(agents)))


@given('a {source:project|user|package} skill "{name}"')
def skill(stage: Stage, source: Any, name: str) -> None:
    """Adds a skill with a body of its own."""
    stage.world.skills.append(Skill(name, stage.cast.marker("skill"), source))


@given('"{agent}" autoloads the skills {skills:list}')
def autoloads(stage: Stage, agent: str, skills: list[str]) -> None:
    """Lists skills in the file of an agent that an earlier step has added."""
    stage.world.agent(agent).skills = skills


@given('a model "{model}"')
def a_model(stage: Stage, model: str) -> None:
    """Adds a model, as `id` or `provider/id`."""
    stage.world.model(model)


@given('a model "{model}" with the efforts {efforts:list}')
def reasoning_model(stage: Stage, model: str, efforts: list[str]) -> None:
    """Adds a model that takes these levels of reasoning effort."""
    stage.world.model(model).efforts = tuple(efforts)


@given('the model "{model}" refuses every request')
def model_refuses(stage: Stage, model: str) -> None:
    """Makes the provider answer every request for a model with an error that is not retried."""
    provider = stage.world.providers.get(model.partition("/")[0])
    listed = provider is not None and provider.listing is not None
    stage.cast.outages[model if listed else stage.world.selector_for(model)] = OUTAGE


@given('the settings route "{name}" to the model "{model}"')
def override_with_model(stage: Stage, name: str, model: str) -> None:
    """Sets an agent's model in the user's settings, and adds that model."""
    stage.world.settings.put("agent_models", name, stage.world.selector_for(model))


@given("children run in the {where:foreground|background}")
def where_children_run(stage: Stage, where: str) -> None:
    """Sets whether a delegation waits for its children. By default it does."""
    stage.world.settings.background = where == "background"


@given("at most {count:d} {noun:child|children} may run")
def child_limit(stage: Stage, count: int, noun: str) -> None:
    """Sets how many children may be at work at once."""
    stage.world.settings.max_children = count


@given("the depth limit is {depth:d}")
def depth_limit(stage: Stage, depth: int) -> None:
    """Sets how many levels of children there may be."""
    stage.world.settings.max_depth = depth


@given("children have a time limit of {seconds:d} seconds")
def time_limit(stage: Stage, seconds: int) -> None:
    """Sets how long a child may run."""
    stage.world.settings.time_limit_ms = seconds * 1000


@given("the {tool:shell|write|task|read} tool {rule:is denied|needs approval}")
def tool_rule(stage: Stage, tool: str, rule: str) -> None:
    """Restricts a tool in the user's settings."""
    stage.world.settings.put("tool_approval", tool, "deny" if rule == "is denied" else "prompt")


@given("the target starts in {mode:rpc|terminal|print|sdk} mode")
def start_mode(stage: Stage, mode: Any) -> None:
    """Sets how the target is launched. The default is `rpc`, in which a program drives it."""
    stage.world.mode, stage.world.mode_is_named = mode, True
