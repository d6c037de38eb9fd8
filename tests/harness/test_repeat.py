"""--repeat keeps every attempt, and trusts only those that agree."""

import json
import shutil

import pytest
from msgspec.structs import replace

from assay.evidence import store
from assay.evidence.model import Status
from audit.runs import rewrite_record

STEPS = """\
from pathlib import Path
from assay.steps import then

@then('the number of the attempt at "{name}" is not {number:d}')
def count(stage, name, number):
    with Path(COUNTERS, name).open("a") as counter:
        counter.write("x")
        stage.check.that("the attempt", counter.tell() != number, f"not {number}", counter.tell())

@then("it never holds")
def never(stage):
    stage.check.equal("the number", 1, 2)
"""
SCENARIOS = """
@X01.a
Scenario: Steady
  Then the number of the attempt at "steady" is not 0
@X01.b
Scenario: Always wrong
  Then it never holds
@X01.b
Scenario: Wrong the second time
  Then the number of the attempt at "flaky" is not 2
@X01.c
Scenario: Wrong in two places
  Then the number of the attempt at "moving" is not 1
  And it never holds
"""


@pytest.fixture
def qualify(cli, tmp_path, write_suite):
    steps = STEPS.replace("COUNTERS", repr(str(tmp_path)))
    suite = write_suite(tmp_path / "suite", SCENARIOS, steps)
    return lambda *more: cli("run", "--suite", suite, "--rows", "X01", "--out", "run", "-n1", *more)


def test_attempts_that_disagree_are_unknown_and_each_is_kept(cli, qualify):
    done = qualify("--repeat", "3")

    assert done.returncode == 3, done
    run = store.read_run(cli.folder / "run")
    steady, wrong, flaky, moving = scenarios = run.records["X01"].scenarios
    assert [each.status for each in scenarios] == ["PASS", "FAIL", "UNKNOWN", "UNKNOWN"]
    assert [each.status for each in flaky.attempts] == ["PASS", "FAIL", "PASS"]
    assert "3 attempts disagree: 2 PASS, 1 FAIL" in flaky.reason
    assert [len(each.attempts) for each in (steady, wrong, moving)] == [3, 3, 3]
    kept = [run.folder / each.evidence_path / "scenario.json" for each in flaky.attempts]
    checks = [json.loads(path.read_bytes())["steps"][0]["checks"][0] for path in kept]
    assert [check["observed"] for check in checks] == [1, 2, 3]
    assert "--repeat 3" in run.records["X01"].command

    forged = shutil.copytree(run.folder, cli.folder / "forged")
    passed = replace(flaky, status=Status.PASS, steps=steady.steps)
    rewrite_record(forged, "X01", scenarios=(steady, wrong, passed, moving))
    assert "an attempt disagrees" in cli("verify", "forged").stdout


def test_a_resume_does_not_take_fewer_attempts_for_more(cli):
    common = ("run", "--rows", "R06", "--out", "run", "--resume")

    kept = [cli(*common, "--repeat", count).stdout.splitlines()[0] for count in "1221"]

    assert kept == ["Kept: no row", "Kept: no row", "Kept: R06", "Kept: R06"]


@pytest.mark.parametrize("count", ["0", "101", "often"])
def test_a_count_out_of_range_is_refused(cli, count):
    done = cli("run", "--repeat", count)

    assert done.returncode == 2
    assert "--repeat" in done.stderr.splitlines()[-1]
