"""A failed scenario, as the artifact from which `assay repro` makes a script."""

import dataclasses
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from assay.evidence.replay import Name, Replay, Response, Turn
from assay.evidence.symptoms import NoFile, Requests, Symptom
from assay.provider import Answer, Exchange, Reply
from assay.provider.responses import response_to
from assay.provider.server import UNSCRIPTED
from assay.repro.standalone.server import signs_of
from assay.sandbox import PipeProcess
from assay.stage import Stage

#: The shapes of the ids that runtimes give to sessions, threads and children.
_ID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[a-z]+_[A-Za-z0-9]{20,}|\b[0-9a-f]{16,}\b"
_LEAD_CHARACTERS = 7

Timed = tuple[float, dict[str, Any]]


def collect(stage: Stage, symptom: Symptom) -> str:
    exchanges, build = in_order(stage), stage.bench.build
    turns = tuple(_turn(stage, each) for each in exchanges)
    timed = sorted(_events(stage, exchanges, turns), key=lambda each: each[0])
    chats = (each for each in exchanges if each.is_chat and each.streams)
    replay = Replay(
        symptom=symptom,
        program=tuple(build.argv),
        program_variables=tuple(name for name in build.env if name != "PATH"),
        events=tuple(event for _, event in timed),
        turns=turns,
        names=tuple(_names(stage, exchanges, turns, timed)),
        last_words=next((_response(each, Answer("Done.")) for each in chats), None),
    )
    return json.dumps(msgspec.to_builtins(replay), indent=1)


def in_order(stage: Stage) -> list[Exchange]:
    return sorted(stage.provider.exchanges, key=lambda each: each.received_at)


def blamed(stage: Stage, symptom: Symptom | None) -> tuple[int, ...]:
    """The numbers of the requests that are too many."""
    if not isinstance(symptom, Requests) or symptom.at_most is None:
        return ()
    return tuple(_fitting(stage, symptom)[symptom.at_most :])


def is_shown(stage: Stage, symptom: Symptom) -> bool:
    """A check may fail for another cause than its symptom, which a script would then not see."""
    if isinstance(symptom, Requests):
        return len(_fitting(stage, symptom)) < symptom.at_least or bool(blamed(stage, symptom))
    return not isinstance(symptom, NoFile) or Path(symptom.path).exists()


def _fitting(stage: Stage, symptom: Requests) -> list[int]:
    numbered = enumerate(in_order(stage), 1)
    own = [(n, each) for n, each in numbered if each.actor in (symptom.actors or [each.actor])]
    return [
        number
        for number, each in (own[-1:] if symptom.only_last else own)
        if symptom.provider in (None, each.provider) and each.mentions(symptom.text or "")
    ]


def _turn(stage: Stage, exchange: Exchange) -> Turn:
    reply = exchange.reply or UNSCRIPTED
    is_cast = exchange.actor in {actor.name for actor in stage.cast.actors}
    return Turn(
        actor=exchange.actor,
        signs=tuple(sorted(signs_of(f"/{exchange.provider}{exchange.path}", exchange.body))),
        response=_response(exchange, reply),
        held=reply.hold is not None,
        needed=is_cast and exchange.answered_at is not None,
    )


def _response(exchange: Exchange, reply: Reply) -> Response:
    # A path or an id that is split between two events could not be replaced.
    whole = dataclasses.replace(reply, in_one_piece=True) if isinstance(reply, Answer) else reply
    sent = response_to(exchange, whole)
    return Response(sent.status, dict(sent.headers), "".join(sent.pieces), sent.drops)


def _events(stage: Stage, exchanges: list[Exchange], turns: tuple[Turn, ...]) -> Iterator[Timed]:
    sandbox = stage.sandbox
    for index, at in enumerate(sandbox.journal.times):
        yield at, {"do": "input", "index": index}
    for number, (exchange, turn) in enumerate(zip(exchanges, turns, strict=True)):
        if turn.needed or turn.held:
            yield exchange.received_at, {"do": "await request", "turn": number}
        if turn.held and exchange.answered_at:
            yield exchange.answered_at, {"do": "answer", "turn": number}
    for process in sandbox.processes:
        yield from process.history if isinstance(process, PipeProcess) else ()
    for latch in sandbox.latches:
        yield 0, {"do": "make latch", "name": latch.name}
        yield from ((at, {"do": what, "name": latch.name}) for at, what in latch.history)
    yield from ((at, {"do": "kill"}) for at in sandbox.ended_at)


def _names(
    stage: Stage, exchanges: list[Exchange], turns: tuple[Turn, ...], timed: list[Timed]
) -> Iterator[Name]:
    """The ids that the harness has said to the target, after the target had said them."""
    output = "".join(p.stdout for p in stage.sandbox.processes if isinstance(p, PipeProcess))
    sources: list[tuple[int | None, str]] = [(None, output)]
    sources += [(number, json.dumps(each.body)) for number, each in enumerate(exchanges)]
    told = [json.dumps(event) for _, event in timed] + [each.response.body for each in turns]
    # What a driver makes up itself comes back only later.
    own = {each for _, event in timed for each in _first_said(event, output)}
    for word in dict.fromkeys(each for text in told for each in re.findall(_ID, text)):
        source = next(((turn, text) for turn, text in sources if word in text), None)
        if source and word not in own and not _is_scripted(word, source[0], turns):
            turn, text = source
            lead = text[: text.index(word)][-_LEAD_CHARACTERS:]
            pattern = f"{re.escape(lead)}({_ID})"
            found = [*dict.fromkeys(re.findall(pattern, text))]
            if word in found:
                yield Name(word, pattern, found.index(word), turn)


def _first_said(event: dict[str, Any], output: str) -> list[str]:
    """A server may have said an id in a response, before it prints it."""
    before = output[: event.get("printed", 0)]
    return [word for word in re.findall(_ID, event.get("text", "")) if word not in before]


def _is_scripted(word: str, first_turn: int | None, turns: tuple[Turn, ...]) -> bool:
    """Whether a response had it before any request did."""
    said = next((n for n, each in enumerate(turns) if word in each.response.body), None)
    return said is not None and first_turn is not None and said < first_turn
