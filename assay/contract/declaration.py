"""What a driver says that it can express. The stage refuses all else, so nothing is dropped."""

import dataclasses
import difflib
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from assay.common.errors import CannotDrive
from assay.contract.actions import Action
from assay.contract.world import LAYERS, MODES, ModelProvider, Settings, World
from assay.provider import Protocol

#: What `Settings.roles` counts as while it holds no role but "default".
PARENT_MODEL_SETTING = "parent_model"
#: These have places of their own in a declaration.
_DECLARED_APART: dict[type, set[str]] = {World: {"mode", "mode_is_named", "layers"}}

_TAKEN_BY_ALL: dict[type, set[str]] = {World: {"providers", "agents"}, ModelProvider: {"models"}}


@dataclass(frozen=True, kw_only=True)
class Declaration:
    """The inputs that a driver hands on to its runtime. A scenario that uses another is NOT_RUN.

    It names inputs and not their values. For a value that the runtime has no form for, such as a
    role in place of a model, the driver raises `CannotDrive`. Raises `ValueError` for a name that
    does not exist.
    """

    #: What the runtime speaks to the provider. A request in any other is NOT_RUN too.
    protocols: Collection[Protocol]
    #: Of "rpc", "print", "terminal" and "sdk". Most scenarios use "rpc": a session for programs.
    modes: Collection[str] = ("rpc",)
    #: By layer, the fields of `Settings`. Every world has "parent_model", and `background` turned
    #: off, in the layer "user". A driver that takes no other value of those need not list them.
    settings: Mapping[str, Collection[str]] = field(default_factory=dict)
    #: Each class of action, and each of `World`, `Agent`, `Skill`, `ModelProvider`, `Model`,
    #: `Probe` and `Assignment`, with those of its optional fields that may differ from their
    #: defaults. Every driver takes a world's providers and agents, and a provider's models.
    fields: Mapping[type, Collection[str]] = field(default_factory=dict)
    #: Those of the settings and fields above that the runtime meets whatever their value, each with
    #: the reason. They need no translation, so `assay smoke` does not look for one. Where two have
    #: the same name, a field can be given with its class, as in `Delegate.batch`.
    met_anyway: Mapping[str, str] = field(default_factory=dict)
    #: Whether the result of a child in the background starts a turn of its idle parent. If not, the
    #: user asks for it, in the words `inquiries.NEWS`, and `waiting_calls` can fetch it.
    wakes_the_parent: bool = True
    #: Whether the runtime runs no hook before the first prompt.
    starts_with_a_prompt: bool = False
    #: Whether the runtime loads agents from a package. If not, `--extension` is refused.
    takes_packages: bool = True

    def __post_init__(self) -> None:
        settings = [*fields_of(Settings), PARENT_MODEL_SETTING]
        _refuse_unknown("mode", self.modes, MODES)
        _refuse_unknown("layer", self.settings, LAYERS)
        for names in self.settings.values():
            _refuse_unknown("setting", names, settings)
        for kind, names in self.fields.items():
            _refuse_unknown(f"field of {kind.__name__}", names, fields_of(kind))

    def undeclared_in(self, world: World) -> Iterator[str]:
        """Words for each input of a world that is not declared."""
        if world.mode not in self.modes:
            yield f"the mode {world.mode}"
        usual = World().layers
        for layer, settings in world.layers.items():
            if layer not in LAYERS:
                yield f"a layer called '{layer}'"
            yield from self.undeclared_settings(settings, layer, usual.get(layer))
        yield from self._undeclared_fields(world)

    def undeclared_settings(
        self, settings: Settings, layer: str, usual: Settings | None = None
    ) -> Iterator[str]:
        """The same for one layer, apart from what it has in common with `usual`."""
        declared = self.settings.get(layer, ())
        for name in fields_of(Settings):
            value = getattr(settings, name)
            if value is None or value == getattr(usual, name, None) or name in declared:
                continue
            is_model = name == "roles" and value.keys() == {"default"}
            if (called := PARENT_MODEL_SETTING if is_model else name) not in declared:
                yield f"the setting `{called}` in the layer '{layer}'"

    def undeclared_action(self, action: Action) -> Iterator[str]:
        """The same for an action."""
        if type(action) not in self.fields:
            yield f"the action `{type(action).__name__}`"
        yield from self._undeclared_fields(action)

    def _undeclared_fields(self, value: Any) -> Iterator[str]:
        if isinstance(value, dict | list | tuple):
            for each in value.values() if isinstance(value, dict) else value:
                yield from self._undeclared_fields(each)
        if not dataclasses.is_dataclass(value) or isinstance(value, type):
            return
        kind = type(value)
        declared = {*self.fields.get(kind, ()), *_TAKEN_BY_ALL.get(kind, ())}
        for each in dataclasses.fields(value):
            if each.name in _DECLARED_APART.get(kind, ()):
                continue
            given = getattr(value, each.name)
            if each.name not in declared and _default(each) not in (dataclasses.MISSING, given):
                yield f"`{kind.__name__}.{each.name}`"
            yield from self._undeclared_fields(given)


def refuse(undeclared: Iterable[str]) -> None:
    """Raises `CannotDrive` if there is any such input."""
    if inputs := list(dict.fromkeys(undeclared)):
        raise CannotDrive(f"the driver does not declare {', '.join(inputs)}")


def fields_of(kind: type, but: Collection[str] = ()) -> frozenset[str]:
    """The names of a class's fields, for a driver that takes all or nearly all of them."""
    return frozenset(each.name for each in dataclasses.fields(kind)) - set(but)


def _default(described: "dataclasses.Field[Any]") -> Any:
    factory = described.default_factory
    return described.default if factory is dataclasses.MISSING else factory()


def _refuse_unknown(what: str, names: Collection[str], known: Collection[str]) -> None:
    if isinstance(names, str):
        raise ValueError(f"{names!r} must be in a list, a set or a tuple")
    for name in sorted(set(names) - set(known)):
        close = difflib.get_close_matches(name, known, n=1)
        raise ValueError(
            f"there is no {what} `{name}`" + "".join(f"; did you mean `{c}`?" for c in close)
        )
