"""Which model an agent runs on, at what effort and tier. Nothing in this package does any I/O."""

import fnmatch
import re
from dataclasses import dataclass

import msgspec
from msgspec.structs import replace

from deputy.config import Config
from deputy.config.agents import Agent
from deputy.config.models import Model, models_of
from deputy.config.settings import Effort, Selector, entries
from deputy.errors import DeputyError
from deputy.routing import effort, roles
from deputy.routing.effort import CoarseEffort
from deputy.routing.selectors import Choice, choose, parse_level

__all__ = ["CoarseEffort", "Route", "is_of_openai", "route_child", "route_companion", "route_main"]

#: Alone in an agent file, these mean the parent's model and not the configured default.
FOLLOW_PARENT = (["default"], ["@default"], ["pi/default"], ["*"], ["inherit"])
_OPENAI_FAMILY = re.compile(r"(^|/)(gpt-\d|o\d)", re.IGNORECASE)


class Route(msgspec.Struct, frozen=True, rename="camel"):
    #: As `provider/id`.
    model: str
    effort: Effort | None = None
    upstream: str | None = None
    #: The role that was first asked for. It outlasts every fallback.
    role: str | None = None
    #: The service tier for models of the OpenAI family.
    tier: str | None = None
    is_fallback: bool = False
    fallbacks: tuple["Route", ...] = ()

    def after_failure(self) -> "Route":
        return replace(self.fallbacks[0], is_fallback=True, fallbacks=self.fallbacks[1:])

    @property
    def tier_on_the_wire(self) -> str | None:
        return self.tier if is_of_openai(self.model) and self.tier not in ("none", "auto") else None


@dataclass(frozen=True)
class _Wish:
    selector: Selector
    parent_model: str = ""
    coarse: CoarseEffort | None = None
    #: For patterns that give none.
    level: str | None = None
    cap: Effort = "max"


def route_main(config: Config, selector: str | None = None) -> Route:
    """The main session's route: to a model that the user names, or else to the default."""
    route = _route(config, _Wish(selector or _starting_selector(config)))
    return _with_tier(route, config.settings.tier.openai)


def route_child(
    config: Config,
    agent: Agent,
    parent: Route,
    coarse: CoarseEffort | None = None,
    use_tier_override: bool = True,
) -> Route:
    settings = config.settings
    override = settings.task.agent_model_overrides.get(agent.name, ())
    own = () if entries(agent.model) in FOLLOW_PARENT else agent.model
    # The first source that stands for anything wins, even if no model then matches it.
    sources = (each for each in (override, own) if roles.expand(each, settings.model_roles))
    level = parse_level(agent.thinking_level or "")
    wish = _Wish(next(sources, roles.PARENT), parent.model, coarse, level, settings.task.max_effort)
    route = _route(config, wish)
    own_tier = (
        settings.task.agent_service_tier_overrides.get(agent.name) if use_tier_override else None
    )
    tier = own_tier or settings.tier.subagent
    if tier == "inherit":
        return _with_tier(route, parent.tier)
    # An agent's own tier was chosen for its first model, and follows it into no other family.
    return _with_tier(route, None if own_tier and not is_of_openai(route.model) else tier)


def route_companion(config: Config, selector: str, child: Route) -> Route | None:
    """The route of a child's advisor or prewalk target, if there is such a model."""
    wish = _Wish(selector, level=child.effort, cap=config.settings.task.max_effort)
    try:
        return _route(config, wish)
    except DeputyError:
        return None


def _starting_selector(config: Config) -> str:
    settings = config.settings
    if settings.enabled_models:
        scope = [
            model.name
            for pattern in settings.enabled_models
            for model in config.models.values()
            if any(fnmatch.fnmatchcase(name, pattern) for name in (model.name, model.entry.id))
        ]
        default = _choices(config, _Wish("@default"))
        if not (default and default[0].model.name in scope):
            return ",".join(scope or settings.enabled_models)
    if not settings.model_roles.get("default"):
        if len(config.models) == 1:
            return next(iter(config.models))
        if not config.models:
            raise DeputyError("No model is chosen, and no provider has one. Is its server running?")
        some = ", ".join(list(config.models)[:10])
        advice = "run `deputy config modelRoles.default MODEL`, or pass --model"
        raise DeputyError(f"No model is chosen: {advice}. The providers have: {some}.")
    return "@default"


def _choices(config: Config, wish: _Wish) -> list[Choice]:
    # Matched among the disabled too, or a pattern for one of those could match something else.
    known = models_of(config.providers | config.configured_providers, config.listings).values()
    patterns = roles.expand(wish.selector, config.settings.model_roles)
    found = (choose(pattern, known) for pattern in patterns if pattern != roles.PARENT)
    choices = [choice for choice in found if choice and choice.model.name in config.models]
    parent = config.models.get(wish.parent_model) if roles.PARENT in patterns else None
    return choices or ([Choice(parent)] if parent else [])


def _route(config: Config, wish: _Wish) -> Route:
    model_roles, retry = config.settings.model_roles, config.settings.retry
    role = roles.first_role(wish.selector, model_roles)
    choices = _choices(config, wish)
    if not choices:
        patterns = ", ".join(roles.expand(wish.selector, model_roles) or entries(wish.selector))
        raise DeputyError(f"No model of an enabled provider matches {patterns}.")
    first, *others = choices
    if not effort.fits(first.model, wish.cap):
        raise DeputyError(f"{first.model.name} has no effort within task.maxEffort={wish.cap}.")
    asked = wish.coarse and effort.from_coarse(first.model, wish.coarse)
    start = _step(first.model, asked or first.level or wish.level, first.upstream, role, wish.cap)
    chain = retry.fallback_chains.get(role or "default", retry.fallback_chains.get("default", ()))
    spares = others or _choices(config, _Wish(chain, wish.parent_model))
    fallbacks = [
        _step(
            spare.model, spare.level or start.effort or wish.level, spare.upstream, role, wish.cap
        )
        for spare in spares
        if retry.model_fallback and effort.fits(spare.model, wish.cap)
    ]
    return replace(
        start, fallbacks=tuple(each for each in dict.fromkeys(fallbacks) if each != start)
    )


def _step(
    model: Model, level: str | None, upstream: str | None, role: str | None, cap: Effort
) -> Route:
    return Route(model.name, effort.nearest(model, level, cap), upstream, role)


def _with_tier(route: Route, tier: str | None) -> Route:
    fallbacks = tuple(replace(each, tier=tier) for each in route.fallbacks)
    return replace(route, tier=tier, fallbacks=fallbacks)


def is_of_openai(model: str) -> bool:
    return bool(_OPENAI_FAMILY.search(model))
