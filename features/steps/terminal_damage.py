"""What can spoil a terminal: odd sizes, escape sequences, themes and an untidy exit."""

import re
import shlex

from assay.contract.actions import Finish, Shell
from assay.stage import Stage
from assay.stage.terminal import screen, terminal
from assay.steps import given, then, when

SIZE = "{columns:d}x{rows:d}"
SEGMENT = "漢字😀-folder"
# A title, a hyperlink and a palette change: no interface sends these with such words of its own.
SEQUENCES = (
    "\x1b]0;taken-title\x07",
    "\x1b]8;;http://taken.invalid\x1b\\",
    "\x1b[38;2;1;2;3m\x1b[77J",
)
#: Private modes that a shell expects to find off.
OFF_AT_EXIT = {
    "1049": "alternate screen",
    "2004": "bracketed paste",
    "1000": "mouse",
    "1003": "mouse",
    "1006": "mouse",
}


@given("the target starts in terminal mode, at " + SIZE)
def start_at_size(stage: Stage, columns: int, rows: int) -> None:
    stage.world.mode, stage.sandbox.terminal_size = "terminal", (columns, rows)


@when("the terminal is resized to " + SIZE)
def resize(stage: Stage, columns: int, rows: int) -> None:
    terminal(stage).resize(columns, rows)


@given('"{agent}" will block in a command with wide characters and a very long path')
def will_block_widely(stage: Stage, agent: str) -> None:
    child, latch = stage.next_child(agent), stage.sandbox.latch(stage.cast.marker("command"))
    path = "/".join([SEGMENT] * 120)
    child.assignment.text += f" {path}"
    child.will(stage.cast.reply(Shell(f"{latch.name} {shlex.quote(path)}")), stage.finishing(child))


@then("the screen names that child, and the long path does not fill it")
def fits_the_screen(stage: Stage) -> None:
    def fits() -> bool:
        lines = terminal(stage).screen()
        return (
            stage.shown_name(stage.child()) in screen(stage)
            and sum("folder" in line for line in lines) <= len(lines) / 2
        )

    stage.check.that(
        "the screen", stage.watch_for("the child's line", fits), "usable", screen(stage)
    )


@given('"{agent}" will say, print and yield escape sequences')
def will_emit_sequences(stage: Stage, agent: str) -> None:
    child, text, reply = stage.next_child(agent), "".join(SEQUENCES), stage.cast.reply
    stage.sandbox.commit("sequences.txt", text)
    child.will(
        reply(Shell("cat sequences.txt"), text=text), reply(Finish(f"{child.answer} {text}"))
    )


@then("the screen shows that child's answer, and no sequence of its has reached the terminal")
def no_sequences(stage: Stage) -> None:
    answer = stage.child().answer.encode()
    shown = stage.watch_for(
        "the child's answer",
        lambda: answer in terminal(stage).raw(since_key=True) or answer.decode() in screen(stage),
    )
    raw = terminal(stage).raw()
    stage.check.equal(
        "the sequences in the raw output", [], [s for s in SEQUENCES if s.encode() in raw]
    )
    stage.check.control("the child's output was shown", shown)


@then("a change of theme changes the colours of the line of that child")
def theme_repaints(stage: Stage) -> None:
    name = stage.shown_name(stage.child())
    before = stage.wait_for("the child's line", lambda: terminal(stage).colours_of(name))
    terminal(stage).change_theme()
    stage.watch_for("a repaint", lambda: terminal(stage).colours_of(name) - before)
    after = terminal(stage).colours_of(name)
    stage.check.that("the colours", after - before, f"others than {sorted(before)}", after)


@then("the cursor is visible, on the main screen, with no mode left on")
def terminal_is_restored(stage: Stage) -> None:
    last: dict[str, str] = {}
    for modes, switch in re.findall(
        r"\x1b\[\?([\d;]+)([hl])", terminal(stage).raw().decode(errors="replace")
    ):
        last |= dict.fromkeys(modes.split(";"), switch)
    stage.check.control("the target had changed modes", last)
    left = [name for mode, name in OFF_AT_EXIT.items() if last.get(mode) == "h"]
    stage.check.equal(
        "what is left changed", [], left + ["hidden cursor"] * (last.get("25") == "l")
    )
    stage.check.equal("whether echo and line editing are on", True, terminal(stage).is_cooked())
