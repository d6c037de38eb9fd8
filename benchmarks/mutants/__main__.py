"""Tries small changes to deputy against the matrix. docs/mutation.md has the method."""

import argparse
import functools
import os
import sys
from collections.abc import Callable
from pathlib import Path

from assay.common.errors import EvidenceError, InputError
from assay.evidence.model import Status
from assay.suite import Suite, load_suite

from . import sampling
from .bugs import read_bugs
from .ranking import Ranking
from .reach import Reach, freeze, measure
from .sampling import Mutant
from .score import read_reasons, read_spent, summary
from .trying import Trial, Trials
from .workers import ROOT, Pool, Worker, pool_of

FIRST_ROUND = 25

say = functools.partial(print, flush=True)
tell_progress = functools.partial(print, file=sys.stderr, flush=True)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.mutants", description=__doc__)
    add = parser.add_argument
    add("--seed", type=int, default=3)
    add("--size", type=int, default=150, help="how many mutants to draw")
    add("--only", nargs="+", metavar="ID", help="these mutants, spent or not, in place of a sample")
    add("--bugs", nargs="+", type=Path, metavar="FILE", help="hand-written bugs, in place of one")
    add("--list", action="store_true", help="print the mutants, and run nothing")
    add("--unreached", action="store_true", help="print what no scenario reaches, and stop")
    add("--first-round", type=int, default=FIRST_ROUND, metavar="N", help="scenarios a mutant")
    add("--all", action="store_true", help="a second round also for survivors with no reason")
    add("-n", "--workers", type=int, default=(os.cpu_count() or 1) + 1)
    add("--cache", type=Path, default=ROOT / "evidence" / "mutants", metavar="DIR")
    return parser


def _chosen(arguments: argparse.Namespace, code: Path) -> list[Mutant]:
    if arguments.bugs:
        bugs = [bug for path in arguments.bugs for bug in read_bugs(path, code)]
        if len({bug.id for bug in bugs}) < len(bugs):
            raise InputError("--bugs: two of them have the same name")
        return bugs
    sources = {file: (code / file).read_text(encoding="utf-8") for file in sampling.files_in(code)}
    among = [each for item in sources.items() for each in sampling.candidates(*item)]
    tell_progress(f"There are {len(among)} mutants to draw from.")
    if not arguments.only:
        return sampling.draw(among, arguments.size, arguments.seed, read_spent())
    if gone := set(arguments.only) - {each.id for each in among}:
        raise InputError(f"--only: no mutant is called {', '.join(sorted(gone))}")
    return [each.mutant() for each in among if each.id in arguments.only]


def _verdict(suite: Suite, trial: Trial | None) -> str:
    if not trial:
        return "SURVIVED"
    word = "FAIL" if trial.status is Status.FAIL else f"only {trial.status}"
    return f'{word} in {suite.scripts[trial.scenario].row}, "{trial.scenario}"'


def _try_all(
    suite: Suite,
    reach: Reach,
    pool: Pool,
    mutants: list[Mutant],
    limits: tuple[Callable[[Mutant], int | None], ...],
) -> tuple[dict[str, Trial | None], dict[str, str]]:
    """By mutant, what noticed it and how far it was tried. A limit is the scenarios of a round."""
    ranking, trials = Ranking(suite, reach), Trials(reach)
    reaching = {mutant.id: ranking.scenarios_for(mutant) for mutant in mutants}
    noticed_by: dict[str, Trial | None] = dict.fromkeys(reaching)
    extent = {}

    def attempt(worker: Worker, job: tuple[Mutant, list[str]]) -> Trial | None:
        return trials.first_to_notice(worker, *job)

    for round_, limit in enumerate(limits, 1):
        left = [each for each in mutants if not noticed_by[each.id] and limit(each) != 0]
        jobs = [(each, reaching[each.id][: limit(each)]) for each in left]
        for number, ((mutant, scenarios), trial) in enumerate(pool.map(attempt, jobs), 1):
            noticed_by[mutant.id] = trial
            extent[mutant.id] = f"passed {len(scenarios)} of the {len(reaching[mutant.id])}"
            place = f"round {round_}, {number}/{len(jobs)}"
            tell_progress(f"{place}  {mutant.id}  {_verdict(suite, trial)}")
    return noticed_by, extent


def main() -> int:
    arguments = _parser().parse_args()
    if min(arguments.size, arguments.first_round, arguments.workers) < 1:
        raise InputError("--size, --first-round and --workers must be at least 1")
    code, reasons = freeze(arguments.cache.resolve()), read_reasons()
    mutants = [] if arguments.unreached else _chosen(arguments, code)
    if arguments.list:
        say("\n".join(f"{mutant.id}  {mutant.description}" for mutant in mutants))
        return 0

    def second_round(mutant: Mutant) -> int | None:
        is_owed = arguments.bugs or arguments.all or mutant.id in reasons.gap
        return None if is_owed and not reasons.excuses(mutant.id) else 0

    suite = load_suite()
    with pool_of(suite, arguments.workers) as pool:
        reach = measure(suite, code, pool, tell_progress)
        say(f"{len(reach.measured)} of {len(suite.scripts)} scenarios pass with no mutant.")
        if arguments.unreached:
            reach.print_unreached(sampling.files_in(code))
            return 0
        limits = (lambda _: arguments.first_round, second_round)
        noticed_by, extent = _try_all(suite, reach, pool, mutants, limits)
    for mutant in sorted(mutants, key=lambda each: not noticed_by[each.id]):
        trial = noticed_by[mutant.id]
        say(f"\n{mutant.id}  {mutant.description}\n  {_verdict(suite, trial)}")
        if trial:
            say(f"  {trial.reason}")
        else:
            say(f"  It {extent[mutant.id]} scenarios that reach it.")
            say(f"  {reasons.of(mutant.id) or 'It has no reason in survivors.toml.'}")
    lines, is_met = summary(noticed_by, reasons)
    say("", *lines[: 1 if arguments.bugs else None], sep="\n")
    return 0 if (all(noticed_by.values()) if arguments.bugs else is_met) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (InputError, EvidenceError) as error:
        tell_progress(error)
        sys.exit(2 if isinstance(error, InputError) else 3)
