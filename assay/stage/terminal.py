"""The screen of a scenario's target."""

from assay.contract.abilities import TerminalSession
from assay.stage import Stage


def terminal(stage: Stage) -> TerminalSession:
    return stage.session_as(TerminalSession)


def screen(stage: Stage) -> str:
    return "\n".join(terminal(stage).screen()).strip()
