"""Talking to a running target through its screen."""

import itertools
import re
from dataclasses import dataclass
from functools import partial

from assay.common.errors import CannotDrive
from assay.contract import BaseSession
from assay.contract.observations import HubEntry, State
from assay.sandbox import TerminalProcess

ESCAPE = "\x1b"
EMPTY_EDITOR = "\x15"
INDENT = " " * 8
#: For each question on the way out. It gets the answer after that in any case.
EXIT_SECONDS = 5


@dataclass(frozen=True)
class Hub:
    """The view that lists children. All but the keys are patterns."""

    #: Where an entry begins, and what marks one as running, as nested, and gives its tokens.
    entry: str = ""
    running: str = ""
    nested: str = "└"
    tokens: str = r"(\d+) tok"
    title: str = "Agent Hub"
    transcript_title: str = "Viewing"
    open_keys: str = f"{ESCAPE}a"
    tree_keys: str = ""
    transcript_keys: str = "\r"
    #: Finds the name in the selected entry, for a Hub in which `j` and `k` select another.
    selected: str | None = None


@dataclass(frozen=True)
class Look:
    """How one runtime's terminal interface looks, and its keys."""

    #: For each state, a pattern for the text that shows it. `NAME` stands for the child.
    states: dict[State, str]
    theme_command: str = ""
    hub: Hub = Hub()
    #: Whether the editor may still ignore Enter after the title has been set.
    takes_enter_late: bool = False
    #: A pattern for the screen at the first prompt, where no title shows that it has come.
    ready: str | None = None
    #: Whether an Enter that arrives together with text may be taken for a pasted line break.
    guards_pastes: bool = False
    #: How long after the last letter that still holds.
    paste_seconds: float = 0


class AsksBeforeExit(TerminalProcess):
    #: The words of each question on the way out, and the keys that answer it.
    questions: tuple[tuple[str, str], ...]

    def ask_to_exit(self) -> None:
        super().ask_to_exit()
        if not self.at_prompt or self.ending:
            return
        for words, keys in self.questions:
            self._wait_until(partial(self._shows_or_has_ended, words), EXIT_SECONDS)
            self.terminal.send(keys)

    def _shows_or_has_ended(self, text: str) -> object:
        return self.ending or text in self.terminal.text()


class ScreenSession(BaseSession):
    process: TerminalProcess

    def __init__(self, process: TerminalProcess, look: Look) -> None:
        self.process = process
        self._terminal = process.terminal
        self._look = look
        self._last_key = 0
        self._wait_until_ready()

    def _wait_until_ready(self) -> None:
        if self._look.ready:
            self.wait_for_text("the prompt", self._look.ready)
            return
        # The editor is drawn long before it takes Enter, and the title is set at about that time.
        self.process.wait_for("the prompt", lambda: re.search(rb"\x1b\][02];", self.raw()))
        if self._look.takes_enter_late:
            self._wait_until_enter_is_taken()

    def _wait_until_enter_is_taken(self) -> None:
        """Blanks are no prompt, so an Enter that is taken does nothing but clear them away."""
        words = (f"ready{attempt}?" for attempt in itertools.count())
        word = ""

        def is_taken() -> bool:
            nonlocal word
            text = self._terminal.text()
            if not word or INDENT + word in text:
                word = next(words)
                self.type(f"{EMPTY_EDITOR}{INDENT}\r{word}")
            return word in text

        self.process.wait_for("the editor to take Enter", is_taken)
        self.type(EMPTY_EDITOR)

    def type(self, text: str) -> None:
        self._last_key = len(self.raw())
        self._terminal.send(text)

    def prompt(self, text: str) -> None:
        if not self._look.guards_pastes:
            self.type(f"{text}\r")
            return
        self.type(f"{EMPTY_EDITOR}{text}")
        self.wait_for_text("the typed text", re.escape(text.split()[-1]))
        self.process.watch_for("the paste to be over", lambda: None, self._look.paste_seconds)
        self.type("\r")

    def screen(self) -> list[str]:
        return self._terminal.lines()

    def raw(self, since_key: bool = False) -> bytes:
        return self._terminal.raw()[self._last_key if since_key else 0 :]

    def resize(self, columns: int, rows: int) -> None:
        self._terminal.resize(columns, rows)

    def colours_of(self, text: str) -> set[str]:
        rows = [number for number, line in enumerate(self.screen()) if text in line]
        return self._terminal.colours(rows[-1]) if rows else set()

    def change_theme(self) -> None:
        self.prompt(self._look.theme_command)

    def has_answered(self, text: str) -> bool:
        return text in self._terminal.text()

    def states_shown(self, child: str) -> set[State]:
        text = self._terminal.text()
        return {
            state
            for state, pattern in self._look.states.items()
            if re.search(pattern.replace("NAME", rf"\b{re.escape(child)}\b"), text)
        }

    def is_cooked(self) -> bool | None:
        return self._terminal.cooked_at_exit

    def open_hub(self) -> None:
        self.type(self._look.hub.open_keys)
        self.process.at_prompt = False
        self.wait_for_text("the Hub", self._look.hub.title)
        self.type(self._look.hub.tree_keys)

    def close_hub(self) -> None:
        self.type(ESCAPE)
        self.wait_until_gone("the Hub to close", self._look.hub.title)
        self.process.at_prompt = True

    def select(self, child: str) -> None:
        """Moves the open Hub's selection to the child that is shown by this name."""
        if (pattern := self._look.hub.selected) is None:
            raise CannotDrive("the driver cannot read the Hub's selection")

        def selection_after(last: str | None) -> str | None:
            names = re.findall(pattern, self._terminal.text())
            return names[0] if len(names) == 1 and names[0] != last else None

        name = None
        while True:
            name = self.process.wait_for(f"{child} in the Hub", partial(selection_after, name))
            if name == child:
                return
            # The list may be sorted again at any time.
            before = re.split(pattern, self._terminal.text())[0]
            is_above = re.search(rf"(?m)^.{{0,12}}\b{child}\b", before)
            self.type("k" if is_above else "j")

    def open_first_transcript(self) -> None:
        self.type(self._look.hub.transcript_keys)
        self.wait_for_text("a transcript", self._look.hub.transcript_title)

    def hub_entries(self) -> list[HubEntry]:
        return self._entries(self._look.hub, self._terminal.text())

    @staticmethod
    def _entries(hub: Hub, view: str) -> list[HubEntry]:
        return [
            HubEntry(
                text,
                running=bool(re.search(hub.running, text)),
                nested=bool(re.search(hub.nested, text)),
                tokens=next(map(int, re.findall(hub.tokens, text)), None),
            )
            for text in re.split(hub.entry, view)[1:]
        ]

    def _shows(self, pattern: str) -> bool:
        return bool(re.search(pattern, self._terminal.text()))

    def wait_for_text(self, what: str, pattern: str) -> None:
        self.process.wait_for(what, lambda: self._shows(pattern))

    def wait_until_gone(self, what: str, pattern: str) -> None:
        self.process.wait_for(what, lambda: not self._shows(pattern))


def hub_on(session: BaseSession, child: str) -> ScreenSession:
    """The session, with its Hub open and this child selected."""
    assert isinstance(session, ScreenSession)
    session.open_hub()
    session.select(child)
    return session
