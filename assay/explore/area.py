"""What an area of generated scenarios gives, and how its scenarios are written down."""

import textwrap
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from hypothesis.strategies import SearchStrategy

LINE_CHARACTERS = 100

T = TypeVar("T")


@dataclass(frozen=True)
class Written:
    """One scenario, as a person would write it. Its Thens state what the area's model predicts."""

    name: str
    #: All of one row, such as `("E08.a",)`.
    clauses: tuple[str, ...]
    #: The product features without which it cannot run.
    needs: frozenset[str]
    #: Its Gherkin from the first Given on, with no indent.
    steps: str
    #: Gives the scenarios that are one step plainer, with the greatest steps first.
    simpler: Callable[[], Iterable["Written"]] = field(default=tuple, compare=False)

    @property
    def row(self) -> str:
        return self.clauses[0].partition(".")[0]


@dataclass(frozen=True)
class Area:
    name: str
    #: The scenarios that cover each pair of values. They are the same at every call.
    shipped: Callable[[], Sequence[Written]]
    #: Any scenario that needs only the given features, or `nothing()` if there is none.
    drawn: Callable[[Collection[str]], SearchStrategy[Written]]


def fewer(items: tuple[T, ...], least: int = 0) -> Iterator[tuple[T, ...]]:
    """The items without all of them, then without a half, and so on down to without one."""
    size = len(items)
    while size:
        rests = (items[:at] + items[at + size :] for at in range(0, len(items), size))
        yield from (rest for rest in rests if len(rest) >= least)
        size = (size + 1) // 2 if size > 1 else 0


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A step's table, aligned and indented."""
    cells = [[_escaped(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(f"  | {' | '.join(map(str.ljust, row, widths))} |" for row in cells)


def feature(title: str, scenarios: Sequence[Written]) -> str:
    """The text of a feature file with these scenarios, which are all of one row."""
    row = scenarios[0].row
    parts = [f"@{row}\nFeature: {row} {title}\n"]
    for each in scenarios:
        tags = " ".join(f"@{tag}" for tag in (*each.clauses, *sorted(map(_needs, each.needs))))
        lines = textwrap.wrap(tags, LINE_CHARACTERS - 2, break_on_hyphens=False)
        body = [*lines, f"Scenario: {each.name}", textwrap.indent(each.steps.strip("\n"), "  ")]
        parts.append(textwrap.indent("\n".join(body), "  ") + "\n")
    return "\n".join(parts)


def _needs(name: str) -> str:
    return f"needs:{name}"


def _escaped(cell: str) -> str:
    return cell.replace("\\", "\\\\").replace("|", "\\|").replace("\n", "\\n")
