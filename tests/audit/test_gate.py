import shutil
import subprocess
from datetime import date

import pytest

from assay.evidence.model import Status
from assay.evidence.store import read_run
from assay.gate import judge, stale_rows
from assay.suite import digest, load_suite
from assay.suite.decisions import Decisions, load_decisions
from assay.suite.faults import installed_folder
from audit.runs import (
    DEPUTY,
    NAMES,
    OVERRIDE,
    SUITE,
    entry,
    make_fail,
    rewrite_manifest,
    rewrite_scenario,
    write_scope,
    write_script,
)


@pytest.mark.parametrize(
    ("fails", "expectations", "code", "words"),
    [
        (True, entry(), 0, "Everything is as expected"),
        (True, entry(expires=date(9999, 1, 1)), 0, "Everything is as expected"),
        (True, "", 1, "is a new failure"),
        (True, entry(versions=["0.0.1"]), 1, "record it with `assay expect`"),
        (True, entry(step=NAMES), 1, f'not contradicted at "{NAMES}" as expected; fix it'),
        (True, entry(kind="hung"), 1, "not hung at"),
        (True, entry(expires=date(2020, 1, 1)), 1, "which expired; fix it, or renew"),
        (False, entry(), 1, "now passes; remove its expected failure"),
        (True, entry(reason=" "), 2, "expected.toml:1: `reason` must not be blank"),
        (True, entry(step="no such step"), 2, "has no step 'no such step'"),
        (True, entry() + entry(), 2, "is listed twice"),
    ],
    ids=range(11),
)
def test_a_failure_passes_only_exactly_as_expected(gate, run, fails, expectations, code, words):
    if fails:
        make_fail(run)
    (run.parent / "expected.toml").write_text(expectations)

    done = gate(run, "--expect", "expected.toml")

    assert done.code == code
    assert words in done.out + done.err


def test_files_saved_on_windows_read_the_same(gate, run, scope):
    make_fail(run)
    for name, text in (("expected.toml", entry(reason="Café")), ("scope.toml", scope.read_text())):
        (run.parent / name).write_text(text, encoding="utf-8-sig", newline="\r\n")

    assert gate(run, "--expect", "expected.toml", "--scope", "scope.toml").code == 0


@pytest.mark.parametrize(
    ("status", "code", "remedy"),
    [
        (Status.UNKNOWN, 3, "remove the cause, and run it again with --resume"),
        (Status.NOT_RUN, 3, "extend the driver"),
        (Status.SKIPPED, 1, "the scope lists no such skip; list it, or run it"),
    ],
)
def test_no_expectation_excuses_an_undecided_scenario(gate, run, status, code, remedy):
    rewrite_scenario(run, OVERRIDE, status=status, reason="\x1b[2J\n" + "long " * 500)
    (run.parent / "expected.toml").write_text(entry())

    done = gate(run, "--expect", "expected.toml")

    assert done.code == code
    assert remedy in done.out.splitlines()[-1]
    assert "\x1b" not in done.out


def test_the_gate_sets_the_bar_and_undecided_wins_over_a_failure(assay, run, scope):
    make_fail(run)

    done = assay("gate", run, "--scope", scope)

    assert done.code == 3
    assert "is a new failure" in done.out
    assert "the run did not select this row; add it with --resume" in done.out


def test_a_row_that_the_run_does_not_list_blocks(gate, run):
    records = read_run(run).manifest.records
    del records["R04"]
    rewrite_manifest(run, records=records, selection=("R03",))
    (run / "records/R04.json").unlink()
    shutil.rmtree(run / "artifacts/R04")

    done = gate(run)

    assert done.code == 3
    assert "R04: the run has no record of this row; run it again" in done.out


def test_a_run_that_did_not_finish_blocks_and_says_how_to_go_on(gate, run):
    (run / "run.json").unlink()

    done = gate(run)

    assert done.code == 3
    assert f"did not finish; repeat its `assay run` with --resume --out {run}" in done.out


def test_a_scenario_that_the_feature_no_longer_has_blocks(run, scope):
    rewrite_scenario(run, OVERRIDE, name="An older name")
    decisions = load_decisions(SUITE, "reference", scope)

    blockers = judge(read_run(run), SUITE, SUITE.select("R03"), decisions)

    assert [blocker.message.split(";")[0] for blocker in blockers] == [
        f'"{OVERRIDE}" is not in the record',
        'stale: "An older name" is no longer in the feature',
    ]


def test_a_run_of_another_target_blocks(gate, run):
    assert gate(run, "--target", "reference").code == 0
    for target in ("omp", "reference@9"):
        done = gate(run, "--target", target)
        assert done.code == 3
        assert f"make a run of {target}" in done.out


def test_another_scope_makes_its_rows_stale(assay, run):
    done = assay("gate", run, "--rows", "R03")

    assert done.code == 3
    assert "R03: stale: the scope changed; give the run's --scope" in done.out


@pytest.mark.parametrize(
    ("path", "edit", "stale", "part"),
    [
        ("matrix/routing.toml", ('"Settings override"', '"Renamed"'), ["R03"], "row"),
        ("features/routing/R04.feature", ("Feature:", "Feature: Edited"), ["R04"], "feature"),
        ("features/steps/routing.py", ("\n", "\n\n"), ["R03", "R04"], "steps"),
        ("assay/drivers/reference/driver.py", ("\n", "\n\n"), ["R03", "R04"], "drivers"),
        ("assay/stage/checks.py", ("\n", "\n\n"), ["R03", "R04"], "harness"),
        ("assay/report/formats.py", ("\n", "\n\n"), [], ""),
    ],
)
def test_an_edit_makes_the_rows_that_it_decides_stale(
    original, scope, tmp_path, monkeypatch, path, edit, stale, part
):
    for folder in (SUITE.root / "matrix", SUITE.root / "features", digest.HARNESS):
        shutil.copytree(folder, tmp_path / folder.name)
    monkeypatch.setattr(digest, "HARNESS", tmp_path / "assay")
    (tmp_path / path).write_text((tmp_path / path).read_text().replace(*edit, 1))
    suite = load_suite(tmp_path)
    decisions = Decisions(load_decisions(suite, "reference", scope).skips)
    now = digest.row_digests(suite, decisions), digest.row_parts(suite, decisions)

    blockers = stale_rows(read_run(original), suite.select("R03,R04"), *now)

    assert [str(blocker).split(";")[0] for blocker in blockers] == [
        f"{row}: stale: the {part} changed" for row in stale
    ]


def test_a_run_in_which_nothing_is_in_scope_does_not_pass(assay, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    chosen = ("--rows", "R03", "--scope", write_scope(tmp_path / "scope.toml", running=()))

    for done in (assay("run", *chosen, "--out", "run"), assay("gate", "run", *chosen)):
        assert done.code == 1
        assert "nothing is in scope" in done.out


def test_evidence_of_an_own_build_is_stale_once_its_bytes_or_commit_differ(
    gate, qualify, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    source = shutil.copytree(installed_folder("deputy"), tmp_path / "repo/deputy") / "errors.py"
    (tmp_path / "repo/.gitignore").write_text("__pycache__\n")
    command = write_script(tmp_path / "mine", f"PYTHONPATH={tmp_path / 'repo'} {DEPUTY}")
    git = "git -c user.name=a -c user.email=a@example.invalid -c commit.gpgsign=false"
    script = f"git init -q && git add . && {git} commit -qm first && git rev-parse HEAD"
    commit = subprocess.check_output(script, shell=True, cwd="repo", text=True).strip()
    own = ("--command", command)
    assert qualify(*own, "--rows", "R03", "--out", "run").code == 0

    def blocked(*arguments):
        done = gate("run", "--rows", "R03", *arguments)
        assert done.code == 3
        return done.out

    assert gate("run", "--rows", "R03", *own, "--commit", commit[:7]).code == 0
    assert "give the same --command" in blocked()
    assert f"is of {commit}, not 0000000" in blocked(*own, "--commit", "0000000")
    assert "give the same --extension" in blocked(*own, "--extension", "repo")
    source.write_text(source.read_text() + "# An edit\n")
    assert "the target's files differ (package)" in blocked(*own, "--commit", commit)
    assert "Kept: no row" in qualify(*own, "--rows", "R03", "--out", "run", "--resume").out
    assert "(deputy/errors.py differs)" in blocked(*own, "--commit", commit)


def test_a_build_that_git_does_not_track_matches_no_commit(gate, qualify, tmp_path):
    shutil.copytree(installed_folder("deputy"), tmp_path / "build/deputy")
    command = write_script(tmp_path / "mine", f"PYTHONPATH={tmp_path / 'build'} {DEPUTY}")
    own = ("--command", command, "--rows", "R02")
    assert qualify(*own, "--out", tmp_path / "run").code == 0

    done = gate(tmp_path / "run", *own, "--commit", "0000000")

    assert done.code == 3
    assert "of no known commit; run it from its checkout, or leave out --commit" in done.out


@pytest.mark.parametrize("commit", ["", "abc", "main"])
def test_a_commit_must_be_a_hash(gate, run, commit):
    assert gate(run, "--commit", commit).code == 2
