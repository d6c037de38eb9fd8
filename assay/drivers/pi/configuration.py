"""A scenario's world as Pi's settings, models and agent files.

A value that Pi has no form for is refused, since one that is left out could lead to a PASS.
"""

import dataclasses
from typing import Any

from assay.common.errors import CannotDrive
from assay.contract.world import Agent, Model, ModelProvider, Selector, Settings, World, server_tool
from assay.drivers.kit.texts import agent_markdown, nested, without_none
from assay.provider import Provider

TOOL_NAMES = {"shell": "bash", "task": "subagent"}
#: In the extension's config.json, which only the user's folder has.
OPTIONS = {
    "background": "asyncByDefault",
    "max_children": "globalConcurrencyLimit",
    "time_limit_ms": "timeoutMs",
    "max_depth": "maxSubagentDepth",
}
#: What Pi does without being told: it captures isolated work as a patch.
ALWAYS = {"isolation": True, "apply_changes": False, "merge_mode": "patch"}
#: In an agent's file. One that names no model gets the default for children.
ALIASES: dict[Any, str | None] = {"@default": "inherit", "@task": None}
#: What a child has if its file names no tools.
USUAL_TOOLS = ["read", "shell", "edit", "write"]


def tool_names(tools: list[str]) -> list[str]:
    return [TOOL_NAMES.get(tool, tool).replace(server_tool(""), "mcp:probe/") for tool in tools]


def refuse_what_pi_lacks(world: World) -> None:
    """For all that no single file or call would be the place of."""
    if world.mode == "sdk" and (
        world.resume
        or world.only_tools is not None
        or _given(world.layers.get("flags", Settings()))
    ):
        raise CannotDrive("the host of Pi's SDK has no command line")


def _given(layer: Settings) -> dict[str, Any]:
    return without_none(dataclasses.asdict(layer))


def default_model(layer: Settings) -> str | None:
    roles = layer.roles or {}
    if roles.keys() - {"default", "task"}:
        raise CannotDrive("Pi has no model roles")
    return _selector(roles.get("default"))


def settings(layer: Settings) -> dict[str, Any]:
    for name, value in _given(layer).items():
        if ALWAYS.get(name, value) != value:
            raise CannotDrive(f"Pi has no setting for {name} = {value}")
    provider, _, model = (default_model(layer) or "").partition("/")
    values = {
        "defaultProvider": provider or None,
        "defaultModel": model or None,
        "retry.maxRetries": layer.max_retries,
        "compaction.keepRecentTokens": 50 if layer.compact_hard else None,
        "subagents.defaultModel": _selector((layer.roles or {}).get("task")),
        "subagents.maxThinking": layer.max_effort,
        "subagents.agentOverrides": _overrides(layer) or None,
        "subagents.modelScope": _model_scope(layer.approved_providers),
    }
    return nested(without_none(values))


def _model_scope(approved: list[str] | None) -> dict[str, Any] | None:
    if approved is None:
        return None
    if not approved:
        raise CannotDrive("Pi's model scope must allow something")
    return {"enforce": True, "strict": True, "allow": [f"{name}/*" for name in approved]}


def _overrides(layer: Settings) -> dict[str, dict[str, Any]]:
    overrides: dict[str, dict[str, Any]] = {}
    for agent, selector in (layer.agent_models or {}).items():
        overrides.setdefault(agent, {})["model"] = _selector(selector)
    for agent, (level, tools) in (layer.agent_overrides or {}).items():
        overrides.setdefault(agent, {}).update(thinking=level, tools=tool_names(tools))
    for disabled, agents in ((False, layer.enabled_agents), (True, layer.disabled_agents)):
        for agent in agents or ():
            overrides.setdefault(agent, {})["disabled"] = disabled
    return overrides


def options(layer: Settings) -> dict[str, Any]:
    rules = {
        tool: "ask" if rule == "prompt" else rule
        for tool, rule in (layer.tool_approval or {}).items()
    }
    if rules.keys() & TOOL_NAMES.keys():
        raise CannotDrive("Pi's rules bind children alone, and never the shell")
    values = {own: getattr(layer, name) for name, own in OPTIONS.items()}
    return without_none(values | {"permissions": {"rules": rules} if rules else None})


def providers(world: World, server: Provider) -> dict[str, Any]:
    return {name: _provider(provider, server) for name, provider in world.providers.items()}


def _provider(provider: ModelProvider, server: Provider) -> dict[str, Any]:
    if provider.credentials == "none needed":
        raise CannotDrive("Pi has no providers without a key")
    key = f"${provider.key_variable}" if provider.key_in_variable else provider.key
    keys = {"key": key, "command": provider.key_command, "failing command": "!false"}
    return without_none(
        {
            "baseUrl": server.url(provider.name),
            "api": "openai-completions",
            "apiKey": keys.get(provider.credentials),
            "headers": provider.headers or None,
            "models": [_model(model) for model in provider.models.values()],
        }
    )


def _model(model: Model) -> dict[str, Any]:
    levels = ("minimal", "low", "medium", "high", "xhigh", *model.efforts)
    cost = dict(zip(("input", "output", "cacheRead"), model.prices, strict=True))
    described = {
        "id": model.id,
        "contextWindow": model.window,
        "maxTokens": 4000,
        "cost": cost | {"cacheWrite": 0},
    }
    offered = {level: level if level in model.efforts else None for level in levels}
    return described | ({"reasoning": True, "thinkingLevelMap": offered} if model.efforts else {})


def agent_file(agent: Agent, has_server: bool = False) -> str:
    tools = agent.tools
    if tools is None and has_server:
        # An agent that may use every tool gets those of a server only by naming it.
        tools = [*USUAL_TOOLS, "mcp:probe", *(["task"] if agent.spawns else [])]
    header = {
        "advertise": True,
        "model": ALIASES[agent.model] if agent.model in tuple(ALIASES) else _selector(agent.model),
        "thinking": agent.effort,
        "async": False if agent.blocking else None,
        "tools": None if tools is None else ", ".join(tool_names(tools)),
        "outputSchema": agent.schema,
        "allowNestedSubagents": True if agent.spawns else None,
        "allowedAgents": None if agent.spawns == "*" else agent.spawns,
    }
    return agent_markdown(agent, header, _runner(agent.command) if agent.command else ())


def _runner(command: list[str]) -> list[str]:
    arguments = "".join(f"\n    - '{word}'" for word in [*command[1:], "--plain"])
    return ["runner:", "  type: external-cli", f"  command: '{command[0]}'", f"  args:{arguments}"]


def _selector(selector: Selector | None) -> str | None:
    if isinstance(selector, list) or (selector and (selector[0] in "@*" or "," in selector)):
        raise CannotDrive("Pi has no model roles and no lists of models")
    return selector
