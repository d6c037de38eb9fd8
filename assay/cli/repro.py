import argparse
import difflib
import shlex
from pathlib import Path

from assay.cli.output import say
from assay.common.errors import InputError
from assay.common.files import write_atomically
from assay.common.registry import target_names
from assay.common.text import composed
from assay.drivers import driver_for
from assay.evidence import store
from assay.evidence.model import Record, Scenario
from assay.repro import bug_report
from assay.repro.export import Export
from assay.suite import load_suite
from assay.suite.decisions import load_decisions


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", type=Path)
    parser.add_argument("scenario", metavar="SCENARIO", help="the name of one that failed")
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="a new folder")


def execute(arguments: argparse.Namespace) -> int:
    run, out = store.read_run(arguments.run), arguments.out
    export = Export(run, *_named(run, arguments.scenario))
    export.fill()
    store.check_outside_runs(out)
    if out.exists() and not (out.is_dir() and not any(out.iterdir())):
        raise InputError(f"--out {out}: is not an empty folder; choose a new one")
    target = run.manifest.target
    known = load_decisions(load_suite(), target.name).excuse_for(export.scenario, target.version)
    text = bug_report.text_of(export, known, _usage(target.name))
    for name, content in (export.files | {"README.md": text.encode(errors="replace")}).items():
        write_atomically(out / name, content)
    say(
        f"Written. {shlex.quote(str(out / 'README.md'))} is the bug report, and says how to run it."
    )
    return 0


def _usage(name: str) -> str:
    driver = driver_for(name) if name in target_names() else None
    return driver.command_name if driver and driver.can("command_name") else "COMMAND"


def _named(run: store.Run, name: str) -> tuple[Record, Scenario]:
    def loose(text: str) -> str:
        return " ".join(composed(text).casefold().split())

    every = [(record, each) for record in run.records.values() for each in record.scenarios]
    for same in (str, loose):
        if found := [pair for pair in every if same(pair[1].name) == same(name)]:
            return found[0]
    failed = [each.name for _, each in every if each.failure]
    close = [n for n in failed if loose(name) in loose(n)] or difflib.get_close_matches(
        name, failed
    )
    hint = "; did you mean:" + "".join(f"\n  {each}" for each in close[:5]) if close else ""
    raise InputError(f"{run.folder}: has no scenario {name!r}{hint}")
