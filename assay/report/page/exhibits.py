"""A scenario's artifacts, read into what the page shows of them."""

from collections.abc import Callable
from dataclasses import dataclass, field

from assay.common.structured import within
from assay.evidence.model import Check, Scenario
from assay.report.cells import Cell
from assay.report.page.screen import Span, last_screen
from assay.report.page.wire import Traffic, read_traffic


@dataclass
class Exhibits:
    """Each is under the path of its artifact in the run."""

    files: list[str] = field(default_factory=list)
    traffic: dict[str, Traffic] = field(default_factory=dict)
    screens: dict[str, list[list[Span]]] = field(default_factory=dict)
    git: dict[str, str] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    unreadable: dict[str, str] = field(default_factory=dict)
    #: The run's own note of the artifacts that it could not keep whole.
    cut: str = ""

    def blamed_by(self, *checks: Check) -> list[int]:
        """The numbers of the requests for which these checks did not hold."""
        failed = [check for check in checks if not check.held]
        named = {each for check in failed for each in _texts(check.observed)}
        named -= {each for check in failed for each in _texts(check.expected)}
        listed = {number for check in failed for number in check.requests}
        requests = (each for traffic in self.traffic.values() for each in traffic.requests)
        return [
            each.number
            for each in requests
            if (each.number in listed if listed else each.destination in named)
        ]


def _texts(value: object) -> set[str]:
    return {each for each in within(value) if isinstance(each, str)}


def exhibits_of(cell: Cell, scenario: Scenario) -> Exhibits:
    # Only what the record lists has been checked against a digest.
    listed = cell.record.artifacts if cell.record else {}
    exhibits = Exhibits([path for path in listed if path.startswith(f"{scenario.evidence_path}/")])

    def read(path: str) -> str:
        content = (cell.column.run.folder / path).read_bytes() if path in listed else b""
        return content.decode(errors="replace")

    for path in exhibits.files:
        if path.endswith(("/wire.json", "terminal.cast", "/git.txt", "stderr.txt", "/cut.txt")):
            try:
                _add(exhibits, path, read)
            except (ValueError, RecursionError) as error:
                # An artifact that was cut off must not cost the reader the verdict beside it.
                exhibits.unreadable[path] = str(error)
    return exhibits


def _add(exhibits: Exhibits, path: str, read: Callable[[str], str]) -> None:
    text = read(path)
    if path.endswith(".json"):
        exhibits.traffic[path] = read_traffic(text)
    elif path.endswith(".cast"):
        saved = read(path.replace("terminal.cast", "screen.txt"))
        exhibits.screens[path] = last_screen(text, saved)
    elif path.endswith("git.txt"):
        exhibits.git[path] = text
    elif path.endswith("cut.txt"):
        exhibits.cut = text
    else:
        exhibits.errors[path] = text


def diff_line_kind(line: str) -> str:
    if line.startswith("$ git "):
        return "command"
    if line.startswith(("diff --git", "index ", "+++ ", "--- ", "@@", "[clipped: ")):
        return "header"
    return {"+": "added", "-": "removed"}.get(line[:1], "context")
