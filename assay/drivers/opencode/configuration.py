"""A scenario's world as opencode's settings and agent files."""

from typing import Any

from assay.common.structured import merged
from assay.contract import CannotDrive, Site
from assay.contract.world import Agent, Model, ModelProvider, Selector, Settings, server_tool
from assay.drivers.kit.programs import is_before
from assay.drivers.kit.texts import agent_markdown, without_none

SERVER = "probe"
#: What its rules call each tool. One rule covers all tools that change a file.
_RULED = {"write": "edit", "shell": "bash"}
_ACTIONS = {"allow": "allow", "prompt": "ask", "deny": "deny"}
#: It would ask about a path outside the project, and about the same call three times in a row.
_UNASKED = {"permission": {"external_directory": "allow", "doom_loop": "allow"}}
#: Its own limit is one level.
_DEEP = {"subagent_depth": 8}
#: The oldest release that has been seen to take that key. One that does not would not start.
_KNOWS_DEPTH = "1.18.33"


def model_name(selector: Selector) -> str:
    if not isinstance(selector, str) or not {*selector}.isdisjoint("@,: "):
        raise CannotDrive(f"opencode takes one provider/id, and not {selector}")
    return selector


def user_settings(site: Site) -> dict[str, Any]:
    world = site.world
    values = {
        # Without it, opencode would add this key to the file.
        "$schema": "https://opencode.ai/config.json",
        # Its makers' own provider needs no key, and so would be on.
        "enabled_providers": list(world.providers),
        "provider": {name: provider_entry(each, site) for name, each in world.providers.items()},
        "snapshot": False,
        "mcp": {SERVER: {"type": "local", "command": world.mcp_server}} if world.mcp_server else {},
    }
    if world.settings.compact_hard:
        values["compaction"] = {"tail_turns": 0}
    knows_depth = not is_before(site.build, _KNOWS_DEPTH)
    if not knows_depth and any(each.max_depth is not None for each in world.layers.values()):
        raise CannotDrive(f"opencode is known to have `subagent_depth` only from {_KNOWS_DEPTH}")
    usual: list[dict[str, Any]] = [
        {} if site.as_found else _UNASKED,
        _DEEP if knows_depth and not world.default_limits else {},
    ]
    return merged(values, *usual, settings(world.settings))


def settings(layer: Settings) -> dict[str, Any]:
    roles = layer.roles or {}
    if others := roles.keys() - {"default"}:
        raise CannotDrive(f"opencode has no role like {min(others)}")
    agents = {name: {"disable": False} for name in layer.enabled_agents or ()}
    agents |= {name: {"disable": True} for name in layer.disabled_agents or ()}
    rules = {_rule(tool): _ACTIONS[each] for tool, each in (layer.tool_approval or {}).items()}
    values = {
        "$schema": "https://opencode.ai/config.json",
        "model": model_name(roles["default"]) if roles else None,
        "agent": agents or None,
        "permission": rules or None,
        "subagent_depth": layer.max_depth,
        "disabled_providers": layer.disabled_providers,
    }
    return without_none(values)


def _rule(tool: str) -> str:
    return _RULED.get(tool, tool.replace(server_tool(""), f"{SERVER}_"))


def provider_entry(provider: ModelProvider, site: Site) -> dict[str, Any]:
    if "command" in provider.credentials:
        raise CannotDrive("opencode runs no command for a key")
    key = f"{{env:{provider.key_variable}}}" if provider.key_in_variable else provider.key
    options = {
        "baseURL": site.provider.url(provider.name),
        "apiKey": key if provider.credentials == "key" else None,
        "headers": provider.headers or None,
    }
    models = {name: _model_entry(each) for name, each in provider.models.items()}
    return {"npm": "@ai-sdk/openai-compatible", "options": without_none(options), "models": models}


def _model_entry(model: Model) -> dict[str, Any]:
    return {
        "reasoning": bool(model.efforts),
        "limit": {"context": model.window, "output": 4000},
        "variants": {level: {"reasoningEffort": level} for level in model.efforts},
        "cost": dict(zip(("input", "output", "cache_read"), model.prices, strict=True)),
    }


def agent_file(agent: Agent, steps: int | None) -> str:
    rules: dict[str, Any] = {}
    if agent.tools is not None:
        rules = {"*": "deny"} | _UNASKED["permission"]
        rules |= dict.fromkeys(map(_rule, agent.tools), "allow")
    if agent.spawns:
        rules["task"] = {"*": "deny"} | dict.fromkeys(agent.spawns.split(","), "allow")
    if "tool" in agent.saved_with:
        raise CannotDrive("an agent of opencode has rules, and no line of tools")
    header = {
        "mode": "subagent",
        "model": agent.model and model_name(agent.model),
        "variant": agent.effort,
        "steps": steps,
        "permission": rules or None,
    }
    return agent_markdown(agent, header)
