"""Which model an agent runs on, and at what effort. Nothing here does any I/O."""

from dataclasses import dataclass
from typing import Literal

from deputy.config import Config
from deputy.config.agents import Agent
from deputy.config.models import Effort, Model
from deputy.config.settings import Selector
from deputy.errors import DeputyError

CoarseEffort = Literal["lo", "med", "hi"]


@dataclass(frozen=True)
class Route:
    model: Model
    effort: Effort | None = None
    role: str | None = None


def route_main(config: Config, selector: Selector | None = None) -> Route:
    selector = selector or config.settings.model_roles.get("default")
    if not selector:
        raise DeputyError("no model is chosen: set modelRoles.default or pass --model")
    return _route(config, selector, None)


def route_child(config: Config, agent: Agent, parent: Route, effort: CoarseEffort | None) -> Route:
    override = config.settings.task.agent_model_overrides.get(agent.name, ())
    for selector in (override, agent.model):
        if _expand(config, selector):
            return _route(config, selector, effort)
    return _route(config, parent.model.name, effort)


def _entries(selector: Selector) -> list[str]:
    text = selector if isinstance(selector, str) else ",".join(selector)
    return [entry.strip() for entry in text.split(",") if entry.strip()]


def _expand(config: Config, selector: Selector) -> list[str]:
    roles = config.settings.model_roles
    return [
        name
        for entry in _entries(selector)
        for name in (_entries(roles.get(entry[1:], ())) if entry.startswith("@") else [entry])
    ]


def _route(config: Config, selector: Selector, coarse: CoarseEffort | None) -> Route:
    role = next((entry[1:] for entry in _entries(selector) if entry.startswith("@")), None)
    for name in _expand(config, selector):
        for model in config.models:
            if name in (model.name, model.entry.id):
                return Route(model, _effort(model, coarse), role)
    raise DeputyError(f"No model in models.toml matches {', '.join(_entries(selector))}")


def _effort(model: Model, coarse: CoarseEffort | None) -> Effort | None:
    levels = model.entry.thinking.efforts
    if not levels:
        return None
    if coarse:
        return levels[{"lo": 0, "med": (len(levels) - 1) // 2, "hi": -1}[coarse]]
    return "high" if "high" in levels else levels[-1]
