"""Gemini CLI's terminal interface: how it looks, and its keys."""

from assay.contract import BaseSession
from assay.contract.actions import Assignment
from assay.contract.observations import State
from assay.drivers.kit.screen import AsksBeforeExit, Look, ScreenSession

LOOK = Look(
    states={State.RUNNING: "! NAME ·", State.SUCCEEDED: "✓ NAME ·", State.FAILED: "✗ NAME ·"},
    ready="Type your message",
    guards_pastes=True,
    paste_seconds=0.2,
)


class InTerminal(AsksBeforeExit):
    questions = (("again to exit", "\x04"),)


class Screen(ScreenSession):
    def unfold(self) -> None:
        self.type("\x0f")


class Keys:
    def shown_name(self, assignment: Assignment) -> str:
        return assignment.agent

    def enter_plan_mode(self, session: BaseSession) -> None:
        assert isinstance(session, Screen)
        session.prompt("/plan")
        session.wait_for_text("plan mode", "Switched to Plan Mode")
