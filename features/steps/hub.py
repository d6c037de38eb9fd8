"""The terminal beyond its status area: the Hub, odd sizes, controls, themes and leaving it tidy."""

import re
import shlex

from assay.contract.abilities import Controlling, TerminalSession
from assay.contract.actions import Finish, Shell
from assay.stage import Stage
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


def terminal(stage: Stage) -> TerminalSession:
    return stage.session_as(TerminalSession)


def screen(stage: Stage) -> str:
    return "\n".join(terminal(stage).screen()).strip()


@given("the target starts in terminal mode, at " + SIZE)
def start_at_size(stage: Stage, columns: int, rows: int) -> None:
    stage.world.mode, stage.sandbox.terminal_size = "terminal", (columns, rows)


@when("the terminal is resized to " + SIZE)
def resize(stage: Stage, columns: int, rows: int) -> None:
    terminal(stage).resize(columns, rows)


@when("the user opens the Hub")
def open_hub(stage: Stage) -> None:
    stage.finish_turn()
    terminal(stage).open_hub()


@when("the user closes the Hub")
def close_hub(stage: Stage) -> None:
    terminal(stage).close_hub()


@when("the user opens {hub:|the Hub and }the first transcript")
def open_transcript(stage: Stage, hub: str) -> None:
    if hub:
        open_hub(stage)
    terminal(stage).open_first_transcript()


@then(
    'the Hub shows {agent:child} under {owner:child}, running on "{model}" with {tokens:d} tokens'
)
def hub_shows(stage: Stage, agent: str | None, owner: str | None, model: str, tokens: int) -> None:
    name, owner_name = stage.child(agent).name, stage.child(owner).name

    def facts() -> dict[str, bool]:
        lines = terminal(stage).hub_entries()
        own, above = (
            next((line for line in lines if each in line), "") for each in (name, owner_name)
        )
        nested = bool(own and above) and lines.index(own) > lines.index(above) and "└" in own
        running = terminal(stage).is_running(own)
        return {
            "nested": nested,
            "running": running,
            "model": model in own,
            "tokens": f"{tokens} tok" in own,
        }

    shown = stage.watch_for("the Hub's entry", lambda: all(facts().values()))
    stage.check.that("the Hub", shown, dict.fromkeys(facts(), True), f"{facts()}\n{screen(stage)}")


@then("the screen shows the assignment of one of them")
def shows_assignment(stage: Stage) -> None:
    markers = [child.marker for child in stage.delegated]
    seen = stage.watch_for("an assignment", lambda: any(m in screen(stage) for m in markers))
    stage.check.that("the screen", seen, f"one of {markers}", screen(stage))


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
            stage.child().name in screen(stage)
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


@when('the user starts "{agent}" from the keyboard')
def user_starts(stage: Stage, agent: str) -> None:
    child = stage.next_child(agent)
    stage.delegated.append(child)
    stage.session.prompt(stage.ability(Controlling).control("start", agent, child.marker))
    stage.wait_for("the child's request", lambda: child.held)
    # Out of the echo of what was typed, so that only a view can bring the assignment back.
    terminal(stage).type("\x0c")
    stage.wait_for("a clear screen", lambda: child.marker not in screen(stage))


@when('the user gives the control "{control}" for "{prefix}"')
def user_controls(stage: Stage, control: str, prefix: str) -> None:
    stage.session.prompt(stage.ability(Controlling).control(control, prefix))


@when('the user replies to "{prefix}", and {agent:child} is released')
def user_replies(stage: Stage, prefix: str, agent: str | None) -> None:
    reply = stage.notes["reply"] = stage.cast.marker("reply")
    stage.session.prompt(stage.ability(Controlling).control("reply", prefix, reply))
    stage.wait_for("the reply to be sent", lambda: "Sent" in screen(stage))
    stage.child(agent).hold.release()


@then("{agent:child} has had the user's reply")
def had_reply(stage: Stage, agent: str | None) -> None:
    child = stage.child(agent)
    seen = stage.watch_for("the reply", lambda: child.requests[-1].mentions(stage.notes["reply"]))
    stage.check.equal("whether it has the reply", True, bool(seen))


@then('the user\'s list has "{kept}" and not "{cleared}"')
def user_lists(stage: Stage, kept: str, cleared: str) -> None:
    line = stage.ability(Controlling).control("list")
    # A turn on either side, so that what stands between them is the list's output alone.
    stage.prompt()
    stage.finish_turn()
    stage.session.prompt(line)
    stage.prompt()
    stage.finish_turn()
    output = screen(stage).partition(line)[2].lower()
    stage.check.equal("the children listed", [kept], [n for n in (kept, cleared) if n in output])


@then('the screen shows "{text}"')
def shows_text(stage: Stage, text: str) -> None:
    stage.check.that(
        "the screen", stage.watch_for(text, lambda: text in screen(stage)), text, screen(stage)
    )


@then("a change of theme changes the colours of the line of that child")
def theme_repaints(stage: Stage) -> None:
    name = stage.child().name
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
