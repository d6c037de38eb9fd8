"""The report as a summary for a CI job or a pull request, in GitHub's Markdown.

It covers the rows that each run was asked for.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from assay.common.text import shorten
from assay.evidence import package_words
from assay.evidence.model import Status
from assay.report.cells import Cell, Outcome
from assay.report.history import releases
from assay.report.parity import Parity, Target
from assay.report.words import MARKS, counted, tally, visible
from assay.suite.findings import Finding, in_figures

MAX_LIST_ITEMS = 20
MAX_CHARACTERS = 500
# A check's reason ends with the likely cause, which must not be what is cut off.
MAX_REASON_CHARACTERS = 2000
TITLES = {"defect": "Defects:", "unclassed": "FAIL, as expected:", "difference": "Differences:"}


def render(parity: Parity) -> str:
    blocks = ["# Agent check"] if parity.checks else []
    for target in parity.checks:
        blocks += _check(target)
    if parity.compared:
        blocks += _matrix(parity)
    return "\n\n".join(blocks) + "\n"


def _check(target: Target) -> Iterator[str]:
    yield from _heading(target)
    headings = target.headings
    lines = [
        [_text(cell.name), _cell(cell), *(_text(cell.seen.get(each, "-")) for each in headings)]
        for cell in target.agents
    ]
    yield _table(["Agent", "Verdict", *map(_text, headings)], lines)
    problems = target.problems
    yield from _list("What is wrong:", [_problem(p) for p in problems if not p.expected])
    yield from _list("What blocks the gate:", _blockers(target, target.other_blockers))
    yield from _list("FAIL, as expected:", [_problem(p) for p in problems if p.expected])
    yield from _packages(target)
    yield f"Runtime {_text(target.manifest.target.label)}. {_identity(target)}"


def _problem(outcome: Outcome) -> str:
    place = f" {_code(str(outcome.place))}" if outcome.place else ""
    reason = _text(outcome.reason or outcome.name, MAX_REASON_CHARACTERS)
    known = f" Expected: {_text(outcome.expected.in_words)}" if outcome.expected else ""
    return f"**{outcome.status}**{place} ({_text(outcome.cell.name)}): {reason}{known}"


def _matrix(parity: Parity) -> Iterator[str]:
    yield "# Subagent parity report"
    if parity.compared[1:]:
        yield from _comparison(parity)
    yield from _history(parity)
    for target in parity.compared:
        yield from _target(target)
    labels = [_text(target.label) for target in parity.compared]
    shown = [line for line in parity.lines if not all(cell.left_out for cell in line.cells)]
    by_family = [
        [_text(family), *(_tally(target.cells_of(family)) for target in parity.compared)]
        for family in dict.fromkeys(line.row.family for line in shown)
    ]
    yield from ("## Totals by family", _table(["Family", *labels], by_family))
    by_row = [
        [f"{line.row.id} {_text(line.row.title)}", ", ".join(line.kinds), *map(_cell, line.cells)]
        for line in shown
    ]
    yield from ("## Rows", _table(["Row", "Clauses", *labels], by_row))
    yield "A native clause binds the runtime. A policy clause binds a workflow layer."


def _target(target: Target) -> Iterator[str]:
    yield from _heading(target)
    yield from _packages(target)
    yield f"Rows: {_tally(target.cells)}. {_identity(target)}"
    yield from _list("What blocks the gate:", _blockers(target, target.blockers))
    if target.column.is_old:
        yield from _list("FAIL, for no known cause:", list(map(_named, target.unexpected)))
    for sort, title in TITLES.items():
        own = (each for each in target.findings if each.first.sort == sort)
        yield from _list(title, [_finding(target, each) for each in own])


def _finding(target: Target, finding: Finding) -> str:
    known, (first, *others) = finding.first, target.showing(finding)
    harm = f"**{known.harm}** " if known.harm else ""
    more = f" (and {len(others)} more)" if others else ""
    host = f" The fault is {_text(known.host)}'s." if known.host else ""
    return f"{harm}{_named(first)}{more}: {_code(known.reason)}{host}"


def _named(outcome: Outcome) -> str:
    return f"{outcome.cell.name} {_text(outcome.name)}"


def _history(parity: Parity) -> Iterator[str]:
    for release in releases(parity.compared):
        yield f"## From {_text(release.before.label)} to {_text(release.after.label)}"
        for title, outcomes in release.lists.items():
            yield from _list(f"{title}:", list(map(_named, outcomes)))
        if not release.lists:
            yield "No verdict has changed."
        if release.not_compared:
            yield f"Not comparable: {counted(release.not_compared, 'scenario')}."


def _comparison(parity: Parity) -> Iterator[str]:
    statuses = ([each.status for each in across] for across in parity.shared_outcomes)
    shared = [each for each in statuses if {*each} <= {Status.PASS, Status.FAIL}]
    lines = [
        [
            _text(target.label),
            in_figures(target.findings) or "none",
            str(sum(each[place] is Status.PASS for each in shared)),
        ]
        for place, target in enumerate(parity.compared)
    ]
    yield _table(["Target", "Findings", f"Passes of the {len(shared)} scenarios in common"], lines)


def _heading(target: Target) -> Iterator[str]:
    verdict = target.verdict
    yield f"## {_text(target.label)}"
    yield " ".join([f"**{verdict.headline}.**", *verdict.caveats])


def _packages(target: Target) -> Iterator[str]:
    for package in target.packages:
        yield f"Package {_code(package.label)}, {_text(package_words.origin(package, 12))}."


def _identity(target: Target) -> str:
    tested = target.manifest.target
    commit = f", commit {_code(tested.commit[:12])}" if tested.commit else ""
    edits = " with uncommitted edits" if tested.dirty else ""
    return (
        f"{'Digest of all that ran' if target.packages else 'Digest'} "
        f"{_code(tested.digest[:12])}{commit}{edits}, "
        f"finished {target.manifest.finished_at:%Y-%m-%d %H:%M %Z}."
    )


def _blockers(target: Target, blockers: Mapping[str, Sequence[str]]) -> list[str]:
    return [
        f"{_text(target.name_rows(rows), MAX_REASON_CHARACTERS) or 'The run'}: {_code(message)}"
        for message, rows in blockers.items()
    ]


def _tally(cells: Iterable[Cell]) -> str:
    return tally(cell.status for cell in cells if not cell.left_out) or "not selected"


def _cell(cell: Cell) -> str:
    if cell.left_out:
        return "not selected"
    status = f"{MARKS[cell.status]} {cell.status}"
    if cell.status in (Status.FAIL, Status.UNKNOWN):
        status = f"**{status}**"
    return f"{status} ({'; '.join(cell.notes)})" if cell.notes else status


def _list(title: str, items: Sequence[str]) -> Iterator[str]:
    if items:
        hidden = len(items) - MAX_LIST_ITEMS
        more = [f"{hidden} more; the HTML report has them all"] if hidden > 0 else []
        yield title
        yield "\n".join(f"- {item}" for item in [*items[:MAX_LIST_ITEMS], *more])


def _table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    # A bar ends a cell even inside a code span.
    lines = (
        [cell.replace("|", r"\|") for cell in cells] for cells in [head, ["---"] * len(head), *rows]
    )
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _one_line(text: str, limit: int) -> str:
    return shorten(" ".join(visible(text).split()), limit)


def _text(text: str, limit: int = MAX_CHARACTERS) -> str:
    # No backslash keeps a name such as @acme/kit from notifying that team.
    if re.search(r"(?<![A-Za-z0-9])@\w", text):
        return _code(text, limit)
    return re.sub(r"[\\`*_\[\]<>&~#$:]|(?<=www)\.", r"\\\g<0>", _one_line(text, limit))


def _code(text: str, limit: int = MAX_CHARACTERS) -> str:
    """For a target's own words: GitHub makes no link, mention or emoji inside a code span."""
    line = _one_line(text, limit)
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return f"{fence} {line} {fence}" if "`" in line else f"`{line}`"
