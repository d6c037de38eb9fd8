"""Roles, and the aliases that name them: `@role`, and the older `pi/role` and `*`."""

import re
from collections.abc import Mapping

from deputy.config.settings import Selector, entries
from deputy.routing.selectors import parse_level

Roles = Mapping[str, Selector]

BUILT_IN = ("default", "smol", "slow", "vision", "plan", "commit", "tiny", "task", "advisor")
#: Where these lead nowhere or in a circle, they end at the parent's model.
NEVER_EMPTY = ("smol", "slow", "tiny", "advisor")
#: Stands for the model that the parent is on, if no other pattern matches.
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
    follows = {"smol": "@default", "slow": "@default", "tiny": "@smol"}
    if roles.get("slow"):
        follows["advisor"] = "@slow"
    return entries(roles.get(role, ())) or entries(follows.get(role, ()))


def expand(selector: Selector, roles: Roles) -> list[str]:
    """The patterns that a selector stands for, in order. A role is followed once, so this ends."""
    patterns: list[str] = []
    first_pattern: dict[str, list[str]] = {}
    #: The roles being followed: each one's entries left, its level, and where its patterns start.
    path = {"": (iter(entries(selector)), "", 0)}
    while path:
        role, (remaining, level, start) = next(reversed(path.items()))
        last_resort = [PARENT] if role in NEVER_EMPTY else []
        if (entry := next(remaining, None)) is None:
            patterns += last_resort if len(patterns) == start else []
            first_pattern[path.popitem()[0]] = patterns[start : start + 1]
        elif (found := alias(entry, roles)) is None:
            patterns.append(entry + level)
        elif found[0] in path:
            patterns += last_resort
        elif found[0] in first_pattern:
            patterns += first_pattern[found[0]]
        else:
            path[found[0]] = (iter(meaning(found[0], roles)), level or found[1], len(patterns))
    return list(dict.fromkeys(patterns))
