"""What the page's filters and its comparison read. Each text to search is a line."""

from collections.abc import Iterable

from assay.evidence.model import Status
from assay.report.cells import Cell, Outcome
from assay.report.parity import Line, Parity

MAX_REASON_CHARACTERS = 300


def row_words(line: Line) -> str:
    row = line.row
    clauses = (f"{clause.id} {clause.text}" for clause in row.clauses)
    names = (scenario.name for cell in line.cells for scenario in cell.scenarios)
    return _lines([f"{row.id} {row.title} {row.family}", *clauses, *names])


def cell_words(cell: Cell) -> str:
    amiss = [each for each in cell.outcomes if each.is_amiss and not cell.left_out]
    known = (each.expected.in_words for each in amiss if each.expected)
    return _lines([*known, *(each.reason[:MAX_REASON_CHARACTERS] for each in amiss)])


def status_words(cell: Cell) -> str:
    known = (each.expected for each in cell.outcomes if each.expected)
    return f"{cell.status} defect" if any(k.sort == "defect" for k in known) else cell.status


def scenario_marks(parity: Parity) -> str:
    """A word for each scenario, with a letter for each target."""
    return " ".join("".join(map(_mark, across)) for across in parity.shared_outcomes)


def _mark(outcome: Outcome) -> str:
    if outcome.status is Status.FAIL:
        return "d" if outcome.expected and outcome.expected.sort == "difference" else "f"
    return "p" if outcome.status is Status.PASS else "-"


def _lines(texts: Iterable[str]) -> str:
    return "\n".join(dict.fromkeys(" ".join(text.split()) for text in texts))
