"""For a runtime in which a child's end wakes nobody: the user sees it, and asks the parent."""

from typing import TYPE_CHECKING

from assay.contract.inquiries import NEWS
from assay.provider import Answer, Exchange, ExchangeState, HttpError

if TYPE_CHECKING:
    from assay.stage import Stage


class News:
    def __init__(self, stage: "Stage") -> None:
        self._stage = stage
        #: Turned off by a step that judges what the parent gets without it.
        self.is_asked_for = not stage.driver.declares.wakes_the_parent
        self._asked_after: list[Exchange] = []

    def ask_if_due(self) -> None:
        """It asks once for each end of a child that the idle parent has not been told of."""
        stage, session = self._stage, self._stage.live_session
        if not (self.is_asked_for and session and stage.cast.turns) or stage.world.mode == "print":
            return
        turn = stage.cast.turns[-1]
        if not (turn.answered or turn.over) or not getattr(session.process, "at_prompt", True):
            return
        untold = [
            end
            for child in stage.cast.children
            if not child.owner
            for end in [*filter(_is_an_end, child.requests)][len(stage.results(child)) :]
            if end.received_at > stage.launched_at and end not in self._asked_after
        ]
        if untold:
            self._asked_after += untold
            session.prompt(NEWS)


def _is_an_end(request: Exchange) -> bool:
    if request.state is not ExchangeState.ANSWERED:
        return False
    if isinstance(reply := request.reply, Answer):
        return not (reply.tool_calls or reply.is_faulty)
    return isinstance(reply, HttpError) and reply.meaning == "final"
