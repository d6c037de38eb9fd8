"""Small real runs, and ways to make them say something else without breaking their hashes."""

import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

import tomlkit
from msgspec.structs import replace

from assay.evidence import store
from assay.evidence.model import Failure, Status, row_status
from assay.suite import load_suite

SUITE = load_suite()
ROWS = "R03,R04"
OVERRIDE = "The override beats the agent file"
FILE_MODEL = "The agent file's model beats the parent's"
ASKS = 'every request of that child asks for "from-settings"'
NAMES = 'its result names the model "from-settings"'
DEPUTY = f'exec {shlex.quote(sys.executable)} -P -m deputy "$@"'


@dataclass(frozen=True)
class Done:
    code: int
    out: str
    err: str


def write_scope(path: Path, running=(OVERRIDE, FILE_MODEL)) -> Path:
    """Skips all but a scenario or two of `ROWS`, which keeps a run quick."""
    names = [script.name for row in ROWS.split(",") for script in SUITE.scripts_of(row)]
    skip = {"covers": [name for name in names if name not in running]}
    path.write_text(tomlkit.dumps({"skip": [skip | {"reason": "Slow.", "source": "this test"}]}))
    return path


def write_script(path: Path, body: str) -> Path:
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def files_of(folder: Path) -> dict[str, bytes]:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def rewrite_manifest(folder: Path, **fields) -> None:
    store.write_manifest(folder, replace(store.read_run(folder).manifest, **fields))


def rewrite_record(folder: Path, row: str, **fields) -> None:
    run = store.read_run(folder)
    digest = store.write_record(folder, replace(run.records[row], **fields))
    records = run.manifest.records | {row: digest}
    store.write_manifest(folder, replace(run.manifest, records=records))


def rewrite_scenario(folder: Path, which: str, **fields) -> None:
    record = store.read_run(folder).records[SUITE.scripts[which].row]
    scenarios = [replace(s, **fields) if s.name == which else s for s in record.scenarios]
    status = row_status(record.clauses, scenarios, None)
    rewrite_record(folder, record.case, scenarios=tuple(scenarios), status=status)


def make_fail(folder: Path, name=OVERRIDE, step=ASKS, kind="contradicted", reason="it did not"):
    rewrite_scenario(folder, name, status=Status.FAIL, failure=Failure(kind, step), reason=reason)


def entry(name=OVERRIDE, step=ASKS, kind="contradicted", reason="Known.", **more) -> str:
    values = {"scenario": name, "step": step, "kind": kind, "reason": reason, **more}
    return f"[[failure]]\n{tomlkit.dumps(values)}"
