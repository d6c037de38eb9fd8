"""Codex's terminal interface: how it looks, and its keys."""

import re

from assay.contract import BaseSession
from assay.contract.actions import Assignment
from assay.contract.observations import Picked, State
from assay.drivers.kit.screen import ESCAPE, Hub, Look, ScreenSession

POINTER = "\N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK}"
_PATH = r"`/root/(?:\w+/)*NAME`"
LOOK = Look(
    states={
        # Each event adds a line, and none is taken back.
        State.RUNNING: rf"Started {_PATH}(?!(?s:.*)(Completed|Failed|Interrupted) {_PATH})",
        State.SUCCEEDED: f"Completed {_PATH}",
        State.FAILED: f"Failed {_PATH}",
        State.CANCELLED: f"Interrupted {_PATH}",
    },
    hub=Hub(
        entry=r"\n(?=.{0,3}\d+\. . /root/)",
        running="•",
        nested=r"/root/\w+/",
        title="Select an agent",
        open_keys="",
        transcript_title="Viewing sub-agent",
    ),
    ready=rf"(?s){POINTER}.*for shortcuts",
    guards_pastes=True,
)


class Screen(ScreenSession):
    """The Hub is the list that `/subagents` opens. An entry is picked by its number."""

    def open_hub(self) -> None:
        self.prompt("/subagents")
        super().open_hub()

    def open_first_transcript(self) -> None:
        self.view(r"\w+")

    def view(self, child: str) -> None:
        entry = rf"(\d+)\. . /root/{child}\b"
        found = self.process.wait_for("the entry", lambda: re.search(entry, self._terminal.text()))
        self.type(found[1])
        self.wait_for_text("a transcript", LOOK.hub.transcript_title)


class Keys:
    def shown_name(self, assignment: Assignment) -> str:
        return assignment.name.lower()

    def view_child(self, session: BaseSession, child: Picked) -> None:
        assert isinstance(session, Screen)
        session.open_hub()
        session.view(child.shown_name)

    def stop_child(self, session: BaseSession, child: Picked) -> None:
        assert isinstance(session, Screen)
        self.view_child(session, child)
        session.wait_for_text("the child at work", "esc to interrupt")
        session.type(ESCAPE)
        session.wait_for_text("the interruption", "interrupted")
        session.open_hub()
        session.type("1")
        session.wait_until_gone("the main agent", f"{LOOK.hub.title}|Viewing sub-agent")
        session.process.at_prompt = True
