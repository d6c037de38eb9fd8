"""How the driver of opencode reads requests and writes agents. The messages here are made up."""

import json

import pytest
import yaml

from assay.contract.observations import Speaker, State
from assay.contract.world import Agent
from assay.drivers.opencode import OpencodeDriver, configuration
from assay.provider import Exchange

DRIVER = OpencodeDriver()
TOOL = {"type": "function", "function": {"name": "read", "parameters": {}}}
CHILD = {"x-parent-session-id": "ses_1"}


def request(*messages, tools=(TOOL,), headers=None):
    body = {"messages": list(messages), "tools": list(tools)}
    return Exchange("lab", "/v1/chat/completions", headers or {}, body, 0)


def launched(answer):
    function = {"name": "task", "arguments": json.dumps({"description": "Kid"})}
    call = {"role": "assistant", "tool_calls": [{"id": "c", "function": function}]}
    return call, {"role": "tool", "tool_call_id": "c", "content": answer}


@pytest.mark.parametrize(
    ("answer", "states"),
    [
        ('<task id="ses_2" state="completed">\nIt was cancelled.', [State.SUCCEEDED]),
        ('<task id="ses_2" state="running">', []),
        ("Subagent failed (task_id: ses_2): no.\nIt was cancelled.", [State.FAILED]),
        ("Tool execution aborted", [State.CANCELLED]),
    ],
)
def test_only_the_first_line_of_an_answer_gives_the_state(answer, states):
    assert [each.state for each in DRIVER.results(request(*launched(answer)))] == states


def test_a_child_without_tools_is_told_from_a_request_for_its_title():
    environment = {"role": "system", "content": "<env>here</env>"}

    assert DRIVER.speaker(request()) is Speaker.PARENT
    assert DRIVER.speaker(request(environment, tools=(), headers=CHILD)) is Speaker.CHILD
    assert DRIVER.speaker(request(tools=(), headers=CHILD)) is Speaker.AUXILIARY


def test_a_list_of_tools_is_rules_that_first_deny_all():
    text = configuration.agent_file(Agent("probe", tools=["read", "shell"]), None)

    rules = list(yaml.safe_load(text.split("---\n")[1])["permission"].items())

    assert (rules[0], rules[-2:]) == (("*", "deny"), [("read", "allow"), ("bash", "allow")])
