"""Where each target's driver is: built in, or behind an entry point of an installed package."""

import importlib.util
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from assay.common import digests
from assay.common.errors import InputError

GROUP = "assay.drivers"
BUILT_IN = {
    "reference": "assay.drivers.reference:ReferenceDriver",
    "omp": "assay.drivers.omp:OmpDriver",
    "pi-subagents": "assay.drivers.pi:PiDriver",
    "claude-code": "assay.drivers.claude_code:ClaudeCodeDriver",
    "codex": "assay.drivers.codex:CodexDriver",
    "opencode": "assay.drivers.opencode:OpencodeDriver",
    "gemini-cli": "assay.drivers.gemini_cli:GeminiDriver",
}


def target_names() -> list[str]:
    return [*BUILT_IN, *sorted({each.name.lower() for each in _installed()} - BUILT_IN.keys())]


def entry_point(name: str) -> EntryPoint:
    # First, so that no package can change what the name of a built-in target means.
    if name in BUILT_IN:
        return EntryPoint(name, BUILT_IN[name], GROUP)
    found = {each.value: each for each in _installed() if each.name.lower() == name}
    if not found:
        raise InputError(f"unknown target {name!r}; the targets are {', '.join(target_names())}")
    if len(found) > 1:
        raise InputError(f"two drivers are called {name}: {' and '.join(found)}; uninstall one")
    return next(iter(found.values()))


def outside_places(name: str) -> list[Path]:
    """The top package of a driver that is installed and not built in, found without importing."""
    if name in BUILT_IN or name not in target_names():
        return []
    spec = importlib.util.find_spec(entry_point(name).module.partition(".")[0])
    places = (spec.submodule_search_locations or [spec.origin or ""]) if spec else []
    return [Path(place) for place in places if place]


def outside_digest(name: str) -> str | None:
    places = outside_places(name)
    return digests.of_listing(("", digests.of_tree(each)) for each in places) if places else None


@cache
def _installed() -> list[EntryPoint]:
    return list(entry_points(group=GROUP))
