"""A scenario's world as Gemini CLI's settings and agent files."""

import dataclasses
from typing import Any

import tomlkit

from assay.common.structured import merged
from assay.contract import CannotDrive, Site
from assay.contract.world import DEFAULT_PROVIDER, Agent, Selector, Settings, World, server_tool
from assay.drivers.kit.texts import agent_markdown, nested, without_none

SERVER = "probe"
TOOL_NAMES = {
    "read": "read_file",
    "write": "write_file",
    "shell": "run_shell_command",
    "task": "invoke_agent",
    "result": "complete_task",
}
OFFLINE = {
    "security.auth.selectedType": "gemini-api-key",
    "privacy.usageStatisticsEnabled": False,
    "general.enableAutoUpdate": False,
    "general.enableAutoUpdateNotification": False,
    # Where it finds none, it would fetch one.
    "tools.useRipgrep": False,
}


def tool_name(tool: str) -> str:
    return TOOL_NAMES.get(tool, tool.replace(server_tool(""), f"mcp_{SERVER}_"))


def model_name(selector: Selector) -> str:
    if selector == "@default":
        return "inherit"
    provider, _, model = str(selector).partition("/")
    if provider != DEFAULT_PROVIDER or not {*model}.isdisjoint(",: "):
        raise CannotDrive(f"Gemini CLI takes one model's id, and not {selector}")
    return model


def asks(world: World) -> bool:
    return any("prompt" in (each.tool_approval or {}).values() for each in world.layers.values())


def user_settings(site: Site) -> dict[str, Any]:
    world, values = site.world, nested(OFFLINE)
    # Its file tools keep to the folders that it is given.
    values["context"] = {"includeDirectories": [str(site.sandbox.temp)]}
    if asks(world):
        # Without yolo mode, in which nothing asks, each other tool has to be allowed.
        values["tools"]["allowed"] = list(TOOL_NAMES.values())
    if world.mcp_server:
        server = {"command": world.mcp_server[0], "args": world.mcp_server[1:], "trust": True}
        values["mcpServers"] = {SERVER: server}
    return merged(values, settings(world.settings))


def settings(layer: Settings) -> dict[str, Any]:
    roles, rules = layer.roles or {}, layer.tool_approval or {}
    if others := roles.keys() - {"default"}:
        raise CannotDrive(f"Gemini CLI has no role like {min(others)}")
    overrides = merged(
        {name: {"enabled": True} for name in layer.enabled_agents or ()},
        {name: {"enabled": False} for name in layer.disabled_agents or ()},
        {
            a: {"modelConfig": {"model": model_name(m)}}
            for a, m in (layer.agent_models or {}).items()
        },
    )

    def tools_with(rule: str) -> list[str] | None:
        return [tool_name(tool) for tool in rules if rules[tool] == rule] if rules else None

    values = {
        "model.name": model_name(roles["default"]) if roles else None,
        "agents.overrides": overrides or None,
        "general.maxAttempts": None if layer.max_retries is None else layer.max_retries + 1,
        "tools.exclude": tools_with("deny"),
        "tools.confirmationRequired": tools_with("prompt"),
    }
    return nested(without_none(values))


def agent_file(agent: Agent, limits: Settings) -> str:
    header = {
        "model": agent.model and model_name(agent.model),
        "tools": None if agent.tools is None else list(map(tool_name, agent.tools)),
        "max_turns": limits.request_budget,
    }
    # Its tools are always a list, which is on one line here.
    saved_with = agent.saved_with.replace("its tools on one line", "")
    return agent_markdown(dataclasses.replace(agent, saved_with=saved_with), header)


def time_limits(world: World) -> dict[str, Any]:
    """An agent's file takes only whole minutes."""
    if (limit := world.settings.time_limit_ms) is None:
        return {}
    limited = {"runConfig": {"maxTimeMinutes": limit / 60_000}}
    return {"agents": {"overrides": {agent.name: limited for agent in world.agents}}}


def delegation_rule(world: World) -> str:
    """Outside yolo mode, plan mode included, only such a rule lets the user's own agents start."""
    asks_first = (world.settings.tool_approval or {}).get("task") == "prompt"
    rule = {"decision": "ask_user" if asks_first else "allow", "priority": 100}
    rules: list[dict[str, Any]] = [{"toolName": each.name, **rule} for each in world.agents]
    if not any("shell" in (each.tool_approval or {}) for each in world.layers.values()):
        # A command that is allowed would still ask before it sends its output to a file.
        free = {"decision": "allow", "priority": 999, "allowRedirection": True}
        rules.append({"toolName": TOOL_NAMES["shell"], **free})
    return tomlkit.dumps({"rule": rules})


def secrets_file(world: World) -> str:
    if world.providers.keys() != {DEFAULT_PROVIDER}:
        raise CannotDrive("a session of Gemini CLI has one provider")
    provider = world.providers[DEFAULT_PROVIDER]
    secrets = {
        "GEMINI_API_KEY": None if provider.key_in_variable else provider.key,
        "GEMINI_CLI_CUSTOM_HEADERS": ",".join(map(":".join, provider.headers.items())),
    }
    return "".join(f"{name}='{value}'\n" for name, value in secrets.items() if value)
