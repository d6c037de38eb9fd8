"""What a target itself has said about going wrong, found without its driver's help.

It only words a reason. No status, step or check depends on it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from assay.common.text import printable, shorten
from assay.contract.observations import ChildResult, State
from assay.evidence.model import Check
from assay.sandbox import PipeProcess, Process, TerminalProcess
from assay.stage import LAST_EXIT_SECONDS, Stage
from assay.stage.withholding import placeholders_of

MAX_CHARACTERS = 300
#: How far into an event its error may lie. Deeper down are a tool's arguments and its data.
MAX_DEPTH = 3

_STDERR = "the target's error output"
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_HEADLINE = re.compile(r"\W*(\[?[\w.]*(error|exception)\]?|fatal|panic)\b[^:(=]{0,40}:", re.I)
_TROUBLE = re.compile(
    r"\b(error|fail(ed|ure)?|invalid|unknown|unrecogni[sz]ed|unable|cannot|could not|denied"
    r"|refused|not found|no such|no models?)\b",
    re.I,
)
_ERROR_KEYS = ("errorMessage", "error_message", "error", "errors")
_TEXT_KEYS = ("message", "text", "content", "result", "error")


@dataclass(frozen=True)
class Mark:
    """How much had been said at some moment."""

    requests: int = 0
    #: For each launch, its events and the characters of its error output.
    launches: dict[Process, tuple[int, int]] = field(default_factory=dict)


def mark(stage: Stage) -> Mark:
    pipes = (each for each in stage.sandbox.processes if isinstance(each, PipeProcess))
    sizes: dict[Process, tuple[int, int]] = {p: (len(p.frames), len(p.stderr)) for p in pipes}
    return Mark(len(stage.provider.exchanges), sizes)


def of_an_unstarted_child(stage: Stage, reason: str) -> str:
    """The reason, led by why a child never started, if a held child has kept that from being told.

    A call in the foreground reports on all of its children at once. So this lets the others go on,
    and is for a scenario that is over.
    """
    if stage.world.settings.background or not stage.live_session:
        return reason
    held = [each for each in stage.delegated if each.held and not each.hold.released.done()]
    turns = {each.turn for each in held}
    beside = (each for each in stage.delegated if each.turn in turns)
    unstarted = [each for each in beside if not (each.requests or stage.results(each))]
    if not unstarted:
        return reason
    for child in held:
        child.hold.release()

    def failures() -> list[ChildResult]:
        told = (result for child in unstarted for result in stage.results(child))
        return [each for each in told if each.state is not State.SUCCEEDED]

    # One that has only been waiting for its turn starts now.
    stage.changes.wait_until(
        lambda: failures() or all(each.requests for each in unstarted), LAST_EXIT_SECONDS
    )
    said = (
        f"{_shown(stage, _gist(each.text))} (the result of {each.child})" for each in failures()
    )
    return next((f"{each}; {reason}" for each in said), reason)


def leading(
    stage: Stage, reason: str, since: Mark | None = None, checks: Sequence[Check] = ()
) -> str:
    """The reason, led by the target's own words if it has any. `checks` are the last made."""
    # Such a check has observed the answer in which it found nothing.
    missing = (each for each in checks if each.what in stage.check.look_ups and not each.held)
    answer = next((str(each.observed) for each in missing), "")
    found = [each for each in _complaints(stage, since or Mark(), answer) if each[0].strip()]
    if not found:
        return reason
    first, *others = found
    # An event often tells of the effect, where the error output has warned of the cause.
    warned = [each for each in others if each[1] == _STDERR != first[1]]
    said = [f"{_shown(stage, words)} ({source})" for words, source in [first, *warned[:1]]]
    return "; ".join([*said, reason.removesuffix(f": {first[0]}")])


def _shown(stage: Stage, words: str) -> str:
    # Before it is shortened, which could leave half of a path.
    words = placeholders_of(stage).apply(_COLOUR.sub("", words))
    return shorten(printable(" ".join(words.split())), MAX_CHARACTERS)


def _complaints(stage: Stage, since: Mark, answer: str) -> Iterator[tuple[str, str]]:
    """The likeliest cause first."""
    processes = stage.sandbox.processes
    # Those that have done their work, such as an install, explain nothing that came later.
    current = [each for each in processes[:-1] if not each.ending] + processes[-1:]
    pipes = [each for each in reversed(current) if isinstance(each, PipeProcess)]
    output = {each: each.stderr[since.launches.get(each, (0, 0))[1] :] for each in pipes}
    for process in (each for each in pipes if each.ending):
        yield _telling_line(output[process]), _STDERR
    yield _gist(answer), "the tool's answer"
    for process in pipes:
        for frame in reversed(process.frames[since.launches.get(process, (0, 0))[0] :]):
            yield _error_in(frame, MAX_DEPTH), "the target's error event"
    for request in reversed(stage.provider.exchanges[since.requests :]):
        for message in request.messages[-1:]:
            opening = message.text.strip().partition("\n")[0]
            if message.role == "tool" and (message.is_error or _TROUBLE.search(opening)):
                yield _gist(message.text), "the tool's answer"
    asked = any(request.is_chat for request in stage.provider.exchanges)
    for process in pipes:
        # A target that has got to work prints notices too. Only words of trouble count then.
        is_stuck = not asked or (process.ending and process.finished().exit_code)
        last = _last_line(output[process]) if is_stuck else ""
        yield _telling_line(output[process]) or last, _STDERR
        if not process.frames:
            yield _telling_line(process.stdout), "the target's output"
    for screen in (each for each in current if isinstance(each, TerminalProcess)):
        yield _telling_line(screen.terminal.text()), "the target's screen"


def _telling_line(text: str) -> str:
    """Of a stack trace or a page of usage, the line that says what is wrong."""
    lines = _COLOUR.sub("", text).splitlines()[-200:]
    headlines = [line for line in lines if _HEADLINE.match(line[:200])]
    return headlines[-1] if headlines else next(filter(_TROUBLE.search, lines), "")


def _gist(answer: str) -> str:
    """An answer may come wrapped in tags, and go on with advice or a stack trace."""
    lines = [line for line in answer.splitlines() if not re.fullmatch(r"\s*<[^<>]*>\s*", line)]
    return _telling_line("\n".join(lines)) or "\n".join(lines)


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]


def _error_in(value: Any, depth: int) -> str:
    """The words of an event, or of a part of one, that calls itself an error."""
    if isinstance(value, list):
        return _error_in(value[-1], depth) if value and not isinstance(value[-1], list) else ""
    if not (isinstance(value, dict) and depth):
        return ""
    kinds = (value.get(key) for key in ("type", "level", "notifyType"))
    if value.get("isError") is True or value.get("is_error") is True or "error" in kinds:
        return _words(value, MAX_DEPTH)
    named = (_words(value.get(key), MAX_DEPTH) for key in _ERROR_KEYS)
    inner = (_error_in(each, depth - 1) for each in value.values())
    return next(filter(None, named), "") or next(filter(None, inner), "")


def _words(value: Any, depth: int) -> str:
    if isinstance(value, str) or not depth:
        return value if isinstance(value, str) else ""
    if isinstance(value, list):
        return " ".join(_words(each, depth - 1 + isinstance(each, dict)) for each in value)
    keys = ("errorMessage", *_TEXT_KEYS) if isinstance(value, dict) else ()
    return next(filter(None, (_words(value.get(key), depth - 1) for key in keys)), "")
