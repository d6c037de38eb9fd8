"""A reason leads with what the target said, whichever runtime's habits it has."""

import json

import pytest

from assay.contract import Build
from assay.drivers import driver_for
from assay.evidence import store
from assay.evidence.model import Launch
from assay.provider import Exchange
from assay.sandbox import PipeProcess
from assay.stage import Bench, Stage, complaints
from faulty import deputy_with

CAUSE = "No model selected"
EVENTS = [
    {"type": "error", "message": CAUSE},
    {"type": "error", "error": {"code": 1, "message": CAUSE}},
    {"type": "result", "is_error": True, "result": CAUSE},
    {"type": "turn.failed", "error": {"message": CAUSE}},
    {"type": "end", "message": {"role": "assistant", "errorMessage": CAUSE}},
    {"type": "tool_end", "isError": True, "result": {"content": [{"text": CAUSE}]}},
    {"type": "user", "message": {"content": [{"is_error": True, "content": CAUSE}]}},
]
OUTPUTS = {
    CAUSE: f"\x1b[31m{CAUSE}\x1b[0m",
    "KeyError: 'x'": "Traceback:\n  File 'a'\n    raise error\nKeyError: 'x'",
    "TypeError: no": "a.js:1\n  throw error\n\nTypeError: no\n    at a.js:1\n\nNode.js v24",
    "app: unknown flag --x": "app: unknown flag --x\nusage: app [--y]",
    "\\x1b]0;title\\x07 goodbye": "\x1b]0;title\x07 goodbye",
}


@pytest.fixture
def stage(tmp_path):
    with Stage(
        Bench(driver_for("reference"), Build("reference", ("/x/y",)), tmp_path, 60)
    ) as stage:
        yield stage


def say(stage, out="", err=""):
    argv = ["sh", "-c", 'printf "%s\\n" "$1"; printf %s "$2" >&2', "sh", out, err]
    how = Launch("rpc", None, str(stage.sandbox.repo))
    stage.sandbox.launch(PipeProcess, argv, {}, how).finished()


@pytest.mark.parametrize("event", EVENTS)
def test_an_error_event_leads(stage, event):
    say(stage, json.dumps(event) + '\n{"type": "end", "error": null, "isError": false}')

    assert complaints.leading(stage, "waited") == f"{CAUSE} (the target's error event); waited"


@pytest.mark.parametrize("line", OUTPUTS)
def test_the_telling_line_of_the_error_output_leads(stage, line):
    say(stage, err=OUTPUTS[line])

    assert complaints.leading(stage, "waited") == f"{line} (the target's error output); waited"


def test_what_has_been_judged_or_is_no_complaint_explains_nothing(stage):
    say(stage, json.dumps(EVENTS[0]), "Error: on purpose")
    assert complaints.leading(stage, "waited", complaints.mark(stage)) == "waited"

    say(stage, json.dumps({"type": "message", "text": "an error of judgement"}))
    assert complaints.leading(stage, "waited") == "waited"


def test_a_notice_of_a_target_that_got_to_work_is_no_cause(stage):
    stage.provider.exchanges.append(Exchange("lab", "/v1/chat/completions", {}, {}, 0))

    say(stage, err="[app:new_model] assuming a window of 1m tokens")
    assert complaints.leading(stage, "waited") == "waited"

    say(stage, err="could not load a.md\n[app:new_model] assuming a window of 1m tokens")
    assert complaints.leading(stage, "waited").startswith("could not load a.md (")


def test_a_held_child_does_not_hide_why_another_never_started(cli, tmp_path):
    copy = "                self._copy(ROOT)\n"
    only_once = """\
                if vars(type(self)).get("is_taken"):
                    raise GitError("fatal: no second copy")
                type(self).is_taken = True
"""
    command = deputy_with(tmp_path, edit=("deputy/isolation/__init__.py", copy, only_once + copy))
    name = "In patch mode, one of two conflicting children lands and the other is kept"

    cli("run", "--command", command, "--scenario", name, "--out", "run", ASSAY_PATIENCE="3")

    scenarios = store.read_run(cli.folder / "run").records["G01"].scenarios
    [scenario] = (each for each in scenarios if each.name == name)
    assert (scenario.status, scenario.failure.kind) == ("FAIL", "hung")
    assert "fatal: no second copy (the result of Kid" in scenario.reason
