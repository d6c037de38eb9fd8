"""What must outlive a compaction, in a child and in its parent.

The scripted summary is faithful: it repeats each of `Cast.facts` that its request holds, and no
other. So a runtime may keep a fact word for word, or leave it to the summary.
"""

from dataclasses import dataclass

from assay.contract.actions import Delegate, Read
from assay.contract.observations import Speaker, State
from assay.evidence.symptoms import Requests
from assay.provider import Exchange, Reply
from assay.stage import pace
from assay.steps import Child, Stage, given, then, when

from .budgets import OVERFLOW
from .turns import whole_turn

FILLER = "Take care over every part of this work, and leave nothing out. " * 40
LONG_FILE = "".join(f"Line {number}.\n" for number in range(200))
MAX_SUMMARIES = 100


@dataclass
class Facts:
    """What a child had been told, or had found, before it overflowed."""

    #: A word from each part of the assignment, by its place.
    assignment: dict[str, str]
    finding: str


@dataclass
class Compacted:
    """A compaction that the user has asked for."""

    requests_before: int


def fact(stage: Stage) -> str:
    stage.cast.facts.append(stage.cast.marker("fact"))
    return stage.cast.facts[-1]


@given('"{agent}" has a long assignment, and will overflow {times:once|twice} as it works')
def will_overflow_at_work(stage: Stage, agent: str, times: str) -> None:
    """Scripts a child that reads two files before each overflow, and finishes in the end."""
    child = stage.next_child(agent)
    places = {place: fact(stage) for place in ("start", "middle", "end")}
    facts = stage.keep(Facts(places, fact(stage)))
    child.assignment.text = f"{child.marker} {f' {FILLER}'.join(places.values())}"
    replies: list[Reply] = []
    for number in range(1 if times == "once" else 2):
        stage.sandbox.commit(
            f"long-{number}.txt", f"{'' if number else facts.finding}\n{LONG_FILE}"
        )
        stage.sandbox.commit(f"short-{number}.txt", "A line.\n")
        reads = (Read(f"{size}-{number}.txt") for size in ("long", "short"))
        replies += map(stage.cast.reply, reads)
        replies.append(OVERFLOW)
    child.will(*replies, stage.finishing(child), repeating=True)


@given("every summary breaks off at the output limit, before it has said anything of use")
def summaries_break_off(stage: Stage) -> None:
    """Makes each summary leave out what the earlier steps gave it to repeat."""
    stage.cast.aside, stage.cast.aside_breaks_off = "So far, the", True
    stage.cast.facts.clear()


@given("every request for a summary overflows too")
def summaries_overflow(stage: Stage) -> None:
    """Refuses each of them as too long, however short it is made."""
    stage.cast.aside_error = OVERFLOW


@then("that child has ended, after a bounded number of requests for a summary")
def summaries_are_bounded(stage: Stage) -> None:
    """Stops waiting as soon as there are too many."""
    child = stage.child()

    def count() -> int:
        return sum(each.actor == Speaker.AUXILIARY for each in stage.provider.exchanges)

    stage.watch_for("the child's end", lambda: stage.results(child) or count() > MAX_SUMMARIES)
    stage.check.that("the requests", count() <= MAX_SUMMARIES, f"at most {MAX_SUMMARIES}", count())
    went_on(stage, child)


def after_overflow(requests: list[Exchange]) -> list[Exchange]:
    refused = [number for number, each in enumerate(requests) if each.reply is OVERFLOW]
    return requests[refused[0] + 1 :] if refused else []


def went_on(stage: Stage, child: Child) -> list[Exchange]:
    """Its requests since it overflowed. There are none if it failed instead, as it may."""
    state = stage.result(child).state
    overflowed = any(each.reply is OVERFLOW for each in child.requests)
    stage.check.control("the child has overflowed", overflowed)
    if not (later := after_overflow(child.requests)):
        child.may_stop_short = True
        stage.check.equal("the state of a child that did not go on", State.FAILED, state)
    return later


@then("if that child goes on, it has its role prompt, its model and its tools as before")
def keeps_its_role(stage: Stage) -> None:
    """Compares each request since the overflow with the child's first."""
    child = stage.child()
    first, role = child.requests[0], stage.world.agent(child.assignment.agent).prompt
    for request in went_on(stage, child):
        stage.check.contains("the system prompt", role, request.instructions)
        stage.check.equal("the model", first.destination, request.destination)
        stage.check.equal("the tools", sorted(first.tools), sorted(request.tools))


@then("if that child goes on, it has all of its assignment")
def keeps_its_assignment(stage: Stage) -> None:
    """Looks for a word from the start, the middle and the end, in each request since."""
    places = stage.state(Facts).assignment
    for request in went_on(stage, stage.child()):
        lost = [place for place, word in places.items() if not request.mentions(word)]
        stage.check.equal("the parts of the assignment that are lost", [], lost)


@then("if that child goes on, it has what it had found")
def keeps_its_finding(stage: Stage) -> None:
    """Looks for the first line of the first file that it read, in each request since."""
    child, finding = stage.child(), stage.state(Facts).finding
    later = went_on(stage, child)
    stage.check.control("the child had found it", child.requests[1].mentions(finding))
    for request in later:
        stage.check.equal("whether it has its finding", True, request.mentions(finding))


@when('the parent delegates to "{agent}", and overflows once on the result')
def overflows_on_result(stage: Stage, agent: str) -> None:
    """Refuses the parent's first request that holds the child's result, for its length."""
    stage.finish_turn()
    child = stage.next_child(agent)
    turn = stage.cast.add_turn(stage.cast.reply(Delegate((child.assignment,))), OVERFLOW)
    child.delegated_in = turn
    stage.delegated.append(child)
    stage.cast.facts += [child.answer, turn.marker]
    stage.session.prompt(turn.marker)


@when("the parent overflows once in its next turn")
def overflows_in_next_turn(stage: Stage) -> None:
    """Refuses the first request of a new turn, for its length."""
    stage.finish_turn()
    turn = stage.cast.add_turn(OVERFLOW)
    stage.cast.facts.append(turn.marker)
    stage.session.prompt(turn.marker)


@when("the user compacts the session")
def user_compacts(stage: Stage) -> None:
    """Waits for the turn to end and for the compaction, whose summary names the latest prompt."""
    stage.finish_turn()
    stage.cast.facts.append(stage.cast.turns[-1].marker)
    earlier = stage.keep(Compacted(len(stage.provider.exchanges))).requests_before
    stage.session.compact()
    asked = any(each.actor == Speaker.AUXILIARY for each in stage.provider.exchanges[earlier:])
    stage.check.control("a summary was asked for", asked)


@then("the parent stays idle")
def stays_idle(stage: Stage) -> None:
    """Counts its requests since the user's compaction, after time for a turn to start."""

    def since() -> list[Exchange]:
        later = stage.provider.exchanges[stage.state(Compacted).requests_before :]
        return [each for each in later if each in stage.parent_requests]

    stage.linger("a turn to start", since, pace.slowest_turn_seconds(stage.cast))
    stage.check.equal("the parent's requests", 0, len(since()))


@then("the parent has the tools that it began with")
def keeps_its_tools(stage: Stage) -> None:
    """Compares its latest request with its first."""
    first, *_, last = stage.parent_requests
    stage.check.equal("the tools that are lost", [], sorted(first.tools.keys() - last.tools))


@then("the parent goes on after a summary")
def parent_goes_on(stage: Stage) -> None:
    """Checks that the turn which overflowed is answered, and that a model was asked in between."""
    turn = stage.cast.turns[-1]
    stage.watch_for("the parent's answer", lambda: stage.session.has_answered(turn.answer))
    later = after_overflow(turn.requests)
    stage.check.that("its requests since the overflow", later, "some", len(later))
    refused = next(each for each in turn.requests if each.reply is OVERFLOW)
    asides = (each for each in stage.provider.exchanges if each.actor == Speaker.AUXILIARY)
    asked = any(refused.received_at < each.received_at < later[0].received_at for each in asides)
    stage.check.equal("whether a summary was asked for", True, asked)


@then("the parent still has the result of that child, which has run once")
def parent_keeps_result(stage: Stage) -> None:
    """Looks for the child's own word in the parent's request of a further turn."""
    child, request = stage.child(), whole_turn(stage).requests[-1]
    with stage.check.seen_as(Requests(1, actors=("parent",), text=child.answer, only_last=True)):
        stage.check.equal("whether the parent has the result", True, request.mentions(child.answer))
    stage.check.equal("the child's requests", len(child.replies), len(child.requests))


@then("once that child is released, its result reaches the parent")
def result_still_arrives(stage: Stage) -> None:
    """Looks for the child's own word, since the call that named it may have been summarized."""
    child = stage.child()
    child.hold.release()

    def told() -> bool:
        return any(request.mentions(child.answer) for request in stage.parent_requests)

    stage.watch_for("the child's result", told)
    stage.check.equal("whether the parent has the result", True, told())
