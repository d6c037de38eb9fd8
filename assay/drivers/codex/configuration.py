"""A scenario's world as Codex's settings, its catalogue of models and its agent files."""

import shlex
from typing import Any

import tomlkit

from assay.contract import CannotDrive, Site
from assay.contract.world import (
    DEFAULT_PROVIDER,
    Agent,
    Model,
    ModelProvider,
    Selector,
    Settings,
    World,
    server_tool,
)
from assay.drivers.kit.programs import is_before
from assay.drivers.kit.texts import DESCRIPTION, nested, without_none

SERVER = "probe"
#: Each of these would reach for a server, or take seconds.
OFFLINE = {
    "check_for_update_on_startup": False,
    "analytics.enabled": False,
    "tui.show_tooltips": False,
    "features.plugins": False,
    "features.shell_snapshot": False,
}
#: Its sandbox mounts over folders that it makes and removes in each place that may be written. In
#: /tmp, one Codex removes those of another, whose command then fails as if it were forbidden.
OWN_TEMP = {"sandbox_workspace_write": {"exclude_slash_tmp": True}}
_USUAL = {"sandbox_mode": "danger-full-access", "approval_policy": "never"}
_SANDBOXES = {"allow": "danger-full-access", "prompt": "read-only", "deny": "read-only"}
#: Its own limit of three is too low for the scenarios with many children.
MANY = {"agents.max_threads": 64}
#: The oldest release that the driver has been seen to work with by the keys under `[agents]`.
PRESENT_KEYS = "0.169.0"


def split_model(selector: Selector) -> tuple[str, str]:
    provider, slash, model = str(selector).partition("/")
    if not slash or not set(model).isdisjoint(",: "):
        raise CannotDrive(f"Codex takes one model's id, and not {selector}")
    return provider, model


def has_rules(world: World) -> bool:
    return any(layer.tool_approval for layer in world.layers.values())


def shell_rule(world: World) -> str:
    """A rule is about a program. What it allows runs outside the sandbox. Patches do not."""
    asks = any(
        (each.tool_approval or {}).get("shell") == "prompt" for each in world.layers.values()
    )
    return f'prefix_rule(pattern = ["sh"], decision = "{"prompt" if asks else "allow"}")\n'


def user_settings(site: Site) -> dict[str, Any]:
    world = site.world
    # A login shell would set PATH afresh, without the commands of the scenario.
    values: dict[str, Any] = OFFLINE | {"allow_login_shell": False, "disable_paste_burst": True}
    values |= {} if site.as_found else _USUAL
    values |= {} if world.default_limits else MANY
    providers = {name: _provider(each, site) for name, each in world.providers.items()}
    values |= _dotted(world.settings)
    if is_before(site.build, PRESENT_KEYS):
        values = _in_older_keys(values, world)
    whole = nested(values) | {"model_providers": providers}
    if world.mcp_server:
        server = {"command": world.mcp_server[0], "args": world.mcp_server[1:], "required": True}
        whole["mcp_servers"] = {SERVER: server | {"default_tools_approval_mode": "approve"}}
    return whole | {"model_provider": DEFAULT_PROVIDER}


def _in_older_keys(values: dict[str, Any], world: World) -> dict[str, Any]:
    if any("task" in (each.roles or {}) for each in world.layers.values()):
        raise CannotDrive(f"Codex is known to have a default for children only from {PRESENT_KEYS}")
    if any(each.max_children for name, each in world.layers.items() if name != "user"):
        raise CannotDrive(f"before {PRESENT_KEYS}, the driver sets a cap only in the user's file")
    # Otherwise a call cannot name an agent.
    older: dict[str, Any] = {"hide_spawn_agent_metadata": False}
    if cap := values.pop("agents.max_threads", None):
        # The main agent counts as one.
        older["max_concurrent_threads_per_session"] = cap + 1
    return values | {"features.multi_agent_v2": older}


def settings(layer: Settings) -> dict[str, Any]:
    return nested(_dotted(layer))


def _dotted(layer: Settings) -> dict[str, Any]:
    roles = {role: split_model(each) for role, each in (layer.roles or {}).items()}
    if roles.keys() - {"default", "task"} or {p for p, _ in roles.values()} - {DEFAULT_PROVIDER}:
        raise CannotDrive("Codex has a main model and one for children, both of one provider")
    rules = layer.tool_approval or {}
    if rules.keys() - {"write", "shell"}:
        raise CannotDrive("Codex has rules only for writing and for the shell")
    values = {
        "model": roles.get("default", (None, None))[1],
        "agents.default_subagent_model": roles.get("task", (None, None))[1],
        "agents.max_threads": layer.max_children,
        "agents.max_depth": layer.max_depth,
        "sandbox_mode": _SANDBOXES.get(rules.get("write", "")),
        "features.shell_tool": rules["shell"] != "deny" if "shell" in rules else None,
        "approval_policy": "on-request" if "prompt" in rules.values() else None,
    }
    return without_none(values)


def key_variables(site: Site) -> dict[str, str]:
    """An older release logs a key that is in its settings, which would fail every scenario."""
    if not is_before(site.build, PRESENT_KEYS):
        return site.world.key_variables
    return {each.key_variable: each.key for each in site.world.providers.values()}


def _provider(provider: ModelProvider, site: Site) -> dict[str, Any]:
    retries = site.world.settings.max_retries
    entry: dict[str, Any] = {
        "name": provider.name,
        "base_url": site.provider.url(provider.name),
        "http_headers": provider.headers or None,
        # It retries a request within each retry of a stream, so the two would multiply.
        "request_max_retries": None if retries is None else 0,
        "stream_max_retries": retries,
    }
    if provider.credentials == "command":
        program, *arguments = shlex.split(provider.key_command[1:])
        entry["auth"] = {"command": program, "args": arguments}
    elif provider.credentials != "key":
        raise CannotDrive("Codex is only driven with a key")
    elif provider.key_variable in key_variables(site):
        entry["env_key"] = provider.key_variable
    else:
        entry["experimental_bearer_token"] = provider.key
    return without_none(entry)


def catalogue_entry(model: Model) -> dict[str, Any]:
    """The model decides which tools Codex offers. These are marked as its own recent ones are."""
    return {
        "slug": model.id,
        "display_name": model.id,
        "supported_reasoning_levels": [{"effort": e, "description": e} for e in model.efforts],
        "shell_type": "shell_command",
        "visibility": "list",
        "supported_in_api": True,
        "priority": 1,
        "context_window": model.window,
        "base_instructions": "You are a coding agent.",
        "support_verbosity": False,
        "supports_reasoning_summaries": bool(model.efforts),
        "supports_parallel_tool_calls": True,
        "truncation_policy": {"mode": "tokens", "limit": 10000},
        "experimental_supported_tools": [],
        "apply_patch_tool_type": "freeform",
        "multi_agent_version": "v2",
    }


def agent_file(agent: Agent, world: World) -> str:
    provider, model = (None, None) if agent.model in (None, "@task") else split_model(agent.model)
    values: dict[str, Any] = {
        "name": agent.name,
        "description": DESCRIPTION,
        "developer_instructions": agent.prompt,
        "model": model,
        "model_provider": None if provider == DEFAULT_PROVIDER else provider,
        "model_reasoning_effort": agent.effort,
    }
    if agent.tools is not None:
        own = [each for each in agent.tools if each.startswith(server_tool(""))]
        if {*agent.tools} - {"read", "task", *own}:
            raise CannotDrive("an agent of Codex has no list of tools; it can only be read-only")
        values["sandbox_mode"] = "read-only"
        if world.mcp_server and not own:
            server = {"command": world.mcp_server[0], "args": world.mcp_server[1:]}
            values["mcp_servers"] = {SERVER: server | {"enabled": False}}
    text = tomlkit.dumps(without_none(values))
    forms = {
        "": text,
        "a byte-order mark": f"\ufeff{text}",
        "CRLF": text.replace("\n", "\r\n"),
        "a colon in the description": text.replace(DESCRIPTION, "Use when: asked"),
        "an unclosed bracket": text.replace(f'"{DESCRIPTION}"', "[draft"),
        # A TOML file is all header, and so this is the string that has no end.
        "no header end": text.replace(f'{DESCRIPTION}"', DESCRIPTION),
    }
    if agent.saved_with not in forms:
        raise CannotDrive(f"a file in TOML cannot be saved with {agent.saved_with}")
    return forms[agent.saved_with]
