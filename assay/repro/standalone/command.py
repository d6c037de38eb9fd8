"""Plays one scenario on a runtime, and says whether its bug is there. See README.md."""

from __future__ import annotations

import argparse
import json
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from .player import Player
from .symptoms import has_gone_elsewhere, is_an_absence, what_is_wrong

NOT_SEEN, BUG, CANNOT_TELL = 0, 1, 3


def main(folder: Path) -> int:
    scenario = json.loads((folder / "scenario.json").read_bytes()) | {"folder": str(folder)}
    arguments = _arguments(scenario["paths"])
    paths = {f"${name}": _absolute(vars(arguments)[name]) for name in scenario["paths"]}
    root = Path(tempfile.mkdtemp(prefix="reproduction-")).resolve()
    player = Player(scenario, root, arguments.command, paths, arguments.patience)
    try:
        try:
            player.play()
        finally:
            player.end()
        return _judge(player)
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"CANNOT TELL: the scenario could not be played: {error}")
        return CANNOT_TELL
    finally:
        if arguments.keep:
            (root / "output.txt").write_text(player.output + player.errors, encoding="utf-8")
            print(f"The files are kept in {root}")
        else:
            shutil.rmtree(root, ignore_errors=True)


def _arguments(paths: dict[str, str]) -> Any:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, about in paths.items():
        parser.add_argument(f"--{name.lower()}", dest=name, required=True, help=about)
    parser.add_argument("--keep", action="store_true", help="leave the sandbox to look at")
    parser.add_argument(
        "--patience", type=int, default=60, help="seconds to wait for any one thing"
    )
    parser.add_argument("command", nargs=argparse.REMAINDER, help="what starts the runtime")
    arguments = parser.parse_args()
    program = arguments.command and shutil.which(arguments.command[0])
    if not program:
        parser.error("name the program that starts the runtime; it must exist")
    # The runtime starts in another folder.
    rest = (_absolute(w) if Path(w).exists() else w for w in arguments.command[1:])
    arguments.command = [_absolute(program), *rest]
    return arguments


def _absolute(path: str) -> str:
    return str(Path(path).absolute())


def _judge(player: Player) -> int:
    scenario, model = player.scenario, player.model
    needed = [number for number, each in enumerate(scenario["turns"]) if each["needed"]]
    came = [number for number in needed if model.request_of(number)]
    print(f"{scenario['name']}\nExpected: {scenario['step']}")
    print(f"Requests: {len(model.requests)}, with {len(came)} of the {len(needed)} recorded.")
    wrong = what_is_wrong(player)
    is_doubtful = is_an_absence(scenario["symptom"]) and (
        came != needed or has_gone_elsewhere(player)
    )
    if wrong and not is_doubtful:
        print("THE BUG IS THERE:", *wrong, sep="\n  ")
        return BUG
    # A fix may rightly keep a child from starting, but the parent must have got that far.
    if not wrong and came and len(model.requests) >= min(2, len(needed)):
        print("The bug was not seen.")
        return NOT_SEEN
    print("CANNOT TELL: the runtime did not follow the recording. Its last words:")
    print(ascii((player.errors or player.output)[-1000:]))
    return CANNOT_TELL
