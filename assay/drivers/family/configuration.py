"""A scenario's world as settings, models and agent files."""

import dataclasses
import json
from typing import Any

from assay.contract.world import Agent, Model, Settings, World
from assay.provider import Provider

SETTING_NAMES = {
    "roles": "modelRoles",
    "agent_models": "task.agentModelOverrides",
    "background": "async.enabled",
    "max_background_jobs": "async.maxJobs",
    "batch": "task.batch",
    "call_effort": "task.enableEffort",
    "time_limit_ms": "task.maxRuntimeMs",
    "workflow": "workflow.enabled",
}


def without_none(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


def settings(layer: Settings) -> dict[str, Any]:
    nested: dict[str, Any] = {}
    for name, value in without_none(dataclasses.asdict(layer)).items():
        *sections, key = SETTING_NAMES[name].split(".")
        table = nested
        for section in sections:
            table = table.setdefault(section, {})
        table[key] = value
    return nested


def providers(world: World, server: Provider) -> dict[str, Any]:
    return {
        name: {
            "baseUrl": server.url(name),
            "apiKey": provider.key,
            "models": [_model(model) for model in provider.models.values()],
        }
        for name, provider in world.providers.items()
    }


def _model(model: Model) -> dict[str, Any]:
    thinking = {"efforts": list(model.efforts)} if model.efforts else None
    return without_none(
        {"id": model.id, "contextWindow": 200_000, "maxTokens": 4000, "thinking": thinking}
    )


def agent_file(agent: Agent) -> str:
    header = {
        "name": agent.name,
        "description": "An agent for one scenario.",
        "model": agent.model,
        "blocking": agent.blocking,
    }
    # A JSON value is a YAML value too.
    lines = [f"{key}: {json.dumps(value)}" for key, value in without_none(header).items()]
    return "\n".join(["---", *lines, "---", agent.prompt, ""])
