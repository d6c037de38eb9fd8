"""A scenario's world as settings, models and agent files."""

import dataclasses
from typing import Any

from assay.common.errors import CannotDrive
from assay.contract.world import Agent, Model, ModelProvider, Settings, World
from assay.drivers.kit import texts
from assay.drivers.kit.texts import without_none
from assay.provider import Provider

SETTING_NAMES = {
    "roles": "modelRoles",
    "role_storage": "modelRoleStorage",
    "role_tags": "modelTags",
    "cycle_order": "cycleOrder",
    "model_scope": "enabledModels",
    "disabled_providers": "disabledProviders",
    "disabled_agents": "task.disabledAgents",
    "ignored_skills": "skills.ignoredSkills",
    "fallback_chains": "retry.fallbackChains",
    "fallback": "retry.modelFallback",
    "parent_tier": "tier.openai",
    "child_tier": "tier.subagent",
    "parent_advisor": "advisor.enabled",
    "agent_models": "task.agentModelOverrides",
    "agent_tiers": "task.agentServiceTierOverrides",
    "agent_prewalk": "task.agentPrewalk",
    "agent_advisor": "task.agentAdvisor",
    "background": "async.enabled",
    "max_background_jobs": "async.maxJobs",
    "batch": "task.batch",
    "call_effort": "task.enableEffort",
    "max_effort": "task.maxEffort",
    "time_limit_ms": "task.maxRuntimeMs",
    "max_children": "task.maxConcurrency",
    "idle_limit_ms": "task.idleStopMs",
    "park_after_ms": "task.agentIdleTtlMs",
    "message_timeout_ms": "irc.timeoutMs",
    "request_budget": "task.softRequestBudget",
    "max_cost": "task.maxCost",
    "max_depth": "task.maxRecursionDepth",
    "max_retries": "retry.maxRetries",
    "agent_overrides": "task.agentOverrides",
    "isolation": "task.isolation.enabled",
    "apply_changes": "task.isolation.apply",
    "merge_mode": "task.isolation.merge",
    "tool_approval": "tools.approval",
    "compact_hard": "compaction.hard",
    "provider_caps": "providers.maxInFlightRequests",
    "workflow": "workflow.enabled",
    "capture_only": "workflow.captureOnly",
    "auto_integrate": "workflow.autoIntegrate",
    "checks": "workflow.checks",
    "max_repairs": "workflow.maxRepairs",
    "strict": "workflow.strict",
    "local_only": "workflow.localOnly",
    "approved_providers": "workflow.approvedProviders",
}
TOOL_NAMES = {"shell": "bash", "result": "yield", "language server": "lsp"}
ROLE_FLAGS = {"default": "--model", "smol": "--smol", "slow": "--slow", "plan": "--plan"}


def tool_names(tools: list[str]) -> list[str]:
    return [TOOL_NAMES.get(tool, tool) for tool in tools]


def dotted(layer: Settings) -> dict[str, Any]:
    values = without_none(dataclasses.asdict(layer))
    # A layer's list of disabled agents replaces that of the layer below, which enables the rest.
    enabled, disabled = values.pop("enabled_agents", None), layer.disabled_agents
    if enabled and (disabled is None or set(enabled) & set(disabled)):
        raise CannotDrive("an agent is enabled only by a list of disabled agents that lacks it")
    if values.pop("own_skills_off", False):
        # Sources of skills share one list with providers of models.
        values["disabled_providers"] = [*values.get("disabled_providers", []), "native"]
    if layer.tool_approval:
        values["tool_approval"] = {TOOL_NAMES.get(t, t): w for t, w in layer.tool_approval.items()}
    for agent, (level, tools) in (layer.agent_overrides or {}).items():
        values["agent_overrides"][agent] = {"thinkingLevel": level, "tools": tool_names(tools)}
    return {SETTING_NAMES[name]: value for name, value in values.items()}


def nested(layer: Settings) -> dict[str, Any]:
    return texts.nested(dotted(layer))


def from_nested(values: dict[str, Any]) -> Settings:
    def look_up(name: str) -> Any:
        value: Any = values
        for key in name.split("."):
            value = (value or {}).get(key)
        return value

    return Settings(**{field: look_up(name) for field, name in SETTING_NAMES.items()})


def flags(layer: Settings) -> list[str]:
    roles = layer.roles or {}
    if layer != Settings(roles=layer.roles) or roles.keys() - ROLE_FLAGS.keys():
        raise CannotDrive(f"flags can set only the roles {', '.join(ROLE_FLAGS)}")
    selectors = {role: s if isinstance(s, str) else ",".join(s) for role, s in roles.items()}
    return [word for role, selector in selectors.items() for word in (ROLE_FLAGS[role], selector)]


def providers(world: World, server: Provider) -> dict[str, Any]:
    return {name: _provider(provider, server) for name, provider in world.providers.items()}


def _provider(provider: ModelProvider, server: Provider) -> dict[str, Any]:
    credentials = {
        "key": {
            "apiKey": f"${provider.key_variable}" if provider.key_in_variable else provider.key
        },
        "none needed": {"auth": "none"},
        "not logged in": {},
        "command": {"apiKey": provider.key_command},
        "failing command": {"apiKey": "!false"},
    }
    url = f"http://{provider.remote_host}/v1" if provider.remote else server.url(provider.name)
    described: dict[str, Any] = {"baseUrl": url, **credentials[provider.credentials]}
    if provider.headers:
        described["headers"] = provider.headers
    if provider.listing is not None:
        several_formats = any("supported_endpoint_types" in each for each in provider.listing)
        described["discovery"] = {"type": "proxy" if several_formats else "openai-models-list"}
    if provider.models:
        described["models"] = [_model(model) for model in provider.models.values()]
    return described


def _model(model: Model) -> dict[str, Any]:
    cost = dict(zip(("input", "output", "cacheRead"), model.prices, strict=True))
    thinking = {"efforts": list(model.efforts)} if model.efforts else None
    return without_none(
        {
            "id": model.id,
            "contextWindow": model.window,
            "maxTokens": 4000,
            "thinking": thinking,
            "cost": cost if any(model.prices) else None,
        }
    )


def agent_file(agent: Agent) -> str:
    header = {
        "model": agent.model,
        "thinkingLevel": agent.effort,
        "blocking": agent.blocking,
        "autoloadSkills": agent.skills,
        "tools": agent.tools and tool_names(agent.tools),
        "spawns": agent.spawns,
        "output": agent.schema,
        "command": agent.command,
        "prewalk": agent.prewalk,
        "advisor": agent.advisor,
    }
    return texts.agent_markdown(agent, header)
