"""The report as SARIF 2.1.0, in the form that GitHub's code scanning takes."""

import hashlib
import json
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

import msgspec

from assay import __version__
from assay.common.text import shorten
from assay.evidence.model import Place, Status
from assay.report.cells import Outcome
from assay.report.parity import PACKAGE_ROW, Parity, Target
from assay.report.places import Places
from assay.report.words import visible
from assay.suite import Suite

SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
# GitHub's limit for a rule's descriptions is 1,024.
MAX_DESCRIPTION_CHARACTERS = 1000
MAX_MESSAGE_CHARACTERS = 4000


@dataclass(frozen=True)
class _Rule:
    id: str
    title: str
    about: str


_AGENT = _Rule(
    "agent",
    "An agent does not do what is written of it",
    "The agent was tried on the real runtime, and what was seen differs from its file or from the "
    "lock. The message says what was declared, what was seen and the likely cause.",
)
_PACKAGE = _Rule(
    "package",
    "The package does not do what is written of it",
    "The package was loaded by the real runtime, and what was seen differs from what its files "
    "declare. The message says how, and gives the likely cause.",
)
_UNKNOWN = _Rule(
    "unknown",
    "A scenario could not decide",
    "It ran and showed nothing, which is no pass. Remove the cause, and run it again.",
)
_NOT_RUN = _Rule(
    "not-run",
    "A scenario that was asked for did not run",
    "Nothing is known of it, which is no pass. The message says why it did not run.",
)
_GATE = _Rule(
    "gate",
    "The gate is blocked",
    "The run is not good enough to release on. The message says why, and what to do.",
)


@dataclass(frozen=True)
class _Finding:
    rule: _Rule
    message: str
    place: Place
    #: What stays the same from one run to the next.
    key: str
    #: Why it is expected, if it is.
    excuse: str | None = None


def render(parity: Parity, suite: Suite | None = None) -> str:
    named = zip(parity.targets, _categories(parity.targets), strict=True)
    runs = [_run(target, category, Places(target, suite)) for target, category in named]
    return json.dumps({"$schema": SCHEMA, "version": "2.1.0", "runs": runs}, indent=2) + "\n"


def _categories(targets: Sequence[Target]) -> Iterator[str]:
    """GitHub follows alerts within a category, so a version is in it only to tell two apart."""
    names = [_category(target) for target in targets]
    seen: Counter[str] = Counter()
    for target, name in zip(targets, names, strict=True):
        version = target.manifest.target.version
        own = f"{name}@{_segment(version)}" if version and names.count(name) > 1 else name
        seen[own] += 1
        # What follows the last slash would name one run of the category.
        yield f"{own}/" if seen[own] == 1 else f"{own}/{seen[own]}/"


def _category(target: Target) -> str:
    packages = (package.name for package in target.packages)
    parts = ["assay", target.manifest.kind, *packages, target.manifest.target.name]
    return "/".join(map(_segment, parts))


def _segment(text: str) -> str:
    return quote(text, safe="")


def _run(target: Target, category: str, places: Places) -> dict[str, Any]:
    findings = [*_problems(target, places), *_blockers(target, places)]
    rules = {finding.rule.id: finding.rule for finding in findings}
    seen: Counter[str] = Counter()
    results = []
    for finding in findings:
        seen[finding.key] += 1
        results.append(_result(finding, seen[finding.key]))
    tested = target.manifest.target
    driver = {"name": "assay", "version": __version__, "rules": [*map(_rule, rules.values())]}
    return {
        "tool": {"driver": driver},
        "automationDetails": {
            "id": category,
            "description": _message(f"{target.label}: {target.verdict}"),
        },
        "results": results,
        "properties": {
            "packages": msgspec.to_builtins(target.packages),
            "target": tested.label,
            "targetDigest": tested.digest,
        },
    }


def _problems(target: Target, places: Places) -> Iterator[_Finding]:
    unfinished = set()
    for outcome in target.problems:
        cell = outcome.cell
        subject, key = f'{cell.name}: "{outcome.name}"', f"{cell.row.id} {outcome.name}"
        # A run that stopped early leaves hundreds of these, so each row gets one.
        if outcome.scenario and outcome.scenario.left_out and cell.record:
            if cell.row.id in unfinished:
                continue
            unfinished.add(cell.row.id)
            subject, key = f"{cell.name} ({cell.record.in_part})", cell.row.id
        place = places.of(outcome)
        excuse = outcome.expected.in_words if outcome.expected else None
        parts = [
            f"{subject} is {outcome.status} on {target.manifest.target.label}: {outcome.reason}"
        ]
        if outcome.place and outcome.place != place:
            parts.append(f"At {outcome.place}")
        if excuse is not None:
            parts.append(f"Expected failure: {excuse}")
        yield _Finding(_rule_for(outcome), "\n".join(parts), place, key, excuse)


def _blockers(target: Target, places: Places) -> Iterator[_Finding]:
    cells = {cell.row.id: cell for cell in target.cells}
    for message, rows in target.other_blockers.items():
        place = places.general
        if len(rows) == 1 and rows[0] in cells:
            outcomes = cells[rows[0]].outcomes
            named = (each for each in outcomes if f'"{each.name}"' in message)
            place = places.of(next(named, outcomes[0]))
        yield _Finding(_GATE, f"{target.name_rows(rows) or 'The run'}: {message}", place, message)


def _rule_for(outcome: Outcome) -> _Rule:
    row = outcome.cell.row
    if outcome.status is not Status.FAIL:
        return _UNKNOWN if outcome.status is Status.UNKNOWN else _NOT_RUN
    if outcome.cell.in_check:
        return _PACKAGE if row.id == PACKAGE_ROW else _AGENT
    clauses = "\n".join(f"{clause.id} {clause.text}" for clause in row.clauses)
    return _Rule(row.id, f"{row.id} fails: {row.title}", clauses or row.title)


def _rule(rule: _Rule) -> dict[str, Any]:
    return {
        "id": rule.id,
        "shortDescription": _message(rule.title, MAX_DESCRIPTION_CHARACTERS),
        "fullDescription": _message(rule.about, MAX_DESCRIPTION_CHARACTERS),
        "help": _message(rule.about),
        "defaultConfiguration": {"level": "error"},
    }


def _result(finding: _Finding, number: int) -> dict[str, Any]:
    location = {
        "artifactLocation": {"uri": quote(os.fsencode(finding.place.file))},
        "region": {"startLine": max(finding.place.line, 1)},
    }
    digest = hashlib.sha256(visible(finding.key).encode()).hexdigest()
    excuses = [] if finding.excuse is None else [visible(finding.excuse)]
    return {
        "ruleId": finding.rule.id,
        # GitHub ignores suppressions, and a note at least fails no pull request.
        "level": "note" if excuses else "error",
        "message": _message(finding.message),
        "locations": [{"physicalLocation": location}],
        # The only key that GitHub reads. Its own value would make one alert of two on a line.
        "partialFingerprints": {"primaryLocationLineHash": f"{digest[:16]}:{number}"},
        "suppressions": [
            {"kind": "external", "status": "accepted", "justification": each} for each in excuses
        ],
    }


def _message(text: str, limit: int = MAX_MESSAGE_CHARACTERS) -> dict[str, str]:
    """Even in SARIF's plain text, brackets make a link and braces a placeholder."""
    plain = re.sub(r"[\\\[\]]", r"\\\g<0>", visible(text))
    return {"text": shorten(re.sub(r"[{}]", r"\g<0>\g<0>", plain), limit)}
