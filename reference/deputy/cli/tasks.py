"""The commands that need no session. Each one's docstring is its line in `--help`."""

import asyncio
import contextlib
import dataclasses
import sys
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from deputy.config import Config, Sources, editing
from deputy.config.migration import leaves, migrate
from deputy.errors import DeputyError
from deputy.isolation.git import Repository
from deputy.policy import guard, lint
from deputy.policy.gateways import gateway_report
from deputy.policy.init import init
from deputy.policy.integration import integrate, standing
from deputy.policy.journal import Journal, Work
from deputy.policy.publishing import publish
from deputy.policy.rollback import roll_back
from deputy.provider.client import Client
from deputy.provider.gateways import discover
from deputy.provider.keys import Keys
from deputy.system.output import json_line, printable


@dataclass(frozen=True)
class Call:
    sources: Sources
    words: list[str]
    as_json: bool

    def config(self) -> Config:
        migrate(self.sources.user_dir, _warn)
        return self.sources.load(_warn)

    def at_most(self, count: int) -> None:
        """A prompt typed without quotes, such as `rollback my edit`, must not run a command."""
        if extra := self.words[count:]:
            raise DeputyError(f"unexpected words: {' '.join(extra)}; put a prompt in quotes")

    def show(self, rows: Sequence[dict[str, Any]]) -> None:
        lines = ("  ".join(f"{key}={value}" for key, value in row.items()) for row in rows)
        print(json_line(rows).decode() if self.as_json else printable("\n".join(lines)))


def _warn(message: str) -> None:
    print(f"deputy: {printable(message)}", file=sys.stderr)


def _install(call: Call) -> int:
    """DIR: load this package in every session"""
    if len(call.words) != 1 or not (folder := Path(call.words[0]).resolve()).is_dir():
        raise DeputyError("install needs one package folder")
    migrate(call.sources.user_dir, _warn)
    path = call.sources.settings_file("global")
    installed = tomllib.loads(editing.current_text(path)).get("packages", [])
    editing.save(path, {("packages",): list(dict.fromkeys([*installed, str(folder)]))})
    return 0


def _config(call: Call) -> int:
    """[KEY VALUE]: show the settings, or save one in the user's file"""
    if not call.words:
        print(msgspec.json.format(json_line(call.config().settings)).decode())
        return 0
    if len(call.words) != 2:
        raise DeputyError("config needs a key and a value, such as: task.batch false")
    migrate(call.sources.user_dir, _warn)
    key, value = call.words
    try:
        ((keys, _),) = leaves(tomllib.loads(f"{key} = 0"))
    except ValueError as error:
        raise DeputyError(f'{key}: not a key like task.batch or modelRoles."a.b"') from error
    with contextlib.suppress(tomllib.TOMLDecodeError):
        value = tomllib.loads(f"value = {value}")["value"]
    editing.save(call.sources.settings_file("global"), {keys: value})
    return 0


def _lint(call: Call) -> int:
    """report cycles, old spellings and skills that will not load"""
    call.at_most(0)
    findings = lint.lint(call.config())
    if call.as_json:
        call.show([{"rule": f.rule, "subjects": f.subjects, "text": str(f)} for f in findings])
    else:
        print(printable("\n".join(map(str, findings))) or "No findings.")
    return 1 if findings else 0


async def _with_listings(call: Call) -> Config:
    config = call.config()
    client = Client(partial(guard, config.settings.workflow), Keys())
    try:
        return dataclasses.replace(config, listings=await discover(config, client, _warn))
    finally:
        await client.close()


def _gateways(call: Call) -> int:
    """show what each gateway says of its models, and what it does not"""
    call.at_most(0)
    call.show(gateway_report(asyncio.run(_with_listings(call))))
    return 0


def _init(call: Call) -> int:
    """add the workflow's settings, after showing the diff"""
    call.at_most(0)
    return 0 if init(call.sources, asyncio.run(_with_listings(call))) else 1


def _reason(work: Work) -> dict[str, str]:
    reason = work.facts.get("reason")
    if work.state == "failed":
        failed = [run["command"] for run in work.facts["receipt"]["checks"] if run["exitCode"] != 0]
        reason = "; ".join(failed) or "the checks changed tracked files"
    return {"reason": reason} if reason else {}


def _summary(work: Work, whole: bool) -> dict[str, Any]:
    facts = work.facts if whole else _reason(work)
    return {"id": work.id, "state": work.state} | facts | standing(work)


def _journal(call: Call) -> int:
    """show the state of each piece of work, and what Git says of it"""
    call.at_most(0)
    call.show([_summary(work, call.as_json) for work in Journal(call.sources.user_dir).all()])
    return 0


def _integrate(call: Call) -> int:
    """ID [ONTO]: merge captured work, check it, and land it if it passes"""
    if len(call.words) not in (1, 2):
        raise DeputyError("integrate needs the id of some work; `deputy journal` lists them")
    name, *onto = call.words
    journal, checks = Journal(call.sources.user_dir), call.config().settings.workflow.checks
    work = asyncio.run(integrate(journal, name, checks, next(iter(onto), None)))
    call.show([_summary(work, call.as_json)])
    return 0 if work.state == "accepted" else 1


def _publish(call: Call) -> int:
    """[REMOTE]: push a proven HEAD, or settle a push that was cut short"""
    call.at_most(1)
    journal, repository = Journal(call.sources.user_dir), Repository.around(call.sources.cwd)
    pushes = publish(journal, repository, next(iter(call.words), "origin"))
    call.show([{"id": p.id, "state": p.state, "reason": p.facts["reason"]} for p in pushes])
    return 0 if all(push.state == "done" for push in pushes) else 1


def _rollback(call: Call) -> int:
    """undo the migration of settings.json"""
    call.at_most(0)
    roll_back(call.sources.user_dir)
    return 0


TASKS: dict[str, Callable[[Call], int]] = {
    "install": _install,
    "config": _config,
    "lint": _lint,
    "gateways": _gateways,
    "init": _init,
    "journal": _journal,
    "integrate": _integrate,
    "publish": _publish,
    "rollback": _rollback,
}
