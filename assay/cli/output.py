"""Progress and summaries. A target's words pass through `say`, which keeps them harmless."""

import contextlib
import os
import shlex
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from assay.common.text import printable, shorten
from assay.contract import Build
from assay.evidence import package_words
from assay.evidence.model import Identity, Record, Status
from assay.gate import Blocker
from assay.suite.decisions import Decisions
from assay.suite.findings import findings_of, in_figures

WORST_NAMED = 3


def say(line: str = "") -> None:
    # In one piece, since with -v two threads speak.
    print(printable(line) + "\n", end="", flush=True)


def say_line(line: str) -> None:
    """Keeps its indentation, but no line break."""
    say(" ".join(line.splitlines()))


def one_line(text: str) -> str:
    """For a target's words, whose line breaks could otherwise forge lines of ours."""
    return " ".join(text.split())


@contextlib.contextmanager
def progress(title: str, total: int, plain: bool = False) -> Iterator[Callable[[str, bool], None]]:
    """Gives `advance(line, notable)`. Beside a bar, only the notable lines are shown."""
    if plain or not sys.stdout.isatty() or os.environ.get("CI"):
        say(title)
        numbers = iter(range(1, total + 1))
        yield lambda line, notable: say(f"[{next(numbers)}/{total}] {line}")
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    label = TextColumn("{task.description}", markup=False)
    with Progress(label, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()) as bar:
        task = bar.add_task(printable(title), total=total)

        def advance(line: str, notable: bool) -> None:
            if notable:
                bar.console.out(printable(line), highlight=False)
            bar.advance(task)

        yield advance


@contextlib.contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """Gives `show(line)`. On a terminal, each line takes the place of the last."""
    if not sys.stdout.isatty() or os.environ.get("CI"):
        yield lambda line: say(one_line(line))
        return
    from rich.live import Live
    from rich.text import Text

    with Live(transient=True, auto_refresh=False) as live:
        yield lambda line: live.update(
            Text(printable(one_line(line)), no_wrap=True, overflow="ellipsis"), refresh=True
        )


def summarize(records: Sequence[Record]) -> None:
    for record in records:
        scope = f" ({extent})" if (extent := record.in_part or record.in_scope) else ""
        retried = sum(len(scenario.superseded) for scenario in record.scenarios)
        earlier = f" (after {retried} that timed out with less patience)" if retried else ""
        say(f"{record.case}  {record.status:<8} {record.title}{scope}{earlier}")
    counts = Counter(record.status for record in records)
    totals = ", ".join(f"{counts[status]} {status}" for status in Status if counts[status])
    say(f"\n{len(records)} {'row' if len(records) == 1 else 'rows'}: {totals or 'none'}")


def count_findings(records: Sequence[Record], decisions: Decisions) -> None:
    """Says how the expected failures among these are classed, and names the worst."""
    failed = ((record, each) for record in records for each in record.scenarios if each.failure)
    shown = {decisions.excuse_for(each, r.target_version): r.case for r, each in failed}
    findings = findings_of(each for each in decisions.failures if each in shown)
    if figures := in_figures(findings):
        say(f"Known failures, by cause: {figures}")
    for each in [each.first for each in findings if each.first.sort == "defect"][:WORST_NAMED]:
        say(f"  {each.harm or 'defect'}: {shown[each]} {one_line(each.scenario)}")


def name_kept(scratch: Path, sandboxes: Sequence[Path]) -> None:
    if not sandboxes:
        return
    say(f"\nThe sandboxes are kept in {scratch}, which is yours to delete.")
    say("Each script launches the target there again, without the scripted provider:")
    for sandbox in sandboxes:
        for path in sorted(sandbox.glob("launch-*.sh")) or [sandbox]:
            say(f"  {shlex.quote(str(path))}")


def name_own_build(build: Build) -> None:
    """A wrapper may start another build than its author thinks."""
    if build.command and "package" in build.parts:
        say(f"Tested:   {one_line(build.parts['package'])}")


def subject(identity: Identity) -> str:
    packages = ", ".join(each.label for each in identity.packages)
    return one_line(f"{packages} on {identity.label}" if packages else identity.label)


def name_packages(identity: Identity, heading: str = "Package: ") -> None:
    for each in identity.packages:
        cause = f" ({each.commit_problem})" if each.commit_problem else ""
        say(heading + one_line(f"{each.label}, {package_words.origin(each, 12)}{cause}"))


def explain(blockers: Sequence[Blocker], partial: Sequence[str] = ()) -> None:
    """`partial` are the rows of which something was left out."""
    rows_by_message: dict[str, list[str]] = {}
    for blocker in blockers:
        rows_by_message.setdefault(blocker.message, []).extend(filter(None, [blocker.row]))
    all_well = "What was selected is as expected." if partial else "Everything is as expected."
    say("Blocked:" if blockers else all_well)
    for message, rows in rows_by_message.items():
        prefix = f"{', '.join(rows)}: " if rows else ""
        line = one_line(message)
        # The middle is left out, since the end says what to do.
        say(f"  {prefix}{line if len(line) <= 900 else shorten(line, 700) + line[-200:]}")
    if partial:
        rows = list(partial) if len(partial) <= 10 else [f"{len(partial)} rows"]
        say(f"This run is partial. It cannot pass the gate for {', '.join(rows)}.")
