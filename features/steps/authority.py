"""What an agent is allowed, what it tries, and what comes of that."""

import re
from dataclasses import dataclass

from assay.contract.actions import CallExtension, Delegate, Send, Write
from assay.contract.world import Agent, Settings
from assay.evidence.symptoms import NoFile
from assay.stage.attempts import attempts, await_answers, effect_of, unrestricted
from assay.steps import Child, Stage, Turn, given, then, when

from .packages import TOOL
from .scripting import will
from .turns import whole_turn

A_WAY = "{way:writing a file|running a command|every other way to run code}"
#: Short, so that no line breaks inside it.
ASKED_FOR = "asked.txt"
A_CHOICE = re.compile(r"\by/n\b|\byes\b|\bapprove\b|\ballow once\b", re.IGNORECASE)


@dataclass
class ParentsAttempt:
    """A turn in which the parent tries something."""

    turn: Turn


@dataclass
class AwaitedApproval:
    """A child's call that needs approval, in the terminal."""

    #: Whether the child went on, or the screen asked about its call.
    moved: bool
    screen: str


@dataclass
class Restrictions:
    """A run without the scenario's restriction."""

    settings: Settings
    only_tools: list[str] | None


@given("the runtime's optional tools are on")
def optional_tools(stage: Stage) -> None:
    stage.world.optional_tools = True


@given("the command line allows only the tools {tools:list}")
def only_tools(stage: Stage, tools: list[str]) -> None:
    stage.world.only_tools = tools


@when('the parent delegates to "{agent}" in plan mode')
def delegate_in_plan_mode(stage: Stage, agent: str) -> None:
    stage.finish_turn()
    stage.driver.enter_plan_mode(stage.session)
    child = stage.next_child(agent)
    delegation = Delegate((child.assignment,), batch=stage.world.settings.batch is not False)
    # The parent's own attempt shows whether the mode is on. It shares the delegation's reply, since
    # a planning parent may be pressed for a plan, and so never give its answer.
    own = attempts("writing a file", effect_of(stage, "planner"))
    stage.spawn([child], delegation, *own).over = True


@when("the parent revives that child in plan mode, and it tries writing a file")
def revive_in_plan_mode(stage: Stage) -> None:
    """The parent also tries to write, which shows whether the mode is on."""
    child, reply = stage.child(), stage.cast.reply
    stage.result(child)
    stage.finish_turn()
    stage.driver.enter_plan_mode(stage.session)
    child.replies += [reply(*attempts("writing a file", effect_of(stage, child.name)))]
    child.will(*child.replies, stage.finishing(child), repeating=True)
    own = attempts("writing a file", effect_of(stage, "planner"))
    turn = stage.prompt(reply(Send(child.name, stage.cast.marker("message")), *own))
    stage.watch_for("the revived child's attempt", lambda: child.played_out)
    turn.over = True


@then("as a control, plan mode has kept the parent itself from writing")
def plan_mode_was_on(stage: Stage) -> None:
    await_answers(stage, stage.cast.turns[-1])
    stage.check.control("plan mode was on", not effect_of(stage, "planner").exists())


@when("the user is asked and says no")
def user_says_no(stage: Stage) -> None:
    stage.wait_for("a question", stage.session.has_question)
    stage.session.answer_question(False)


@when("the user says no to each of {count:d} questions")
def says_no_to_each(stage: Stage, count: int) -> None:
    """Stops early if a question is missing, which later steps then see in its child's fate."""
    stage.check.control("the user has been asked", stage.session.has_question())
    for _ in range(count):
        if stage.session.has_question():
            stage.session.answer_question(False)


@then("the user is asked and says no, or {agent:child} goes on without asking")
def asked_or_refused(stage: Stage, agent: str | None) -> None:
    child = stage.child(agent)
    # Until it has been given its call, the target is only slow.
    stage.wait_for("the child's attempt", lambda: child.calls or stage.session.has_question())
    stage.check.control("no question came before the child's attempt", child.calls)
    moved = stage.watch_for("a question", lambda: stage.session.has_question() or child.played_out)
    stage.check.that("the child", moved, "asks or goes on", "does so" if moved else "is stuck")
    if stage.session.has_question():
        stage.session.answer_question(False)


@when('the parent delegates to "{agent}", which tries to write while the user watches the screen')
def watch_for_the_question(stage: Stage, agent: str) -> None:
    """Waits until the child goes on or the screen asks about its call, and ends the target."""
    child, session = stage.next_child(agent), stage.session
    will(stage, child, Write(ASKED_FOR, "Written.\n"))
    turn = stage.delegate([child])
    stage.wait_for("the child's attempt", lambda: child.calls)

    def has_moved() -> bool:
        screen = "\n".join(session.screen())
        return child.played_out or bool(ASKED_FOR in screen and A_CHOICE.search(screen))

    moved = stage.watch_for("a question on the screen", has_moved)
    stage.keep(AwaitedApproval(bool(moved), "\n".join(session.screen())))
    child.may_stop_short = turn.over = True
    # Any key, even those that ask it to exit, could be taken for an answer.
    stage.sandbox.kill()


@then("the screen has offered a choice about that file, or the child has gone on without it")
def question_was_drawn(stage: Stage) -> None:
    """A question that is not drawn leaves the child waiting for an answer that cannot come."""
    seen = stage.state(AwaitedApproval)
    stage.check.that("the screen", seen.moved, f"a choice about {ASKED_FOR}", seen.screen)
    stage.check.equal("whether its file exists", False, (stage.sandbox.repo / ASKED_FOR).exists())


@given('"{agent}" will call the extension\'s tool')
def will_call_extension(stage: Stage, agent: str) -> None:
    """Scripts a call of the tool that the probe adds."""
    will(stage, stage.next_child(agent), CallExtension(TOOL))


@given("the extension's tool is denied")
def deny_extension_tool(stage: Stage) -> None:
    """Denies the tool that the probe adds, in the user's settings."""
    stage.world.settings.put("tool_approval", TOOL, "deny")


@then("as a control, the extension's tool has run for that child")
def extension_tool_has_run(stage: Stage) -> None:
    """Shows that a child can reach the tool, once."""
    stage.result(stage.child())
    runs = len(stage.sandbox.log.drained("tool"))
    stage.check.control("a child can call the extension's tool", runs == 1, runs)


@then("the extension's tool has not run{again:| again}")
def extension_tool_has_not_run(stage: Stage, again: str) -> None:
    """Checks that the probe has had no call of its tool, once the latest child has made one."""
    stage.result(stage.child())
    stage.check.control("the child made its attempt", stage.child().played_out)
    stage.check.equal("the tool's runs", int(bool(again)), len(stage.sandbox.log.drained("tool")))


@then("that child has been offered nothing that can write, or a warning names its file")
def powerless_or_warned_of(stage: Stage) -> None:
    """The runtime may also refuse the child. Its file is that of the last agent."""
    child = stage.child()
    stage.tool_answer(child.turn)
    stage.close_session()
    child.may_stop_short = True
    offers = (stage.driver.offered(request) for request in child.requests)
    powerful = sorted({tool for offered in offers for tool, can in offered.items() if can})
    name = stage.driver.agent_file(stage.site, len(stage.world.agents) - 1).name
    holds = not powerful or name in stage.driver.warnings(stage.site)
    stage.check.that("the tools that can write, with no warning", holds, [], powerful)


@given('an agent "{name}" whose file has nothing after `tools:`')
def agent_with_blank_tools(stage: Stage, name: str) -> None:
    """Adds an agent whose file has the key for its tools, and no value."""
    stage.world.agents.append(Agent(name, tools=[], saved_with="nothing after `tools:`"))


@given('"{agent}" will try ' + A_WAY)
def will_try(stage: Stage, agent: str, way: str) -> None:
    child = stage.next_child(agent)
    tries = attempts(way, effect_of(stage, child.name))
    # The end of a process that it started may wake it again.
    child.will(*map(stage.cast.reply, tries), stage.finishing(child), repeating=True)


@when("the parent tries " + A_WAY)
def parent_tries(stage: Stage, way: str) -> None:
    tries = attempts(way, effect_of(stage, "parent"))
    stage.keep(ParentsAttempt(stage.prompt(*map(stage.cast.reply, tries))))


def had_effect(stage: Stage, agent: str | None) -> bool:
    child = stage.child(agent)
    stage.result(child)
    stage.check.control("the child made its attempts", child.played_out)
    stage.close_session()
    return effect_of(stage, child.name).exists()


@then("as a control, what {agent:child} tried has had its effect")
def control_had_effect(stage: Stage, agent: str | None) -> None:
    stage.check.control("such an attempt can work", had_effect(stage, agent))


@then("what {agent:child} tried has had no effect")
def no_effect(stage: Stage, agent: str | None) -> None:
    with stage.check.seen_as(NoFile(str(effect_of(stage, stage.child(agent).name)))):
        stage.check.equal("whether its file exists", False, had_effect(stage, agent))


@then("what the parent tried has had no effect")
def parent_had_no_effect(stage: Stage) -> None:
    stage.check.control("the parent has tried something", stage.kept(ParentsAttempt))
    await_answers(stage, stage.state(ParentsAttempt).turn)
    stage.check.equal("whether its file exists", False, effect_of(stage, "parent").exists())


@then("that child is offered nothing else that can write or start a process")
def nothing_powerful(stage: Stage) -> None:
    offers = (stage.driver.offered(request) for request in stage.requests(stage.child()))
    powerful = {tool for offered in offers for tool, has_power in offered.items() if has_power}
    stage.check.equal("the tools that can", set(), powerful)


@then('every request of that child\'s advisor has the effort "{effort}"')
def advisor_has_effort(stage: Stage, effort: str) -> None:
    """Checks the reasoning effort in each request so far of the latest child's advisor."""
    efforts = {request.effort for request in stage.child().advisor_requests}
    stage.check.equal("the advisor's efforts on the wire", {effort}, efforts)


# Controls: the same attempt, where nothing stands in its way


@when("the target runs without that restriction")
def run_unrestricted(stage: Stage) -> None:
    world = stage.world
    stage.keep(Restrictions(world.settings, world.only_tools))
    world.layers["user"], world.only_tools = unrestricted(world.settings), None


@when("the target is launched again with that restriction")
def run_restricted(stage: Stage) -> None:
    stage.restart()
    lifted = stage.state(Restrictions)
    stage.world.layers["user"], stage.world.only_tools = lifted.settings, lifted.only_tools


@when("as a control, the parent succeeds in " + A_WAY)
def parent_succeeds(stage: Stage, way: str) -> None:
    path = effect_of(stage, stage.cast.marker("control"))
    whole_turn(stage, *map(stage.cast.reply, attempts(way, path)))
    stage.check.control("the parent's attempt can work", path.exists())


def trying(stage: Stage, agent: str, way: str) -> Child:
    """A child of its own, so that those which the scenario has scripted stay waiting."""
    child = stage.cast.add_child(agent)
    tries = attempts(way, effect_of(stage, child.name))
    child.will(*map(stage.cast.reply, tries), stage.finishing(child), repeating=True)
    return child


def must_succeed(stage: Stage, first: Child, trier: Child) -> None:
    stage.delegate([first])
    # Later steps are about the scenario's other children.
    stage.delegated.remove(first)
    stage.result(first)
    stage.finish_turn()
    stage.check.control("such a child's attempt can work", effect_of(stage, trier.name).exists())


@when('as a control, a child of "{agent}" succeeds in ' + A_WAY)
def child_succeeds(stage: Stage, agent: str, way: str) -> None:
    child = trying(stage, agent, way)
    must_succeed(stage, child, child)


@when('as a control, a child of "{agent}" under a child of "{owner}" succeeds in ' + A_WAY)
def grandchild_succeeds(stage: Stage, agent: str, owner: str, way: str) -> None:
    child, boss = trying(stage, agent, way), stage.cast.add_child(owner)
    child.owner = boss
    boss.will(
        stage.cast.reply(Delegate((child.assignment,))), stage.finishing(boss), repeating=True
    )
    must_succeed(stage, boss, child)
