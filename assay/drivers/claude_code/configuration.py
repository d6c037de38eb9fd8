"""A scenario's world as Claude Code's settings and agent files."""

import json
import shlex
from typing import Any

from assay.contract import CannotDrive
from assay.contract.world import (
    DEFAULT_PROVIDER,
    Agent,
    ModelProvider,
    Selector,
    Settings,
    World,
    server_tool,
)
from assay.drivers.kit.texts import agent_markdown, without_none

TOOL_NAMES = {"read": "Read", "write": "Write", "shell": "Bash", "task": "Agent"}
SERVER = "mcp__probe"
#: The plugin that holds the probe, and the world's package agents and skills.
PLUGIN = "kit"
ALIASES = {"@default": "inherit", "@smol": "haiku", "@slow": "opus"}
ROLE_VARIABLES = {
    "smol": "ANTHROPIC_DEFAULT_HAIKU_MODEL",
    "slow": "ANTHROPIC_DEFAULT_OPUS_MODEL",
    "task": "CLAUDE_CODE_SUBAGENT_MODEL",
}
VARIABLES = {
    "max_depth": "CLAUDE_CODE_MAX_SUBAGENT_SPAWN_DEPTH",
    "max_children": "CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS",
    "max_retries": "CLAUDE_CODE_MAX_RETRIES",
    "idle_limit_ms": "CLAUDE_ASYNC_AGENT_STALL_TIMEOUT_MS",
}
#: What it does without being told: a call may ask for a worktree, which is never merged.
ALWAYS = {"isolation": True, "apply_changes": False, "merge_mode": "patch", "call_effort": True}
#: As root it refuses to skip permissions, so what the other runtimes allow is allowed by rule.
USUALLY_ALLOWED = ("Read", "Write", "Edit", "Bash", SERVER)
_RULES = {"allow": "allow", "prompt": "ask", "deny": "deny"}
_USUAL_TOOLS = ("Read", "Write", "Edit", "Bash", "SendMessage", "TaskStop")
_REFUSE = {"hookEventName": "PermissionRequest", "decision": {"behavior": "deny"}}
_SAY_SO = f"echo {shlex.quote(json.dumps({'hookSpecificOutput': _REFUSE}))}"
#: In the terminal, they stand for a user who says no to whatever else is asked.
_REFUSING_HOOKS = {"PermissionRequest": [{"hooks": [{"type": "command", "command": _SAY_SO}]}]}


def tool_names(tools: list[str]) -> list[str]:
    return [TOOL_NAMES.get(tool, tool).replace(server_tool(""), f"{SERVER}__") for tool in tools]


def model_name(selector: Selector | None) -> str:
    if isinstance(selector, str) and selector in ALIASES:
        return ALIASES[selector]
    provider, _, model = str(selector).partition("/")
    if provider != DEFAULT_PROVIDER or not set(model).isdisjoint(",: "):
        raise CannotDrive(f"Claude Code takes one model's id or an alias, and not {selector}")
    return model


def only_provider(world: World) -> ModelProvider:
    if world.providers.keys() != {DEFAULT_PROVIDER}:
        raise CannotDrive("a session of Claude Code has one provider")
    return world.providers[DEFAULT_PROVIDER]


def has_rule_that_asks(world: World) -> bool:
    return any("prompt" in (layer.tool_approval or {}).values() for layer in world.layers.values())


def user_settings(world: World, as_found: bool = False) -> dict[str, Any]:
    values = settings(world.settings, () if as_found else USUALLY_ALLOWED)
    provider = only_provider(world)
    if provider.credentials not in ("key", "command"):
        raise CannotDrive("Claude Code is only driven with a key")
    headers = "\n".join(f"{name}: {value}" for name, value in provider.headers.items())
    by_command = provider.credentials == "command"
    # A token, unlike ANTHROPIC_API_KEY, need not be approved, which would copy it to another file.
    secrets = {
        "ANTHROPIC_AUTH_TOKEN": None if by_command or provider.key_in_variable else provider.key,
        "ANTHROPIC_CUSTOM_HEADERS": headers or None,
    }
    values["env"] = values.get("env", {}) | without_none(secrets)
    # Otherwise a second model would judge some calls, and the scenario's rules would not.
    values["permissions"] |= {"defaultMode": "default", "disableAutoMode": "disable"}
    if world.mode == "terminal" and not has_rule_that_asks(world):
        values["hooks"] = _REFUSING_HOOKS
    return values | ({"apiKeyHelper": provider.key_command[1:]} if by_command else {})


def settings(layer: Settings, allowed: tuple[str, ...] = ()) -> dict[str, Any]:
    for name, always in ALWAYS.items():
        if getattr(layer, name) not in (None, always):
            raise CannotDrive(f"Claude Code has no setting for {name} = {getattr(layer, name)}")
    roles, chains = dict(layer.roles or {}), layer.fallback_chains or {}
    default = roles.pop("default", None)
    if others := (roles.keys() - ROLE_VARIABLES.keys()) | (chains.keys() - {"default"}):
        raise CannotDrive(f"Claude Code has no role like {min(others)}")
    variables = {ROLE_VARIABLES[role]: model_name(selector) for role, selector in roles.items()}
    given = without_none({own: getattr(layer, name) for name, own in VARIABLES.items()})
    values = {
        "model": default and model_name(default),
        "fallbackModel": list(map(model_name, chains.get("default", ()))) or None,
        "maxEffortLevel": layer.max_effort,
        "skillOverrides": dict.fromkeys(layer.ignored_skills or (), "off") or None,
        "env": variables | {name: str(value) for name, value in given.items()} or None,
        "permissions": _permissions(layer, allowed),
    }
    return without_none(values)


def _permissions(layer: Settings, allowed: tuple[str, ...]) -> dict[str, list[str]]:
    rules = dict.fromkeys(allowed, "allow")
    rules |= {f"Agent({name})": "allow" for name in layer.enabled_agents or ()}
    rules |= {f"Agent({name})": "deny" for name in layer.disabled_agents or ()}
    for tool, rule in (layer.tool_approval or {}).items():
        rules[TOOL_NAMES.get(tool, f"mcp__{PLUGIN}__{tool}")] = _RULES[rule]
    return {
        kind: [tool for tool, rule in rules.items() if rule == kind]
        for kind in dict.fromkeys(rules.values())
    }


def agent_file(agent: Agent, max_turns: int | None) -> str:
    tools = None if agent.tools is None else tool_names(agent.tools)
    if agent.spawns and agent.spawns != "*":
        # Whom it may start can be said only in a whole list of tools.
        others = (tool for tool in (_USUAL_TOOLS if tools is None else tools) if tool != "Agent")
        tools = [*others, f"Agent({agent.spawns})"]
    elif agent.spawns and tools is not None and "Agent" not in tools:
        tools.append("Agent")
    header = {
        # One that names no model gets the default for children.
        "model": model_name(agent.model) if agent.model not in (None, "@task") else None,
        "effort": agent.effort,
        "tools": tools,
        "skills": agent.skills,
        "maxTurns": max_turns,
    }
    return agent_markdown(agent, header)
