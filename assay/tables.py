"""Gherkin tables, for step definitions. A cell that holds `-` is empty."""

from typing import Any

Table = list[list[str]]

EMPTY = "-"
_FLAGS = {"yes": True, "no": False}


def rows(table: Table) -> list[dict[str, str]]:
    header, *body = table
    return [dict(zip(header, cells, strict=True)) for cells in body]


def filled(row: dict[str, str]) -> dict[str, Any]:
    """The cells that hold something, with `yes` and `no` as booleans."""
    return {column: _FLAGS.get(cell, cell) for column, cell in row.items() if cell != EMPTY}


def cell(value: object, absent: str = EMPTY) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return absent if value is None else str(value)
