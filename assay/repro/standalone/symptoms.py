"""Looks for the bug, once the scenario has been played."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from .player import Player, files_in
from .server import signs_of

Symptom = dict[str, Any]


def what_is_wrong(player: Player) -> list[str]:
    symptom = player.scenario["symptom"]
    look = {"requests": _requests, "no file": _file, "untouched": _touched, "secrets": _secrets}
    return look[symptom["kind"]](player, symptom)


def is_an_absence(symptom: Symptom) -> bool:
    """Whether it is that something does not happen, as nothing does if the replay goes astray."""
    return bool(symptom.get("atLeast"))


def has_gone_elsewhere(player: Player) -> bool:
    """Whether the text that is missed is in a request which did not have it in the recording.

    A real model might pass it on from there, and a recorded reply cannot.
    """
    text, turns = player.scenario["symptom"]["text"], player.scenario["turns"]
    words = signs_of("", {"text": text or ""}) - signs_of("", {})
    return bool(words) and any(
        text in each.body and (each.turn is None or not words <= set(turns[each.turn]["signs"]))
        for each in player.model.requests
    )


def _requests(player: Player, symptom: Symptom) -> list[str]:
    turns, actors, text = player.scenario["turns"], symptom["actors"], symptom["text"]
    own = [
        each
        for each in player.model.requests
        if not actors or (each.turn is not None and turns[each.turn]["actor"] in actors)
    ]
    count = sum(
        symptom["provider"] in (None, each.provider) and json.dumps(text or "")[1:-1] in each.body
        for each in (own[-1:] if symptom["onlyLast"] else own)
    )
    which = "requests" + f" of {' or '.join(actors)}" * bool(actors)
    which += f" to the provider {symptom['provider']}" * bool(symptom["provider"])
    which += f" that hold {text!r}" * bool(text) + ", counting only the last" * symptom["onlyLast"]
    if count < symptom["atLeast"]:
        return [f"{which}: {count}, and there must be at least {symptom['atLeast']}"]
    if symptom["atMost"] is not None and count > symptom["atMost"]:
        return [f"{which}: {count}, and there may be at most {symptom['atMost']}"]
    return []


def _file(player: Player, symptom: Symptom) -> list[str]:
    path = Path(player.fill_in(symptom["path"]))
    return [f"{path.relative_to(player.root)} has been written"] if path.exists() else []


def _touched(player: Player, symptom: Symptom) -> list[str]:
    folder = Path(player.fill_in(symptom["folder"]))
    now, before = files_in(folder), player.at_launch
    paths = {*now, *(path for path in before if folder in path.parents)}
    changed = (path.relative_to(folder) for path in paths if now.get(path) != before.get(path))
    seen = (path for path in changed if not any(p.startswith(".") for p in path.parent.parts))
    return [f"{folder.name}/{path} has changed" for path in sorted(seen)]


def _secrets(player: Player, symptom: Symptom) -> list[str]:
    places = {"the standard output": player.output, "the standard error": player.errors}
    places |= {f"request {n}": each.body for n, each in enumerate(player.model.requests, 1)}
    found = [name for name, text in places.items() if any(s in text for s in symptom["texts"])]
    for path, content in sorted(files_in(player.root).items()):
        given = player.given.get(path, b"")
        if any(each in content and each not in given for each in map(str.encode, symptom["texts"])):
            found.append(str(path.relative_to(player.root)))
    return [f"the secret is in {place}" for place in found]
