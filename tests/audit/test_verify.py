import os
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assay.evidence.model import MAX_RECORD_BYTES, Failure, Status
from assay.evidence.store import read_run
from audit.runs import OVERRIDE, files_of, rewrite_manifest, rewrite_record, rewrite_scenario


def test_a_copy_verifies_and_passes_the_gate(assay, gate, run):
    assert assay("verify", run).code == 0
    assert gate(run).code == 0


def test_any_changed_byte_or_removed_file_fails_verify_and_gate(assay, gate, run):
    files = files_of(run)
    kinds: dict[str, list[str]] = {}
    for name in files:
        kinds.setdefault(name.split("/")[0], []).append(name)
    assert kinds.keys() == {"run.json", "run.json.sha256", "records", "artifacts", "pages"}

    @settings(max_examples=60, derandomize=True, deadline=None, database=None)
    @given(st.one_of(*map(st.sampled_from, kinds.values())), st.data())
    def damage(name, data):
        content = bytearray(files[name])
        if data.draw(st.integers(0, 3), label="remove if 3") == 3:
            (run / name).unlink()
        else:
            content[data.draw(st.integers(0, len(content) - 1))] ^= data.draw(st.integers(1, 255))
            (run / name).write_bytes(content)
        try:
            for done in (assay("verify", run), gate(run)):
                assert done.code == 3
                assert name in done.out
        finally:
            (run / name).write_bytes(files[name])

    damage()


def test_it_names_everything_that_was_changed_removed_or_added(assay, run):
    first, second = sorted(run.glob("artifacts/*/*/wire.json"))
    first.write_text("{}")
    second.unlink()
    (run / "records/R01.json").unlink()
    (run / "records/R02.json").write_text((run / "records/R02.json").read_text() + " ")
    for stray in (".notes", "records/Z99.json", "artifacts/R03/extra", "two\nlines"):
        (run / stray).write_text("")

    done = assay("verify", run)

    assert done.code == 3
    assert {line.strip() for line in done.out.splitlines()[1:-1]} == {
        f"{first.relative_to(run)}: changed",
        f"{second.relative_to(run)}: removed",
        "records/R01.json: removed",
        "records/R02.json: changed",
        ".notes: added",
        "records/Z99.json: added",
        "artifacts/R03/extra: added",
        "'two\\nlines': added",
    }


@pytest.mark.parametrize("name", ["run.json", "records/R03.json", "records", "artifacts/R03"])
def test_a_link_to_the_right_bytes_is_not_followed(assay, run, name):
    (run / name).symlink_to((run / name).rename(run.parent / "outside"))

    done = assay("verify", run)

    assert done.code == 3
    assert f"{name}: " in done.out


def test_a_named_pipe_is_not_opened(assay, run):
    (run / "records/R03.json").unlink()
    os.mkfifo(run / "records/R03.json")

    assert "records/R03.json: changed into a link or a special file" in assay("verify", run).out


@pytest.mark.parametrize("path", ["../outside", "artifacts/R03/../../../outside", "ABSOLUTE"])
@pytest.mark.parametrize("field", ["artifacts", "evidence_path", "attachments"])
def test_a_path_out_of_the_run_is_refused_though_its_digest_is_right(assay, run, field, path):
    artifacts, attachments = read_run(run).records["R03"].artifacts, {}
    name, digest = next(iter(artifacts.items()))
    outside = shutil.copy(run / name, run.parent / "outside")
    path = path.replace("ABSOLUTE", str(outside))
    if field == "artifacts":
        rewrite_record(run, "R03", artifacts=artifacts | {path: digest})
    elif field == "attachments":
        attachments = read_run(run).manifest.attachments | {path: digest}
        rewrite_manifest(run, attachments=attachments)
    else:
        rewrite_scenario(run, OVERRIDE, evidence_path=path)

    done = assay("verify", run)

    assert done.code == 3
    assert path in done.out


@pytest.mark.parametrize(
    ("row", "fields", "finding"),
    [
        ("E01", {"status": Status.PASS}, "says PASS, but its scenarios give NOT_RUN"),
        ("R03", {"target_version": "9"}, "is of another target"),
        ("R03", {"schema_version": 2}, "is not evidence of format 1"),
        ("R03", {"title": "x" * MAX_RECORD_BYTES}, "changed: it is over the cap"),
    ],
)
def test_a_record_that_contradicts_the_run_fails_with_good_hashes(assay, run, row, fields, finding):
    rewrite_record(run, row, **fields)

    done = assay("verify", run)

    assert done.code == 3
    assert f"records/{row}.json: {finding}" in done.out


def test_a_pass_that_holds_a_failure_is_refused(assay, run):
    rewrite_scenario(run, OVERRIDE, failure=Failure("hung", "a step"))

    assert "passed, but its steps show a failure" in assay("verify", run).out


def test_a_folder_that_does_not_exist_is_bad_usage(assay, tmp_path):
    done = assay("verify", tmp_path / "nothing")

    assert (done.code, done.err) == (2, f"assay: {tmp_path / 'nothing'}: no such run folder\n")


def test_no_command_writes_into_a_finished_run(assay, qualify, run):
    before = files_of(run)

    for done in (
        assay("expect", run, "--out", run / "expected.toml"),
        assay("merge", run, "--out", run / "merged"),
        qualify("--out", run / "inner"),
        qualify("--out", "other", "--report", run / "report.html"),
    ):
        assert done.code == 2
        assert "would damage the run" in done.err
    assert files_of(run) == before


def test_a_report_cannot_take_the_place_of_evidence(qualify, tmp_path):
    done = qualify("--out", tmp_path, "--report", tmp_path / "records" / "report.html")

    assert done.code == 2
    assert "belongs to the run's evidence" in done.err
