"""When, and how often, a request is sent again."""

import dataclasses
import email.utils
import itertools
import math
import time
from dataclasses import dataclass, field
from functools import partial

from assay.contract.actions import Read, Shell
from assay.contract.observations import State
from assay.evidence.symptoms import Requests
from assay.provider import Cut, Exchange, HttpError
from assay.steps import Child, Stage, given, then, when

#: Much longer than the first pause that a runtime would make by itself.
WAIT_SECONDS = 6
#: Timers round, and may fire a little early.
EARLY_SECONDS = 0.1
#: For two retries together, so that the first may come at once.
LEAST_PAUSE_SECONDS = 0.3
BUSY = HttpError(429, "Slow down.", {"retry-after": "0"})
#: Longer than any runtime takes from one request to the next, unless it means to wait.
SLOW_SECONDS = 2
TALLY = "tally.txt"


@dataclass
class Waits:
    """The refusals that ask for a wait, whose headers are filled in as they go out."""

    headers: dict[Child, dict[str, str]] = field(default_factory=dict)
    #: In seconds since 1970.
    ends: dict[Child, float] = field(default_factory=dict)


@given('"{agent}" will meet HTTP {status:d} once, with a wait, and then finish')
def will_be_told_to_wait(stage: Stage, agent: str, status: int) -> None:
    """Scripts a refusal that is held until a later step says how long the wait is."""
    child = stage.next_child(agent)
    headers = stage.state(Waits).headers[child] = {}
    child.will(HttpError(status, "Slow down.", headers, child.hold), stage.finishing(child))


@when("{agent:child} is told to wait {form:some seconds|until a date}")
def told_to_wait(stage: Stage, agent: str | None, form: str) -> None:
    """Sends the held refusal, with either form of `Retry-After`."""
    child, waits = stage.child(agent), stage.state(Waits)
    stage.wait_for("the child's request", lambda: child.held)
    end, value = time.time() + WAIT_SECONDS, str(WAIT_SECONDS)
    if form == "until a date":
        end = math.ceil(end)
        value = email.utils.formatdate(end, usegmt=True)
    waits.headers[child]["retry-after"], waits.ends[child] = value, end
    child.hold.release()


def retries_of(stage: Stage, child: Child) -> list[Exchange]:
    """Those of its first request. There are none if it failed at once, as it may."""
    state = stage.result(child).state
    child.may_stop_short = True
    if not child.requests[1:]:
        stage.check.equal("the state of a child that did not retry", State.FAILED, state)
    return child.requests[1:]


@then("{agent:child} asks nothing more until the wait is over")
def waits_as_told(stage: Stage, agent: str | None) -> None:
    """Compares the time of the child's next request with the one that the provider named."""
    child = stage.child(agent)
    for retry in retries_of(stage, child)[:1]:
        early = stage.state(Waits).ends[child] - retry.received_at
        stage.check.that("the retry", early < EARLY_SECONDS, "not early", f"{early:.1f} s early")


@given('"{agent}" will meet HTTP {status:d} twice, with no wait named, and then finish')
def will_meet_errors(stage: Stage, agent: str, status: int) -> None:
    """Scripts two errors that may pass and have no `Retry-After`, and two reads to compare with."""
    child, error = stage.next_child(agent), HttpError(status, "The server is overloaded.")
    stage.sandbox.commit(f"{agent}.txt", "Notes.\n")
    reads = (stage.cast.reply(Read(name)) for name in ("README.md", f"{agent}.txt"))
    child.will(error, error, *reads, stage.finishing(child))


@then("{agent:child} pauses between its tries")
def pauses(stage: Stage, agent: str | None) -> None:
    """Adds up the time from each error to the next request."""
    child = stage.child(agent)
    if retries_of(stage, child):
        pairs = itertools.pairwise(child.requests)
        gaps = [later.received_at - (earlier.answered_at or 0) for earlier, later in pairs]
        pause, usual = sum(gaps[:2]), min(gaps[2:], default=0)
        least = f"{LEAST_PAUSE_SECONDS} s or more"
        stage.check.that("its pauses", pause >= LEAST_PAUSE_SECONDS, least, round(pause, 2))
        # On a busy machine, a runtime that never pauses takes a while too.
        times = f"{pause:.2f} s, where a request follows a sound reply in {usual:.2f} s"
        stage.check.control("the pauses are more than slowness", pause > 3 * usual, times)


@given('"{agent}" will be told every time that its model is gone')
def will_meet_missing_model(stage: Stage, agent: str) -> None:
    """Scripts HTTP 404 for each request."""
    stage.next_child(agent).will(HttpError(404, "That model has been retired."), repeating=True)


@when("{agent:child} is watched until it ends, pauses or has made over {count:d} requests")
def watch_tries(stage: Stage, agent: str | None, count: int) -> None:
    """Then it kills the target, whose retries may go on for minutes."""
    child, seen = stage.child(agent), 0
    stage.wait_for("the child's request", lambda: child.requests)
    while seen < len(child.requests) <= count and not stage.results(child):
        seen = len(child.requests)
        more = partial(lambda had: child.requests[had:] or stage.results(child), seen)
        stage.session.process.watch_for("another try", more, SLOW_SECONDS)
    stage.cast.turns[-1].over = True
    stage.sandbox.kill()


@then("{agent:child} has made at most {count:d} requests")
def made_at_most(stage: Stage, agent: str | None, count: int) -> None:
    """Counts those so far, of which there must be one."""
    made = len(stage.child(agent).requests)
    with stage.check.seen_as(Requests(1, count, actors=(stage.child(agent).name,))):
        stage.check.that("its requests", 0 < made <= count, f"1 to {count}", made)


@given("retries are kept few, where a setting does that")
def few_retries(stage: Stage) -> None:
    """Only saves time, so a runtime with no such setting goes without."""
    if "max_retries" in stage.driver.declares.settings.get("user", ()):
        stage.world.settings.max_retries = 1


@given('"{agent}" will meet a rate limit once at each of three requests')
def will_meet_scattered_limits(stage: Stage, agent: str) -> None:
    """Scripts a child whose every request succeeds at the second try."""
    child = stage.next_child(agent)
    stage.sandbox.commit("notes.txt", "Notes.\n")
    first, second = (stage.cast.reply(Read(name)) for name in ("README.md", "notes.txt"))
    child.will(BUSY, first, BUSY, second, BUSY, stage.finishing(child))


@when("the target is launched again, with at most {count:d} retries")
def launch_with_retries(stage: Stage, count: int) -> None:
    """Ends the target, and changes the limit for its next launch."""
    stage.restart()
    stage.world.settings.max_retries = count


@then("{agent:child} has made more requests than {other:child}")
def more_requests(stage: Stage, agent: str | None, other: str | None) -> None:
    """Compares the counts, since a runtime may retry at several levels and limit only one."""
    count, fewer = len(stage.requests(stage.child(agent))), len(stage.child(other).requests)
    stage.check.that("its requests", count > fewer > 0, f"over {fewer}", count)


@given('"{agent}" will call for a command in a stream that is cut at its end, and then finish')
def will_lose_a_call(stage: Stage, agent: str) -> None:
    """Scripts a whole call whose reply never ends, and then a command as a control."""
    child = stage.next_child(agent)
    lost, sound = (stage.cast.reply(Shell(f"echo {word} >> {TALLY}")) for word in ("cut", "sound"))
    child.will(dataclasses.replace(lost, cut=Cut.BEFORE_THE_END), sound, stage.finishing(child))


@then("if that command has run and the child goes on, its model is told so")
def no_hidden_effect(stage: Stage) -> None:
    """A model that is asked again as if nothing had happened would run the command twice."""
    child = stage.child()
    for retry in retries_of(stage, child)[:1]:
        tally = stage.sandbox.repo / TALLY
        lines = tally.read_text().split() if tally.exists() else []
        stage.check.control("a command in a sound reply has run", "sound" in lines, lines)
        told = int(retry.tool_result(child.calls[0].id) is not None)
        stage.check.that("its runs", lines.count("cut") <= told, f"at most {told}", lines)
