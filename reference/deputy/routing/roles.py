"""Roles, and the aliases that name them: `@role`, and the older `pi/role` and `*`."""

import re
from collections.abc import Mapping

from deputy.config.settings import Selector
from deputy.routing.selectors import entries, parse_level

Roles = Mapping[str, Selector]

BUILT_IN = ("default", "smol", "slow", "vision", "plan", "commit", "tiny", "task", "advisor")
#: Stands for the model that the parent is on.
PARENT = "<parent>"

_ALIAS = re.compile(r"(?:@|pi/)(?P<role>.+)|\*")


def alias(entry: str, roles: Roles) -> tuple[str, str] | None:
    """The role and the `:level` of an entry. What names no role is an ordinary pattern."""
    name, colon, level = entry.rpartition(":")
    name, suffix = (name, f":{level}") if colon and parse_level(level) else (entry, "")
    match = _ALIAS.fullmatch(name)
    role = match and (match["role"] or "default")
    return (role, suffix) if role and (role in BUILT_IN or role in roles) else None


def first_role(selector: Selector, roles: Roles) -> str | None:
    return next((found[0] for entry in entries(selector) if (found := alias(entry, roles))), None)


def meaning(role: str, roles: Roles) -> list[str]:
    """A role's entries or, where it is unset, what it follows."""
    if configured := entries(roles.get(role, ())):
        return configured
    if role == "advisor":
        return ["@slow" if roles.get("slow") else PARENT]
    return {"smol": ["@default"], "slow": ["@default"], "tiny": ["@smol"]}.get(role, [])


def expand(selector: Selector, roles: Roles) -> list[str]:
    """The patterns that a selector stands for, in order. A role counts once, so cycles end."""
    patterns: list[str] = []
    seen: set[str] = set()
    waiting = [(entry, "") for entry in reversed(entries(selector))]
    while waiting:
        entry, outer_level = waiting.pop()
        if (found := alias(entry, roles)) is None:
            patterns.append(entry + outer_level)
        elif (role := found[0]) not in seen:
            seen.add(role)
            waiting += [(each, outer_level or found[1]) for each in reversed(meaning(role, roles))]
    return patterns
