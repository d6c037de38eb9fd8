"""How far each script has got, and who is still on the way.

A Then that looks too early sees "nothing happened" on any target.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from assay.contract import actions
from assay.contract.observations import State
from assay.provider import Answer, Exchange, ExchangeState, Reply, ToolCall
from assay.sandbox import Latch
from assay.stage.cast import Actor, Child, Turn

if TYPE_CHECKING:
    from assay.stage import Stage


def actions_of(reply: Reply | None) -> tuple[actions.Action, ...]:
    return reply.actions if isinstance(reply, Answer) else ()


def _starts(action: actions.Action, child: Child) -> bool:
    match action:
        case actions.Delegate(items) | actions.EvalAgent(items) | actions.EvalPool(items):
            return any(item is child.assignment for item in items)
        case actions.StartWorker(_, item):
            return item is child.assignment
    return False


def _matters(reply: Reply, actor: Actor) -> bool:
    """All but the replies that every script has, which only carry an agent to its end."""
    if not isinstance(reply, Answer) or reply.is_faulty:
        return True
    if not reply.actions:
        return bool(reply.tool_calls) or not (
            isinstance(actor, Turn) and actor.answer in reply.text
        )
    ending = {"answer": actor.answer} if isinstance(actor, Child) else None
    usual = (actions.Read("README.md"), actions.Finish(ending), actions.FinishItem(ending))
    return any(action not in usual for action in reply.actions)


def unplayed(actor: Actor) -> list[Reply]:
    return [reply for reply in actor.replies[actor.replies_given :] if _matters(reply, actor)]


class Progress:
    def __init__(self, stage: "Stage") -> None:
        self._stage = stage
        #: Those that were waited for in vain.
        self.late: set[Actor] = set()
        #: Those whose every move the steps themselves wait for, and judge.
        self.followed: set[Actor] = set()

    def on_the_way(self) -> list[Actor]:
        """Those that will go on with their scripts without any help from a step."""
        cast = self._stage.cast
        if any(not self.users_of(latch) for latch in self._blocking):
            # It is in a hook, and nothing shows whom it keeps waiting.
            return []
        going = [
            *filter(self._turn_goes_on, cast.turns[-1:]),
            *filter(self._goes_on, cast.children),
        ]
        return [actor for actor in going if actor not in self.late | self.followed]

    def give_up_waiting(self) -> None:
        self.late.update(self.on_the_way())

    # Who goes on

    def _turn_goes_on(self, turn: Turn) -> bool:
        if turn.over or self._is_parked(turn) or self._stage.cast.outages_hit(turn):
            return False
        last = turn.requests[-1] if turn.requests else None
        # What a delegation leads to is followed through its children.
        return bool(unplayed(turn) or (last and _calls_of(last) and not self._children_of(last)))

    def _goes_on(self, child: Child) -> bool:
        asked_at = child.requests[-1].received_at if child.requests else None
        if asked_at and asked_at < self._stage.launched_at and child.played_out:
            # The quick way out, for the many that earlier launches leave behind.
            return False
        start = self.start_of(child)
        if not (start and child.replies) or self._is_parked(child) or self.is_cancelled(child):
            return False
        stage, (starter, request) = self._stage, start
        if request.received_at < stage.launched_at or stage.results(child):
            return self._is_revived(child)
        if self._is_over(starter, request) or self._was_refused(child, starter, request):
            return False
        if not child.requests and self.slots_are_taken():
            return False
        return not child.played_out or self._will_be_reported(child, starter, request)

    def _is_over(self, starter: Actor, request: Exchange) -> bool:
        """Whether the call that starts a child is done with it, or never was made."""
        if request.state is ExchangeState.OPEN:
            return self._is_parked(starter)
        if request.state is not ExchangeState.ANSWERED:
            return True
        if isinstance(starter, Child) and not (self._goes_on(starter) or self._is_parked(starter)):
            return True
        blocks = self._stage.world.settings.background is False
        return blocks and (starter.requests[-1] is not request or is_interrupted(starter))

    def _was_refused(self, child: Child, starter: Actor, request: Exchange) -> bool:
        stage, calls = self._stage, _calls_of(request)
        if child.requests or not calls:
            return False
        if (session := stage.session).can("acknowledgement") and not child.owner:
            told = session.acknowledgement(calls[0].id)
            if told and child.name in told.others:
                return told.others[child.name] is not State.RUNNING
        return all(stage.driver.refusal(starter.result_of(call) or "") for call in calls)

    def _will_be_reported(self, child: Child, starter: Actor, request: Exchange) -> bool:
        """A runtime may apply a child's changes at any time until it reports them."""
        if self._stage.world.settings.background is False:
            return not self._is_parked(starter)
        played = actions_of(request.reply)
        alone = any(isinstance(each, actions.Delegate) and not each.group for each in played)
        listening = not child.owner and not self._is_parked(self._stage.cast.turns[-1])
        return alone and listening and not child.assignment.interactive

    def _is_revived(self, child: Child) -> bool:
        for actor, request, action in self._played():
            if (
                isinstance(action, actions.Send)
                and action.to == child.name
                and request.received_at >= self._stage.launched_at
                and not (child.played_out or self._was_turned_down(actor, request))
            ):
                return True
        return False

    def _was_turned_down(self, actor: Actor, request: Exchange) -> bool:
        answers = (actor.result_of(call) or "" for call in _calls_of(request))
        return any(map(self._stage.driver.refusal, answers))

    # Who is kept waiting by the scenario

    def _is_parked(self, actor: Actor) -> bool:
        if not actor.requests:
            return False
        last = actor.requests[-1]
        if is_held(last) or any(actor in self.users_of(latch) for latch in self._blocking):
            return True
        if any(map(_awaits_a_message, actions_of(last.reply))) or self._stage.is_asking():
            return True
        # In the background too, once all that is left for it to do is to end.
        waits = self._stage.world.settings.background is False or not unplayed(actor)
        own = (each for each in self._stage.cast.children if each.owner is actor)
        children = own if isinstance(actor, Child) else self._children_of(last)
        return waits and any(self._is_parked(child) and self._is_alive(child) for child in children)

    def _is_alive(self, child: Child) -> bool:
        gone = child.requests and child.requests[-1].state is ExchangeState.DISCONNECTED
        return not (gone or self.is_cancelled(child) or self._stage.results(child))

    def slots_are_taken(self) -> bool:
        layers = self._stage.world.layers.values()
        caps = [cap for each in layers for cap in (each.max_children, each.max_background_jobs)]
        taken = sum(self._is_parked(c) and self._is_alive(c) for c in self._stage.cast.children)
        return any(cap and taken >= cap for cap in caps)

    @property
    def _blocking(self) -> list[Latch]:
        return [each for each in self._stage.sandbox.latches if each.unreleased and not each.ended]

    def users_of(self, latch: Latch) -> list[Actor]:
        def runs_it(actor: Actor) -> bool:
            return any(latch.name in each.arguments_text for each in _calls_of(actor.requests[-1]))

        return [actor for actor in self._stage.cast.actors if actor.requests and runs_it(actor)]

    # What has been played

    def _played(self) -> Iterator[tuple[Actor, Exchange, actions.Action]]:
        for actor in self._stage.cast.actors:
            for request in actor.requests:
                yield from ((actor, request, action) for action in actions_of(request.reply))

    def start_of(self, child: Child) -> tuple[Actor, Exchange] | None:
        found = ((who, request) for who, request, act in self._played() if _starts(act, child))
        turn = child.delegated_in
        # A step may have written the call out by hand.
        return next(found, (turn, turn.requests[0]) if turn and turn.requests else None)

    def _children_of(self, request: Exchange) -> list[Child]:
        played = actions_of(request.reply)
        return [c for c in self._stage.cast.children if any(_starts(a, c) for a in played)]

    def is_cancelled(self, child: Child) -> bool:
        named = any(
            isinstance(action, actions.Cancel) and child.name in action.children
            for _, _, action in self._played()
        )
        return named or bool(child.owner and self.is_cancelled(child.owner))


def _calls_of(request: Exchange) -> tuple[ToolCall, ...]:
    """Those that the target is meant to carry out."""
    reply = request.reply
    return reply.tool_calls if isinstance(reply, Answer) and not reply.is_faulty else ()


def is_held(request: Exchange) -> bool:
    hold = request.reply and request.reply.hold
    return bool(hold and not hold.released.done())


def _awaits_a_message(action: actions.Action) -> bool:
    asks = isinstance(action, actions.Send) and action.wait
    return asks or isinstance(action, actions.WaitForMessage)


def is_interrupted(actor: Actor) -> bool:
    """A step declares a turn over before its answer only if it has cut that turn short."""
    if isinstance(actor, Child):
        return actor.owner is not None and is_interrupted(actor.owner)
    return isinstance(actor, Turn) and actor.over and not actor.answered
