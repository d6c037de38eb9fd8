import argparse
import os
import re
import uuid
from datetime import UTC, datetime
from pathlib import Path

from assay import gate
from assay.cli import options, output
from assay.contract.driver import Build, TargetRequest
from assay.drivers import driver_for
from assay.errors import InputError
from assay.evidence.model import Scenario, Status
from assay.evidence.store import read_run
from assay.report import Column, check_destination, write_report
from assay.runner.invocation import Invocation
from assay.runner.run import Order, Runner
from assay.suite import load_suite
from assay.suite.decisions import load_decisions
from assay.suite.definitions import check_steps
from assay.suite.features import Script
from assay.targets import bench_for, obtain, scratch_folder


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--target", default="reference", metavar="NAME[@VERSION]", help="see `assay targets`")
    options.add_build(parser)
    options.add_rows(parser)
    add("--out", metavar="DIR", type=Path, help="default: a new folder in evidence/")
    add("--report", metavar="FILE", type=Path, help="default: a new file in reports/")
    options.add_workers(parser)
    options.add_decisions(parser)


def execute(arguments: argparse.Namespace) -> int:
    request = _request(arguments)
    suite = load_suite()
    rows = suite.select(arguments.rows, arguments.profile)
    decisions = load_decisions(suite, request.name, arguments.scope, arguments.expect)
    name = _run_name(request)
    out = arguments.out or Path("evidence", name)
    report = arguments.report or Path("reports", f"{name}.html")
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"--out {out}: is not an empty folder")
    check_destination(report)
    invocation = Invocation(request, arguments.scope, arguments.expect)
    order = Order(suite, rows, arguments.profile, decisions, invocation, out, arguments.workers)
    check_steps(suite.steps_folder, order.scripts)
    with scratch_folder() as scratch:
        build = obtain(request, scratch)
        _prepare_outputs(build, out, report)
        _run(order, Runner(order, bench_for(build, scratch)))
    run = read_run(out)
    blockers = gate.judge(run, suite, rows, decisions)
    write_report(report, [Column(run, decisions, blockers)])
    output.say()
    output.summarize([run.records[row.id] for row in rows])
    output.explain(blockers)
    output.say(f"Evidence: {out}\nReport:   {report}")
    return gate.exit_code(blockers)


def _request(arguments: argparse.Namespace) -> TargetRequest:
    name, at, version = arguments.target.partition("@")
    driver_for(name.lower())
    if at and not version:
        raise InputError(f"--target {arguments.target}: a version must follow the @")
    return options.target_request(arguments, name.lower(), version or None)


def _run_name(request: TargetRequest) -> str:
    target = re.sub(r"[^\w.]+", "-", "-".join(filter(None, [request.name, request.version])))
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{target}-{uuid.uuid4().hex[:4]}"


def _prepare_outputs(build: Build, out: Path, report: Path) -> None:
    for flag, path, folder in (("--out", out, out), ("--report", report, report.parent)):
        for hashed in (*build.parts.values(), *build.extensions):
            if path.resolve().is_relative_to(hashed):
                raise InputError(f"{path}: is inside {hashed}, which is under test; use {flag}")
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{flag} {path}: {error.strerror}") from error
        if not os.access(folder, os.W_OK):
            raise InputError(f"{flag} {path}: cannot be written")


def _run(order: Order, runner: Runner) -> None:
    with output.progress(f"Qualifying {runner.identity.label}", len(order.scripts)) as advance:

        def show(script: Script, scenario: Scenario) -> None:
            expected = order.decisions.failure_for(script.name, runner.identity.version)
            note = " (expected)" if expected and scenario.failure else ""
            line = f"{scenario.status:<8} {','.join(script.clauses)}  {script.name}{note}"
            advance(line, scenario.status is Status.FAIL)

        runner.run(show)
