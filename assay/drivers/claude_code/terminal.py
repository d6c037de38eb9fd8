"""Claude Code's terminal interface: how it looks, and its keys."""

import dataclasses
import re
from functools import partial

from assay.contract import BaseSession, Build, CannotDrive
from assay.contract.observations import HubEntry, Picked, State
from assay.drivers.claude_code.releases import KNOWN_SCREENS
from assay.drivers.kit.programs import is_before
from assay.drivers.kit.screen import ESCAPE, AsksBeforeExit, Hub, Look, ScreenSession
from assay.sandbox import TerminalProcess

POINTER = "\N{HEAVY RIGHT-POINTING ANGLE QUOTATION MARK ORNAMENT}"
DOWN = f"{ESCAPE}[B"
#: With one child, `/tasks` skips the list and shows that child's progress.
_PROGRESS = "  Prompt"
LOOK = Look(
    states={
        # A line of the panel below the prompt. That of a child which has failed stays a while.
        State.RUNNING: r"(?m)^. [◯●] .*NAME(?!.*(failed|stopped)).* \d+s\b",
        State.SUCCEEDED: r'Agent "NAME" (finished|completed)|\(NAME\)\s+⎿\s+Done',
        State.FAILED: r'Agent "NAME" failed|\(NAME\)\s+⎿\s+(?s:.{0,80})Error',
        State.CANCELLED: r'Agent "NAME" was stopped',
    },
    ready=f"(?s){POINTER}.*(mode on|for shortcuts)",
    guards_pastes=True,
    theme_command="/config theme=light",
    hub=Hub(
        entry=r"\n(?=.{0,10}[●◯✔✘] )",
        running="running|x to stop",
        title="▔▔▔▔",
        open_keys="",
        transcript_title="Message @",
    ),
)
_TREE = Hub(entry=r"\n(?=.{0,10}[●◯] )", running=r" \d+s\b")


class InTerminal(AsksBeforeExit):
    #: It wants Ctrl+D twice, and a confirmation while a child is at work.
    questions = (("again to exit", "\x04"), ("Exit and stop tasks", "\r"))


class Screen(ScreenSession):
    """The Hub is `/tasks`, and the panel below the prompt, which has the tree."""

    def __init__(self, process: TerminalProcess, build: Build) -> None:
        self._build = build
        self._panel = ""
        #: What `/tasks` showed, once the tree is open in its place.
        self._listed: list[HubEntry] | None = None
        super().__init__(process, LOOK)

    def unfold(self) -> None:
        self.type("\x0f")
        self.process.at_prompt = False

    def _check_release(self) -> None:
        if is_before(self._build, KNOWN_SCREENS):
            raise CannotDrive(f"the driver reads the lists of children only from {KNOWN_SCREENS}")

    def states_shown(self, child: str) -> set[State]:
        self._check_release()
        return super().states_shown(child)

    def open_hub(self) -> None:
        self._check_release()
        self._panel = self._terminal.text()
        self.prompt("/tasks")
        super().open_hub()

    def open_tree(self) -> None:
        """The panel shows a child's own children once its row, which counts them, is opened."""
        if not (owner := re.search(r"[◯●] (\S+) \(\+\d+\)", self._panel)):
            return
        self._listed = self.process.wait_for("the Hub's entries", self.hub_entries)
        self.close_hub()
        self.pick(owner[1])
        self.type("\r")
        self.process.at_prompt = False
        self.wait_for_text("a transcript", LOOK.hub.transcript_title)

    def open_first_transcript(self) -> None:
        if self._listed is not None:
            return  # The row that was opened for the tree shows its transcript too.
        if self._shows("No tasks currently running"):
            self.type("\r")
            self.wait_for_text("the earlier children", "enter to view")
        if not self._shows(_PROGRESS):
            self.type("\r")
            self.wait_for_text("a transcript", f"{LOOK.hub.transcript_title}|{_PROGRESS}")

    def hub_entries(self) -> list[HubEntry]:
        if self._listed is not None:
            rows = self._entries(_TREE, self._terminal.text().rpartition("─\n")[2])
            return [_with_details(row, self._listed) for row in rows]
        view = self._terminal.text().rpartition("▔")[2]
        if _PROGRESS in view:
            return self._entries(dataclasses.replace(LOOK.hub, entry="^"), view)
        return list(map(self._with_tokens, self._entries(LOOK.hub, view)))

    def _with_tokens(self, entry: HubEntry) -> HubEntry:
        """The list has none. They are in the panel, which it covers."""
        name = next(iter(re.findall(r"\w+", entry.text)), "")
        tokens = re.findall(rf"\b{name}\b.* (\d+) tokens", self._panel)
        return dataclasses.replace(entry, tokens=next(map(int, tokens), None))

    def pick(self, child: str) -> None:
        """Moves from the prompt, or from above, down the panel to a child or to `main`."""
        self._check_release()
        picked = self._picked()
        while picked is None or not re.search(rf"\b{child}\b", picked):
            self.type(DOWN)
            picked = self.process.wait_for(f"{child} in the panel", partial(self._picked, picked))

    def _picked(self, other_than: str | None = None) -> str | None:
        found = re.search(rf"(?m)^{POINTER} [◯●] (\S+(?: +Kid\w+)?)", self._terminal.text())
        return found[1] if found and found[1] != other_than else None

    def leave_panel(self) -> None:
        self.type(ESCAPE)
        self.process.wait_for("the prompt", lambda: self._picked() is None)


def _with_details(row: HubEntry, listed: list[HubEntry]) -> HubEntry:
    """A row of the panel names no model. The same child's entry in `/tasks` does."""
    names = set(re.findall(r"\w+", row.text))
    same = (each.text for each in listed if names.intersection(re.findall(r"\w+", each.text)[:1]))
    return dataclasses.replace(row, text=row.text + "".join(same))


def _at(session: BaseSession, child: Picked) -> Screen:
    assert isinstance(session, Screen)
    session.pick(child.shown_name)
    return session


class Keys:
    def enter_plan_mode(self, session: BaseSession) -> None:
        assert isinstance(session, Screen)
        session.prompt("/plan")
        session.wait_for_text("plan mode", "plan mode on")

    def view_child(self, session: BaseSession, child: Picked) -> None:
        screen = _at(session, child)
        screen.type("\r")
        screen.wait_for_text("a transcript", LOOK.hub.transcript_title)

    def steer_child(self, session: BaseSession, child: Picked, message: str) -> None:
        assert isinstance(session, Screen)
        self.view_child(session, child)
        session.leave_panel()
        session.prompt(message)

    def stop_child(self, session: BaseSession, child: Picked) -> None:
        screen = _at(session, child)
        screen.type("x")
        screen.leave_panel()
