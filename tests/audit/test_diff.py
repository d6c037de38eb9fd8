import shutil

import pytest

from assay.evidence.model import Status
from audit.runs import NAMES, OVERRIDE, make_fail, rewrite_scenario

EDITS = {
    "pass": lambda run: None,
    "fail": make_fail,
    "fail later": lambda run: make_fail(run, step=NAMES),
    "unknown": lambda run: rewrite_scenario(run, OVERRIDE, status=Status.UNKNOWN),
    "skipped": lambda run: rewrite_scenario(run, OVERRIDE, status=Status.SKIPPED),
    "absent": lambda run: rewrite_scenario(run, OVERRIDE, name="Another", status=Status.NOT_RUN),
}


@pytest.mark.parametrize(
    ("before", "after", "heading", "code"),
    [
        ("pass", "fail", "Regressed", 1),
        ("fail", "fail later", "Regressed", 1),
        ("fail", "pass", "Fixed", 0),
        ("pass", "unknown", "Lost coverage", 1),
        ("fail", "skipped", "Lost coverage", 1),
        ("fail", "absent", "Lost coverage", 1),
        ("unknown", "pass", "Gained coverage", 0),
        ("absent", "fail", "Gained coverage", 1),
        ("fail", "fail", "Unchanged", 0),
    ],
)
def test_each_change_has_its_heading(assay, run, before, after, heading, code):
    new = shutil.copytree(run, run.with_name("new"))
    EDITS[before](run)
    EDITS[after](new)

    done = assay("diff", run, new, "--all")

    assert done.code == code
    assert f"{heading}:\n  R03  {OVERRIDE}\n" in done.out


def test_a_fix_by_other_steps_is_flagged(assay, original, run):
    make_fail(run)
    assert "steps differ" not in assay("diff", run, original).out

    rewrite_scenario(run, OVERRIDE, steps=())
    assert "PASS (its steps differ between the runs)" in assay("diff", run, original).out


def test_a_damaged_run_is_not_compared(assay, original, run):
    (run / "records/R03.json").unlink()

    assert assay("diff", original, run).code == 3
