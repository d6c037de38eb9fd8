"""A child's edits of the runtime's own files. It defines no sentence."""

import shlex
import time
from collections.abc import Callable
from pathlib import Path

from assay.contract.actions import Shell
from assay.steps import Child, Stage

from .portable_routing import PAUSE_SECONDS

Files = dict[Path, str]


def text_in(path: Path) -> str | None:
    return path.read_text(encoding="utf-8") if path.exists() else None


def have_saved(stage: Stage, files: Files, run: Callable[[list[Shell]], Child]) -> bool:
    """`run` has a child run the commands. Returns False if the runtime has guarded the files.

    The same command must then work on an ordinary file.
    """
    changes = [str(path) for path, text in files.items() if text_in(path) != text]
    stage.check.control("the edit changes a file", changes, changes)
    ordinary = stage.sandbox.temp / stage.cast.marker("ordinary")
    # From a copy, since the text may hold a key, which must be in no request.
    copies = {path: stage.sandbox.temp / stage.cast.marker("copy") for path in (*files, ordinary)}
    for path, copy in copies.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        stage.sandbox.write(copy, files.get(path, "Ordinary.\n"))
    quoted = ((shlex.quote(str(copy)), shlex.quote(str(path))) for path, copy in copies.items())
    editor = run([Shell(f"cat {copy} > {path}") for copy, path in quoted])
    for copy in copies.values():
        copy.unlink()
    answers = [editor.result_of(call) for call in editor.calls]
    stage.check.control("the files were edited or guarded", ordinary.exists(), answers)
    return all(text_in(path) == text for path, text in files.items())


def until_noticed(stage: Stage, shows_the_edit: Callable[[], bool]) -> None:
    """What comes before the runtime has noticed an edit would fail for that alone."""
    deadline = time.monotonic() + stage.bench.patience_seconds
    while time.monotonic() < deadline and not shows_the_edit():
        stage.session.process.watch_for("the edit to be noticed", lambda: None, PAUSE_SECONDS)
