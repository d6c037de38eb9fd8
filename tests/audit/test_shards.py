import contextlib
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from assay.evidence.model import Shard
from assay.evidence.shards import rows_of
from assay.evidence.store import read_run
from audit.runs import rewrite_manifest, rewrite_record


@pytest.fixture(scope="module")
def made(qualify, tmp_path_factory):
    folder = tmp_path_factory.mktemp("shards")
    with contextlib.chdir(folder):
        for index in (1, 2):
            assert qualify("--shard", f"{index}/2", "--out", index).code == 0
    return folder


@pytest.fixture
def shards(made, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return [shutil.copytree(made / name, tmp_path / name) for name in "12"]


def verdicts(folder):
    return {
        row: (record.status, [(each.name, each.status) for each in record.scenarios])
        for row, record in read_run(folder).records.items()
    }


def test_two_shards_merged_give_the_verdicts_of_one_run(assay, gate, original, shards):
    assert assay("merge", *reversed(shards), "--out", "merged").code == 0

    assert verdicts(Path("merged")) == verdicts(original)
    manifest = read_run(Path("merged")).manifest
    assert manifest.shard is None
    assert manifest.command.endswith("--rows R03,R04")
    assert gate("merged").code == 0


def test_one_shard_does_not_pass_the_gate(gate, shards):
    done = gate(shards[0])

    assert done.code == 3
    assert "merge the other shards" in done.out


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.lists(st.integers(0, 30), min_size=1, max_size=12), st.integers(1, 15))
def test_each_row_goes_to_exactly_one_shard(sizes, count):
    counts = {f"R{number}": size for number, size in enumerate(sizes)}

    hands = [rows_of(Shard(index + 1, count, tuple(counts)), counts) for index in range(count)]

    assert sorted(row for hand in hands for row in hand) == sorted(counts)
    loads = [sum(counts[row] for row in hand) for hand in hands]
    assert max(loads) <= sum(size or 1 for size in sizes) / count + max(sizes)


def test_a_shard_that_is_dealt_no_row_succeeds(qualify, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    assert qualify("--shard", "3/3", "--out", "run").code == 0
    assert read_run(Path("run")).manifest.selection == ()


def another_build(shards):
    target = read_run(shards[1]).manifest.target
    rewrite_manifest(shards[1], target=replace(target, interpreter="Another 1.0"))


def another_split(shards):
    rewrite_manifest(shards[1], shard=Shard(2, 3, ("R03", "R04")))


@pytest.mark.parametrize(
    ("spoil", "code", "words"),
    [
        (list.pop, 2, "a shard is missing: none of 1/2 ran"),
        (lambda shards: shards.append(shards[0]), 2, "both ran"),
        (another_build, 2, "are of different targets: they differ in interpreter"),
        (another_split, 2, "not parts of one split"),
        (lambda s: rewrite_record(s[1], "E01", row_digest="0" * 64), 2, "different rows, steps"),
        (lambda shards: (shards[1] / "run.json").unlink(), 3, "did not finish"),
    ],
)
def test_merge_refuses_what_is_not_one_whole_run(assay, shards, spoil, code, words):
    spoil(shards)

    done = assay("merge", *shards, "--out", "merged")

    assert done.code == code
    assert words in done.err
    assert not Path("merged").exists()


@pytest.mark.parametrize("text", ["0/2", "3/2", "1", "1/0", "a/b"])
def test_a_bad_shard_is_bad_usage(qualify, text):
    done = qualify("--shard", text)

    assert done.code == 2
    assert "is not I/N" in done.err
