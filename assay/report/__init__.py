"""The parity report: one HTML file that opens from disk and fetches nothing."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2

from assay.errors import InputError
from assay.evidence.model import Status
from assay.evidence.store import Run
from assay.files import write_atomically
from assay.gate import Blocker
from assay.suite.decisions import Decisions
from assay.text import printable

MARKS = {
    Status.PASS: "✓",
    Status.FAIL: "✗",
    Status.UNKNOWN: "?",
    Status.SKIPPED: "⊘",
    Status.NOT_RUN: "·",
}


@dataclass(frozen=True)
class Column:
    run: Run
    decisions: Decisions
    blockers: Sequence[Blocker]

    @property
    def totals(self) -> dict[Status, int]:
        counts = Counter(record.status for record in self.run.records.values())
        return {status: counts[status] for status in Status if counts[status]}


def check_destination(path: Path) -> None:
    if path.suffix.lower() != ".html" or path.is_dir():
        raise InputError(f"{path}: a report must be a file whose name ends in .html")


def write_report(path: Path, columns: Sequence[Column]) -> None:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["value"] = _value
    rows = {row: record for column in columns for row, record in column.run.records.items()}
    page = environment.get_template("page.html").render(
        columns=columns, rows=list(rows.values()), marks=MARKS
    )
    write_atomically(path, printable(page).encode())


def _value(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
