"""Pi's driver translates each input or refuses it. None of this launches Pi."""

import dataclasses
import json
import typing
from pathlib import Path

import pytest

from assay.common.errors import CannotDrive
from assay.contract import Build, actions
from assay.contract.actions import Assignment, Delegate, Finish, Send
from assay.contract.inquiries import Inquiry
from assay.contract.world import LAYERS, Agent, Model, ModelProvider, Probe, Settings, Skill, World
from assay.drivers.pi import PiDriver
from assay.provider import Answer, Exchange
from assay.stage import Bench, Stage

DRIVER = PiDriver()
SCHEMA = {"type": "object"}
RUN, OTHER_RUN = (f"{digit * 8}-0000-0000-0000-000000000000" for digit in "12")
ITEM = Assignment("Kid", "probe", "the task")
SECOND = Assignment("Other", "probe", "another task")
REFUSED = "refused"

#: For each field that no plain value of its type would do for, one that differs from the default.
SAMPLES = {
    "roles": {"default": "lab/decoy"},
    "model": "lab/decoy",
    "source": "user",
    "credentials": "command",
    "saved_with": "CRLF",
    "mode": "print",
    "root": "relocated",
    "tool_approval": {"write": "deny"},
    "agent_overrides": {"probe": ("high", ["read"])},
    "schema": SCHEMA,
    "efforts": ("max",),
    "models": {"other": Model("other")},
    "assignments": (SECOND,),
    "children": ("Other",),
    "child": "Other",
    "to": "Other",
    "providers": {"lab": ModelProvider("lab", "key")},
    "agents": [Agent("other")],
    "skills": [Skill("other", "A body.")],
    "layers": {"user": Settings()},
    "probe": Probe(),
    "argv": ("other",),
}
#: Values that ask for what Pi does anyway, so that there is nothing to translate.
MET_ALREADY = {
    "isolation": "a call may always ask for it",
    "park_after_ms": "a child's session ends when the child does",
    "language_server": "the driver claims that Pi starts none, which P02 puts to the test",
    "forks": "any call may ask for one",
    "mode_is_named": "it has one way to give each mode",
    "batch": "with one assignment, the two forms of a call are one",
}


def fields_of(*classes):
    return [
        pytest.param(kind, field, id=f"{kind.__name__}.{field.name}")
        for kind in classes
        for field in dataclasses.fields(kind)
        if field.name not in MET_ALREADY
    ]


def other_value(field, value):
    if field.name in SAMPLES:
        return SAMPLES[field.name]
    optional = typing.get_args(field.type) if "|" in str(field.type) else ()
    kind = optional[0] if optional else field.type
    plain = {bool: not value, int: 7, float: 7.0, list: ["other"], dict: {"other": "other"}}
    return plain.get(typing.get_origin(kind) or kind, "other")


class Launched(Exception):
    pass


@pytest.fixture(scope="module")
def shared_site(tmp_path_factory):
    build = Build("pi-subagents", ("pi",), parts={"package": "package"})
    with Stage(Bench(DRIVER, build, tmp_path_factory.mktemp("pi"), 5)) as stage:
        yield stage.site


@pytest.fixture
def site(shared_site):
    shared_site.provider.exchanges.clear()
    world = World(agents=[Agent("probe")], skills=[Skill("skill", "A body.")])
    return dataclasses.replace(shared_site, world=world)


def given_to_pi(site):
    """The files, the command line and the environment of a launch, and a call to delegate."""

    def launch(kind, *how):
        raise Launched(how)

    files = {}
    site.sandbox.launch, site.sandbox.write_changed = launch, files.update
    try:
        DRIVER.install(site)
        with pytest.raises(Launched) as launched:
            DRIVER.start(site).prompt("A prompt.")
    except CannotDrive:
        return REFUSED
    return files, launched.value.args, rendered(site, Delegate((ITEM,)))


def request(*messages, tools=("subagent",)):
    body = {"messages": list(messages), "tools": [{"function": {"name": name}} for name in tools]}
    return Exchange("lab", "/v1/chat/completions", {}, body, 0)


def told(child, text):
    return {"role": "tool", "tool_call_id": f"call_0_{child}", "content": text}


ACKNOWLEDGED = request(told("Kid", f"Async: a [{RUN}]"), told("Other", f"Async: a [{OTHER_RUN}]"))


def fitted(site, action, asked=ACKNOWLEDGED):
    return DRIVER.fit(Answer(tool_calls=(DRIVER.tool_call(action),)), asked, site)


def rendered(site, action):
    try:
        answer = fitted(site, action)
    except CannotDrive:
        return REFUSED
    # The name of a child travels in the id of the call.
    calls = [(each.name, each.arguments, each.id.split("_")[2:]) for each in answer.tool_calls]
    return answer.text, calls


@pytest.mark.parametrize(
    ("kind", "field"), fields_of(World, Agent, Skill, Probe, ModelProvider, Model)
)
def test_each_field_of_the_world_is_translated_or_refused(site, kind, field):
    world = site.world
    world.probe = Probe() if kind is Probe else None
    before = given_to_pi(site)
    owner = {
        World: world,
        Agent: world.agents[0],
        Skill: world.skills[0],
        Probe: world.probe,
        ModelProvider: world.provider("lab"),
        Model: world.model("decoy"),
    }[kind]

    setattr(owner, field.name, other_value(field, getattr(owner, field.name)))

    assert before != REFUSED
    assert given_to_pi(site) != before


@pytest.mark.parametrize("layer", LAYERS)
@pytest.mark.parametrize(("kind", "field"), fields_of(Settings))
def test_each_setting_of_each_layer_is_translated_or_refused(site, layer, kind, field):
    if "overlay" not in layer:
        site.world.layer(layer)
    before = given_to_pi(site)

    setattr(site.world.layer(layer), field.name, other_value(field, None))

    assert before != REFUSED
    assert given_to_pi(site) != before


@pytest.mark.parametrize(
    "probe", [Probe(wrap_write=True), Probe(smuggle="true")], ids=["wrap_write", "smuggle"]
)
def test_an_order_that_the_probe_cannot_follow_is_refused(site, probe):
    site.world.probe = probe

    assert given_to_pi(site) == REFUSED


def test_the_probe_reads_each_of_its_other_orders():
    folder = DRIVER.probe_path()
    source = "".join(path.read_text() for path in Path(folder).glob("*.js"))
    unread = {
        each.name for each in dataclasses.fields(Probe) if f"orders.{each.name}" not in source
    }

    assert unread == {"wrap_write", "smuggle", "by_flag"}


@pytest.mark.parametrize(
    "change", [{"resume": True}, {"only_tools": []}, {"layers": {"flags": Settings(batch=True)}}]
)
def test_the_sdk_refuses_what_only_the_command_line_has(site, change):
    vars(site.world).update(change, mode="sdk", layers=site.world.layers | change.get("layers", {}))

    assert given_to_pi(site) == REFUSED


@pytest.mark.parametrize("background", [False, True])
@pytest.mark.parametrize("siblings", [(), (SECOND,)], ids=["alone", "in a batch"])
@pytest.mark.parametrize(("kind", "field"), fields_of(Assignment))
def test_each_field_of_an_assignment_is_translated_or_refused(
    site, background, siblings, kind, field
):
    site.world.settings.background = background
    changed = dataclasses.replace(ITEM, **{field.name: other_value(field, False)})

    before, after = (rendered(site, Delegate((each, *siblings))) for each in (ITEM, changed))

    assert REFUSED != before != after


@pytest.mark.parametrize(("kind", "field"), fields_of(*typing.get_args(actions.Action)))
def test_each_field_of_an_action_is_translated_or_refused(site, kind, field):
    plain = {"assignments": (ITEM,), "assignment": ITEM, "children": ("Kid",), "argv": ("Kid",)}
    required = (each for each in dataclasses.fields(kind) if each.default is dataclasses.MISSING)
    action = kind(
        **{f.name: False if "bool" in str(f.type) else plain.get(f.name, "Kid") for f in required}
    )
    changed = dataclasses.replace(
        action, **{field.name: other_value(field, getattr(action, field.name))}
    )

    after = rendered(site, changed)

    assert after == REFUSED or after != rendered(site, action)


def test_a_message_to_the_supervisor_waits_only_if_it_is_asked_to(site):
    reasons = [fitted(site, Send(None, "Well?", wait)).tool_calls[0] for wait in (True, False)]

    assert [each.arguments["reason"] for each in reasons] == ["need_decision", "progress_update"]


def child_request(site, strict, *earlier):
    launch = fitted(site, Delegate((dataclasses.replace(ITEM, schema=SCHEMA, strict=strict),)))
    site.provider.exchanges.append(dataclasses.replace(request(), reply=launch))
    task = {"role": "user", "content": f"Task: {ITEM.text}"}
    return request(task, *earlier, tools=("structured_output",))


YIELDED = {
    "role": "assistant",
    "tool_calls": [{"id": "c", "function": {"name": "structured_output", "arguments": "{}"}}],
}


@pytest.mark.parametrize(
    ("earlier", "is_prose"), [((), True), ((YIELDED,), False)], ids=["prose", "a second yield"]
)
def test_a_permissive_schema_is_refused_once_a_child_falls_short_of_it(site, earlier, is_prose):
    def answer(strict):
        asked = child_request(site, strict, *earlier)
        try:
            prose = Answer("Prose.")
            return DRIVER.fit(prose, asked, site) if is_prose else fitted(site, Finish({}), asked)
        finally:
            site.provider.exchanges.clear()

    assert answer(strict=True)
    with pytest.raises(CannotDrive, match="permissive"):
        answer(strict=False)


def test_a_first_yield_is_the_same_under_either_kind_of_schema(site):
    answer = fitted(site, Finish({"a": 1}), child_request(site, strict=False))

    assert json.loads(answer.tool_calls[0].arguments_text) == {"value": {"a": 1}}


ENDED = told("Kid", f"Run fan-out: 1/64 used\nDone.\nMission: {OTHER_RUN} (completed)")


@pytest.mark.parametrize(
    "action", [Send("Kid", "More."), actions.Cancel(("Kid",)), actions.ReadResult("Kid")]
)
def test_the_model_asks_for_an_id_that_it_was_not_told(site, action):
    (inquiry,) = fitted(site, action, request(ENDED)).tool_calls
    shown = f"Runs:\n  {RUN} (single, completed)"
    answer = {"role": "tool", "tool_call_id": inquiry.id, "content": shown}
    (call,) = fitted(site, action, request(ENDED, answer)).tool_calls

    assert isinstance(inquiry, Inquiry)
    assert inquiry.arguments == {"action": "mission.show", "options": {"missionId": OTHER_RUN}}
    assert call.arguments["id"] == RUN


def test_an_id_that_asking_does_not_bring_is_not_made_up(site):
    with pytest.raises(CannotDrive, match="no id"):
        fitted(site, Send("Kid", "More."), request(ENDED, told("to_Kid", "No such mission.")))
