"""Each field of a world or an action changes what the target is given, or is refused."""

import copy
import dataclasses
import runpy
import typing
from pathlib import Path
from types import SimpleNamespace

import pytest

from assay.common.errors import CannotDrive
from assay.contract import Build, Site, actions
from assay.contract.actions import Assignment
from assay.contract.declaration import refuse
from assay.contract.world import Agent, Model, ModelProvider, Probe, Settings, Skill, World
from assay.drivers.omp import OmpDriver
from assay.drivers.reference import ReferenceDriver
from assay.provider import Exchange

EXAMPLE = Path(__file__).parents[2] / "examples/driver/assay_pi_example.py"
DRIVERS = {
    "reference": ReferenceDriver(),
    "omp": OmpDriver(),
    "example": runpy.run_path(str(EXAMPLE))["PiExampleDriver"](),
}
#: What deputy is without being told, or says that it lacks.
ALWAYS = {
    ("reference", "compact_hard"),
    ("reference", "park_after_ms"),
    ("reference", "optional_tools"),
    ("reference", "language_server"),
    ("reference", "forks"),
    # It only matters to a driver that has more than one way to give the mode.
    *((target, "mode_is_named") for target in ("reference", "omp", "example")),
}
#: For the fields whose type does not say what they may hold.
SAMPLES = {
    "providers": {"other": ModelProvider("other", "key")},
    "layers": {"user": Settings(max_depth=3)},
    "roles": {"smol": "lab/other"},
    "agent_overrides": {"a": ("low", ["read"])},
    "saved_with": "CRLF",
    "mode": "terminal",
    "root": "relocated",
    "probe": Probe(),
}
ONE = Assignment("Kid", "fast", "text")


def sample(kind):
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin is typing.Literal:
        return arguments[1]
    if origin in (list, tuple):
        return origin([sample(arguments[0])])
    if origin is dict:
        return {"other": sample(arguments[1])}
    if arguments:
        return sample(arguments[0])
    if dataclasses.is_dataclass(kind):
        return plain(kind)
    return {bool: True, int: 7, float: 7.0}.get(kind, "other")


def plain(kind):
    if kind is Assignment:
        return copy.copy(ONE)
    if kind is actions.StartWorker:
        return kind(ONE.agent, copy.copy(ONE))
    missing = dataclasses.MISSING
    needed = (f for f in dataclasses.fields(kind) if f.default is f.default_factory is missing)
    return kind(**{field.name: sample(field.type) for field in needed})


def another(value, field):
    now = getattr(value, field.name)
    if isinstance(now, bool):
        return not now
    new = copy.deepcopy(SAMPLES.get(field.name, sample(field.type)))
    if new != now:
        return new
    return dataclasses.replace(new, text="more") if isinstance(new, Assignment) else new * 2


class Launched(Exception):
    pass


def given(driver, world):
    """The files and the launch that a world comes to."""
    files, root = {}, Path("/sandbox")

    def launch(*arguments):
        raise Launched(*arguments)

    sandbox = SimpleNamespace(
        **{"root": root, "home": root / "home", "repo": root / "repo"},
        **{"write": files.__setitem__, "write_changed": files.update, "launch": launch},
        log=SimpleNamespace(path=root / "log"),
    )
    build = Build("target", ("run",), parts={"package": str(EXAMPLE.parent)})
    site = Site(build, world, sandbox, SimpleNamespace(url=lambda name: f"http://host/{name}"))
    refuse(driver.declares.undeclared_in(world))
    driver.install(site)
    with pytest.raises(Launched) as launched:
        driver.start(site).prompt("text")
    return files, launched.value.args


def world_with(place, mode):
    world = World(mode=mode)
    match place:
        case "world":
            return world, world
        case "agent":
            world.agents.append(Agent("a"))
            return world, world.agents[0]
        case "skill":
            world.skills.append(Skill("s", "body"))
            return world, world.skills[0]
        case "probe":
            world.probe = Probe()
            return world, world.probe
        case "provider":
            return world, world.provider("lab")
        case "model":
            return world, world.model("decoy")
    return world, world.layer(place)


PLACES = {
    **{"world": World, "agent": Agent, "skill": Skill, "probe": Probe},
    **{"provider": ModelProvider, "model": Model},
    **dict.fromkeys(("user", "project", "first overlay", "flags", "unheard of"), Settings),
}


@pytest.mark.parametrize("mode", ["rpc", "sdk"])
@pytest.mark.parametrize("target", DRIVERS)
def test_no_field_of_a_world_is_dropped(target, mode):
    dropped, translated = [], 0
    for place, kind in PLACES.items():
        try:
            before = given(DRIVERS[target], world_with(place, mode)[0])
        except CannotDrive:
            continue
        for field in dataclasses.fields(kind):
            after, part = world_with(place, mode)
            setattr(part, field.name, another(part, field))
            try:
                same = before == given(DRIVERS[target], after)
            except CannotDrive:
                continue
            translated += not same
            # A provider's name is also its key in the world, where a driver may take it from.
            redundant = (place, field.name) == ("provider", "name")
            if same and (target, field.name) not in ALWAYS and not redundant:
                dropped.append(f"{place}: {field.name}")

    assert dropped == []
    assert translated or (target == "example" and mode != "rpc")


def variants(action):
    for field in dataclasses.fields(action):
        yield field.name, dataclasses.replace(action, **{field.name: another(action, field)})
        for inner in dataclasses.fields(Assignment) if "assignment" in field.name else ():
            one = dataclasses.replace(ONE, **{inner.name: another(ONE, inner)})
            value = one if field.name == "assignment" else (one,)
            yield inner.name, dataclasses.replace(action, **{field.name: value})


@pytest.mark.parametrize("target", DRIVERS)
def test_no_field_of_an_action_is_dropped(target):
    def call(action):
        refuse(DRIVERS[target].declares.undeclared_action(action))
        words = DRIVERS[target].render([action], Exchange("lab", "/", {}, {}, 0), None)
        calls = [(c.name, c.arguments, c.id.startswith("call_") or c.id) for c in words.tool_calls]
        return words.text, calls

    dropped = set()
    flat = actions.Delegate((ONE,), batch=False)
    for action in [flat, *map(plain, typing.get_args(actions.Action))]:
        for name, variant in variants(action):
            try:
                if call(variant) == call(action):
                    dropped.add(f"{type(action).__name__}.{name}")
            except CannotDrive:
                continue

    # deputy names a pool's workers itself and has one list. It and OMP address an owner by name.
    moot = {
        "reference": {"EvalPool.name", "ListChildren.parked", "Send.upwards"},
        "omp": {"Send.upwards"},
    }
    assert dropped == moot.get(target, set())


@pytest.mark.parametrize("target", ["reference", "omp"])
def test_the_probe_reads_each_of_its_orders(target):
    files = DRIVERS[target].probe_path().glob("[ie]*.*")
    source = "".join(path.read_text() for path in files)

    assert [f.name for f in dataclasses.fields(Probe) if f.name not in source] == ["by_flag"]


@pytest.mark.parametrize("server", [{"mcp_server": ["serve"]}, {"language_server": "serve"}])
def test_a_server_leaves_omps_project_settings_alone(server):
    world = World(**server)
    world.layer("project").max_depth = 7

    files, _ = given(DRIVERS["omp"], world)

    assert '"maxRecursionDepth": 7' in files[Path("/sandbox/repo/.omp/config.yml")]
    assert '"xdev": false' in files[Path("/sandbox/home/.omp/agent/config.yml")]
