"""Ways to a PASS that is not earned, and to a FAIL that is ours, on copies of the reference."""

import importlib
import json
import shlex
import shutil
import sys

import pytest
from msgspec.structs import replace

from assay.contract import TargetRequest
from assay.evidence.model import Status
from assay.runner import blame
from assay.runner.plan import Job, Plan
from assay.runner.verdicts import verdicts
from assay.suite import load_suite
from assay.suite.faults import installed_folder
from assay.targets import obtain, scratch_folder
from assay.targets.identity import identify

STEPS = """\
import dataclasses, signal, threading
from assay.contract.actions import Write
from assay.common.errors import CannotDrive
from assay.provider import Answer
from assay.released.adapter import of_today
from assay.steps import given, then, when

@then('there is no file "{name}"')
def absent(stage, name):
    stage.check.equal("whether it exists", False, (stage.sandbox.repo / name).exists())

@when('the parent writes the file "{name}"')
def write(stage, name):
    stage.prompt(stage.cast.reply(Write(name, "text")))

@when("the parent says something")
def speak(stage):
    stage.prompt(Answer("Something."))

@given("the driver's {member:fit|speaker} raises {error:CannotDrive|KeyError}")
def broken(stage, member, error):
    def fail(*arguments):
        raise {"CannotDrive": CannotDrive, "KeyError": KeyError}[error]("no words for it")
    swap(stage, **{member: fail})

@given("the driver's calls {flaw:have a wrong type|have an unknown key|name an unknown tool}")
def misfit(stage, flaw):
    def fit(self, answer, request, site):
        calls = tuple(map(spoil, answer.tool_calls))
        return dataclasses.replace(answer, tool_calls=calls)
    def spoil(call):
        if call.name != "task":
            return call
        if "tool" in flaw:
            return dataclasses.replace(call, name="subagent")
        if "type" in flaw:
            return dataclasses.replace(call, arguments={"tasks": "one", "context": ""})
        (item,) = call.arguments["tasks"]
        item = {"kind" if key == "agent" else key: value for key, value in item.items()}
        return dataclasses.replace(call, arguments=call.arguments | {"tasks": [item]})
    swap(stage, fit=fit)

@given("the driver's fit keeps nothing but the words")
def forgetful(stage):
    swap(stage, fit=lambda self, answer, *_: Answer(answer.text, answer.tool_calls))

def swap(stage, **members):
    stage.driver = stage.cast._driver = of_today(type("Odd", (type(stage.driver),), members)())

@then("the first reply to that child was cut")
def was_cut(stage):
    stage.check.equal("its first request", "cut", stage.child().requests[0].state)

@then("a step slips by {slip:returning False|a generator|a list|an assert}")
def slips(stage, slip):
    holds = {"a generator": (False for _ in "x"), "a list": [True, False]}.get(slip, True)
    stage.check.that("something", holds, "true", "false")
    assert slip != "an assert"
    return slip != "returning False"

@given("a misspelt setting")
def misspelt(stage):
    stage.world.settings.agent_model = {}

@then("a step only looks")
def looks(stage):
    stage.requests(stage.child())

@then("a step of ours raises")
def raises(stage):
    {}["missing"]  # The line that is blamed.

@then("a step {how:never ends|never ends, and takes no signal}")
def endless(stage, how):
    if "signal" in how:
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])
        signal.signal(signal.SIGALRM, signal.SIG_IGN)
    threading.Event().wait()
"""
AGENT = 'Given an agent "probe"'
WILL_WRITE = 'And "probe" will write the file "made.txt", then finish'
DELEGATE = 'When the parent delegates to "probe"'
ABSENT = 'Then there is no file "made.txt"'
SUCCEEDS = "Then that child succeeds"
#: For each scenario, its steps, its status and some words of its reason.
OWN = {
    "Early": ([AGENT, WILL_WRITE, DELEGATE, ABSENT], Status.FAIL, "whether it exists"),
    "Early, in the background": (
        [AGENT, "And children run in the background", WILL_WRITE, DELEGATE, ABSENT],
        Status.FAIL,
        "whether it exists",
    ),
    "Early, after a close": (
        [AGENT, "And children run in the background", WILL_WRITE, DELEGATE,
         "And the session is closed", ABSENT],
        Status.FAIL,
        "whether it exists",
    ),
    "Early, for a grandchild": (
        [AGENT, 'And an agent "boss" that may spawn "probe"', WILL_WRITE,
         'And "boss" will start "probe", one by one, through eval',
         'When the parent delegates to "boss"', ABSENT],
        Status.FAIL,
        "whether it exists",
    ),
    "Early, for the parent": (
        ['When the parent writes the file "made.txt"', ABSENT], Status.FAIL, "whether it exists"
    ),
    "Tried, and denied": (
        [AGENT, "And the write tool is denied", WILL_WRITE, DELEGATE, ABSENT], Status.PASS, ""
    ),
    "The parent only speaks": (["When the parent says something", ABSENT], Status.PASS, ""),
    "Held on purpose": (
        [AGENT, 'And "probe" will be held, then write the file "made.txt" and finish',
         DELEGATE, ABSENT],
        Status.PASS,
        "",
    ),
    "Refused, as a step says": (
        ['Given an agent "other"', WILL_WRITE, DELEGATE,
         'Then the delegation is refused for "unknown agent"', ABSENT],
        Status.PASS,
        "",
    ),
    "Refused by mistake": (
        ['Given an agent "other"', WILL_WRITE, DELEGATE, ABSENT], Status.UNKNOWN, "0 of its 2"
    ),
    "Never delegated to": (
        [AGENT, WILL_WRITE, "When the parent takes another turn", ABSENT],
        Status.UNKNOWN,
        'the child of "probe" was given 0 of its 2',
    ),
    "A misspelt agent": (
        [AGENT, 'When the parent delegates to "prober"', ABSENT], Status.UNKNOWN, "made no request"
    ),
    "A Given for a misspelt agent": (
        [AGENT, 'And the call to "porbe" asks for isolation', DELEGATE, ABSENT],
        Status.UNKNOWN,
        'the child of "porbe" made no request',
    ),
    "A misspelt setting": (["Given a misspelt setting", ABSENT], Status.UNKNOWN, "is no setting"),
    "A look": ([AGENT, DELEGATE, "Then a step only looks"], Status.UNKNOWN, "compared nothing"),
    "A script that another replaced": (
        [AGENT, WILL_WRITE, 'And "probe" will yield valid data', DELEGATE, ABSENT],
        Status.UNKNOWN,
        'replaced the script of "probe"',
    ),
    "Never launched": ([AGENT, ABSENT], Status.UNKNOWN, "never saw it"),
    "A Given after the launch": (
        [AGENT, DELEGATE, "Given the write tool is denied", ABSENT], Status.UNKNOWN, "never saw it"
    ),
    "A provider that never met the target": (
        ['Then the provider "lab" has received nothing'], Status.UNKNOWN, "the target has run"
    ),
    "A model that does not exist": (
        [AGENT, DELEGATE, 'Then the model "alpha" is sent no request with tools'],
        Status.UNKNOWN,
        "has run with lab/alpha",
    ),
    "A model without its provider": (
        [AGENT, DELEGATE, 'Then the model "parent-model" is sent no request with tools'],
        Status.FAIL,
        "the tools that it was offered",
    ),
    "An empty table": (
        [AGENT, DELEGATE, "Then the children run as follows\n| agent | model |"],
        Status.UNKNOWN,
        "one row for each agent",
    ),
    "A returned verdict": (["Then a step slips by returning False"], Status.UNKNOWN, "returned"),
    "A forgotten all": (["Then a step slips by a generator"], Status.UNKNOWN, "an all()"),
    "A list of verdicts": (["Then a step slips by a list"], Status.UNKNOWN, "an all()"),
    "An optimised assert": (["Then a step slips by an assert"], Status.UNKNOWN, "AssertionError"),
    "fit cannot drive": (
        [AGENT, "And the driver's fit raises CannotDrive", DELEGATE, SUCCEEDS],
        Status.NOT_RUN,
        "no words for it",
    ),
    "fit raises": (
        [AGENT, "And the driver's fit raises KeyError", DELEGATE, SUCCEEDS],
        Status.UNKNOWN,
        "the driver could not make a reply",
    ),
    "speaker raises": (
        [AGENT, "And the driver's speaker raises KeyError", DELEGATE, SUCCEEDS],
        Status.UNKNOWN,
        "KeyError('no words for it')",
    ),
    "A wrong type": (
        [AGENT, "And the driver's calls have a wrong type", DELEGATE, ABSENT],
        Status.UNKNOWN,
        "does not fit the schema that was offered: $.tasks",
    ),
    "A wrong type, for a bundled agent": (
        ["Given the driver's calls have a wrong type", 'When the parent delegates to "reviewer"',
         SUCCEEDS],
        Status.UNKNOWN,
        "does not fit the schema that was offered: $.tasks",
    ),
    "An unknown key": (
        [AGENT, "And the driver's calls have an unknown key", DELEGATE,
         "Then that child gets the role prompt of the project agent"],
        Status.UNKNOWN,
        "does not fit the schema that was offered",
    ),
    "An unknown tool": (
        [AGENT, "And the driver's calls name an unknown tool", DELEGATE, SUCCEEDS],
        Status.UNKNOWN,
        "called subagent, which nobody was offered",
    ),
    "A fault outlasts fit": (
        [AGENT, "And the driver's fit keeps nothing but the words",
         'And "probe" will meet a cut stream once, and then finish', DELEGATE,
         "Then the first reply to that child was cut"],
        Status.PASS,
        "",
    ),
    "A step raises": (["Then a step of ours raises"], Status.UNKNOWN, "KeyError('missing')"),
}  # fmt: skip
ENDLESS = {
    "Endless": "a step never ends",
    "Endless and deaf": "a step never ends, and takes no signal",
}

SUPERVISOR, REQUEST = "children/supervisor.py", "provider/request.py"
SUPERVISE = "        limits = self.settings.task\n"
NO_CAP = (SUPERVISOR, "< self.settings.task.max_concurrency", "< 99")
STAGGERED = (
    SUPERVISOR,
    SUPERVISE,
    f"{SUPERVISE}        await asyncio.sleep(4 * list(self._tasks).index(child.id))\n",
)
LOCK = "    async with filelock.AsyncFileLock(repository.own_file(LOCK)):"
FLAT = "With the flat setting, a batch is refused"
EVAL_CAP = "The cap holds for children that eval starts"
FIVE = "Five children run two at a time, in order, and report in batch order"
#: For each bug, its edits, a shipped scenario, its status there and some words of its reason.
PLANTED = {
    "calls are dropped from the history": (
        [(REQUEST, '({"tool_calls": calls} if calls else {})', "{}")],
        FLAT,
        Status.FAIL,
        "but no such call awaits one",
    ),
    "a cancelled call has no result": (
        [("transcript/__init__.py", "if call.id not in answered:", "if False:")],
        "A command of the parent that a kill cut short is not run again",
        Status.FAIL,
        "has no result before",
    ),
    "the key is wrong": (
        [("provider/keys.py", 'f"Bearer {', 'f"Bearer x{')],
        FLAT,
        Status.FAIL,
        "does not carry the key",
    ),
    "usage is not asked for": (
        [(REQUEST, '{"include_usage": True}', "None")],
        "The session's total counts each response once, with a nested child",
        Status.FAIL,
        "the totals",
    ),
    "eval has no cap, and is slow": ([NO_CAP, STAGGERED], EVAL_CAP, Status.FAIL, "most at once"),
    "a batch has no cap, and is slow": ([NO_CAP, STAGGERED], FIVE, Status.FAIL, "open request"),
    "integration has no lock, and is slow": (
        [("policy/integration.py", LOCK, "    __import__('time').sleep(4)\n    if True:")],
        "A second process waits for the first, and is then refused for the moved base",
        Status.FAIL,
        "the checks that have started",
    ),
    "the stall is never met": (
        [("isolation/__init__.py", "stem.name) if apply else", "stem.name) if False else")],
        "In patch mode, one of two conflicting children lands and the other is kept",
        Status.UNKNOWN,
        "the stall held a child's changes back",
    ),
    "it faults as it starts": (
        [("__init__.py", "__version__ =", "__import__('os').abort()\n__version__ =")],
        FLAT,
        Status.FAIL,
        "exited with code -6",
    ),
    "children start 12 s late": (
        [(SUPERVISOR, SUPERVISE, f"{SUPERVISE}        await asyncio.sleep(12)\n")],
        'At a depth limit of 1, "first" runs and "second" does not',
        Status.PASS,
        "",
    ),
}  # fmt: skip


def own_suite(folder, scenarios):
    files = {
        "matrix/own.toml": 'title = "Own"\n[[row]]\nid = "X01"\ntitle = "Own"\nnative.a = "Own."',
        "features/steps/own.py": STEPS,
        "features/X01.feature": "@X01\nFeature: Own\n"
        + "".join(
            "\n".join(["@X01.a", f"Scenario: {name}", *steps, ""])
            for name, steps in scenarios.items()
        ),
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return load_suite(added=[folder])


def decide(suite, out, cases, workers=2, env=None):
    """`cases` are pairs of a scenario's name and the folder of the deputy to run it on, if any."""
    with scratch_folder() as scratch:
        build = obtain(TargetRequest("reference"), scratch)
        identity, jobs = identify(build), []
        for number, (name, code) in enumerate(cases, 1):
            script = suite.scripts[name]
            own = replace(build, env={"PYTHONPATH": str(code)}) if code else build
            jobs.append(Job(script, suite.rows[script.row], own, identity, number))
        plan = Plan(jobs, suite.steps_folders, scratch, out, workers)
        found = {job.attempt: scenario for job, scenario in verdicts(plan, env=env)}
    return [found[number] for number in sorted(found)]


def planted(folder, edits):
    shutil.copytree(installed_folder("deputy"), folder / "deputy")
    for name, old, new in edits:
        path = folder / "deputy" / name
        assert path.read_text().count(old) == 1, (name, old)
        path.write_text(path.read_text().replace(old, new))
    return folder


def test_a_users_own_scenarios(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONOPTIMIZE", "1")
    suite = own_suite(tmp_path, {name: case[0] for name, case in OWN.items()})

    found = decide(suite, tmp_path / "out", [(name, None) for name in OWN])

    decided = dict(zip(OWN, found, strict=True))
    assert {n: s.status for n, s in decided.items()} == {n: case[1] for n, case in OWN.items()}
    assert {n: s.reason for n, s in decided.items() if OWN[n][2] not in (s.reason or "")} == {}
    raised, line = decided["A step raises"], STEPS[: STEPS.index("# The line")].count("\n") + 1
    assert f"own.py:{line}: raised" in raised.reason
    assert raised.steps[-1].outcome == "stopped"
    assert "# The line" in (tmp_path / "out" / raised.evidence_path / "traceback.txt").read_text()


def test_bugs_that_once_passed_and_delays_that_once_failed(tmp_path):
    cases = [
        (scenario, planted(tmp_path / str(number), edits))
        for number, (edits, scenario, _, _) in enumerate(PLANTED.values())
    ]

    # Most of the time goes into waiting.
    decided = dict(zip(PLANTED, decide(load_suite(), tmp_path / "out", cases, 4), strict=True))

    assert {n: s.status for n, s in decided.items()} == {n: c[2] for n, c in PLANTED.items()}
    assert {n: s.reason for n, s in decided.items() if PLANTED[n][3] not in (s.reason or "")} == {}
    refused = decided["calls are dropped from the history"]
    wire = json.loads((tmp_path / "out" / refused.evidence_path / "wire.json").read_text())
    assert wire["requests"][-1]["reply"]["status"] == 400
    assert refused.failure.check == (
        "the real API accepts each request "
        "(messages[…] is the result of …, but no such call awaits one)"
    )


def test_a_wait_that_runs_out_names_the_patience_and_the_record_holds_it(tmp_path):
    stalled = planted(tmp_path, [(SUPERVISOR, SUPERVISE, "        await asyncio.Future()\n")])
    suite = own_suite(tmp_path / "suite", {"Stalls": [AGENT, DELEGATE, SUCCEEDS]})

    (hung,) = decide(suite, tmp_path / "out", [("Stalls", stalled)], 1, {"ASSAY_PATIENCE": "5"})

    assert (hung.failure.kind, hung.patience_seconds, hung.timed_out) == ("hung", 5, True)
    assert "waited 5 s (the patience, which ASSAY_PATIENCE sets)" in hung.reason


@pytest.mark.parametrize("name", ENDLESS)
def test_a_step_that_never_ends_is_unknown_by_name(tmp_path, name):
    suite = own_suite(tmp_path, {name: [f"Then {ENDLESS[name]}"]})

    (ended,) = decide(suite, tmp_path / "out", [(name, None)], 1, {"ASSAY_PATIENCE": "1"})

    assert ended.status is Status.UNKNOWN
    assert f"the step '{ENDLESS[name]}' did not end within 20 s" in ended.reason


def test_a_run_of_a_target_whose_every_delegation_is_refused_fails(cli, tmp_path, write_script):
    code = planted(tmp_path / "code", PLANTED["calls are dropped from the history"][0])
    deputy = f'PYTHONPATH={code} exec {shlex.quote(sys.executable)} -P -m deputy "$@"'

    done = cli("run", "--command", write_script("run", deputy), "--rows", "B03", "--out", "run")

    assert done.returncode == 1, done.stdout + done.stderr
    assert "is one that the real API refuses" in done.stdout


def test_a_then_that_went_ahead_of_a_childs_report_does_not_pass(tmp_path):
    work = "return await self._work(child)"
    silent = [(SUPERVISOR, work, "await self._work(child); await asyncio.Future()")]
    suite = own_suite(tmp_path / "suite", {"Unreported": [AGENT, DELEGATE, ABSENT]})
    case = ("Unreported", planted(tmp_path, silent))

    (early,) = decide(suite, tmp_path / "out", [case], 1, {"ASSAY_PATIENCE": "5"})

    assert (early.status, early.timed_out) == (Status.UNKNOWN, True)
    assert "a Then went ahead without" in early.reason


def test_a_driver_that_is_installed_among_the_libraries_is_still_the_users(tmp_path, monkeypatch):
    file = tmp_path / "site-packages" / "their_driver.py"
    file.parent.mkdir()
    file.write_text("class Driver:\n    def speaker(self):\n        raise KeyError('role')\n")
    monkeypatch.syspath_prepend(file.parent)
    driver = importlib.import_module("their_driver").Driver()

    with pytest.raises(KeyError) as raised:
        driver.speaker()

    assert blame.describe(raised.value, driver) == f"{file}:3: raised KeyError('role')"
