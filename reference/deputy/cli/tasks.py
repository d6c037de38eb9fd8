"""The commands that need no session. Each one's docstring is its line in `--help`."""

import asyncio
import contextlib
import dataclasses
import json
import sys
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from deputy.client import Client
from deputy.config import Config, Sources, editing
from deputy.errors import DeputyError
from deputy.gateways import discover
from deputy.policy import Policy, lint
from deputy.policy.gateways import gateway_report
from deputy.policy.init import init
from deputy.policy.journal import Journal
from deputy.text import printable


@dataclass(frozen=True)
class Call:
    sources: Sources
    words: list[str]
    as_json: bool

    def config(self) -> Config:
        return self.sources.load(_warn)

    def show(self, rows: Sequence[dict[str, Any]]) -> None:
        lines = ("  ".join(f"{key}={value}" for key, value in row.items()) for row in rows)
        print(json.dumps(rows) if self.as_json else printable("\n".join(lines)))


def _warn(message: str) -> None:
    print(f"deputy: {printable(message)}", file=sys.stderr)


def _install(call: Call) -> int:
    """DIR: load this package in every session"""
    if len(call.words) != 1 or not (folder := Path(call.words[0]).resolve()).is_dir():
        raise DeputyError("install needs one package folder")
    path = call.sources.settings_file("global")
    installed = tomllib.loads(editing.current_text(path)).get("packages", [])
    editing.save(path, {("packages",): list(dict.fromkeys([*installed, str(folder)]))})
    return 0


def _config(call: Call) -> int:
    """[KEY VALUE]: show the settings, or save one in the user's file"""
    if not call.words:
        print(json.dumps(msgspec.to_builtins(call.config().settings), indent=2))
        return 0
    if len(call.words) != 2:
        raise DeputyError("config needs a key and a value, such as: task.batch false")
    key, value = call.words
    with contextlib.suppress(tomllib.TOMLDecodeError):
        value = tomllib.loads(f"value = {value}")["value"]
    editing.save(call.sources.settings_file("global"), {tuple(key.split(".")): value})
    return 0


def _lint(call: Call) -> int:
    """report cycles, old spellings and skills that will not load"""
    findings = lint.lint(call.config())
    if call.as_json:
        call.show([{"rule": f.rule, "subjects": f.subjects, "text": str(f)} for f in findings])
    else:
        print(printable("\n".join(map(str, findings))) or "No findings.")
    return 1 if findings else 0


async def _with_listings(call: Call) -> Config:
    config = call.config()
    client = Client(Policy(call.sources, config).guard)
    try:
        return dataclasses.replace(config, listings=await discover(config, client, _warn))
    finally:
        await client.close()


def _gateways(call: Call) -> int:
    """show what each gateway says of its models, and what it does not"""
    call.show(gateway_report(asyncio.run(_with_listings(call))))
    return 0


def _init(call: Call) -> int:
    """add the workflow's settings, after showing the diff"""
    return 0 if init(call.sources, asyncio.run(_with_listings(call))) else 1


def _journal(call: Call) -> int:
    """show the state of each piece of delegated work"""
    call.show(Journal(call.sources.user_dir).latest())
    return 0


TASKS: dict[str, Callable[[Call], int]] = {
    "install": _install,
    "config": _config,
    "lint": _lint,
    "gateways": _gateways,
    "init": _init,
    "journal": _journal,
}
