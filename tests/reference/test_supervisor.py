"""The supervisor under every order of spawning, finishing, cancelling and reviving."""

import asyncio
from collections import Counter

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, invariant, rule

from deputy.children.assignment import Assignment
from deputy.children.result import Outcome
from deputy.children.supervisor import Supervisor
from deputy.config import bundled_agents
from deputy.config.settings import AsyncSettings, Settings, TaskSettings
from deputy.errors import DeputyError
from deputy.messages import user_message

SLOTS, JOBS = 2, 4
# More turns of the loop than any chain of callbacks needs.
TURNS_TO_REST = 25


class Supervision(RuleBasedStateMachine):
    children = Bundle("children")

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
            return await asyncio.shield(reply)
        finally:
            self.stale.append(self.held.pop(child.id))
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

    @rule(
        target=children,
        name=st.sampled_from(["A", "a", "Main"]),
        background=st.booleans(),
        turns=turns,
    )
    def spawn(self, name, background, turns):
        assignment = Assignment(name, bundled_agents()["task"], "Work.", "", None, "strict", None)
        child = self.act(lambda: self.supervisor.start(assignment, background), turns)
        assert child.id.lower() not in {"main", *map(str.lower, self.spells)}
        self.spells[child.id] = 1
        return child

    @rule(child=children, fails=st.booleans(), turns=turns)
    def finish(self, child, fails, turns):
        reply = self.held.get(child.id)
        if reply and not reply.done():
            outcome = Outcome("error", error="Broke.") if fails else Outcome("yielded", "Done.")
            self.act(lambda: reply.set_result(outcome), turns)

    @rule(child=children, turns=turns)
    def cancel(self, child, turns):
        reply = self.held.get(child.id)
        if not child.result and (not child.started or (reply and not reply.done())):
            self.cancelled.add(child.id)
        self.act(lambda: self.supervisor.cancel(child), turns)

    @rule(child=children, turns=turns)
    def send(self, child, turns):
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
        assert len(self.held) == min(SLOTS, len(self.supervisor.unsettled))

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
        assert all(self.supervisor.children[key].status != "completed" for key in self.cancelled)

    def teardown(self):
        self.shut_down()
        self.loop.close()


TestSupervision = Supervision.TestCase
TestSupervision.settings = settings(
    max_examples=100, stateful_step_count=40, derandomize=True, database=None, deadline=None
)
