"""Measures the ratios of docs/performance.md, each from figures of this one run: `make bench`."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import tomlkit
from msgspec.structs import replace

from assay.common.registry import BUILT_IN
from assay.contract import TargetRequest
from assay.drivers import driver_for
from assay.evidence import store
from assay.evidence.model import Record, Shard, Status
from assay.evidence.shards import rows_of
from assay.stage import Stage
from assay.suite import load_suite
from assay.suite.decisions import load_decisions
from assay.suite.times import seconds_by_row
from assay.targets import bench_for, obtain, scratch_folder

LAUNCHES = 7
COPIES = 10
SHARDS = 4
READ_ONLY = {
    "claude-code": "tools: Read\n",
    "opencode": 'permission: {"*": deny, read: allow}\n',
    "gemini-cli": "tools: [read_file]\n",
}


@dataclass(frozen=True)
class Cost:
    seconds: float
    kilobytes: int


@dataclass(frozen=True)
class Ratio:
    measure: str
    above: float
    below: float
    unit: str
    at_least: float = 0
    at_most: float = float("inf")

    def __str__(self) -> str:
        value = self.above / self.below
        goal = f"at least {self.at_least:g}" if self.at_least else f"at most {self.at_most:g}"
        met = "yes" if self.at_least <= value <= self.at_most else "no"
        figures = f"{self.above:.2f} {self.unit} / {self.below:.2f} {self.unit}"
        return f"| {self.measure} | {figures} | {value:.2f} | {goal} | {met} |"


def assay(*arguments: object) -> Cost:
    argv = [sys.executable, "-m", "assay", *map(str, arguments)]
    started = time.monotonic()
    process = subprocess.Popen(argv, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"assay {' '.join(argv[3:])} exited with {process.returncode}")
    return Cost(time.monotonic() - started, usage.ru_maxrss)


def qualify(target: str, rows: list[str], out: Path, workers: int, *more: str) -> float:
    places = ("--out", out, "--report", out.with_suffix(".html"))
    selection = ("--target", target, "--rows", ",".join(rows))
    return assay("run", *selection, "-n", workers, *places, *more).seconds


def seconds_by_scenario(folder: Path, field: str) -> dict[str, float]:
    scenarios = (s for record in store.read_run(folder).records.values() for s in record.scenarios)
    return {s.name: getattr(s, field) for s in scenarios if s.status in (Status.PASS, Status.FAIL)}


def seconds_to_first_request(target: str) -> float:
    with scratch_folder() as scratch:
        bench, times = bench_for(obtain(TargetRequest(target), scratch), scratch), []
        for _ in range(LAUNCHES):
            with Stage(bench) as stage:
                stage.driver.install(stage.site)
                launched = time.time()
                times.append(stage.prompt().requests[0].received_at - launched)
    return statistics.median(times)


def multiply(source: Path, out: Path) -> None:
    """Writes a run that holds each selected row of another ten times, under new ids."""
    run = store.read_run(source)
    digests = {
        row: store.write_record(out, record)
        for row, record in run.records.items()
        if row not in run.manifest.selection
    }
    selection = []
    for row in run.manifest.selection:
        for name in (row, *(f"{row}{number}" for number in range(1, COPIES))):
            if (source / "artifacts" / row).exists():
                shutil.copytree(source / "artifacts" / row, out / "artifacts" / name)
            digests[name] = store.write_record(out, _renamed(run.records[row], name))
            selection.append(name)
    store.write_manifest(out, replace(run.manifest, selection=tuple(selection), records=digests))


def _renamed(record: Record, name: str) -> Record:
    def moved(path: str | None) -> str:
        return (path or "").replace(f"artifacts/{record.case}", f"artifacts/{name}")

    return replace(
        record,
        case=name,
        evidence_path=moved(record.evidence_path) or None,
        artifacts={moved(path): digest for path, digest in record.artifacts.items()},
        scenarios=tuple(
            replace(each, evidence_path=moved(each.evidence_path) or None)
            for each in record.scenarios
        ),
    )


def agent_file(target: str, number: int) -> tuple[str, str]:
    """Its name and text. Every other agent may only read, where a file can bring that about."""
    name, prompt = f"agent-{number}", f"Do part {number} of the work."
    if target == "codex":
        values = {"name": name, "description": "One of many.", "developer_instructions": prompt}
        return f"{name}.toml", tomlkit.dumps(values)
    limit = READ_ONLY.get(target, "tools: read\n") * (number % 2)
    mode = "mode: subagent\n" * (target == "opencode")
    header = f"name: {name}\ndescription: One of many.\n{mode}{limit}"
    return f"{name}.md", f"---\n{header}---\n{prompt}\n"


def write_project(target: str, agents: int, project: Path) -> None:
    own = project / driver_for(target).inspector.project_folder / "agents"
    own.mkdir(parents=True)
    for name, text in (agent_file(target, number) for number in range(agents)):
        (own / name).write_text(text)


def seconds_to_check(target: str, agents: int, folder: Path) -> float:
    project = folder / f"{target}-{agents}"
    write_project(target, agents, project)
    places = ("--out", project.with_name(f"{project.name}-run"), "--report", f"{project}.html")
    return assay("check", project, *places).seconds


def check_ratios(folder: Path) -> Iterator[Ratio]:
    for target in BUILT_IN:
        # The first installs the target, and brings its files into memory.
        _, one, some, many = (seconds_to_check(target, n, folder) for n in (2, 1, 20, 200))
        yield Ratio(f"`check` on {target}, 20 agents / one", some, one, "s", at_most=4)
        yield Ratio(f"`check` on {target}, 200 agents / 20", many, some, "s", at_most=12)


def loop_ratios(sample: list[str], folder: Path) -> Iterator[Ratio]:
    def lifetimes(name: str) -> float:
        return sum(seconds_by_scenario(folder / name, "target_seconds").values())

    # The first installs OMP, and brings its files into memory.
    _, small = (qualify("omp", ["R05"], folder / name, 1) for name in ("warm", "small"))
    yield Ratio("R05 on OMP / lifetimes of its targets", small, lifetimes("small"), "s", 0, 1.6)

    serial = qualify("omp", sample, folder / "omp", 1)
    yield Ratio(
        "Serial run on OMP / its targets' lifetimes", serial, lifetimes("omp"), "s", 0, 1.05
    )

    quick = qualify("omp", ["*"], folder / "quick", 1, "--profile", "quick")
    yield Ratio("`--profile quick` on OMP / the serial run", quick, serial, "s", at_most=0.15)

    suite, taken = load_suite(), seconds_by_scenario(folder / "omp", "duration_seconds")
    scripts = [script for script in suite.scripts.values() if script.row in sample]
    recorded = seconds_by_row(suite, load_decisions(suite, "omp"), scripts)
    hands = (rows_of(Shard(n + 1, SHARDS, tuple(sample)), recorded) for n in range(SHARDS))
    shards = [sum(taken.get(s.name, 0) for s in scripts if s.row in hand) for hand in hands]
    mean = statistics.mean(shards)
    yield Ratio("The slowest of four shards / their mean", max(shards), mean, "s", at_most=1.15)


def ratios(sample: list[str], whole: list[str], folder: Path) -> Iterator[Ratio]:
    # First, since it also installs OMP and brings its files into memory.
    launches = map(seconds_to_first_request, ("omp", "reference"))
    yield Ratio("Launch to first request, OMP / reference", next(launches), next(launches), "s", 5)

    yield from loop_ratios(sample, folder)

    one = qualify("reference", sample, folder / "one", 1)
    omp, reference = (seconds_by_scenario(folder / n, "duration_seconds") for n in ("omp", "one"))
    shared = sum(reference[name] for name in omp)
    yield Ratio("The scenarios that both run, OMP / reference", sum(omp.values()), shared, "s", 5)

    if whole != sample:
        one = qualify("reference", whole, folder / "whole", 1)
    two = qualify("reference", whole, folder / "two", 2)
    yield Ratio("One worker / two, on the reference", one, two, "s", 1.7)

    resumed = qualify("reference", whole, folder / "two", 2, "--resume")
    yield Ratio("A run / `--resume` with nothing stale", two, resumed, "s", 20)

    multiply(folder / "two", folder / "ten")
    for command, *more in (("verify",), ("report", "--out", str(folder / "report.html"))):
        large, small = (assay(command, folder / name, *more) for name in ("ten", "two"))
        measure = f"`{command}`, ten times the evidence / once"
        yield Ratio(f"{measure}: time", large.seconds, small.seconds, "s", at_most=12)
        megabytes = large.kilobytes / 1024, small.kilobytes / 1024
        yield Ratio(f"{measure}: memory", *megabytes, "MiB", at_most=12)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--omp-rows", help="for OMP; default: every row")
    parser.add_argument("--rows", help="for the reference alone; default: every row")
    parser.add_argument("--only", choices=("run", "check", "loop"), help="loop is a part of run")
    arguments, suite = parser.parse_args(), load_suite()
    sample = [row.id for row in suite.select(arguments.omp_rows)]
    whole = [row.id for row in suite.select(arguments.rows)]
    print("| Measure | Figures | Ratio | Goal | Met |\n|---|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        parts = {"run": ratios(sample, whole, Path(folder)), "check": check_ratios(Path(folder))}
        parts["loop"] = loop_ratios(sample, Path(folder))
        for name in [arguments.only] if arguments.only else ("run", "check"):
            for ratio in parts[name]:
                print(ratio, flush=True)


if __name__ == "__main__":
    main()
