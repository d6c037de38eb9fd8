"""replay.json: what was done to the target of a failed scenario, in order, and what it was told."""

from typing import Any

import msgspec

from assay.evidence.symptoms import Symptom

FILE = "replay.json"


class Response(msgspec.Struct, frozen=True):
    status: int
    headers: dict[str, str]
    body: str
    #: Whether the connection drops after the body, before the response has ended.
    drops: bool = False


class Turn(msgspec.Struct, frozen=True, rename="camel"):
    """One request and its response."""

    actor: str | None
    #: What tells it from the others: its path, and the scenario's own words and ids in its body.
    signs: tuple[str, ...]
    response: Response
    #: Whether it waits for an event "answer".
    held: bool
    #: Whether it is part of the story, and no chore that a runtime may do or not.
    needed: bool


class Name(msgspec.Struct, frozen=True):
    """An id that the target made up, and that is another each time."""

    recorded: str
    #: Its one group finds such ids. This one is the `index`th of those that differ.
    pattern: str
    index: int
    #: The turn in whose request it was found; None for the target's output.
    turn: int | None


class Replay(msgspec.Struct, frozen=True, rename="camel"):
    symptom: Symptom
    #: The words at the start of a launch's arguments that stand for the runtime.
    program: tuple[str, ...]
    #: The variables that go with those words.
    program_variables: tuple[str, ...]
    #: The `do` of each names a method of the player in assay/repro/standalone.
    events: tuple[dict[str, Any], ...]
    turns: tuple[Turn, ...]
    names: tuple[Name, ...]
    #: For a request that the scenario never had, so that the target can come to an end.
    last_words: Response | None
