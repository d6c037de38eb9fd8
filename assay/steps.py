"""`given`, `when` and `then` for step definitions.

In a pattern, `"{name}"` matches quoted text, `{name:d}` a whole number, `{name:list}` quoted items
such as `"a", "b" and "c"`, and `{name:one|other}` one of those phrases. `{name:child}` matches
`the child of "agent"`, which gives the agent's name, or `that child`, which gives None.
"""

import re
from collections.abc import Callable
from typing import Any, Literal

import pytest_bdd

Definition = Callable[..., None]

_FIELD = re.compile(r"\{(\w+)(?::([^}]+))?\}")
_QUOTED = re.compile(r'"([^"]*)"')
_KINDS: dict[str | None, tuple[str, Callable[[str], Any]]] = {
    None: (r'[^"]*', str),
    "child": (
        r'that child|the child of "[^"]*"',
        lambda text: (_QUOTED.findall(text) or [None])[0],
    ),
    "d": (r"\d+", int),
    "list": (r'"[^"]*"(?:(?:, | and | or )"[^"]*")*', _QUOTED.findall),
}


def _define(
    kind: Literal["given", "when", "then"], pattern: str
) -> Callable[[Definition], Definition]:
    regex, converters, position = "", {}, 0
    for field in _FIELD.finditer(pattern):
        matcher, converters[field[1]] = _KINDS.get(field[2]) or (field[2], str)
        regex += f"{re.escape(pattern[position : field.start()])}(?P<{field[1]}>{matcher})"
        position = field.end()
    parser = pytest_bdd.parsers.re(regex + re.escape(pattern[position:]))
    return pytest_bdd.step(parser, kind, converters=converters)


def given(pattern: str) -> Callable[[Definition], Definition]:
    return _define("given", pattern)


def when(pattern: str) -> Callable[[Definition], Definition]:
    return _define("when", pattern)


def then(pattern: str) -> Callable[[Definition], Definition]:
    return _define("then", pattern)
