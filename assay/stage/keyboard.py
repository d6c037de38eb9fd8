"""The user's keys for one child."""

from assay.contract import BaseDriver, BaseSession
from assay.contract.observations import Picked
from assay.stage import Child, Stage


class _Commands:
    def __init__(self, driver: BaseDriver) -> None:
        self._line = driver.control

    def start_child(self, session: BaseSession, agent: str, assignment: str) -> None:
        session.prompt(self._line("start", agent, assignment))

    def view_child(self, session: BaseSession, child: Picked) -> None:
        session.prompt(self._line("view", child.id))

    def steer_child(self, session: BaseSession, child: Picked, message: str) -> None:
        session.prompt(self._line("reply", child.id, message))

    revive_child = steer_child

    def stop_child(self, session: BaseSession, child: Picked) -> None:
        session.prompt(self._line("stop", child.id))


def keys(stage: Stage) -> BaseDriver | _Commands:
    """What starts, views, steers and stops a child from the keyboard."""
    if stage.driver.can("control") and not stage.driver.can("stop_child"):
        return _Commands(stage.driver)
    return stage.driver


def picked(stage: Stage, child: Child) -> Picked:
    return Picked(stage.id_of(child), stage.shown_name(child))
