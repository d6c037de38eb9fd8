import argparse
import dataclasses
import math
import os
import secrets
import textwrap
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from hypothesis.configuration import set_hypothesis_home_dir

from assay.cli import options, output
from assay.cli.output import one_line, say
from assay.common.errors import EvidenceError, InputError
from assay.common.files import write_atomically
from assay.contract import TargetRequest
from assay.drivers import driver_for
from assay.evidence.model import Status
from assay.explore.area import feature
from assay.explore.areas import AREAS
from assay.explore.search import Finding, Search
from assay.explore.trials import Trials
from assay.gate import UNDECIDED, UNEXPECTED
from assay.runner.invocation import Invocation
from assay.runner.preflight import preflight
from assay.suite.lint import load_for_run
from assay.targets import bench_for, own_patience, scratch_folder
from assay.targets.copies import obtain_to_launch

MAX_MINUTES = 7 * 24 * 60


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    options.add_target(parser)
    options.add_build(parser)
    add("--seed", metavar="N", type=int, help="draw the scenarios of an earlier search again")
    add("--minutes", metavar="N", type=_minutes, default=5.0, help="how long to draw; default: 5")
    names = [area.name for area in AREAS]
    about = "only this area; may be given again"
    add("--area", choices=names, type=str.lower, action="append", default=[], help=about)
    about = "the suite to write what is found to; default: a new folder in evidence/"
    add("--out", metavar="DIR", type=Path, help=about)
    options.add_workers(parser)
    options.add_decisions(parser)
    options.add_suite(parser)


def execute(arguments: argparse.Namespace) -> int:
    request = options.target_request(arguments, *options.named_target(arguments.target))
    driver_for(request.name)
    suite, decisions = load_for_run(
        arguments.suite, request.name, arguments.scope, arguments.expect
    )
    seed = secrets.randbelow(10**6) if arguments.seed is None else arguments.seed
    now = f"{datetime.now(UTC):%Y%m%d-%H%M%S}"
    out = _unused(arguments.out or Path("evidence", f"{now}-{request.name}-explored"))
    areas = [area for area in AREAS if area.name in (arguments.area or [area.name])]
    with scratch_folder() as scratch:
        # Or it would write its caches into the user's folder.
        set_hypothesis_home_dir(scratch / "hypothesis")
        build = obtain_to_launch(options.leaving_out(request, [out]), scratch)
        if problem := preflight(bench_for(build, scratch)):
            raise EvidenceError(problem)
        trials = Trials(suite, decisions, build, scratch, arguments.workers)
        say(f"Exploring {output.subject(trials.identity)} with --seed {seed}")
        findings: list[Finding] = []

        def keep(finding: Finding) -> None:
            findings.append(_named(finding, seed, len(findings) + 1))
            _write(findings, out)
            _show(findings[-1], _rerun(arguments, request, out))

        with output.status_line() as show:

            def tell(doing: str) -> None:
                elapsed = _clock(search.seconds)
                show(f"[{elapsed} of {_clock(arguments.minutes * 60)}] {_counts(search)} | {doing}")

            search = Search(trials, suite, decisions, areas, tell)
            if not search.areas:
                raise InputError(f"{request.name} claims too little for any such scenario")
            try:
                for finding in search.findings(seed, arguments.minutes * 60):
                    keep(finding)
            except KeyboardInterrupt:
                for finding in search.unexamined:
                    keep(finding)
                raise
    say(f"\n{_counts(search)}. --seed {seed} draws the same scenarios again.")
    if not (findings or search.counts["passed"] or search.counts["known"]):
        raise EvidenceError("every scenario that was drawn is out of the target's scope")
    if not findings:
        say("Nothing new was found.")
        return 0
    say(f"{len(findings)} to look at, in the suite {one_line(str(out))}")
    return UNEXPECTED if any(each.verdict.status is Status.FAIL for each in findings) else UNDECIDED


def _minutes(text: str) -> float:
    try:
        minutes = float(text)
    except ValueError:
        minutes = math.nan
    if not 0 < minutes <= MAX_MINUTES:
        raise argparse.ArgumentTypeError(f"{text!r} is not above 0 and at most {MAX_MINUTES}")
    return minutes


def _unused(out: Path) -> Path:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"--out {out}: is there already, and is not an empty folder")
    nearest = next(each for each in (out, *out.absolute().parents) if each.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"--out {out}: cannot be written, since {nearest} cannot")
    return out


def _named(finding: Finding, seed: int, number: int) -> Finding:
    """By a name that no shipped scenario has."""
    name = f"{finding.scenario.name} (seed {seed}, finding {number})"
    return dataclasses.replace(finding, scenario=dataclasses.replace(finding.scenario, name=name))


def _write(findings: Sequence[Finding], out: Path) -> None:
    row = findings[-1].scenario.row
    text = feature("Explored", [each.scenario for each in findings if each.scenario.row == row])
    write_atomically(out / "features" / f"{row}-explored.feature", text.encode())


def _show(finding: Finding, rerun: Invocation) -> None:
    written, verdict = finding.scenario, finding.verdict
    once = ", but not at a second try" * finding.is_unsteady
    say(f"\n{verdict.status}{once}: {one_line(verdict.reason or '')}")
    say(f"  Scenario: {written.name}\n{textwrap.indent(written.steps.strip(), '    ')}")
    command = rerun.command(rerun.target.version, written.row, scenarios=[written.name])
    say(f"  To repeat it: {command}")


def _rerun(arguments: argparse.Namespace, request: TargetRequest, out: Path) -> Invocation:
    return Invocation(
        dataclasses.replace(request, extensions=tuple(arguments.extension)),
        arguments.scope,
        arguments.expect,
        (*arguments.suite, out),
        1,
        own_patience(),
        tuple(arguments.exclude),
        beside_settings=bool(arguments.in_use or arguments.no_settings),
    )


def _counts(search: Search) -> str:
    counts = ", ".join(f"{count} {outcome}" for outcome, count in search.counts.items())
    return f"{search.counts.total()} tried: {counts}"


def _clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))
