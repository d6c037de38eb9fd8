"""Settings, and how their layers combine."""

from collections.abc import Iterable
from typing import Annotated, Any

from msgspec import Meta, field

from deputy.config.files import Section, convert

#: One selector, a comma list of them, or an array of either.
Selector = str | tuple[str, ...]
Positive = Annotated[int, Meta(ge=1)]


class TaskSettings(Section, frozen=True):
    batch: bool = True
    enable_effort: bool = False
    max_concurrency: Positive = 32
    #: 0 means no limit.
    max_runtime_ms: Annotated[int, Meta(ge=0)] = 0
    agent_model_overrides: dict[str, Selector] = field(default_factory=dict)


class AsyncSettings(Section, frozen=True):
    enabled: bool = True
    max_jobs: Positive = 256


class WorkflowSettings(Section, frozen=True):
    enabled: bool = False


class Settings(Section, frozen=True):
    model_roles: dict[str, Selector] = field(default_factory=dict)
    task: TaskSettings = field(default_factory=TaskSettings)
    background: AsyncSettings = field(default_factory=AsyncSettings, name="async")
    workflow: WorkflowSettings = field(default_factory=WorkflowSettings)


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
