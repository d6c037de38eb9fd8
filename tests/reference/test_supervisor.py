"""The supervisor under every order of spawning, nesting, finishing, cancelling and reviving."""

import asyncio
from collections import Counter

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from deputy.children.assignment import Assignment
from deputy.children.result import Outcome
from deputy.children.supervisor import Supervisor
from deputy.config import bundled_agents
from deputy.config.settings import AsyncSettings, Settings, TaskSettings
from deputy.errors import DeputyError
from deputy.transcript.messages import user_message

SLOTS, JOBS, DEPTH = 2, 4, 3
# More turns of the loop than any chain of callbacks needs.
TURNS_TO_REST = 60


def assignment(name):
    return Assignment(name, bundled_agents()["task"], "Work.", "", None, "strict", None)


class Supervision(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.loop = asyncio.new_event_loop()
        self.loop.set_exception_handler(lambda loop, context: self.errors.append(context))
        limits = Settings(
            task=TaskSettings(max_concurrency=SLOTS), background=AsyncSettings(max_jobs=JOBS)
        )
        self.supervisor = Supervisor(limits, self.work, self.changed)
        self.errors = []
        self.spells, self.settlements = Counter(), Counter()
        #: The reply that each child at work is held on, and those that were once.
        self.held, self.stale = {}, []
        self.cancelled = set()

    async def work(self, child):
        reply = self.held[child.id] = self.loop.create_future()
        try:
            while not isinstance(said := await asyncio.shield(reply), Outcome):
                self.stale.append(self.held.pop(child.id))
                own = self.supervisor.start(said, background=False, owner=child.id)
                self.spells[own.id] = 1
                async with self.supervisor.waiting(child.id):
                    await self.supervisor.see_through([own])
                reply = self.held[child.id] = self.loop.create_future()
            return said
        finally:
            self.stale.append(self.held.pop(child.id, reply))
            # Clean-up takes time, as ending a process does.
            await asyncio.sleep(0)

    def changed(self, child):
        self.settlements[child.id] += child.result is not None

    def act(self, action, turns):
        """Acts inside the loop, then lets it turn too few times, or enough, for all to settle."""

        async def acting():
            result = action()
            for _ in range(turns):
                await asyncio.sleep(0)
            return result

        return self.loop.run_until_complete(acting())

    def rest(self):
        self.act(lambda: None, TURNS_TO_REST)

    turns = st.sampled_from([0, 1, 2, TURNS_TO_REST])
    picks = st.integers(0, 20)
    with_children = precondition(lambda self: self.supervisor.children)

    def picked(self, pick):
        children = list(self.supervisor.children.values())
        return children[pick % len(children)]

    @rule(name=st.sampled_from(["A", "a", "Main"]), background=st.booleans(), turns=turns)
    def spawn(self, name, background, turns):
        child = self.act(lambda: self.supervisor.start(assignment(name), background), turns)
        assert child.id.lower() not in {"main", *map(str.lower, self.spells)}
        self.spells[child.id] = 1

    @with_children
    @rule(pick=picks, turns=turns)
    def start_a_child_and_wait_for_it(self, pick, turns):
        child = self.picked(pick)
        reply = self.held.get(child.id)
        if reply and not reply.done() and child.id.count(".") < DEPTH - 1:
            self.act(lambda: reply.set_result(assignment("Own")), turns)

    @with_children
    @rule(pick=picks)
    def clear(self, pick):
        self.rest()
        child, at_work = self.picked(pick), self.supervisor.unsettled
        self.supervisor.clear([child])
        assert (child.id in self.supervisor.children) == (child.result is None)
        assert self.supervisor.unsettled == at_work

    @with_children
    @rule(pick=picks, fails=st.booleans(), turns=turns)
    def finish(self, pick, fails, turns):
        child = self.picked(pick)
        reply = self.held.get(child.id)
        if reply and not reply.done():
            outcome = Outcome("error", error="Broke.") if fails else Outcome("yielded", "Done.")
            self.act(lambda: reply.set_result(outcome), turns)

    @with_children
    @rule(pick=picks, turns=turns)
    def cancel(self, pick, turns):
        child = self.picked(pick)
        reply = self.held.get(child.id)
        if not child.result and (not child.started or (reply and not reply.done())):
            self.cancelled.add(child)
        self.act(lambda: self.supervisor.cancel(child), turns)

    @with_children
    @rule(pick=picks, turns=turns)
    def send(self, pick, turns):
        child = self.picked(pick)
        if child.owner != "Main":
            return

        def sending():
            if child.status == "aborted":
                with pytest.raises(DeputyError, match="cannot be revived"):
                    self.supervisor.send(child, user_message("More."))
            else:
                self.spells[child.id] += child.result is not None
                self.supervisor.send(child, user_message("More."))

        self.act(sending, turns)

    @rule()
    def stale_replies_arrive(self):
        self.rest()
        before = self.snapshot()
        for reply in self.stale:
            if not reply.done():
                reply.set_result(Outcome("yielded", "Too late."))
        self.rest()
        assert self.snapshot() == before

    @rule()
    def no_slot_is_idle_while_a_child_waits(self):
        self.rest()
        supervisor = self.supervisor
        awaited = {child.owner for child in supervisor.unsettled}
        able = [child for child in supervisor.unsettled if child.id not in awaited]
        assert len(self.held) == min(SLOTS, len(able))

    @rule()
    def shut_down(self):
        self.loop.run_until_complete(self.supervisor.stop(self.supervisor.unsettled))
        self.rest()
        assert not self.supervisor.unsettled
        assert not self.held
        assert not asyncio.all_tasks(self.loop)

    def snapshot(self):
        return {key: child.result for key, child in self.supervisor.children.items()}

    @invariant()
    def each_spell_of_work_settles_once(self):
        for child in self.supervisor.children.values():
            assert self.settlements[child.id] == self.spells[child.id] - (child.result is None)
            assert child.settled.is_set() == (child.result is not None)

    @invariant()
    def limits_hold_and_nothing_raises(self):
        assert len(self.held) <= SLOTS
        assert sum(child.background for child in self.supervisor.unsettled) <= JOBS
        assert not self.errors

    @invariant()
    def a_cancelled_child_never_succeeds(self):
        assert all(child.status != "completed" for child in self.cancelled)

    def teardown(self):
        self.shut_down()
        self.loop.close()


TestSupervision = Supervision.TestCase
TestSupervision.settings = settings(
    max_examples=60, stateful_step_count=40, derandomize=True, database=None, deadline=None
)
