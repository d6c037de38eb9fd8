"""Agents, models and settings, before the target starts."""

from typing import Any

from assay.contract.world import Agent, Probe
from assay.stage import Stage
from assay.steps import given

AN_AGENT = '{kind:an|a project|a user|a blocking|a background} agent "{name}"'
SWITCH = {"on": True, "off": False, "left at its default": None}


@given(AN_AGENT)
def agent(stage: Stage, kind: str, name: str) -> None:
    stage.world.agents.append(
        Agent(
            name,
            source="user" if kind == "a user" else "project",
            prompt=f"Your role is {stage.cast.marker('role')}.",
            blocking=kind == "a blocking" or None,
        )
    )


@given(AN_AGENT + ' whose file selects "{selector}"')
def agent_with_selector(stage: Stage, kind: str, name: str, selector: str) -> None:
    agent(stage, kind, name)
    stage.world.agent(name).model = selector


@given(AN_AGENT + ' whose file selects the model "{model}"')
def agent_with_model(stage: Stage, kind: str, name: str, model: str) -> None:
    agent_with_selector(stage, kind, name, stage.world.selector_for(model))


@given('a model "{model}"')
def a_model(stage: Stage, model: str) -> None:
    stage.world.model(model)


@given('a model "{model}" with the efforts {efforts:list}')
def reasoning_model(stage: Stage, model: str, efforts: list[str]) -> None:
    stage.world.model(model).efforts = tuple(efforts)


@given('the role "{role}" is the model "{model}"')
def role_with_model(stage: Stage, role: str, model: str) -> None:
    stage.world.settings.put("roles", role, stage.world.selector_for(model))


@given('the settings route "{name}" to "{selector}"')
def override(stage: Stage, name: str, selector: str) -> None:
    stage.world.settings.put("agent_models", name, selector)


@given('the settings route "{name}" to the model "{model}"')
def override_with_model(stage: Stage, name: str, model: str) -> None:
    override(stage, name, stage.world.selector_for(model))


@given("children run in the {where:foreground|background}")
def where_children_run(stage: Stage, where: str) -> None:
    stage.world.settings.background = where == "background"


@given("at most {count:d} background job may run")
def job_limit(stage: Stage, count: int) -> None:
    stage.world.settings.max_background_jobs = count


@given("the delegation tool has the {form:batch|flat} form")
def delegation_form(stage: Stage, form: str) -> None:
    stage.world.settings.batch = form == "batch"


@given("effort in calls is {setting:on|off|left at its default}")
def call_effort(stage: Stage, setting: str) -> None:
    stage.world.settings.call_effort = SWITCH[setting]


@given("the target starts in {mode:rpc|terminal} mode")
def start_mode(stage: Stage, mode: Any) -> None:
    stage.world.mode = mode


@given('the target starts in the folder "{folder}"')
def start_folder(stage: Stage, folder: str) -> None:
    stage.sandbox.commit(f"{folder}/README.md", "A part of the project.\n")
    stage.world.folder = folder


@given("the probe is loaded")
def probe(stage: Stage) -> None:
    stage.world.probe = Probe()
