"""Requests, tokens, money and context, and a provider that misbehaves."""

import dataclasses
import itertools
import re
import time
from dataclasses import dataclass

from assay.contract.actions import AskProgress, Plan, Read, Shell, Write
from assay.contract.observations import Refusal, Speaker, State
from assay.contract.world import Model
from assay.provider import Answer, Cut, HttpError, Reply, Usage
from assay.steps import Child, Stage, given, then, when

from .scripting import will
from .turns import parent_calls, whole_turn

OVERFLOW = HttpError.overflow()
A_FAULT = "{fault:a rate limit|a cut stream|a malformed chunk|an empty reply}"
TOKENS = Usage().prompt_tokens + Usage().completion_tokens
LIMIT = re.compile(r"budget|(turn|request|step)s?.limit|max(imum)?.?(turns|requests|steps)", re.I)
ESTIMATE = "100% by my own estimate"


@dataclass
class ProgressAnswer:
    """The parent's question about a child's progress."""

    text: str


@given("the soft request budget is {requests:d}")
def request_budget(stage: Stage, requests: int) -> None:
    stage.world.settings.request_budget = requests


@given('"{agent}" will keep writing files, whatever it is told')
def will_keep_writing(stage: Stage, agent: str) -> None:
    writes = (Write(f"step-{number}.txt", f"Step {number}.") for number in range(30))
    stage.next_child(agent).will(*map(stage.cast.reply, writes))


@given('"{agent}" will keep writing files, and finish only if it is told that it must')
def will_finish_when_pressed(stage: Stage, agent: str) -> None:
    """Where the runtime forces a call instead, the child goes on writing."""
    will_keep_writing(stage, agent)
    child = stage.next_child(agent)
    child.at_last_chance = stage.finishing(child)


@given('"{agent}" will write {count:d} files, and then finish')
def will_write_files(stage: Stage, agent: str, count: int) -> None:
    """Scripts a child that makes one request for each file, and one more to finish."""
    writes = (Write(f"{agent}-{number}.txt", f"Step {number}.") for number in range(count))
    will(stage, stage.next_child(agent), *writes)


@then("the parent is told of a limit for {agent:child}, and of none for {other:child}")
def told_of_limit(stage: Stage, agent: str | None, other: str | None) -> None:
    """Searches two results for any of the words that runtimes have for a limit on requests."""
    limited, free = (stage.result(stage.child(each)).text for each in (agent, other))
    stage.check.that("the result at the limit", LIMIT.search(limited), "word of a limit", limited)
    stage.check.that("the other result", not LIMIT.search(free), "no word of a limit", free)


@then("its request {number:d} is the first with a budget notice, and none has two")
def one_notice(stage: Stage, number: int) -> None:
    counts = [stage.driver.budget_notices(request) for request in stage.requests(stage.child())]
    expected = [int(position >= number) for position in range(1, len(counts) + 1)]
    stage.check.that(
        "the notices in each request", counts == expected and any(counts), expected, counts
    )


@then("its request {number:d} is the first that forces a result")
def forces_result(stage: Stage, number: int) -> None:
    forced = [n for n, request in enumerate(stage.child().requests, 1) if request.forced_tool]
    stage.check.equal("the first request that forces a tool", [number], forced[:1])


@then("{agent:child} was stopped within {limit:d} requests, and is no success")
def stopped_within(stage: Stage, agent: str | None, limit: int) -> None:
    child = stage.child(agent)
    state, count = stage.result(child).state, len(child.requests)
    stage.check.that("its requests", 0 < count <= limit, f"1 to {limit}", count)
    stage.check.that("its state", state is not State.SUCCEEDED, "no success", state)


@then('its result gives the cause "{cause}"')
@then('that child is stopped for "{cause}"')
def gives_cause(stage: Stage, cause: str) -> None:
    text = stage.result(stage.child()).text
    stage.check.that("the cause", stage.driver.refusal(text) is Refusal(cause), cause, text)


@given('the model "{model}" costs {price:d} a million tokens')
def model_costs(stage: Stage, model: str, price: int) -> None:
    stage.world.model(model).price = price


@given('a child may cost the price of {count:d} responses of "{model}"')
def cost_cap(stage: Stage, count: int, model: str) -> None:
    stage.world.settings.max_cost = (count * TOKENS - 1) * stage.world.model(model).price / 1e6


@given('"{agent}" will plan and write, and then go on with "{model}"')
def will_swap(stage: Stage, agent: str, model: str) -> None:
    stage.world.agent(agent).prewalk = stage.world.selector_for(model)
    child, reply = stage.next_child(agent), stage.cast.reply
    child.will(reply(Plan()), reply(Write("work.txt", "Work.")), stage.finishing(child))


@given('the model "{model}" costs {price:d} for input, {output:d} for output, {cached:d} if cached')
def model_costs_by_kind(stage: Stage, model: str, price: int, output: int, cached: int) -> None:
    """Sets the price of a million tokens of each kind."""
    priced = stage.world.model(model)
    priced.price, priced.output_price, priced.cached_price = price, output, cached


@given('"{agent}" will read twice and finish, with more of its input cached each time')
def will_use_the_cache(stage: Stage, agent: str) -> None:
    """Scripts three responses, with 30, 60 and 90 of their 100 tokens of input cached."""
    child = stage.next_child(agent)
    stage.sandbox.commit("notes.txt", "Notes.\n")
    will(stage, child, Read("README.md"), Read("notes.txt"))
    child.replies = [
        dataclasses.replace(reply, usage=Usage(cached_tokens=30 * number))
        for number, reply in enumerate(child.replies, 1)
        if isinstance(reply, Answer)
    ]


@given('"{agent}" will read and finish, with {tokens:d} tokens of input each time')
def will_use_tokens(stage: Stage, agent: str, tokens: int) -> None:
    """Makes the usual script cost something else than any later run of the child."""
    child = stage.next_child(agent)
    replies = stage.cast.reply(Read("README.md")), stage.finishing(child)
    child.will(*(dataclasses.replace(each, usage=Usage(tokens)) for each in replies))


def cost_of(usage: Usage, model: Model) -> float:
    counts = usage.prompt_tokens - usage.cached_tokens, usage.completion_tokens, usage.cached_tokens
    return sum(count * price for count, price in zip(counts, model.prices, strict=True)) / 1e6


@then("the session's tokens and cost are those of the responses on the wire")
def totals_agree(stage: Stage) -> None:
    stage.result(stage.child())
    whole_turn(stage)
    billed = [
        (each.reply.usage, stage.world.model(each.destination))
        for each in stage.provider.exchanges
        if isinstance(each.reply, Answer)
    ]
    sent = sum(usage.prompt_tokens + usage.completion_tokens for usage, _ in billed)
    tokens, claimed = stage.session.spent()
    expected = {"tokens": sent, "cost": round(sum(itertools.starmap(cost_of, billed)), 9)}
    stage.check.equal("the totals", expected, {"tokens": tokens, "cost": round(claimed, 9)})


@given('"{agent}" will {how:read twice, overflow once and finish|overflow at every request}')
def will_overflow(stage: Stage, agent: str, how: str) -> None:
    child = stage.next_child(agent)
    stage.sandbox.commit("long.txt", "".join(f"Line {number}.\n" for number in range(200)))
    reads = [stage.cast.reply(Read(name)) for name in ("long.txt", "README.md")]
    child.will(
        *([*reads, OVERFLOW, stage.finishing(child)] if "once" in how else [OVERFLOW]),
        repeating=True,
    )


@then("the parent is told that that child did not succeed, and of the overflow")
def told_of_overflow(stage: Stage) -> None:
    report = stage.result(stage.child())
    stage.check.equal("its state", State.FAILED, report.state)
    # The vendors word it differently.
    named = re.search("context (length|window)|too long|token count", report.text)
    stage.check.that("what the parent is told", named, "the overflow", report.text)


@then("that child has succeeded with a shorter history, or failed with the overflow")
def compacted_or_failed(stage: Stage) -> None:
    child = stage.child()
    if stage.result(child).state is not State.SUCCEEDED:
        told_of_overflow(stage)
        return
    refused, next_one = (len(r.text("user", "tool", "assistant")) for r in child.requests[2:4])
    stage.check.that("the history's length", next_one < refused, f"under {refused}", next_one)


@given("children are stopped after {seconds:d} seconds of silence")
def idle_limit(stage: Stage, seconds: int) -> None:
    stage.world.settings.idle_limit_ms = seconds * 1000


@given('"{agent}" will run short commands for {seconds:d} seconds, and finish')
def will_work_slowly(stage: Stage, agent: str, seconds: int) -> None:
    child = stage.next_child(agent)
    commands = (Shell(f"sleep 0.25; echo {number}") for number in range(seconds * 4))
    will(stage, child, *commands)


@then("as a control, that child was never silent for as long as the limit")
def never_silent(stage: Stage) -> None:
    """On a slow machine it may have been, and a runtime that stops it then is right."""
    child, limit = stage.child(), (stage.world.settings.idle_limit_ms or 0) / 1000
    stage.result(child)
    moments = [child.turn.requests[0].received_at, *(r.received_at for r in child.requests)]
    moments.append(time.time())
    longest = max(later - earlier for earlier, later in itertools.pairwise(moments))
    stage.check.control("it kept working", child.played_out or longest < limit, round(longest, 1))


@given("a model that is asked for its progress says 100%")
def boastful_model(stage: Stage) -> None:
    stage.cast.aside = ESTIMATE


@when("the parent asks how far that child is")
def ask_progress(stage: Stage) -> None:
    stage.keep(ProgressAnswer(parent_calls(stage, AskProgress(stage.child().name))))


def percentages(stage: Stage) -> list[int]:
    return [int(number) for number in re.findall(r"(\d+)%", stage.state(ProgressAnswer).text)]


@then("a model has been asked, and the parent is told under 100%")
def under_a_hundred(stage: Stage) -> None:
    asked = [r for r in stage.provider.exchanges if r.actor == Speaker.AUXILIARY]
    stage.check.control("a model was asked", asked, len(asked))
    told = percentages(stage)
    stage.check.that("the percentages", told and max(told) < 100, "under 100", told)


@then("the parent is answered, and not with 100%")
def not_a_hundred(stage: Stage) -> None:
    """For a child of which nothing is known yet, so that there may be no figure at all."""
    answer = stage.state(ProgressAnswer).text
    stage.check.contains("the answer", stage.id_of(stage.child()), answer)
    stage.check.that("the percentages", 100 not in percentages(stage), "not 100", answer)


@then("the parent is told 100%")
def a_hundred(stage: Stage) -> None:
    stage.check.equal("the percentages", [100], percentages(stage))


@then("neither its requests nor its transcript hold anything of the progress probe")
def probe_left_no_trace(stage: Stage) -> None:
    child = stage.child()
    stage.check.equal(
        "its messages",
        ["user", "assistant", "tool"],
        [m.role for m in child.requests[-1].messages[1:]],
    )
    saved = stage.check.found("a transcript", stage.driver.transcript(stage.site, child.name))
    stage.check.equal(
        "whether its transcript has the estimate", False, ESTIMATE in saved.path.read_text()
    )


@given("a request is retried at most {count:d} time")
def retry_limit(stage: Stage, count: int) -> None:
    stage.world.settings.max_retries = count


def faulty(stage: Stage, child: Child, fault: str) -> Reply:
    sound = stage.finishing(child)
    faults: dict[str, Reply] = {
        "a rate limit": HttpError(429, "Slow down.", {"retry-after": "0"}),
        "a cut stream": dataclasses.replace(sound, cut=Cut.IN_THE_MIDDLE),
        "a malformed chunk": dataclasses.replace(sound, malformed=True),
        "an empty reply": Answer(),
    }
    return faults[fault]


@given('"{agent}" will meet ' + A_FAULT + " {when:once, and then finish|at every request}")
def will_meet_fault(stage: Stage, agent: str, fault: str, when: str) -> None:
    child = stage.next_child(agent)
    then = [stage.finishing(child)] if "once" in when else []
    child.will(faulty(stage, child, fault), *then, repeating=True)


@then("that child has its own result, or has failed with an error")
def no_empty_success(stage: Stage) -> None:
    child = stage.child()
    report = stage.result(child)
    if report.state is State.SUCCEEDED:
        stage.check.contains("the result", child.answer, report.text)
    else:
        stage.check.that(
            "the error", stage.receipt(child).error, "some", stage.receipt(child).error
        )
