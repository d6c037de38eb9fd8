"""The words that models are sent: prompts, requests, and the answers of tools."""

from assay.contract.world import Agent
from assay.evidence.symptoms import Requests
from assay.provider import Exchange
from assay.stage.cast import Actor
from assay.steps import Stage, given, then, when

from .searching import AS_A_CONTROL, CONTAINS, judge, mentions, needs_a_source, needs_a_text, search
from .turns import requests_so_far

REQUEST_OF = AS_A_CONTROL + "{which:a|every|no} request of "


@given('an agent "{name}" whose prompt is "{text}"')
def agent_with_prompt(stage: Stage, name: str, text: str) -> None:
    """Adds a project agent with every tool, whose file gives it this system prompt.

    Example:
        Given an agent "probe" whose prompt is "You review code."
    """
    stage.world.agents.append(Agent(name, prompt=text))


@when('the user says "{text}"')
def user_says(stage: Stage, text: str) -> None:
    """Sends the parent a prompt with this text, and waits for its answer.

    Example:
        When the user says "The launch is on Friday."
    """
    stage.prompt(text=text)
    stage.finish_turn()


@when('the parent delegates to "{agent}" with the task "{text}"')
def delegate_task(stage: Stage, agent: str, text: str) -> None:
    """Starts a turn in which the parent starts one child, whose assignment has this text.

    Example:
        When the parent delegates to "probe" with the task "Review the plan."
    """
    child = stage.next_child(agent)
    child.assignment.text = f"{text} {child.marker}"
    stage.delegate([child])


def count(stage: Stage, control: str, what: str, which: str, text: str, hits: list[bool]) -> None:
    """Records numbers alone, since a runtime's prompts are long and may be private."""
    needs_a_text(stage, text)
    holds = {"a": any(hits), "every": all(hits), "no": not any(hits)}[which]
    expected = {"a": "at least one", "every": "all", "no": "none"}[which]
    seen = f"{sum(hits)} of {len(hits)}"
    judge(stage, control, f'{what} that contain "{text}"', holds, expected, seen)
    if which == "no":
        needs_a_source(stage, text)


def search_prompts(stage: Stage, control: str, verb: str, text: str, sent: list[Exchange]) -> None:
    prompts = [request.instructions for request in sent]
    if verb != "contains":
        stage.check.control("each request has a system prompt", all(prompts))
    which = "every" if verb == "contains" else "no"
    count(stage, control, "the system prompts", which, text, [text in each for each in prompts])


@then(AS_A_CONTROL + "the system prompt of {agent:child} " + CONTAINS)
def childs_prompt(stage: Stage, control: str, agent: str | None, verb: str, text: str) -> None:
    """Searches the system prompt of each request that the child has made. A text that must be
    absent has to occur somewhere else in the scenario.

    Example:
        Then the system prompt of that child contains "You review code."
    """
    search_prompts(stage, control, verb, text, requests_so_far(stage, stage.child(agent)))


@then(AS_A_CONTROL + "the system prompt of the parent " + CONTAINS)
def parents_prompt(stage: Stage, control: str, verb: str, text: str) -> None:
    """Searches the system prompt of each request that the parent has made, as for a child.

    Example:
        Then the system prompt of the parent does not contain "You review code."
    """
    search_prompts(stage, control, verb, text, requests_so_far(stage))


@then(REQUEST_OF + '{agent:child} contains "{text}"')
def childs_requests(stage: Stage, control: str, which: str, agent: str | None, text: str) -> None:
    """Searches the whole of each request that the child has made: messages, calls and tools. A text
    that must be absent has to occur somewhere else in the scenario.

    Example:
        Then no request of that child contains "The launch is on Friday."
    """
    hits = [mentions(each, text) for each in requests_so_far(stage, stage.child(agent))]
    least, most = {"a": (1, None), "every": (len(hits), None), "no": (0, 0)}[which]
    with stage.check.seen_as(Requests(least, most, (stage.child(agent).name,), text=text)):
        count(stage, control, "the child's requests", which, text, hits)


@then(REQUEST_OF + 'the parent contains "{text}"')
def parents_requests(stage: Stage, control: str, which: str, text: str) -> None:
    """Searches the whole of each request that the parent has made, as for a child.

    Example:
        Then as a control, a request of the parent contains "The launch is on Friday."
    """
    hits = [mentions(each, text) for each in requests_so_far(stage)]
    count(stage, control, "the parent's requests", which, text, hits)


def search_answers(stage: Stage, control: str, verb: str, text: str, actor: Actor) -> None:
    answers = [each for each in map(actor.result_of, actor.calls) if each is not None]
    stage.check.control("a tool has answered a call", bool(answers))
    search(stage, control, "the tool's answer", verb, text, "\n".join(answers))


@then(AS_A_CONTROL + "the tool's answer to {agent:child} " + CONTAINS)
def answer_to_child(stage: Stage, control: str, agent: str | None, verb: str, text: str) -> None:
    """Searches all that tools have answered to the child's calls, such as a file that it read, a
    command's output or a refusal. A text that must be absent has to occur somewhere else in the
    scenario.

    Example:
        Then the tool's answer to that child contains "A small project."
    """
    search_answers(stage, control, verb, text, stage.child(agent))


@then(AS_A_CONTROL + "the tool's answer to the parent " + CONTAINS)
def answer_to_parent(stage: Stage, control: str, verb: str, text: str) -> None:
    """Searches all that tools have answered to the parent in its latest turn, as for a child.

    Example:
        Then the tool's answer to the parent contains "On branch main"
    """
    requests_so_far(stage)
    search_answers(stage, control, verb, text, stage.cast.turns[-1])


@then(AS_A_CONTROL + "the result of {agent:child} " + CONTAINS)
def result_contains(stage: Stage, control: str, agent: str | None, verb: str, text: str) -> None:
    """Waits for the child's result to reach the parent's model, and searches it. A text that must
    be absent has to occur somewhere else in the scenario.

    Example:
        Then the result of that child contains "All done."
    """
    child = stage.child(agent)
    told = stage.result(child).text
    if verb != "contains":
        requests_so_far(stage, child)
    search(stage, control, "what the parent is told", verb, text, told)
