"""Finds the inputs that a driver declares and then hands on to nobody.

It compares all that reaches the runtime with an input and without it. It cannot tell whether the
runtime understands what it is given: the rows show that.
"""

import contextlib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from assay.common.changes import Changes
from assay.common.errors import CannotDrive
from assay.contract import Site
from assay.evidence.model import Launch
from assay.sandbox import PipeProcess, Sandbox
from assay.smoke.samples import Case, Sample, samples
from assay.stage import Stage


class _NotLaunched(BaseException):
    """Not an `Exception`, which a driver might catch."""


class _Recording(Sandbox):
    """Notes each launch."""

    def __init__(self, parent: Path, patience_seconds: float, launches: bool) -> None:
        self.given: list[str] = []
        self._launches = launches
        super().__init__(parent, Changes(), patience_seconds)

    def git(self, *arguments: str, cwd: Path | None = None) -> str:
        """Hundreds of these are made, and one that launches nothing needs no repository."""
        return super().git(*arguments, cwd=cwd) if self._launches else ""

    def launch(self, kind: Any, argv: Sequence[str], env: Mapping[str, str], launch: Launch) -> Any:
        self.given += [repr(argv), repr(launch), *map(repr, env.items())]
        if not self._launches:
            raise _NotLaunched
        return super().launch(kind, argv, env, launch)


def ignored_inputs(stage: Stage) -> Iterator[str]:
    """For a stage on which one delegation has just ended."""
    for sample in samples(stage.driver.declares, stage.child().name):
        # A driver that refuses a value has looked at it.
        with contextlib.suppress(CannotDrive):
            # Only a suspect is launched, in case the driver hands it on as a command.
            if all(_changes_nothing(stage, sample, launches) for launches in (False, True)):
                yield sample.input


def _changes_nothing(stage: Stage, sample: Sample, launches: bool) -> bool:
    without = _handed_on(stage, sample.without, launches)
    for case in sample.with_it:
        if (given := _handed_on(stage, case, launches)) != without:
            # What differs even between two equal worlds, such as a time, says nothing.
            steady = without & _handed_on(stage, sample.without, launches)
            if given & _handed_on(stage, case, launches) != steady:
                return False
    return True


def _handed_on(stage: Stage, case: Case, launches: bool) -> set[str]:
    bench, driver = stage.bench, stage.driver
    case.world.mode = stage.world.mode
    sandbox = _Recording(bench.scratch, bench.patience_seconds, launches)
    sandbox.trap_traffic(stage.provider.proxy_url, stage.provider.address)
    site = Site(bench.build, case.world, sandbox, stage.provider)
    try:
        driver.install(site)
        given = set(_lines_of_files(sandbox.root))
        with contextlib.suppress(_NotLaunched):
            session = driver.start(site)
            if launches or not sandbox.given:
                session.prompt("Sample.")
        # In pieces, since an id beside an input would make its line differ each time.
        sent = (each.sent for each in sandbox.processes if isinstance(each, PipeProcess))
        given |= {piece for text in sent for piece in re.split("[,\n]", text)}
        words = driver.render([case.action], stage.parent_requests[-1], site)
    finally:
        if sandbox.processes:
            sandbox.kill()
        sandbox.remove()
    calls = (json.dumps([call.name, call.arguments]) for call in words.tool_calls)
    given |= {*sandbox.given, words.text, *calls}
    return {each.replace(str(sandbox.root), "") for each in given}


def _lines_of_files(root: Path) -> Iterator[str]:
    for path in root.rglob("*"):
        if path.is_file() and ".git" not in path.relative_to(root).parts:
            yield from (f"{path}: {line!r}" for line in path.read_bytes().split(b"\n"))
