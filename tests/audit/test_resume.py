import shutil

import pytest
from msgspec.structs import replace

from assay.evidence import store
from assay.evidence.model import Status
from assay.evidence.resume import reopen
from audit.runs import (
    FILE_MODEL,
    OVERRIDE,
    files_of,
    make_fail,
    rewrite_record,
    rewrite_scenario,
)


def test_each_row_has_its_own_times(original):
    run = store.read_run(original)
    first, second = run.records["R03"], run.records["R04"]
    seconds = next(each for each in second.scenarios if each.name == FILE_MODEL).duration_seconds

    assert run.manifest.started_at < first.started_at < first.finished_at < second.finished_at
    assert (second.finished_at - second.started_at).total_seconds() >= seconds
    assert first.started_at < second.started_at
    assert run.records["E01"].started_at is None


def unfinished(run):
    (run / "run.json").unlink()
    (run / "records/R04.json").rename(run / "records/.R04.json.partial")
    (run / "artifacts/R04/left-over.txt").write_text("")
    shutil.rmtree(run / "pages")


SPOILS = {
    "unfinished": unfinished,
    "stale": lambda run: rewrite_record(run, "R04", row_digest="0" * 64),
    "unknown": lambda run: rewrite_scenario(run, FILE_MODEL, status=Status.UNKNOWN),
    "artifact": lambda run: next(run.glob("artifacts/R04/*/wire.json")).write_text("{}"),
    "record": lambda run: store.write_record(
        run, replace(store.read_run(run).records["R04"], limitations=())
    ),
}


@pytest.mark.parametrize("spoil", SPOILS)
def test_a_row_that_does_not_hold_is_cleared_away(run, spoil):
    before = store.read_run(run)
    row_digests = {row: record.row_digest for row, record in before.records.items()}
    SPOILS[spoil](run)

    kept = reopen(run, before.manifest.target, row_digests)

    assert kept == {"R03": before.records["R03"]}
    assert files_of(run).keys() == {"records/R03.json", *kept["R03"].artifacts}


def test_only_the_missing_row_runs_again(gate, qualify, run):
    kept = (run / "records/R03.json").read_bytes()
    unfinished(run)

    done = qualify("--out", run, "--resume")

    assert done.out.startswith("Kept: R03\n")
    assert FILE_MODEL in done.out
    assert OVERRIDE not in done.out
    assert (run / "records/R03.json").read_bytes() == kept
    assert not (run / "artifacts/R04/left-over.txt").exists()
    assert (done.code, gate(run).code) == (0, 0)


def test_a_failure_is_neither_retried_nor_dropped_by_a_narrower_resume(qualify, run):
    make_fail(run)

    done = qualify("--out", run, "--resume", "--rows", "R04")

    assert done.code == 1
    assert done.out.startswith("Kept: R03, R04\n")
    assert store.read_run(run).records["R03"].status is Status.FAIL


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda run: (run / "notes.txt").write_text("Mine"), "notes.txt is no part of a run"),
        (lambda run: rewrite_record(run, "R04", target="omp"), "is a run of omp@"),
    ],
)
def test_a_folder_that_is_not_this_run_is_refused_and_left_alone(qualify, run, spoil, words):
    spoil(run)
    before = files_of(run)

    done = qualify("--out", run, "--resume")

    assert done.code == 2
    assert words in done.err
    assert files_of(run) == before


def test_two_runs_cannot_write_one_folder(qualify, run):
    with store.sole_writer(run):
        done = qualify("--out", run, "--resume")

    assert done.code == 2
    assert "another run is being written there" in done.err


def test_resume_and_out_point_to_each_other(qualify, run):
    assert "add --resume" in qualify("--out", run).err
    assert "--resume needs --out" in qualify("--resume").err
