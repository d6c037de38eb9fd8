"""For each input that a driver declares, worlds and actions that differ in that input alone."""

import dataclasses
import typing
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from assay.contract import Declaration, actions
from assay.contract.declaration import PARENT_MODEL_SETTING
from assay.contract.world import (
    DEFAULT_PROVIDER,
    PARENT_MODEL,
    Agent,
    Model,
    ModelProvider,
    Probe,
    Settings,
    Skill,
    World,
)

AGENT, OTHER_MODEL = "plain", "lab/decoy"
_SCHEMA = {"type": "object", "properties": {"sample": {"type": "string"}}}
#: By name, for those whose type does not say what a value looks like.
_VALUES: dict[str, Any] = {
    "roles": {"default": PARENT_MODEL, "smol": OTHER_MODEL},
    "role_storage": "project",
    "role_tags": {"smol": {"name": "Sample"}},
    "fallback_chains": {PARENT_MODEL: [OTHER_MODEL]},
    "agent_overrides": {AGENT: ("low", ["read"])},
    "agent_models": {AGENT: OTHER_MODEL},
    "tool_approval": {"write": "deny"},
    "merge_mode": "branch",
    "source": "user",
    "root": "relocated",
    "credentials": "command",
    "saved_with": "CRLF",
    "headers": {"x-sample": "sample"},
    "listing": [{"id": "sample"}],
    "efforts": ("low", "high"),
    "probe": Probe(),
    "schema": _SCHEMA,
    "data": {"sample": "sample"},
    **{key: {AGENT: "off"} for key in ("agent_tiers", "agent_prewalk", "agent_advisor")},
    **dict.fromkeys(("model", "prewalk", "advisor"), OTHER_MODEL),
    **{key: [OTHER_MODEL] for key in ("model_scope", "fallback_models")},
    **dict.fromkeys(("effort", "max_effort"), "low"),
    **{key: ["read"] for key in ("tools", "only_tools")},
    **{key: [AGENT] for key in ("disabled_agents", "enabled_agents")},
}


@dataclass
class Case:
    world: World
    #: What the parent is to do.
    action: actions.Action


@dataclass(frozen=True)
class Sample:
    input: str
    without: Case
    #: One for each value that is tried.
    with_it: list[Case]


def samples(declares: Declaration, child: str) -> Iterator[Sample]:
    """`child` is the name of one that the parent has started."""
    for layer, names in declares.settings.items():
        for name in sorted({*names} - {*declares.met_anyway}):
            cases = [_with_setting(layer, name, each, child) for each in _values(Settings, name)]
            without = _with_setting(layer, "batch", None, child)
            yield Sample(f"the setting `{name}` in the layer '{layer}'", without, cases)
    for kind, names in declares.fields.items():
        for name in sorted({*names} & _optional(kind)):
            if {name, f"{kind.__name__}.{name}"} & {*declares.met_anyway}:
                continue
            cases = [_with_fields(kind, {name: each}, child) for each in _values(kind, name)]
            yield Sample(f"`{kind.__name__}.{name}`", _with_fields(kind, {}, child), cases)


def _optional(kind: type) -> set[str]:
    unset = dataclasses.MISSING
    fields = dataclasses.fields(kind)
    return {each.name for each in fields if (each.default, each.default_factory) != (unset, unset)}


def _values(kind: type, name: str) -> list[Any]:
    if name == PARENT_MODEL_SETTING:
        return [{"default": OTHER_MODEL}]
    if (kind, name) == (World, "skills"):
        return [[Skill("sample", "Sample.")]]
    if (kind, name) == (actions.Assignment, "effort"):
        return ["lo"]
    if name in _VALUES:
        return [_VALUES[name]]
    hint = str(typing.get_type_hints(kind)[name])
    if "bool" in hint:
        return [True, False]
    if "int" in hint or "float" in hint:
        return [7000]
    return [["sample"] if "list" in hint else "sample"]


def _plain(child: str) -> Case:
    world = World(agents=[Agent(AGENT)])
    return Case(world, actions.Delegate((actions.Assignment(f"{child}x", AGENT, "Work."),)))


def _with_setting(layer: str, name: str, value: Any, child: str) -> Case:
    case = _plain(child)
    setattr(case.world.layer(layer), "roles" if name == PARENT_MODEL_SETTING else name, value)
    return case


def _with_fields(kind: type, values: dict[str, Any], child: str) -> Case:
    case = _plain(child)
    world, call = case.world, case.action
    assert isinstance(call, actions.Delegate)
    if kind is Skill:
        world.skills.append(Skill("sample", "Sample."))
    if kind is Probe:
        world.probe = Probe()
    parts: dict[type, Any] = {
        World: world,
        Agent: world.agents[0],
        Skill: next(iter(world.skills), None),
        Probe: world.probe,
        ModelProvider: world.providers[DEFAULT_PROVIDER],
        Model: world.model(PARENT_MODEL),
        actions.Assignment: call.assignments[0],
    }
    if kind in parts:
        vars(parts[kind]).update(values)
        return case
    started: dict[type, Any] = {actions.Send: actions.Send(child, "Sample."), type(call): call}
    return Case(world, dataclasses.replace(started.get(kind) or kind(), **values))
