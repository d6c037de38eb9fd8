import argparse
import subprocess
import sys
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from assay import gate
from assay.cli import options
from assay.cli.output import one_line, say
from assay.common.errors import EvidenceError, InputError
from assay.common.versions import version_key
from assay.evidence import store
from assay.evidence.attempts import DECIDED
from assay.evidence.bisection import Turn, Verdict, bisect, turns_in
from assay.evidence.failures import in_words
from assay.evidence.model import Scenario
from assay.suite import load_suite
from assay.suite.decisions import load_decisions
from assay.suite.selection import select
from assay.targets.releases import exact, releases_of

MAX_VERSIONS = 200


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--target", metavar="NAME", required=True, type=str.lower, help="see `assay targets`")
    add("--from", dest="first", metavar="V", help="the older release")
    add("--to", dest="last", metavar="V", help="the newer release, or latest")
    add("--versions", metavar="A,B,C", help="try each of these, in place of a search")
    add("--scenario", metavar="NAME", help="with --versions, the default is every scenario")
    add("--rows", metavar="R03,E*", help="with --versions, only these rows")
    add("--repeat", metavar="N", type=options.positive, default=1, help="try each N times")
    add("--out", metavar="DIR", type=Path, help="for the runs; default: a new folder in evidence/")
    options.add_suite(parser)
    options.add_scope(parser)


def execute(arguments: argparse.Namespace) -> int:
    if "@" in arguments.target:
        raise InputError(f"--target {arguments.target}: give the name alone, without a version")
    names = _scenarios(arguments)
    versions = _listed(arguments) if arguments.versions is not None else _between(arguments, names)
    out = arguments.out or Path("evidence", f"bisect-{datetime.now(UTC):%Y%m%d-%H%M%S}")
    store.check_empty(out)
    trials = _Trials(arguments, names, out)
    if arguments.versions is None:
        turn = bisect(versions, lambda version: trials.verdicts(version).get(names[0]))
        found = {names[0]: [turn] if turn else []}
    else:
        seen = {version: trials.verdicts(version) for version in versions}
        found = {name: turns_in({v: seen[v].get(name) for v in versions}) for name in names}
    say(f"Evidence: {out}\n")
    for name, turn in ((name, turn) for name, turns in found.items() for turn in turns):
        say(one_line(f"{name}: {_in_words(turn)}"))
    if any(found.values()):
        return 0
    if all(sum(name in each for each in trials.known.values()) < 2 for name in names):
        raise EvidenceError("fewer than two of the releases gave a verdict")
    say("No change: the releases that were tried agree.")
    return gate.UNEXPECTED


def _scenarios(arguments: argparse.Namespace) -> list[str]:
    suite = load_suite(added=arguments.suite)
    asked = [] if arguments.scenario is None else [arguments.scenario]
    scripts = select(suite, arguments.rows, names=asked).scripts
    decisions = load_decisions(suite, arguments.target, arguments.scope)
    if not (names := [each.name for each in scripts if not decisions.skip_for(each)]):
        raise InputError(f"nothing that was asked for is in scope for {arguments.target}")
    return names


def _listed(arguments: argparse.Namespace) -> list[str]:
    if arguments.first or arguments.last:
        raise InputError("give --versions, or --from and --to, and not both")
    words = arguments.versions.replace(",", " ").split()
    if not 2 <= len(set(words)) <= MAX_VERSIONS:
        raise InputError(f"--versions needs from 2 to {MAX_VERSIONS} different releases")
    if odd := [word for word in words if "/" in word or word.startswith(".")]:
        raise InputError(f"--versions: {odd[0]!r} is no version")
    return sorted({exact(arguments.target, word) for word in words}, key=version_key)


def _between(arguments: argparse.Namespace, names: Sequence[str]) -> list[str]:
    if not (arguments.first and arguments.last):
        raise InputError("give --from and --to, or --versions")
    if names[1:]:
        raise InputError(f"a search follows one --scenario, and {len(names)} are selected")
    known = releases_of(arguments.target)
    ends = [exact(arguments.target, each) for each in (arguments.first, arguments.last)]
    if unknown := [each for each in ends if each not in known]:
        raise InputError(
            f"{arguments.target} has no release {unknown[0]}; its latest is {known[-1]}"
        )
    first, last = map(known.index, ends)
    if first >= last:
        raise InputError(f"--from {ends[0]} must be older than --to {ends[1]}")
    return known[first : last + 1]


class _Trials:
    """Each is an ordinary run, so that it can be verified, shown and reported."""

    def __init__(self, arguments: argparse.Namespace, names: Sequence[str], out: Path) -> None:
        self.known: dict[str, dict[str, Verdict]] = {}
        self._arguments, self._names, self._out = arguments, names, out

    def verdicts(self, version: str) -> dict[str, Verdict]:
        """Of the scenarios that the release has decided."""
        if version not in self.known:
            scenarios, cause = self._run(version)
            decided = [each for each in scenarios if each.status in DECIDED]
            self.known[version] = {each.name: (each.status, each.failure) for each in decided}
            statuses = ", ".join(dict.fromkeys(each.status for each in decided))
            say(one_line(f"{version}: {statuses or f'stepped over: {cause}'}"))
        return self.known[version]

    def _run(self, version: str) -> tuple[list[Scenario], str]:
        given, folder = self._arguments, self._out / version
        flags = {
            "target": f"{given.target}@{version}",
            "scenario": given.scenario,
            "rows": given.rows,
            "scope": given.scope,
            "repeat": given.repeat,
            "out": folder,
            "report": self._out / f"{version}.html",
        }
        pairs = [*flags.items(), *(("suite", each) for each in given.suite)]
        words = [f"--{flag}={value}" for flag, value in pairs if value is not None]
        command = [sys.executable, "-P", "-m", "assay", "run", "--no-settings", *words]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
        try:
            records = store.read_run(folder).records.values()
        except (InputError, EvidenceError):
            return [], done.stderr.rpartition("assay: ")[2]
        scenarios = [s for record in records for s in record.scenarios if s.name in self._names]
        return scenarios, next((f"{s.status}: {s.reason}" for s in scenarios), "it did not run")


def _in_words(turn: Turn) -> str:
    (was, _), (now, failure) = turn.before, turn.after
    change = "fixed" if failure is None else "broken" if was is not now else "fails in another way"
    how = f", {in_words(failure)}" if failure else ""
    words = f"{change} between {turn.older} ({was}) and {turn.newer} ({now}{how})."
    unseen = f" No verdict could be had of {', '.join(turn.stepped_over)}, in between."
    return words + unseen * bool(turn.stepped_over)
