"""Things that the runtime accepts or passes over, and that this policy does not."""

import graphlib
from collections.abc import Iterator
from dataclasses import dataclass

from deputy.config import Config
from deputy.config.settings import Selector, entries
from deputy.routing import roles


@dataclass(frozen=True)
class Finding:
    rule: str
    subjects: tuple[str, ...]
    message: str

    def __str__(self) -> str:
        return f"{self.rule}: {self.message} (This rule is workflow policy, not the runtime's.)"


def lint(config: Config) -> list[Finding]:
    return [*_aliases(config), *_cycles(config.settings.model_roles), *_skills(config)]


def _selectors(config: Config) -> Iterator[tuple[str, Selector]]:
    settings = config.settings
    for setting, selectors in (
        ("modelRoles", settings.model_roles),
        ("retry.fallbackChains", settings.retry.fallback_chains),
        ("task.agentModelOverrides", settings.task.agent_model_overrides),
        ("task.agentPrewalk", settings.task.agent_prewalk),
        ("task.agentAdvisor", settings.task.agent_advisor),
    ):
        yield from ((f"{setting}.{key}", selector) for key, selector in selectors.items())
    for agent in config.agents.values():
        for selector in (agent.model, agent.prewalk, agent.advisor):
            if not isinstance(selector, bool):
                yield agent.path, selector


def _aliases(config: Config) -> Iterator[Finding]:
    for place, selector in _selectors(config):
        for entry in entries(selector):
            found = roles.alias(entry, config.settings.model_roles)
            if found and not entry.startswith("@"):
                message = f"{place} has {entry}; write @{''.join(found)}."
                yield Finding("old-spelling", (entry,), message)
            elif not found and entry.startswith("@"):
                yield Finding("unknown-role", (entry,), f"{place} has {entry}, which is no role.")


def _cycles(model_roles: roles.Roles) -> Iterator[Finding]:
    def followed_by(role: str) -> list[str]:
        aliases = (roles.alias(entry, model_roles) for entry in roles.meaning(role, model_roles))
        return [found[0] for found in aliases if found]

    graph = {role: followed_by(role) for role in (*model_roles, *roles.BUILT_IN)}
    while True:
        try:
            graphlib.TopologicalSorter(graph).prepare()
            return
        except graphlib.CycleError as error:
            cycle = error.args[1][::-1]
            yield Finding("role-cycle", tuple(cycle[1:]), " -> ".join(f"@{r}" for r in cycle) + ".")
            graph[cycle[0]] = [role for role in graph[cycle[0]] if role != cycle[1]]


def _skills(config: Config) -> Iterator[Finding]:
    for agent in config.agents.values():
        for name in entries(agent.autoload_skills):
            if name not in config.skills:
                state = "filtered" if name in config.found_skills else "missing"
                message = f"{agent.path} autoloads the skill {name}, which is {state}."
                yield Finding(f"{state}-skill", (name,), message)
