"""OMP's terminal interface: how it looks, and its keys."""

import re

from assay.common.errors import CannotDrive
from assay.contract import BaseSession
from assay.contract.observations import Picked, State
from assay.drivers.kit.screen import ESCAPE, Hub, Look, hub_on


class OmpTerminal:
    look = Look(
        states={
            State.RUNNING: r"Subagents\n(?:.*\n)*?.*NAME",
            State.SUCCEEDED: r"NAME.*⟦done⟧|Background job completed.*NAME",
            State.FAILED: r"NAME.*⟦failed⟧|Background job failed.*NAME",
            State.CANCELLED: r"NAME.*⟦aborted⟧",
        },
        theme_command='/probe {"order": "theme"}',
        hub=Hub(
            entry=r"\n(?=.{0,14}[⟳●○✘⏹].*Kid)",
            running="⟳",
            # The pane beside the list has the tokens of whichever child is selected.
            tokens=r"tools +(\d+) t",
            tree_keys="t",
            selected=r"\N{HEAVY RIGHT-POINTING ANGLE QUOTATION MARK ORNAMENT} [^\w\n]*(Kid\w+)",
        ),
        takes_enter_late=True,
    )

    def start_child(self, session: BaseSession, agent: str, assignment: str) -> None:
        raise CannotDrive("OMP has no command that starts a named agent")

    def view_child(self, session: BaseSession, child: Picked) -> None:
        hub_on(session, child.shown_name).open_first_transcript()

    def steer_child(self, session: BaseSession, child: Picked, message: str) -> None:
        screen = hub_on(session, child.shown_name)
        screen.open_first_transcript()
        screen.prompt(message)
        screen.wait_for_text("the queued message", rf"(?s)Steering.*{re.escape(message)}")
        screen.type(ESCAPE)
        screen.wait_until_gone("the main session", self.look.hub.transcript_title)
        screen.process.at_prompt = True

    def revive_child(self, session: BaseSession, child: Picked, message: str) -> None:
        screen = hub_on(session, child.shown_name)
        screen.open_first_transcript()
        screen.prompt(message)

    def stop_child(self, session: BaseSession, child: Picked) -> None:
        screen = hub_on(session, child.shown_name)
        screen.type("x")
        screen.close_hub()
