"""Which results count as evidence. The runtime's "completed" is not enough."""

from deputy.children.result import Result
from deputy.extensions import Event
from deputy.policy.journal import Journal
from deputy.session import Session


class Acceptance:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    def observe(self, event: Event, session: Session) -> None:
        if event["type"] != "subagent_lifecycle":
            return
        work = (session.transcript.path.stem, event["payload"]["id"])
        result: Result | None = event["payload"]["result"]
        if result is None:
            self._journal.move(*work, "started")
            return
        self._journal.move(*work, "finished")
        objection = _objection(result)
        self._journal.move(*work, "rejected" if objection else "valid", objection)


def _objection(result: Result) -> str | None:
    if result.ending != "yielded":
        return result.ending
    if result.structured_output and result.structured_output.status != "valid":
        return "invalid"
    return None
