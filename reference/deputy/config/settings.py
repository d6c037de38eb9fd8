"""Settings, and how their layers combine."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from msgspec import Meta, field

from deputy.config.files import Section, convert

#: One selector, a comma list of them, or an array of either.
Selector = str | tuple[str, ...]
Effort = Literal["minimal", "low", "medium", "high", "xhigh", "max"]
Tier = Literal["none", "auto", "default", "flex", "scale", "priority"]
ChildTier = Literal["inherit", Tier]
Positive = Annotated[int, Meta(ge=1)]


def entries(selector: Selector) -> list[str]:
    text = selector if isinstance(selector, str) else ",".join(selector)
    return [entry.strip() for entry in text.split(",") if entry.strip()]


class IsolationSettings(Section, frozen=True):
    enabled: bool = False
    apply: bool = True
    merge: Literal["patch", "branch"] = "patch"


class TaskSettings(Section, frozen=True):
    isolation: IsolationSettings = field(default_factory=IsolationSettings)
    batch: bool = True
    enable_effort: bool = False
    max_effort: Effort = "max"
    max_concurrency: Positive = 32
    #: 0 means no limit.
    max_runtime_ms: Annotated[int, Meta(ge=0)] = 0
    idle_stop_ms: Annotated[int, Meta(ge=0)] = 0
    soft_request_budget: Annotated[int, Meta(ge=0)] = 200
    max_cost: Annotated[float, Meta(ge=0)] = 0
    max_recursion_depth: Annotated[int, Meta(ge=0)] = 2
    #: By agent, `thinkingLevel` and `tools`. A mistake in one is a warning, so they are not typed.
    agent_overrides: dict[str, dict[str, Any]] = field(default_factory=dict)
    disabled_agents: tuple[str, ...] = ()
    agent_model_overrides: dict[str, Selector] = field(default_factory=dict)
    agent_service_tier_overrides: dict[str, ChildTier] = field(default_factory=dict)
    #: "on", "off" or a selector, by agent.
    agent_prewalk: dict[str, str] = field(default_factory=dict)
    agent_advisor: dict[str, str] = field(default_factory=dict)


class AsyncSettings(Section, frozen=True):
    enabled: bool = True
    max_jobs: Positive = 256


class AdvisorSettings(Section, frozen=True):
    enabled: bool = False


class RetrySettings(Section, frozen=True):
    max_retries: Annotated[int, Meta(ge=0)] = 4
    model_fallback: bool = True
    fallback_chains: dict[str, tuple[str, ...]] = field(default_factory=dict)


class TierSettings(Section, frozen=True):
    openai: Tier = "none"
    subagent: ChildTier = "inherit"


class SkillSettings(Section, frozen=True):
    ignored_skills: tuple[str, ...] = ()


class ToolSettings(Section, frozen=True):
    approval: dict[str, Literal["allow", "prompt", "deny"]] = field(default_factory=dict)


class ProviderSettings(Section, frozen=True):
    #: By provider. One that is not named has no limit.
    max_in_flight_requests: dict[str, Positive] = field(default_factory=dict)


class MessageSettings(Section, frozen=True):
    timeout_ms: Positive = 120_000


class RoleTag(Section, frozen=True):
    name: str


class WorkflowSettings(Section, frozen=True):
    enabled: bool = False
    strict: bool = False
    local_only: bool = False
    approved_providers: tuple[str, ...] | None = None
    capture_only: bool = False
    auto_integrate: bool = False
    checks: tuple[Annotated[str, Meta(pattern=r"\S")], ...] = ()
    max_repairs: Annotated[int, Meta(ge=0)] = 2


class Settings(Section, frozen=True):
    model_roles: dict[str, Selector] = field(default_factory=dict)
    model_role_storage: Literal["global", "project"] = "global"
    model_tags: dict[str, RoleTag] = field(default_factory=dict)
    cycle_order: tuple[str, ...] = ("smol", "default", "slow")
    enabled_models: tuple[str, ...] = ()
    disabled_providers: tuple[str, ...] = ()
    packages: tuple[str, ...] = ()
    #: Read from the user's own file alone. If it is set, no other project's files are read.
    trusted_projects: tuple[str, ...] | None = None
    providers: ProviderSettings = field(default_factory=ProviderSettings)
    task: TaskSettings = field(default_factory=TaskSettings)
    background: AsyncSettings = field(default_factory=AsyncSettings, name="async")
    advisor: AdvisorSettings = field(default_factory=AdvisorSettings)
    retry: RetrySettings = field(default_factory=RetrySettings)
    tier: TierSettings = field(default_factory=TierSettings)
    skills: SkillSettings = field(default_factory=SkillSettings)
    irc: MessageSettings = field(default_factory=MessageSettings)
    tools: ToolSettings = field(default_factory=ToolSettings)
    workflow: WorkflowSettings = field(default_factory=WorkflowSettings)
    #: What a migration found and could not place. Nothing reads it.
    unrecognized: dict[str, str] = field(default_factory=dict)


def combine(layers: Iterable[tuple[object, dict[str, Any]]]) -> Settings:
    """Combines (origin, values) pairs, lowest first. Maps merge by key; all else replaces."""
    combined: dict[str, Any] = {}
    for origin, values in layers:
        # Checked one by one, so that the error can name the layer at fault.
        convert(values, Settings, origin)
        combined = _merge(combined, values)
    return convert(combined, Settings, "settings")


def _merge(lower: dict[str, Any], upper: dict[str, Any]) -> dict[str, Any]:
    merged = dict(lower)
    for key, value in upper.items():
        both_maps = isinstance(value, dict) and isinstance(lower.get(key), dict)
        merged[key] = _merge(lower[key], value) if both_maps else value
    return merged
