"""Talking to a running target through its screen."""

import re
from dataclasses import dataclass

from assay.contract.observations import State
from assay.sandbox import TerminalProcess

ESCAPE = "\x1b"


@dataclass(frozen=True)
class Look:
    """How one runtime's terminal interface looks, and its keys."""

    #: For each state, a pattern for the text that shows it. `NAME` stands for the child.
    states: dict[State, str]
    theme_command: str
    #: What turns the open Hub into a tree.
    tree_key: str
    #: Where an entry of the Hub begins, and what marks it as running.
    hub_entry: str
    hub_running: str


class ScreenSession:
    def __init__(self, process: TerminalProcess, look: Look) -> None:
        self.process = process
        self._terminal = process.terminal
        self._look = look
        self._last_key = 0
        # The editor is drawn before it takes Enter; the title is set once it does.
        process.wait_for("the prompt", lambda: re.search(rb"\x1b\][02];", self.raw()))

    def type(self, text: str) -> None:
        self._last_key = len(self.raw())
        self._terminal.send(text)

    def prompt(self, text: str) -> None:
        self.type(f"{text}\r")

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

    def open_hub(self) -> None:
        self.type(f"{ESCAPE}a")
        self.process.wait_for("the Hub", lambda: self.has_answered("Agent Hub"))
        self.type(self._look.tree_key)

    def close_hub(self) -> None:
        self.type(ESCAPE)
        self.process.wait_for("the Hub to close", lambda: not self.has_answered("Agent Hub"))

    def open_first_transcript(self) -> None:
        self.type("\r")
        self.process.wait_for("a transcript", lambda: self.has_answered("Viewing"))

    def hub_entries(self) -> list[str]:
        return re.split(self._look.hub_entry, self._terminal.text())[1:]

    def is_running(self, entry: str) -> bool:
        return self._look.hub_running in entry
