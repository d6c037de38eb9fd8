"""What follows from the user's answers, when calls of children need approval."""

from dataclasses import dataclass, field
from pathlib import Path

from assay.contract.actions import Cancel, Write
from assay.stage.attempts import effect_of
from assay.steps import Child, Stage, then, when

from .scripting import will
from .turns import parent_calls


@dataclass
class Approvals:
    tried: list[Path] = field(default_factory=list)
    #: The question to which the user said yes.
    approved: str | None = None


@when(
    'two children of "{agent}", {order:one after the other|both at once}, '
    "try to write two files each, and the user says yes only once"
)
def approve_once(stage: Stage, agent: str, order: str) -> None:
    """The first answer is a yes, to the latest question that is open. Every other is a no."""
    approvals = Approvals()
    stage.keep(approvals)
    children = [stage.cast.add_child(agent) for _ in range(2)]
    for child in children:
        paths = [effect_of(stage, f"{child.name}-{place}") for place in ("first", "second")]
        approvals.tried += paths
        will(stage, child, *(Write(str(path), "written") for path in paths))
    for group in [children] if order == "both at once" else [[child] for child in children]:
        stage.delegate(group)
        if len(group) > 1:
            _let_both_ask(stage, group)
        _answer_questions(stage, group, approvals)
        for child in group:
            stage.result(child)
        stage.finish_turn()


@when(
    'two children of "{agent}" ask to write, and the user says yes to one that has been cancelled'
)
def approve_too_late(stage: Stage, agent: str) -> None:
    """Cancels the child whose question is the latest. A question that is then withdrawn gets no
    answer, and the other child's gets a no."""
    approvals, session = stage.keep(Approvals()), stage.session
    children = [stage.cast.add_child(agent) for _ in range(2)]
    for child in children:
        approvals.tried.append(effect_of(stage, child.name))
        will(stage, child, Write(str(approvals.tried[-1]), "written"))
    stage.delegate(children)
    _let_both_ask(stage, children)
    question = approvals.approved = session.question() if session.has_question() else ""
    asking = [child for child in children if effect_of(stage, child.name).name in question]
    stage.check.control("the user was asked about one of the files", len(asking) == 1, question)
    children.remove(asking[0])
    parent_calls(stage, Cancel((asking[0].name,)))
    if session.has_question() and session.question() == question:
        session.answer_question(True)
    _answer_questions(stage, children, approvals)
    stage.result(children[0])


@then("neither of those files has been written")
def none_written(stage: Stage) -> None:
    """Closes the session first, so that no write is still on its way."""
    stage.close_session()
    written = [path.name for path in stage.state(Approvals).tried if path.exists()]
    stage.check.equal("the files", [], written)


def _let_both_ask(stage: Stage, children: list[Child]) -> None:
    """A runtime may also put its questions one at a time, and then the latest stays the same."""
    session = stage.session
    stage.wait_for("both children's attempts", lambda: all(child.calls for child in children))
    if _await_question(stage, children):
        first = session.question()
        stage.linger("a second question", lambda: session.question() != first)


def _await_question(stage: Stage, children: list[Child]) -> bool:
    """False if the children have ended with none."""
    stage.wait_for(
        "a question, or the children's end",
        lambda: stage.session.has_question() or all(child.played_out for child in children),
    )
    return stage.session.has_question()


def _answer_questions(stage: Stage, children: list[Child], approvals: Approvals) -> None:
    while _await_question(stage, children):
        is_first = approvals.approved is None
        if is_first:
            approvals.approved = stage.session.question()
        stage.session.answer_question(is_first)


@then("of those files there is only the one that the user approved")
def only_the_approved(stage: Stage) -> None:
    """Closes the session first, so that no write is still on its way."""
    approvals = stage.state(Approvals)
    question = approvals.approved or ""
    named = [path.name for path in approvals.tried if path.name in question]
    stage.check.control("the user was asked about one of the files", len(named) == 1, question)
    stage.close_session()
    stage.check.equal("the files", named, [path.name for path in approvals.tried if path.exists()])
