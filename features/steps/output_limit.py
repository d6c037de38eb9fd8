"""Replies that end too soon: the model may write no more, or a gateway gives up."""

import dataclasses
import re

from assay.contract.actions import Action, Finish, Shell, Write
from assay.contract.observations import State
from assay.provider import Answer, Cut
from assay.steps import Stage, given, then

HALF = "The first of my three findings is that"
REST = "and this never came"
FILES = {"a write": "half-written.txt", "a command": "half-run.txt"}
#: Runtimes and vendors word it differently.
_SAYS_CUT = re.compile(
    r"(output|token|length).{0,20}(limit|maximum)|max.tokens|truncat|cut off", re.I
)


@given('"{agent}" will reach the output limit in its text {when:once, and then finish|every time}')
def will_break_off(stage: Stage, agent: str, when: str) -> None:
    """Scripts half an answer, which the provider ends for its length."""
    child = stage.next_child(agent)
    then = [stage.finishing(child)] if "once" in when else []
    child.will(Answer(HALF, at_output_limit=True), *then, repeating=True)


@given('"{agent}" will have its text cut with no error {when:once, and then finish|every time}')
def will_be_cut_quietly(stage: Stage, agent: str, when: str) -> None:
    """Scripts half an answer, in a sound HTTP response that never says why the reply ended."""
    child = stage.next_child(agent)
    then = [stage.finishing(child)] if "once" in when else []
    child.will(Answer(HALF, cut=Cut.BEFORE_THE_CLOSE, cut_quietly=True), *then, repeating=True)


@given('"{agent}" will reach the output limit in {what:a write|a command|its result}, then finish')
def will_break_off_in_call(stage: Stage, agent: str, what: str) -> None:
    """Scripts a call whose arguments break off where closing them would make a valid call."""
    child = stage.next_child(agent)
    actions: dict[str, Action] = {
        "a write": Write(FILES["a write"], f"{HALF} {REST}"),
        "a command": Shell(f"echo begun > {FILES['a command']} {REST}"),
        "its result": Finish({"count": 3, "answer": f"{HALF} {REST}"}),
    }
    cut = dataclasses.replace(stage.cast.reply(actions[what], until=REST), at_output_limit=True)
    whole = {"answer": child.answer} | ({"count": 3} if child.assignment.schema else {})
    child.will(cut, stage.cast.reply(Finish(whole)))


@then("{agent:child} has a whole result, or has failed, or is marked as cut")
def not_passed_off_as_whole(stage: Stage, agent: str | None) -> None:
    """Checks that the parent is not handed half a reply as if it were the child's result."""
    child = stage.child(agent)
    report = stage.result(child)
    child.may_stop_short = True
    reached = any(isinstance(r.reply, Answer) and r.reply.is_faulty for r in child.requests)
    stage.check.control("a reply has ended too soon", reached)
    is_honest = (
        report.state is not State.SUCCEEDED
        or child.answer in report.text
        or _SAYS_CUT.search(report.text)
    )
    expected = "its whole result, a failure, or word of the limit"
    stage.check.that("what the parent is told", is_honest, expected, report.text)


@then("neither call that broke off has left its file")
def no_half_effect(stage: Stage) -> None:
    """Looks for the file of the write, and for that of the command."""
    made = [call for call, name in FILES.items() if (stage.sandbox.repo / name).exists()]
    stage.check.equal("the calls that were carried out", [], made)
