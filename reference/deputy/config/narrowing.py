"""Configuration that was edited during a session, with the restrictions that held before.

Any agent may have made the edit, so it can tighten a restriction and never lift one.
"""

import dataclasses
from typing import get_args

from msgspec.structs import replace

from deputy.config import Config
from deputy.config.agents import Agent
from deputy.config.models import Provider
from deputy.config.settings import Effort, Settings, TaskSettings, ToolSettings, entries

#: The settings of `task` that are a limit, unless they are 0.
LIMITS = ("max_concurrency", "max_runtime_ms", "idle_stop_ms", "soft_request_budget", "max_cost")


def no_wider_than(before: Config, edited: Config) -> Config:
    # An agent is remembered without its file too, or it could be removed and then brought back.
    known = before.former_agents | before.agents
    agents = {
        name: _agent(known[name], agent) if name in known else agent
        for name, agent in edited.agents.items()
        # Another program is bound by none of the rules for tools.
        if name in known or not agent.command
    }
    return dataclasses.replace(
        edited,
        settings=_settings(before.settings, edited.settings),
        configured_providers=_providers(before, edited),
        agents=agents,
        former_agents=known,
    )


def _settings(before: Settings, edited: Settings) -> Settings:
    now = edited.tools.approval
    denied = {
        t: w for t, w in before.tools.approval.items() if w != "allow" and now.get(t) != "deny"
    }
    hidden = _union(before.skills.ignored_skills, edited.skills.ignored_skills)
    jobs = min(before.background.max_jobs, edited.background.max_jobs)
    return replace(
        edited,
        task=_task(before.task, edited.task),
        disabled_providers=_union(before.disabled_providers, edited.disabled_providers),
        tools=ToolSettings(edited.tools.approval | denied),
        skills=replace(edited.skills, ignored_skills=hidden),
        background=replace(edited.background, max_jobs=jobs),
        # The workflow layer reads these only when a session starts.
        workflow=before.workflow,
    )


def _task(before: TaskSettings, edited: TaskSettings) -> TaskSettings:
    limits = {
        name: min(filter(None, (getattr(before, name), getattr(edited, name))), default=0)
        for name in LIMITS
    }
    return replace(
        edited,
        disabled_agents=_union(before.disabled_agents, edited.disabled_agents),
        isolation=replace(
            edited.isolation, apply=before.isolation.apply and edited.isolation.apply
        ),
        max_recursion_depth=min(before.max_recursion_depth, edited.max_recursion_depth),
        max_effort=min(before.max_effort, edited.max_effort, key=get_args(Effort).index),
        **limits,
    )


def _agent(before: Agent, edited: Agent) -> Agent:
    edited = replace(
        edited,
        command=before.command if edited.command else (),
        denied_tools=_union(before.denied_tools, edited.denied_tools),
        max_turns=min(filter(None, (before.max_turns, edited.max_turns)), default=None),
        isolated=before.isolated or edited.isolated,
    )
    if (before.tools, before.spawns) == (edited.tools, edited.spawns):
        return edited
    old, new = before.spawnable, edited.spawnable
    spawns = tuple(sorted(new if "*" in old else old if "*" in new else old & new))
    tools = edited.tools
    if before.tools is not None:
        tools = tuple(filter(edited.may_use, entries(before.tools)))
    if tools is not None and not spawns:
        # With no list of agents, this tool would stand for all of them.
        tools = tuple(tool for tool in entries(tools) if tool != "task")
    return replace(edited, tools=tools, spawns=spawns)


def _providers(before: Config, edited: Config) -> dict[str, Provider]:
    """Providers are banned and approved by name, so a name must not move to another address."""
    settings, known = before.settings, before.configured_providers
    if not settings.disabled_providers and settings.workflow.approved_providers is None:
        return edited.configured_providers
    banned = {provider.base_url for name, provider in known.items() if name not in before.providers}
    kept = {
        name: provider
        for name, provider in edited.configured_providers.items()
        if (known[name].base_url == provider.base_url if name in known else True)
        and provider.base_url not in banned
    }
    return known | kept


def _union(first: tuple[str, ...], second: tuple[str, ...]) -> tuple[str, ...]:
    return (*first, *(name for name in second if name not in first))
