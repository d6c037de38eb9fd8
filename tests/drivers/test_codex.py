"""How the driver of Codex translates, in both directions. The messages here are made up."""

import json
import tomllib
from types import SimpleNamespace

import pytest

from assay.contract import Build, CannotDrive, Site, actions
from assay.contract.observations import Speaker, State
from assay.contract.world import Agent, World
from assay.drivers.codex import CodexDriver, configuration
from assay.provider import Exchange

DRIVER = CodexDriver()
TOOL = {"type": "function", "name": "exec_command", "parameters": {}}
PROMPT = {"role": "user", "content": "Begin."}


def request(*items, headers=None):
    return Exchange("lab", "/v1/responses", headers or {}, {"input": [*items], "tools": [TOOL]}, 0)


def site(world=None):
    return Site(Build("t", ("t",)), world or World(), None, SimpleNamespace(exchanges=[]))


def spawned(name, answer=None):
    call = {"type": "function_call", "call_id": name, "namespace": "collaboration"}
    call |= {"name": "spawn_agent", "arguments": json.dumps({"task_name": name})}
    output = answer or f'{{"task_name":"/root/{name}"}}'
    return call, {"type": "function_call_output", "call_id": name, "output": output}


def mail(name, words):
    text = f"Message Type: FINAL_ANSWER\nTask name: /root\nSender: /root/{name}\nPayload:\n{words}"
    return {"role": "user", "content": text}


@pytest.mark.parametrize(("fork", "turns"), [(False, "none"), (True, "all")])
def test_a_child_is_a_fork_only_if_that_is_asked_for(fork, turns):
    item = actions.Assignment("Kid", "probe", "Work.", fork=fork)

    (call,) = DRIVER.render([actions.Delegate((item,))], request(), site()).tool_calls

    assert (call.arguments["task_name"], call.arguments["fork_turns"]) == ("kid", turns)


@pytest.mark.parametrize(
    ("items", "states"),
    [
        (spawned("kid"), []),
        ((*spawned("kid"), mail("kid", "No Agent errored: here.")), [State.SUCCEEDED]),
        ((*spawned("kid"), mail("kid", "Agent errored: no.")), [State.FAILED]),
        (spawned("kid", "unknown agent_type"), [State.FAILED]),
    ],
)
def test_a_start_is_no_result_but_a_refusal_and_a_final_answer_are(items, states):
    told = DRIVER.results(request(PROMPT, *items))

    assert [(each.child, each.state) for each in told] == [("Kid", each) for each in states]


def test_the_model_waits_until_each_child_of_its_turn_has_answered():
    started = (PROMPT, *spawned("one"), *spawned("two"), mail("one", "Done."))

    (call,) = DRIVER.waiting_calls(request(*started), site())

    assert call.name == "collaboration.wait_agent"
    assert not DRIVER.waiting_calls(request(*started, mail("two", "Done.")), site())


def test_the_model_does_not_wait_for_children_in_the_background():
    world = World()
    world.settings.background = True

    assert not DRIVER.waiting_calls(request(PROMPT, *spawned("kid")), site(world))


def test_headers_tell_who_is_asking():
    compaction = {"x-codex-turn-metadata": '{"request_kind": "compaction"}'}
    title = {"x-codex-turn-metadata": '{"request_kind": "turn", "thread_source": "thread_title"}'}
    headers = ({}, {"x-openai-subagent": "x"}, {"x-openai-subagent": "x"} | compaction, title)

    speakers = [DRIVER.speaker(request(PROMPT, headers=each)) for each in headers]

    assert speakers == [Speaker.PARENT, Speaker.CHILD, Speaker.AUXILIARY, Speaker.AUXILIARY]


def test_the_only_list_of_tools_that_it_has_a_form_for_is_that_of_a_reader():
    reader = tomllib.loads(configuration.agent_file(Agent("probe", tools=["read"]), World()))

    assert reader["sandbox_mode"] == "read-only"
    with pytest.raises(CannotDrive, match="no list of tools"):
        configuration.agent_file(Agent("probe", tools=["read", "write"]), World())
