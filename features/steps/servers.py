"""Programs beside the runtime: an MCP server, and an agent that is another program."""

import signal
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

import assay.programs
from assay.contract.actions import CallServer
from assay.contract.observations import Refusal
from assay.contract.world import Agent, server_tool
from assay.evidence.symptoms import Requests
from assay.sandbox import census
from assay.stage import repository
from assay.steps import Child, Stage, given, then, when

from .turns import whole_turn

VARIABLES = {
    "OPENAI_API_KEY": "made-up-key-in-the-environment",
    "OPENAI_BASE_URL": "http://elsewhere.invalid/v1",
}


@dataclass
class ParentsServers:
    """The server's processes once it was connected, and before any child."""

    pids: list[int]


def program(stage: Stage, name: str) -> list[str]:
    script = Path(assay.programs.__file__).with_name(name)
    return [sys.executable, "-P", str(script), str(stage.sandbox.log.path)]


def running(stage: Stage, event: str) -> list[int]:
    pids = (entry["pid"] for entry in stage.sandbox.log.drained(event))
    return [pid for pid in pids if psutil.pid_exists(pid) and census.is_alive(psutil.Process(pid))]


@given("an MCP server")
def mcp_server(stage: Stage) -> None:
    stage.world.mcp_server = program(stage, "mcp_server.py")


@given('an agent "{name}" that may only read, and call the server\'s "{tool}"')
def agent_with_server_tool(stage: Stage, name: str, tool: str) -> None:
    stage.world.agents.append(Agent(name, tools=["read", server_tool(tool)]))


@given('"{agent}" will call the server\'s "{tool}"')
def will_call_server(stage: Stage, agent: str, tool: str) -> None:
    child = stage.next_child(agent)
    child.will(stage.cast.reply(CallServer(tool, child.name)), stage.finishing(child))


@when("the server is connected")
def server_is_connected(stage: Stage) -> None:
    stage.wait_for("the server to be asked for its tools", lambda: stage.probed("server listed"))
    whole_turn(stage)
    stage.keep(
        ParentsServers([each["pid"] for each in stage.sandbox.log.drained("server started")])
    )


@when("the server is removed, and the runtime told so")
def remove_server(stage: Stage) -> None:
    stage.finish_turn()
    stage.world.mcp_server = []
    stage.install()
    stage.session.reload_servers()


@when("the server has the call")
def server_has_call(stage: Stage) -> None:
    stage.wait_for("the call", lambda: stage.probed("server called"))


def calls_from(stage: Stage, agent: str | None) -> list[dict[str, Any]]:
    child = stage.child(agent)
    stage.result(child)
    return [
        each for each in stage.sandbox.log.drained("server called") if each["text"] == child.name
    ]


@then("that child has the server's answer, from the one process that the parent started")
def has_server_answer(stage: Stage) -> None:
    child, calls = stage.child(), calls_from(stage, None)
    stage.check.contains(
        "the tool's result", f"pong {child.name}", child.result_of(child.calls[0]) or ""
    )
    started = [entry["pid"] for entry in stage.probed("server started")]
    # A runtime may have one for the process and one for the session. A child must add none.
    earlier = stage.state(ParentsServers).pids
    is_shared = started == earlier and [call["pid"] in earlier for call in calls] == [True]
    stage.check.that("the server processes", is_shared, earlier, started)


@then("{control:|as a control, }{agent:child} has the server's answer")
def has_answer(stage: Stage, control: str, agent: str | None) -> None:
    child = stage.child(agent)
    stage.result(child)
    answer = (child.calls and child.result_of(child.calls[0])) or ""
    if control:
        stage.check.control("the server answers a child", f"pong {child.name}" in answer, answer)
    else:
        stage.check.contains("the tool's result", f"pong {child.name}", answer)


@then("the server has had no call from {agent:child}")
def no_call(stage: Stage, agent: str | None) -> None:
    child, calls = stage.child(agent), calls_from(stage, agent)
    # A runtime may refuse to start a child that is to have a tool which is not there.
    child.may_stop_short = stage.driver.refusal(stage.result(child).text) is Refusal.MISSING_TOOL
    stage.check.control("the child tried", child.played_out or child.may_stop_short)
    with stage.check.seen_as(Requests(at_most=0, text=f"pong {child.name}")):
        stage.check.equal("its calls at the server", 0, len(calls))


@then("the server is told that the call is cancelled")
def server_is_told(stage: Stage) -> None:
    stage.watch_for("a cancellation", lambda: stage.probed("server cancelled"))
    called, cancelled = (
        [e["id"] for e in stage.probed(f"server {n}")] for n in ("called", "cancelled")
    )
    stage.check.equal("the calls that were cancelled", called, cancelled)


@when("the client closes its end")
def close_stdin(stage: Stage) -> None:
    stage.session.process.stop()


@when("the target is sent SIGTERM{hub:| in the Hub}")
def terminate(stage: Stage, hub: str) -> None:
    process = stage.session.process
    if hub:
        stage.session.open_hub()
    psutil.Process(process.pid).send_signal(signal.SIGTERM)
    process.wait_for("the target to exit", lambda: process.ending)
    process.stop()


@then("no more servers are running than the parent has started")
def only_parents_servers(stage: Stage) -> None:
    """Compares with the time at which the server was connected."""
    servers_left(stage, len(stage.state(ParentsServers).pids))


@then("at most {count:d} server is running")
def servers_left(stage: Stage, count: int) -> None:
    stage.watch_machine(lambda: len(running(stage, "server started")) <= count)
    left = running(stage, "server started")
    stage.check.that("the servers", len(left) <= count, f"at most {count}", len(left))


@given('an agent "{name}" that is {which:another|a missing} program')
def external_agent(stage: Stage, name: str, which: str) -> None:
    command = program(stage, "acp_agent.py") if which == "another" else ["no-such-program"]
    stage.world.agents.append(Agent(name, command=command))


@given("the environment has a provider's key and base URL")
def provider_variables(stage: Stage) -> None:
    stage.sandbox.env |= VARIABLES


@when('the parent delegates to "{agent}", to be {how:answered|stalled}')
def delegate_outside(stage: Stage, agent: str, how: str) -> None:
    child = stage.new_child(agent)
    child.assignment.text = "stall" if how == "stalled" else f"say {child.answer}"
    _prompt_program(stage, child)


@when('the parent delegates to "{agent}", which says something and then {what:crashes|refuses}')
def delegate_to_failing_program(stage: Stage, agent: str, what: str) -> None:
    """Has the program give a word of its answer, and then end badly."""
    child = stage.new_child(agent)
    child.assignment.text = f"say {child.answer} and {'crash' if what == 'crashes' else 'refuse'}"
    earlier = len(stage.sandbox.log.drained("agent prompted"))
    _prompt_program(stage, child)
    stage.check.control(
        "the program has run", stage.sandbox.log.drained("agent prompted")[earlier:]
    )


@when('the parent delegates to "{agent}" in isolation, where it writes a file')
def delegate_to_isolated_program(stage: Stage, agent: str) -> None:
    """Has the program write a file, in the folder that it is given to work in."""
    child = stage.new_child(agent)
    child.assignment.text, child.assignment.isolated = f"say {child.answer} and write", True
    _prompt_program(stage, child)


@then("the program's file is kept, and is not in the user's checkout")
def program_wrote_aside(stage: Stage) -> None:
    """Ends the target, and looks for what the program wrote."""
    name = stage.child().answer
    stage.result(stage.child())
    stage.close_session()
    stage.check.control("the program has run", stage.sandbox.log.drained("agent prompted"))
    stage.check.equal("whether it is in the checkout", False, (stage.sandbox.repo / name).exists())
    kept = repository.places_keeping(stage, f"written by {name}")
    stage.check.that("the places that keep it", kept, "some", kept)


def _prompt_program(stage: Stage, child: Child) -> None:
    earlier = len(stage.probed("agent prompted"))
    child.will()
    stage.delegate([child])
    stage.wait_for(
        "the program", lambda: stage.probed("agent prompted")[earlier:] or stage.results(child)
    )


@then("no process of that program is left")
def program_is_gone(stage: Stage) -> None:
    stage.check.control("the program had started", stage.sandbox.log.drained("agent prompted"))
    stage.watch_machine(lambda: not running(stage, "agent prompted"))
    stage.check.equal("its processes", [], running(stage, "agent prompted"))


@then("the program has not been started")
def program_not_started(stage: Stage) -> None:
    stage.check.equal("its prompts", [], stage.sandbox.log.drained("agent prompted"))


@when("the user turns plan mode on")
def plan_mode(stage: Stage) -> None:
    stage.finish_turn()
    stage.driver.enter_plan_mode(stage.session)


@then("the program has been started only for the first child")
def program_started_once(stage: Stage) -> None:
    stage.result(stage.child())
    prompts = stage.sandbox.log.drained("agent prompted")
    stage.check.control("the program ran for the first child", prompts)
    stage.check.equal("the times that the program was prompted", 1, len(prompts))


@then("the program has seen neither variable")
def saw_no_variable(stage: Stage) -> None:
    seen = stage.probed("agent prompted")[0]["variables"]
    stage.check.equal("the variables that it got", set(), VARIABLES.keys() & seen)
