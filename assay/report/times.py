"""Writes each target's times.toml from a run of it: `python -m assay.report.times RUN...`."""

import statistics
import sys
from pathlib import Path

from assay.common.files import BUNDLE
from assay.evidence.store import Run, read_run
from assay.suite.times import times_file

HEAD = "# Written by `make parity`: the seconds that a scenario of each row takes, on average.\n"


def text_of(run: Run) -> str:
    lines = []
    for row, record in run.records.items():
        if times := [s.duration_seconds for s in record.scenarios if s.duration_seconds]:
            lines.append(f"{row} = {statistics.mean(times):.1f}\n")
    return "".join([HEAD, "[seconds]\n", *lines])


if __name__ == "__main__":
    for each in map(read_run, map(Path, sys.argv[1:])):
        times_file(BUNDLE, each.manifest.target.name).write_text(text_of(each), encoding="utf-8")
