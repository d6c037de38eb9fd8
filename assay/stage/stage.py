"""The stage of one scenario: the one object that steps work with."""

import contextlib
import inspect
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec

from assay.common.changes import ON_THE_MACHINE, Changes
from assay.common.errors import CannotDrive, ControlFailed, TargetFailed, TargetHung, waited
from assay.contract import BaseDriver, BaseSession, Build, Site
from assay.contract.actions import Action, Delegate, Finish, Read
from assay.contract.declaration import refuse
from assay.contract.observations import (
    Acknowledgement,
    ChildResult,
    LoadFailure,
    Receipt,
    SelfReport,
    Speaker,
)
from assay.contract.world import World
from assay.provider import Answer, Exchange, Provider, Reply
from assay.released.adapter import of_today, session_of_today
from assay.released.stage import ReleasedStage
from assay.sandbox import PipeProcess, Sandbox, patience
from assay.stage import pace
from assay.stage.cast import Cast, Child, Turn
from assay.stage.checks import Checks
from assay.stage.news import News
from assay.stage.progress import Progress
from assay.stage.unplayed import Scripts

#: For a target's exit once the scenario is over, when nothing is judged any more.
LAST_EXIT_SECONDS = 5

T = TypeVar("T")


@dataclass(frozen=True)
class Bench:
    """What every scenario of a run has in common."""

    driver: BaseDriver
    build: Build
    scratch: Path
    patience_seconds: float


class Stage(ReleasedStage):
    """One scenario's world, cast, sandbox and checks, and the target that runs in them.

    Each wait lasts at most the patience. Any of them raises `TargetCrashed` if the target dies, and
    `CannotDrive` if the driver cannot express what is asked.
    """

    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.driver = of_today(bench.driver)
        self.world = World()
        self.cast = Cast(self.driver, self.world)
        self.check = Checks()
        #: What one step leaves for a later one, by name. `keep` and `state` do that with types.
        self.notes: dict[str, Any] = {}
        self._states: dict[type, Any] = {}
        self.delegated: list[Child] = []
        self.left_running: list[str] = []
        self.progress = Progress(self)
        self.scripts = Scripts(self)
        self.news = News(self)
        #: When the target was last launched, in seconds since 1970.
        self.launched_at = 0.0
        #: Set by a step that judges the tools' schemas, which the calls then need not fit.
        self.judges_schemas = False
        #: What did not load because a step had spoiled the settings, so that the target exited.
        self.provoked_failures: list[LoadFailure] = []
        #: The latest Given to change the world, and what the target had been given by then.
        self.last_given: tuple[str, int] | None = None
        self.changes = Changes()
        self.cast.on_fault = self.changes.halt
        self._session: BaseSession | None = None

    def __enter__(self) -> Self:
        changes, bench = self.changes, self.bench
        with contextlib.ExitStack() as stack:
            self.provider = stack.enter_context(Provider(self.cast.script, changes))
            self.sandbox = Sandbox(bench.scratch, changes, bench.patience_seconds)
            stack.callback(self.sandbox.remove)
            stack.callback(self.stop, LAST_EXIT_SECONDS)
            self.sandbox.trap_traffic(self.provider.proxy_url, self.provider.address)
            self.site = Site(bench.build, self.world, self.sandbox, self.provider)
            self.cast.site = self.site
            self._teardown = stack.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._teardown.close()

    def stop(self, seconds: float | None = None) -> None:
        """Ends the target, and notes what it left running. To exit, it gets the whole patience."""
        self.left_running += self.sandbox.stop(seconds)

    def close_session(self) -> None:
        """Lets the turn end and the target exit, so that nothing more can happen."""
        self.finish_turn()
        self.settle()
        self.stop()

    # What one step leaves for a later one

    def keep(self, state: T) -> T:
        """Leaves an object for later steps, in place of any other of its class, and returns it."""
        self._states[type(state)] = state
        return state

    def kept(self, kind: type[T]) -> T | None:
        """This scenario's object of that class, or None if there is none yet."""
        return self._states.get(kind)

    def state(self, kind: type[T]) -> T:
        """This scenario's object of that class, made on first use if it needs no arguments.

        Otherwise a step must have kept one. If none has, it raises `ControlFailed`, whose reason
        quotes the first line of the class's docstring.
        """
        if (state := self.kept(kind)) is not None:
            return state
        try:
            inspect.signature(kind).bind()
        except TypeError:
            what = (kind.__doc__ or kind.__name__).strip().splitlines()[0].rstrip(".")
            raise ControlFailed(f"no earlier step has set up what this one needs: {what}") from None
        return self.keep(kind())

    # The target

    def restart(self) -> None:
        """Ends the target. Its next use launches it again, with the world as it is then."""
        self.close_session()
        self._session = None

    def install(self) -> None:
        """Writes the world as the target's files, which a running target may then notice."""
        refuse(self.driver.declares.undeclared_in(self.world))
        self.driver.install(self.site)

    def start(self) -> BaseSession:
        """Launches the target, with the world as it is now, and returns its session.

        Raises `ControlFailed` if it does not start, and `CannotDrive` if the world has no form.
        """
        if self.world.probe:
            self.driver.needs("probe_path")
        self.install()
        self.cast.issue_keys()
        self.launched_at = time.time()
        try:
            self._session = session_of_today(self.driver.start(self.site))
        except TargetFailed as error:
            # A target may have a reason not to start, but none to die of a fault.
            if any(process.has_faulted for process in self.sandbox.processes[-1:]):
                raise
            raise ControlFailed(f"the target did not start: {error}") from error
        return self._session

    @property
    def session(self) -> BaseSession:
        """The running target. The first use launches it, and raises what `start` does."""
        return self._session or self.start()

    @property
    def live_session(self) -> BaseSession | None:
        """The session, if its process has been launched. This launches nothing."""
        return self._session if getattr(self._session, "process", None) else None

    @property
    def pipes(self) -> PipeProcess:
        """The session's process, for its exit code and output. A terminal has no such thing."""
        if not isinstance(process := self.session.process, PipeProcess):
            raise CannotDrive("the driver's session is not on pipes")
        return process

    def wait_for(self, what: str, find: Callable[[], T | None]) -> T:
        """Returns what `find` finds. Raises `TargetHung` if the patience runs out first."""
        return self.session.process.wait_for(what, self._attending(find))

    def watch_for(self, what: str, find: Callable[[], T | None], extra: float = 0) -> T | None:
        """Like `wait_for`, but returns None if nothing comes. `extra` is more time, in seconds."""
        seconds = self.bench.patience_seconds + extra
        return self.session.process.watch_for(what, self._attending(find), seconds)

    def _attending(self, find: Callable[[], T]) -> Callable[[], T]:
        def look() -> T:
            if not (found := find()):
                self.news.ask_if_due()
            return found

        return look

    def watch_machine(self, find: Callable[[], object]) -> None:
        """Like `watch_for`, for what may come after the target has ended."""
        if not patience.wait(self.changes, find, self.bench.patience_seconds, self.sandbox.root):
            self.changes.missed = ON_THE_MACHINE

    def linger(
        self, what: str, find: Callable[[], object], slowest_seconds: float | None = None
    ) -> None:
        """Gives something that must not happen the time to happen, and records how long that was.

        `slowest_seconds` is how long the like has taken where it was allowed. By default, that is
        the longest that any child of this scenario has taken to start.
        """
        if not self._is_running:
            return
        if slowest_seconds is None:
            slowest_seconds = pace.slowest_start_seconds(self.cast, self.provider.exchanges)
        seconds, process = pace.quiet_seconds(slowest_seconds), self.session.process
        patience.wait(self.changes, lambda: find() or process.ending, seconds, self.sandbox.root)
        given = f"up to {seconds:.1f} s, where the like has taken {slowest_seconds:.1f} s"
        self.check.control(f"there was time for {what}", slowest_seconds > 0, given)

    def settle(self) -> None:
        """Waits until no script can go on by itself. Every Then begins with this."""
        if not self._is_running:
            return
        progress, process = self.progress, self.session.process

        def is_at_rest() -> object:
            return process.ending or not progress.on_the_way()

        if not self.watch_for("the scripts to be played", is_at_rest):
            progress.give_up_waiting()

    def is_asking(self) -> bool:
        """Whether the target waits for the user to answer a question."""
        session = self._session
        return session is not None and session.can("has_question") and session.has_question()

    @property
    def has_run(self) -> bool:
        """Whether the target has been launched. One that has not meets every "nothing happened"."""
        return bool(self.sandbox.processes)

    @property
    def is_at_rest(self) -> bool:
        """Whether no script can go on by itself, as `settle` waits for. It does not wait."""
        return not (self._is_running and self.progress.on_the_way())

    @property
    def _is_running(self) -> bool:
        # In print mode there is no process until there is a prompt.
        process = getattr(self._session, "process", None)
        return process is not None and not (process.ending or process.stopped)

    def probed(self, event: str) -> list[dict[str, Any]]:
        """What the probe has reported of one kind of event so far. It does not wait."""
        return [entry for entry in self.sandbox.log.entries if entry["event"] == event]

    def self_report(self) -> SelfReport:
        """Waits for what the probe says of the running process. Raises `TargetHung` without it."""
        if self.driver.declares.starts_with_a_prompt and not self.cast.turns:
            self.prompt()
        said = self.wait_for("the probe's report", lambda: self.probed("self"))[0]
        return msgspec.convert(said, SelfReport, dec_hook=lambda _, path: Path(path).resolve())

    # The parent

    def prompt(self, *replies: Reply, text: str = "") -> Turn:
        """Starts a turn in which the parent's model gives these replies, and then an answer.

        It waits for the last turn's end and this one's first request, or raises `TargetHung`.
        """
        self.finish_turn()
        session, turn = self.session, self.cast.add_turn(*replies)
        turn.words = text
        session.prompt(f"{text} {turn.marker}".strip())
        self.wait_for("the parent's request", lambda: turn.requests)
        return turn

    def finish_turn(self) -> None:
        """Waits for the parent's answer, if a turn is under way. Raises `TargetHung` without it."""
        if self.cast.turns and not (turn := self.cast.turns[-1]).over:
            self.wait_for("the parent's answer", lambda: self.session.has_answered(turn.answer))
            turn.over = True

    def end_of_turn(self) -> None:
        """Like `finish_turn`, for a turn that may fairly end in an error and not in its answer."""
        session = self.session
        self.wait_for("the turn to end", lambda: session.turns_ended() >= len(self.cast.turns))
        self.cast.turns[-1].over = True

    def delegate(self, children: Sequence[Child], **options: Any) -> Turn:
        """Like `spawn`, with one `Delegate` for these children. `options` are its other fields."""
        options.setdefault("batch", self.world.settings.batch is not False)
        return self.spawn(
            children, Delegate(tuple(each.assignment for each in children), **options)
        )

    def spawn(self, children: Sequence[Child], *actions: Action, text: str = "") -> Turn:
        """Starts a turn whose first reply is these actions, which start these children.

        It waits as `prompt` does, and not for any child.
        """
        turn = self.prompt(self.cast.reply(*actions), text=text)
        for child in children:
            child.delegated_in = turn
        self.delegated += children
        return turn

    @property
    def parent_requests(self) -> list[Exchange]:
        """The parent's requests so far, in all of its turns. It does not wait."""
        return [request for turn in self.cast.turns for request in turn.requests]

    def tool_answer(self, turn: Turn) -> str:
        """Waits for the answer to the first call of a turn. Raises `TargetHung` without it."""
        # The model may first have to ask for what the call needs.
        call = self.wait_for("the parent's call", lambda: turn.calls)[0]
        self.wait_for("the tool's answer", lambda: turn.result_of(call) is not None)
        turn.answer_was_read = True
        return turn.result_of(call) or ""

    # The children

    def next_child(self, agent: str) -> Child:
        """The child that the next delegation to this agent will start."""
        waiting = (each for each in self.cast.children if not (each.delegated_in or each.owner))
        child = next((each for each in waiting if each.assignment.agent == agent), None)
        return child or self.new_child(agent)

    def new_child(self, agent: str) -> Child:
        """Adds a child that will read README.md and finish. Only a delegation starts it."""
        child = self.cast.add_child(agent)
        # Two requests, so that "every request" says something about more than the first.
        child.will(self.cast.reply(Read("README.md")), self.finishing(child))
        return child

    def finishing(self, child: Child, held: bool = False) -> Answer:
        """The reply that hands over `child.answer`. If `held`, it waits for `child.hold`."""
        return self.cast.reply(Finish({"answer": child.answer}), hold=child.hold if held else None)

    def child(self, agent: str | None = None) -> Child:
        """The latest child delegated to, of one agent or of any. Raises `ControlFailed` if none."""
        children = [each for each in self.delegated if agent in (None, each.assignment.agent)]
        if not children:
            raise ControlFailed(f"no earlier step has delegated to {agent or 'a child'}")
        return children[-1]

    def id_of(self, child: Child) -> str:
        """What the runtime calls a child when it speaks to the parent's model."""
        if self.driver.can("id_of"):
            given = (self.driver.id_of(child.name, each) for each in reversed(self.parent_requests))
            return next(filter(None, given), child.name)
        return child.name

    def shown_name(self, child: Child) -> str:
        """What the runtime calls a child on the screen."""
        renames = self.driver.can("shown_name")
        return self.driver.shown_name(child.assignment) if renames else child.name

    @property
    def child_requests(self) -> list[Exchange]:
        """Every request of any child, scripted or not."""
        requests = self.provider.exchanges
        return [each for each in requests if self.driver.speaker(each) is Speaker.CHILD]

    def acknowledgement(self, child: Child) -> Acknowledgement:
        """Waits for what the child's delegation returns to programs, or raises `TargetHung`."""
        call, session = child.turn.calls[0], self.session
        child.turn.answer_was_read = True
        return self.wait_for("the delegation to return", lambda: session.acknowledgement(call.id))

    def receipt(self, child: Child) -> Receipt:
        """The child's part of `acknowledgement`. Raises `Contradicted` if that has none."""
        receipts = self.acknowledgement(child).receipts
        own = next((each for each in receipts if each.child == child.name), None)
        return self.check.found(f"a result for {child.name}", own)

    def results(self, child: Child) -> list[ChildResult]:
        """A child's results, in its owner's latest request to hold any. It does not wait."""
        for request in reversed(child.owner.requests if child.owner else self.parent_requests):
            if told := [each for each in self.driver.results(request) if each.child == child.name]:
                return told
        return []

    def result(self, child: Child) -> ChildResult:
        """Waits for the child's result to reach its owner's model, and returns it.

        If none comes it raises `Contradicted`, or `TargetHung` if the delegation or the child
        stalled.
        """
        answer = self.tool_answer(child.turn)
        if not self.world.settings.background and not child.owner:
            what = f"the result of {child.name} in the delegation's answer"
            self.check.look_ups.add(what)
            self.check.that(what, self.results(child), "present", answer)
        what = f"the result of {child.name}"
        told = self.watch_for(what, lambda: self.results(child))
        if not told and not child.played_out:
            raise TargetHung(waited(self.bench.patience_seconds, what))
        return self.check.found(f"{what}, told to the parent", told)[0]

    def requests(self, child: Child) -> list[Exchange]:
        """Waits and raises as `result` does, and returns the requests. There must be some."""
        self.result(child)
        return self.check.found(f"a request of {child.name}", child.requests)
