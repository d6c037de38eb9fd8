"""How long each row has taken on a target, by which shards are balanced."""

import statistics
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from assay.common.files import Table, read_toml
from assay.suite.decisions import Decisions
from assay.suite.features import Script
from assay.suite.suite import Suite


class _File(Table, frozen=True):
    #: By row, for each of its scenarios that ran, on average.
    seconds: dict[str, Annotated[float, Meta(ge=0, le=1e6)]]


def times_file(root: Path, target: str) -> Path:
    return root / "matrix" / "targets" / target / "times.toml"


def seconds_by_row(
    suite: Suite, decisions: Decisions, scripts: Sequence[Script]
) -> dict[str, float]:
    """From files alone, since each machine of a split must come to the same figures."""
    recorded: dict[str, float] = {}
    for path in filter(Path.exists, (times_file(root, decisions.target) for root in suite.roots)):
        recorded |= read_toml(path, _File).seconds
    usual = statistics.median(recorded.values() or [1.0])
    seconds = dict.fromkeys((script.row for script in scripts), 0.0)
    for script in (each for each in scripts if not decisions.skip_for(each)):
        seconds[script.row] += recorded.get(script.row, usual)
    return seconds
