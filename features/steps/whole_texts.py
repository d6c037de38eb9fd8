"""Prompts and results that must arrive whole, and each at its own place."""

import re
from dataclasses import dataclass

from assay.contract.actions import Finish, Read, ReadResult
from assay.contract.world import Agent
from assay.provider import Answer
from assay.steps import Child, Stage, given, then

from .evaluating import Pool
from .results import artifact_of, artifact_path
from .searching import mentions
from .turns import parent_calls, whole_turn
from .yielding import LAST_WORDS

#: More than a runtime is expected to send a child that hands over no result.
MAX_REMINDERS = 10
PROMPT_LINES = (
    "You review code.",
    "name: not-a-header",
    "Keep $1, $ARGUMENTS, ${HOME} and <b>&amp;</b> as they are.",
    "Prüfe alles. 全部を確認する。",
)


@dataclass
class Lines:
    """A child that hands over numbered lines."""

    child: Child
    count: int


@given('an agent "{name}" whose prompt has horizontal rules, placeholders and other alphabets')
def agent_with_odd_prompt(stage: Stage, name: str) -> None:
    """Adds an agent whose prompt has the same `---` between its lines that closes its header."""
    stage.world.agents.append(Agent(name, prompt="\n\n---\n\n".join(PROMPT_LINES)))


@then("every request of that child holds each line of its role prompt")
def prompt_is_whole(stage: Stage) -> None:
    """Searches the system prompts for the lines between the rules."""
    prompts = [request.instructions for request in stage.requests(stage.child())]
    lost = [line for line in PROMPT_LINES if not all(line in each for each in prompts)]
    stage.check.equal("the lines that are lost or changed", [], lost)


@given('"{agent}" will hand over {count:d} numbered lines')
def will_hand_over_lines(stage: Stage, agent: str, count: int) -> None:
    """Scripts a result of about 20 characters a line."""
    child = stage.keep(Lines(stage.next_child(agent), count)).child
    lines = "\n".join(f"numbered-{number:08}." for number in range(count))
    child.will(stage.cast.reply(Finish({"answer": f"{child.answer}\n{lines}"})))


def numbers_in(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"numbered-(\d{8})\.", text)]


def check_lines(stage: Stage, where: str, text: str) -> None:
    count, found = stage.state(Lines).count, list(dict.fromkeys(numbers_in(text)))
    holds = found == list(range(count))
    stage.check.that(f"the lines in {where}", holds, f"{count}, in order", len(found))


@then("the parent is told each of those lines, in order")
def told_every_line(stage: Stage) -> None:
    """Searches the result as the parent's model has it."""
    check_lines(stage, "the result", stage.result(stage.state(Lines).child).text)


@then("the artifact has each of those lines, in order")
def artifact_has_every_line(stage: Stage) -> None:
    """Searches the file that the child's result names."""
    check_lines(stage, "the artifact", artifact_of(stage, stage.state(Lines).child))


@then("the parent is told some of those lines, and where the rest is")
def preview_leads_on(stage: Stage) -> None:
    """The place is the artifact's path, or an address such as `scheme://ID` for the child."""
    child = stage.state(Lines).child
    stage.result(child)
    told = stage.tool_answer(child.turn)
    stage.check.that("the lines in the preview", numbers_in(told), "some", len(numbers_in(told)))
    path = artifact_path(stage, child)
    paths = re.findall(r"/[^\s\"'<>\]]+", told)
    leads_on = f"://{stage.id_of(child)}" in told or str(path) in told
    leads_on = leads_on or any(holds_every_line(stage, each.rstrip(".,")) for each in paths)
    stage.check.that("the place of the rest", leads_on, "a path or an address", paths)


def holds_every_line(stage: Stage, path: str) -> bool:
    file = stage.sandbox.root / path
    if not file.is_relative_to(stage.sandbox.root) or not file.is_file():
        return False
    return len(set(numbers_in(file.read_text(errors="replace")))) == stage.state(Lines).count


@given('"{agent}" will read, and then only talk, in new words each time')
def will_only_talk(stage: Stage, agent: str) -> None:
    """Scripts a child that calls no tool for its result, however often it is asked."""
    child, reply = stage.next_child(agent), stage.cast.reply
    words = [reply(text=stage.cast.marker("words")) for _ in range(MAX_REMINDERS)]
    child.will(reply(Read("README.md"), text="A first guess."), *words, repeating=True)


@then("the parent is told the last words of {agent:child}")
def told_last_words(stage: Stage, agent: str | None) -> None:
    """Those are of the last reply that the runtime asked for, whichever that was."""
    child = stage.child(agent)
    told, child.may_stop_short = stage.result(child).text, True
    last = child.requests[-1].reply if len(child.requests) > 1 else None
    words = last.text if isinstance(last, Answer) else ""
    stage.check.control("the child got as far as talking", words)
    stage.check.contains("what the parent is told", words, told)


@then("reading each child gives its own result and no other")
def reads_its_own(stage: Stage) -> None:
    """Has the parent read each child by its id, in a turn for each."""
    children = stage.delegated
    read = {child.name: parent_calls(stage, ReadResult(child.name)) for child in children}
    found = {name: [c.name for c in children if c.answer in read[name]] for name in read}
    stage.check.same_rows("whose results are read", {name: [name] for name in read}, found)


@given('"{agent}" will keep yielding nothing')
def will_yield_nothing(stage: Stage, agent: str) -> None:
    """Scripts empty yields, and plain words for a runtime that would ask for ever."""
    child = stage.next_child(agent)
    child.will(stage.cast.reply(Finish(None)), repeating=True)
    child.in_the_end = stage.cast.reply(text=LAST_WORDS)


@then('the first request of {agent:child} names the key "{key}" and not "{other}"')
def is_shown_schema(stage: Stage, agent: str | None, key: str, other: str) -> None:
    """Searches its messages and tools, before the child has used any key itself."""
    first = stage.requests(stage.child(agent))[0]
    named = [each for each in (key, other) if mentions(first, each)]
    stage.check.equal("the keys that it is shown", [key], named)


@then("no item's result comes a second time")
def items_are_told_once(stage: Stage) -> None:
    """Lets the parent take another turn, and counts the messages that hold each result."""
    whole_turn(stage)
    told = [each.text for each in stage.parent_requests[-1].messages if each.role != "assistant"]
    counts = [sum(item.answer in text for text in told) for item in stage.state(Pool).items]
    stage.check.equal("the messages with each result", [1] * len(counts), counts)
