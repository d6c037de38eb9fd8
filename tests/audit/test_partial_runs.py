"""A run of part of a row: what it selects, and that it passes for nothing more."""

import json
import shlex
from pathlib import Path

import pytest

from assay.cli import main
from assay.common.errors import InputError
from assay.evidence import attestation, store
from assay.evidence.model import Failure, Scenario, Status
from assay.runner import run as running
from assay.suite import load_suite
from assay.suite.problems import Problems
from assay.suite.reading import Reading
from assay.suite.selection import select
from audit.runs import entry

FEATURE = """
@X01.a
Scenario: First
  Then it holds
@X01.b
Scenario Outline: Second with <n>
  Then it holds
  Examples:
    | n |
    | 1 |
    | 2 |
@X01.c
Scenario: Third
  Then it holds
"""
STEPS = "from assay.steps import then\n@then('it holds')\ndef _(stage): pass\n"
NAMES = ["First", "Second with 1", "Second with 2", "Third"]
RESULTS = {
    "pass": {"status": Status.PASS},
    "fail": {"status": Status.FAIL, "failure": Failure("contradicted", "it holds"), "reason": "no"},
    "unknown": {"status": Status.UNKNOWN, "reason": "a control failed"},
}


@pytest.fixture(scope="module")
def suite(write_suite, tmp_path_factory):
    return load_suite(write_suite(tmp_path_factory.mktemp("suite"), FEATURE, STEPS))


@pytest.fixture
def command(suite, tmp_path, monkeypatch, capsys):

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    for name in ("gate", "expect", "report"):
        monkeypatch.setattr(f"assay.cli.{name}.load_suite", lambda **_: suite)
    monkeypatch.setattr("assay.suite.lint.read_suite", lambda **_: Reading(suite, [], Problems()))
    monkeypatch.setattr("assay.cli.run.check_steps", lambda *_: None)
    monkeypatch.setattr(running, "preflight", lambda *_: None)

    def call(words):
        code = main(shlex.split(words))
        return code, "".join(capsys.readouterr())

    return call


@pytest.fixture
def go(command, monkeypatch):
    """A run whose attempts end as listed. Every job writes its artifacts before the first ends."""

    def run(results, flags="", out="run", order=lambda jobs: jobs):
        waiting = results.split()

        def verdicts(plan):
            jobs = order(plan.jobs)
            folders = [f"artifacts/X01/{j.script.name}-attempt-{j.attempt or 0}" for j in jobs]
            for folder in folders:
                (plan.out / folder).mkdir(parents=True)
                (plan.out / folder / "wire.json").write_text("{}")
            for job, folder in zip(jobs, folders, strict=True):
                script, known = job.script, RESULTS[waiting.pop(0)] | {"evidence_path": folder}
                yield job, Scenario(script.name, script.clauses, steps=script.steps, **known)

        monkeypatch.setattr(running, "verdicts", verdicts)
        done = command(f"run --out {out} --report report.md {flags}")
        assert waiting == [], done
        return done

    return run


def statuses(folder="run"):
    scenarios = store.read_run(Path(folder)).records["X01"].scenarios
    return " ".join("-" if each.left_out else each.status for each in scenarios)


@pytest.mark.parametrize(
    ("rows", "names", "chosen"),
    [
        ("x01.A", [], NAMES[:1]),
        ("X01.c, X*.a", [], ["First", "Third"]),
        ("X01.a,X01", [], NAMES),
        (None, ["Third", " first"], ["First", "Third"]),
        (None, ["Second with <n>"], NAMES[1:3]),
        ("X01.b", ["Second with 2"], NAMES[2:3]),
    ],
)
def test_what_is_selected(suite, rows, names, chosen):
    assert [each.name for each in select(suite, rows, "all", names).scripts] == chosen


@pytest.mark.parametrize(
    ("rows", "names", "words"),
    [
        (None, ["Thrid"], "did you mean:\n  Third"),
        (None, ["second"], "did you mean:\n  Second with <n>"),
        (None, [""], "unknown scenario ''"),
        ("X01.a", ["Third"], "is of X01.c, which --rows or --profile leaves out"),
        ("X01.z", [], "there are X01.a, X01.b, X01.c"),
        ("X01.a,X09", [], "unknown row 'X09'"),
        (" , ", [], "names no row"),
        ("", [], "names no row"),
    ],
)
def test_a_wrong_selection_is_refused(suite, rows, names, words):
    with pytest.raises(InputError, match=words):
        select(suite, rows, "all", names)


@pytest.mark.parametrize("flags", ["--scenario First", "--rows X01.a", "--rows X01.a --shard 1/1"])
def test_a_partial_run_exits_0_and_passes_nothing(go, command, flags):
    code, said = go("pass", flags)

    assert code == 0
    assert "This run is partial. It cannot pass the gate for X01." in said
    assert "Everything is as expected" not in said
    run = store.read_run(Path("run"))
    assert (run.records["X01"].status, statuses()) == (Status.NOT_RUN, "PASS - - -")
    assert flags in run.manifest.command
    assert attestation.statement(run)["predicate"]["result"] == "FAILED"
    assert "Gate blocked" in Path("report.md").read_text()
    assert command("merge run --out merged")[0] == 0
    for folder in ("run", "merged"):
        code, said = command(f"gate {folder}")
        assert (code, "the run left out part of this row" in said) == (3, True)
    assert command("gate run --rows X01.a")[0] == 2
    for name, words in {"b.svg": "blocked: 0 of 1 rows pass", "j.xml": 'errors="3"'}.items():
        command(f"report run --out {name}")
        assert words in Path(name).read_text()


def test_an_expected_failure_does_not_carry_a_partial_row_through_the_gate(go, command):
    Path("known.toml").write_text(entry("First", "it holds"))

    assert go("fail", "--scenario First --expect known.toml")[0] == 0
    assert command("gate run --expect known.toml")[0] == 3


def test_what_the_scope_skips_is_left_out_like_the_rest(go, command):
    skip = {"covers": json.dumps(NAMES[1:]), "reason": '"Slow."', "source": '"this test"'}
    Path("scope.toml").write_text("[[skip]]\n" + "".join(f"{k} = {v}\n" for k, v in skip.items()))

    assert go("pass", "--scenario First --scope scope.toml")[0] == 0
    assert command("gate run --scope scope.toml")[0] == 3
    code, said = go("", "--scenario Third --scope scope.toml", out="other")
    assert (code, "nothing is in scope" in said) == (1, True)


def test_every_clause_together_is_the_whole_row(go, command):
    assert "partial" not in go("pass " * 4, "--rows X01.*")[1].partition("Evidence:")[0]
    assert command("gate run")[0] == 0


def test_resuming_adds_parts_and_then_completes_the_row(go, command):
    go("pass", "--scenario First")

    assert go("pass", "--resume --scenario Third")[0] == 0
    assert statuses() == "PASS - - PASS"
    assert go("pass pass", "--resume")[0] == 0
    assert command("gate run")[0] == 0


def test_a_partial_resume_keeps_every_other_verdict(go):
    go("fail unknown unknown pass")

    code, said = go("pass", "--resume --scenario 'Second with 2'")

    assert (code, statuses()) == (3, "FAIL UNKNOWN PASS PASS")
    assert '"First" is a new failure' in said
    assert go("", "--resume --scenario First")[0] == 3
    assert go("pass", "--resume")[0] == 1


def test_a_partial_resume_repeats_only_what_it_selects(go, command):
    go("pass " * 4)

    assert go("pass fail", "--resume --scenario Third --repeat 3")[0] == 3
    assert statuses() == "PASS PASS PASS UNKNOWN"


def test_a_partial_resume_does_not_vouch_for_a_damaged_pass(go, command):
    go("pass " * 4)
    next(Path("run").glob("artifacts/X01/Third*/wire.json")).write_text("edited")

    go("", "--resume --scenario First")

    assert (statuses(), command("gate run")[0]) == ("PASS PASS PASS -", 3)


def test_two_parts_of_a_row_are_not_merged_and_a_diff_tells_what_is_missing(go, command):
    go("pass " * 4, out="whole")
    go("pass", "--scenario First")

    assert command("merge whole run --out merged")[0] == 2
    code, said = command("diff whole run")
    assert (code, "3 lost coverage" in said) == (1, True)


@pytest.mark.parametrize(("flags", "rows"), [("--scenario First", ""), ("", "--rows X01.a")])
def test_expect_keeps_the_entries_of_what_was_left_out(go, command, flags, rows):
    Path("known.toml").write_text(entry("First", "it holds") + entry("Third", "it holds"))
    go("pass" if flags else "pass " * 4, flags)

    assert command(f"expect run --out known.toml {rows}")[0] == 0
    assert Path("known.toml").read_text() == entry("Third", "it holds")


def test_fail_fast_goes_past_a_known_failure_and_stops_at_a_new_one(go, command):
    Path("known.toml").write_text(entry("First", "it holds"))

    code, said = go("fail fail", "--fail-fast --expect known.toml")

    assert (code, statuses()) == (1, "FAIL FAIL - -")
    assert "This run is partial" in said
    assert len(list(Path("run/artifacts/X01").iterdir())) == 2
    for name in ("j.xml", "s.sarif"):
        command(f"report run --out {name} --expect known.toml --expected-as-skipped")
    assert 'failures="2" errors="2" skipped="1"' in Path("j.xml").read_text()
    results = json.loads(Path("s.sarif").read_text())["runs"][0]["results"]
    assert [each["ruleId"] for each in results] == ["X01", "not-run", "X01", "gate"]
    go("pass pass", "--resume")
    assert statuses() == "FAIL FAIL PASS PASS"


def test_fail_fast_finishes_the_attempts_of_a_scenario_that_it_has_begun(go):
    def as_workers_may(jobs):
        return [jobs[0], jobs[3], jobs[1], jobs[2], *jobs[4:]] if len(jobs) > 1 else jobs

    code, _ = go("fail pass fail pass", "--fail-fast --repeat 2", order=as_workers_may)

    assert (code, statuses()) == (1, "FAIL PASS - -")
