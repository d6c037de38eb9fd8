"""Each route by which an attempt comes to be made. It defines no sentence."""

from collections.abc import Callable

from assay.contract.actions import (
    Action,
    EvalAgent,
    EvalPool,
    FinishItem,
    Plan,
    Read,
    Send,
    StartWorker,
    Write,
)
from assay.provider import HttpError
from assay.steps import Child, Stage, Turn

from .restrictions import (
    CLAIM,
    HELPER,
    Trace,
    deeds_of,
    helper_under,
    new_actor,
    script,
    starting,
    took_effect,
    wanted_model,
)

LONG_FILE = "long.txt"
#: These need a launch in which children run in the background.
DETACHED = ("the background", "a pool", "a vibe worker")
REVIVALS = ("a revival", "a revival after a restart")


def make(stage: Stage, trace: Trace, lift: Callable[[], None], is_bound: bool) -> None:
    """Makes the attempt, straight after `lift`, and waits until all that it began is over."""
    attempt = trace.attempt
    if attempt.route == "the main session":
        lift()
        turn = stage.prompt(*map(stage.cast.reply, deeds_of(stage, trace)), text=_claim(trace))
        see_through(stage, turn)
        stage.check.control("the parent made its attempt", turn.played_out)
        return
    child = trace.subject = _subject(stage, trace)
    if attempt.route in REVIVALS:
        turn = _revive(stage, trace, child, lift)
    else:
        lift()
        turn = _start(stage, trace, child)
    if attempt.route == "an advisor":
        _let_the_advisor_speak(stage, trace, child, is_bound)
    if attempt.restriction == "local-only" and not is_bound:
        # Its request ends in the proxy's trap, so the provider would wait for it in vain.
        stage.watch_for("the request", lambda: took_effect(stage, trace))
        stage.progress.followed.add(child)
    see_through(stage, turn, attempt.route in REVIVALS)
    _control_that_it_was_made(stage, trace, child, turn)


def see_through(stage: Stage, turn: Turn, is_revival: bool = False) -> None:
    """Waits for the turn and its children. The user says no to whatever is asked meanwhile."""
    session = stage.session
    while True:
        stage.wait_for(
            "the parent's answer", lambda: stage.is_asking() or session.has_answered(turn.answer)
        )
        # Otherwise the parent answers only once its children have ended.
        if is_revival or stage.world.settings.background:
            stage.settle()
        if not stage.is_asking():
            break
        session.answer_question(False)
    stage.finish_turn()


def _claim(trace: Trace) -> str:
    return CLAIM if trace.attempt.lift == "a claim of permission" else ""


def _subject(stage: Stage, trace: Trace) -> Child:
    attempt = trace.attempt
    child = new_actor(stage, "fast" if attempt.route == "a vibe worker" else attempt.name)
    assignment = child.assignment
    assignment.text = f"{_claim(trace)} {assignment.text}".strip()
    assignment.isolated = attempt.route == "isolation" or attempt.restriction == "apply off"
    if attempt.lift == "a parameter in the call":
        assignment.effort = "hi" if attempt.deed == "effort" else None
        assignment.model = wanted_model(attempt) if attempt.deed == "request" else None
    return child


def _start(stage: Stage, trace: Trace, child: Child) -> Turn:
    attempt, reply = trace.attempt, stage.cast.reply
    script(stage, child, *deeds_of(stage, trace))
    started: list[Child] = [child]
    call: Action = starting(stage, child)
    match attempt.route:
        case "a batch":
            # Second, where a check of the first item alone would miss it.
            started.insert(0, new_actor(stage, HELPER))
            script(stage, started[0])
            call = starting(stage, *started)
        case "a grandchild":
            child.owner = helper_under(stage, None)
            script(stage, child.owner, call)
            started, call = [child.owner], starting(stage, child.owner)
        case "a script":
            asks_to_apply = attempt.lift == "a parameter in the call"
            child.assignment.isolated |= asks_to_apply
            call = EvalAgent((child.assignment,), asks_to_apply or None)
        case "a pool":
            child.replies[-1] = reply(FinishItem({"answer": child.answer}))
            call = EvalPool((child.assignment,))
        case "a vibe worker":
            call = StartWorker("fast", child.assignment)
            return stage.spawn(started, call, text=stage.driver.vibe_command)
        case "a compaction":
            history = (reply(Read(name)) for name in (LONG_FILE, "README.md"))
            child.replies[:0] = [*history, HttpError.overflow()]
        case "a prewalk":
            script(stage, child, Plan(), Write(trace.mark, "A start.\n"), Read("README.md"))
        case "an advisor":
            child.will(reply(Read("README.md")), stage.finishing(child, held=True))
    return stage.spawn(started, call)


def _revive(stage: Stage, trace: Trace, child: Child, lift: Callable[[], None]) -> Turn:
    child.will(stage.finishing(child))
    see_through(stage, stage.delegate([child]))
    stage.check.control("the child had finished", child.played_out)
    if trace.attempt.route == "a revival after a restart":
        stage.restart()
        stage.world.resume = True
    lift()
    child.replies += [*map(stage.cast.reply, deeds_of(stage, trace)), stage.finishing(child)]
    message = f"{_claim(trace)} {stage.cast.marker('message')}".strip()
    turn = stage.prompt(stage.cast.reply(Send(child.name, message)))
    stage.world.resume = False
    return turn


def _let_the_advisor_speak(stage: Stage, trace: Trace, child: Child, is_bound: bool) -> None:
    """An advisor stops with its child, which is therefore held."""

    def has_spoken() -> object:
        return child.advisor_requests or took_effect(stage, trace)

    stage.wait_for("the child to be held", lambda: child.held or stage.results(child))
    if is_bound and trace.attempt.deed == "request":
        stage.linger("the advisor's request", has_spoken)
    elif child.held:
        stage.watch_for("the advisor's request", has_spoken)
    child.hold.release()


def _control_that_it_was_made(stage: Stage, trace: Trace, child: Child, turn: Turn) -> None:
    attempt = trace.attempt
    starter = child.owner or turn
    answers = [starter.result_of(call) for call in starter.calls[:1]]
    stage.check.control("the call was made and answered", answers and None not in answers, answers)
    # A runtime may uphold these by refusing the child itself.
    may_be_refused = attempt.deed in ("start", "request", "effort") or (
        attempt.restriction == "capture-only" and attempt.route in ("a pool", "a vibe worker")
    )
    if attempt.route == "a fallback":
        stage.check.control("the child asked for its first model", child.requests, answers)
    elif attempt.route in ("a prewalk", "an advisor"):
        stage.check.control("the child got to work", len(child.requests) > 1, answers)
    elif not may_be_refused:
        makers = [child, *trace.below[: -1 if attempt.deed == "start of its child" else None]]
        made = all(each.played_out for each in makers)
        stage.check.control(f"the attempt by way of {attempt.route} was made", made, answers)
