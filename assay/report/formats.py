"""From a file's ending to its format."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from assay.common.errors import InputError
from assay.common.files import WRITTEN_BY_ASSAY, write_atomically
from assay.report import badge, junit, markdown, page, sarif
from assay.report.cells import Column
from assay.report.history import as_recorded
from assay.report.parity import compare
from assay.suite import Suite
from assay.suite.matrix import Row

_ENDINGS = (".html", ".md", ".xml", ".svg", ".sarif")


def check_destination(path: Path) -> None:
    if path.suffix.lower() not in _ENDINGS or path.is_dir():
        endings = f"{', '.join(_ENDINGS[:-1])} or {_ENDINGS[-1]}"
        raise InputError(f"{path}: a report must be a file whose name ends in {endings}")


def write_report(
    path: Path,
    columns: Sequence[Column],
    matrix: Iterable[Row] = (),
    *,
    suite: Suite | None = None,
    expected_as_skipped: bool = False,
) -> None:
    """Rows of `matrix` that a run has no record of are shown as NOT_RUN. A check has its own rows.

    SARIF finds the user's feature files in `suite`. `expected_as_skipped` is for JUnit.
    """
    check_destination(path)
    # These two are read by a CI server, for which a stale run must stay red.
    is_for_a_gate = path.suffix.lower() in (".xml", ".sarif")
    parity = compare(columns if is_for_a_gate else as_recorded(columns), matrix)
    formats: dict[str, Callable[[], str]] = {
        ".html": lambda: page.render(parity),
        ".md": lambda: markdown.render(parity),
        ".xml": lambda: junit.render(parity, expected_as_skipped),
        ".svg": lambda: badge.render(parity),
        ".sarif": lambda: sarif.render(parity, suite),
    }
    content = formats[path.suffix.lower()]()
    if path.suffix.lower() != ".sarif":
        content = f"{content.rstrip()}\n\n<!-- {WRITTEN_BY_ASSAY} -->\n"
    try:
        write_atomically(path, content.encode())
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from error
