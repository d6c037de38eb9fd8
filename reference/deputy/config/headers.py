"""An agent's header in the words of any runtime, as deputy's own fields.

A restriction holds, or the file is refused. Where deputy cannot make it as fine, it makes it
coarser: `Bash(git:*)` gives no shell at all.
"""

import difflib
import re
from collections.abc import Callable, Iterator
from typing import Any

from deputy.config.type_definitions import as_json_schema
from deputy.errors import DeputyError

#: Keys are compared in lower case, without `-` and `_`.
_SPELLINGS = {
    **{key.lower(): key for key in ("thinkingLevel", "autoloadSkills", "maxTurns")},
    **{key: key for key in ("name", "description", "model", "prewalk", "advisor", "blocking")},
    **{key: key for key in ("output", "spawns", "command")},
    **dict.fromkeys(("thinking", "effort", "reasoningeffort"), "thinkingLevel"),
    **dict.fromkeys(("steps", "maxsteps"), "maxTurns"),
    "skills": "autoloadSkills",
    "allowedagents": "spawns",
}
_ALLOWING = ("tools", "allowedtools")
_DENYING = ("disallowedtools", "excludetools", "deniedtools", "disabledtools")
_RULES = ("permission", "permissions")
_MODES = ("permissionmode", "sandboxmode")
_RESTRICTING = (*_ALLOWING, *_DENYING, *_RULES, *_MODES, "readonly", "isolation", "maxturns")
#: The modes that take nothing away.
_OPEN_MODES = ("default", "acceptedits", "auto", "bypasspermissions", "dangerfullaccess")
_TOOLS = {
    "read": ("read", "readfile"),
    "write": ("write", "writefile"),
    "edit": ("edit", "multiedit", "replace"),
    "bash": ("bash", "shell", "runshellcommand"),
    "task": ("task", "agent", "subagent"),
}
_OWN_TOOL = {name: own for own, names in _TOOLS.items() for name in names}


def fields_of(header: dict[str, Any], warn: Callable[[str], None]) -> dict[str, Any]:
    """Raises `DeputyError` for a restriction that would not hold."""
    reader = _Reader(warn)
    for key, value in header.items():
        reader.take(key, value)
    return reader.fields()


class _Reader:
    def __init__(self, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._fields: dict[str, Any] = {}
        self._denied: list[str] = []

    def fields(self) -> dict[str, Any]:
        is_limited = self._denied or self._fields.keys() & {"tools", "maxTurns"}
        if self._fields.get("command") and is_limited:
            raise DeputyError("deputy cannot hold another program to tools or turns")
        # Code can do all that these can.
        if {"bash", "write", "edit"} & {*self._denied}:
            self._denied.append("eval")
        return self._fields | {"deniedTools": self._denied}

    def take(self, key: str, value: Any) -> None:
        plain = _plain(key)
        if plain in _ALLOWING and isinstance(value, dict):
            self._take_rules(key, value)
        elif plain in _ALLOWING:
            # Whoever leaves the list blank has not asked for every tool.
            self._allow(list(self._allowed(key, value)))
        elif value is None:
            return
        elif plain in _SPELLINGS:
            self._set(_SPELLINGS[plain], value)
        elif plain in _DENYING:
            self._denied += [self._whole(key, *each) for each in _listed(key, value)]
        elif plain in _RULES and isinstance(value, dict):
            self._take_rules(key, value)
        elif (plain == "readonly" and value is True) or (
            plain in _MODES and _plain(value) in ("plan", "readonly")
        ):
            self._allow(["read"])
        elif plain == "isolation" and value == "worktree":
            self._fields["isolated"] = True
        elif value is False or (plain in _MODES and _plain(value) in _OPEN_MODES):
            self._warn(f"`{key}` is ignored")
        elif plain in (*_RESTRICTING, "hooks", "disable", "disabled"):
            raise DeputyError(f"deputy cannot hold an agent to this `{key}`")
        elif close := difflib.get_close_matches(plain, _RESTRICTING, n=1, cutoff=0.85):
            raise DeputyError(f"`{key}` looks like a misspelt restriction, `{close[0]}`")
        else:
            self._warn(f"`{key}` is ignored")

    def _set(self, field: str, value: Any) -> None:
        if field == "output" and isinstance(value, dict):
            value = as_json_schema(value)
        # YAML reads a bare `off` as false.
        self._fields[field] = "off" if (field, value) == ("thinkingLevel", False) else value

    def _allow(self, tools: list[str]) -> None:
        """Of two lists, only what is on both."""
        self._fields["tools"] = [each for each in tools if each in self._fields.get("tools", tools)]

    def _allowed(self, key: str, value: Any) -> Iterator[str]:
        for tool, rule in _listed(key, value):
            if tool == "task" and rule:
                self._fields["spawns"] = rule
            elif rule:
                self._warn(f"`{key}`: it gets no {tool}, which deputy cannot limit to {rule}")
                continue
            yield tool

    def _take_rules(self, key: str, rules: dict[Any, Any]) -> None:
        """`{"*": deny, read: allow}`, `{write: false}`, or `{deny: [Bash]}`."""
        allowed = [_own(name) for name, rule in rules.items() if _is_open(rule)]
        for name, rule in rules.items():
            if name in ("deny", "ask"):
                self._denied += [self._whole(key, *each) for each in _listed(key, rule)]
            elif name == "*" and not _is_open(rule):
                self._allow(allowed)
            elif name != "allow" and not _is_open(rule):
                is_plain = rule in (False, "deny")
                self._denied.append(self._whole(key, _own(name), None if is_plain else str(rule)))
                # There, this one rule is for all tools that change a file.
                self._denied += ["write"] * (name == "edit")

    def _whole(self, key: str, tool: str, rule: str | None) -> str:
        if tool not in _TOOLS and (
            close := difflib.get_close_matches(_plain(tool), _TOOLS, 1, 0.75)
        ):
            raise DeputyError(f"`{key}`: {tool} looks like a misspelt {close[0]}")
        if rule:
            self._warn(f"`{key}`: it gets no {tool} at all, in place of the rule {rule}")
        return tool


def _is_open(rule: Any) -> bool:
    return all(map(_is_open, rule.values())) if isinstance(rule, dict) else rule in (True, "allow")


def _listed(key: str, value: Any) -> Iterator[tuple[str, str | None]]:
    """Each tool of a list or a line, with what it has in brackets."""
    items = [] if value is None else value if isinstance(value, list) else [value]
    if not all(isinstance(each, str) for each in items):
        raise DeputyError(f"`{key}` must be a list of tools")
    for name, rule in re.findall(
        r"([^\s,()]+)(?:\s*\(((?:[^()]|\([^()]*\))*)\)?)?", ",".join(items)
    ):
        yield _own(name), None if rule.strip() in ("", "*") else rule


def _own(tool: object) -> str:
    return _OWN_TOOL.get(_plain(tool), str(tool))


def _plain(word: object) -> str:
    return re.sub("[-_ ]", "", str(word).lower())
