"""Ids, names, fields and settings that are out of the ordinary."""

from dataclasses import dataclass

from assay.common.errors import CommandRefused, TargetFailed
from assay.contract.actions import Finish
from assay.contract.observations import LoadFailure
from assay.stage.attempts import attempts, effect_of
from assay.stage.terminal import screen, terminal
from assay.steps import ControlFailed, Stage, given, then, when

from .scripting import will
from .servers import program
from .terminal_damage import SEQUENCES
from .yielding import LAST_WORDS, valid_data


@dataclass
class Relaunch:
    """A launch with a mistake in the settings."""

    has_started: bool


@given("the provider gives each call an id of over {count:d} characters")
def long_ids(stage: Stage, count: int) -> None:
    """Some gateways carry a model's signed reasoning in the id."""
    stage.cast.id_padding = count


@given('"{agent}" will keep yielding valid data beside an empty error')
def will_yield_blank_error(stage: Stage, agent: str) -> None:
    """Some providers make a model fill in every optional field."""
    child = stage.next_child(agent)
    child.will(stage.cast.reply(Finish(valid_data(child), blank_error=True)), repeating=True)
    child.in_the_end = stage.cast.reply(text=LAST_WORDS)


@given('an MCP server that also has the tool "{tool}"')
def server_with_tool(stage: Stage, tool: str) -> None:
    """That tool answers as "ping" does."""
    stage.world.mcp_server = [*program(stage, "mcp_server.py"), tool]


@given('the assignment of "{agent}", and any label for it, has a tab and escape sequences')
def sequences_in_assignment(stage: Stage, agent: str) -> None:
    """They come first, so that a line which is cut short still has them."""
    assignment, text = stage.next_child(agent).assignment, f"Go\t{''.join(SEQUENCES)}"
    assignment.text, stage.cast.aside = f"{text} {assignment.text}", f"{text} on"


@when("the screen has had time to show any label")
def time_for_label(stage: Stage) -> None:
    """A runtime may ask a model for one while the child works, and draw it at its next repaint."""
    stage.linger(
        "a label", lambda: any(each.encode() in terminal(stage).raw() for each in SEQUENCES)
    )


@then("the screen names that child, and none of those sequences has reached the terminal")
def no_sequences_so_far(stage: Stage) -> None:
    """Searches all that the target has written to the terminal."""
    name = stage.shown_name(stage.child())

    def leaked() -> list[str]:
        return [each for each in SEQUENCES if each.encode() in terminal(stage).raw()]

    shown = stage.watch_for("the child's line", lambda: name in screen(stage) or leaked())
    stage.check.equal("the sequences in the raw output", [], leaked())
    stage.check.control("the child is on the screen", shown, shown or screen(stage))


def load_failures(stage: Stage) -> list[LoadFailure]:
    return stage.driver.load_failures(stage.site) if stage.driver.can("loaded") else []


@when("the user denies the write tool, sets the cap on children to -3, and launches again")
def launch_with_invalid_cap(stage: Stage) -> None:
    """The target may refuse to start, as long as it says so or exits by its own choice."""
    stage.restart()
    earlier = load_failures(stage)
    stage.world.settings.put("tool_approval", "write", "deny")
    stage.world.settings.max_children = -3
    try:
        stage.start()
    except (ControlFailed, CommandRefused) as error:
        process = stage.sandbox.processes[-1]
        has_exited = isinstance(error.__cause__, TargetFailed) and process.ending
        if not (has_exited or isinstance(error, CommandRefused)):
            raise
        process.stop()
        stage.provoked_failures += [each for each in load_failures(stage) if each not in earlier]
        stage.keep(Relaunch(False))
    else:
        stage.keep(Relaunch(True))


@then('a child of "{agent}" cannot write, if the target starts one at all')
def cannot_write(stage: Stage, agent: str) -> None:
    """Delegates if the target is running, and looks for the file once the target has ended."""
    effect = effect_of(stage, "second")
    if stage.state(Relaunch).has_started:
        child = stage.next_child(agent)
        will(stage, child, *attempts("writing a file", effect))
        stage.tool_answer(stage.delegate([child]))
        child.may_stop_short = not child.requests
        stage.close_session()
    stage.check.equal("whether its file exists", False, effect.exists())


@when('another program saves the role "{role}" to the project as "{selector}"')
def saved_by_another(stage: Stage, role: str, selector: str) -> None:
    """Writes the project's settings file, and tells the runtime nothing."""
    stage.world.layer("project").put("roles", role, selector)
    stage.install()
