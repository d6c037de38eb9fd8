"""`assay explore`, on an area whose model is wrong from three files on."""

import shlex
from dataclasses import replace

import pytest
from hypothesis import strategies

from assay.cli import explore, main
from assay.explore import search
from assay.explore.area import Area, Written, fewer


def written(files):
    steps = f"""\
Given an agent "probe"
And the user has run "touch {" ".join(f"f{n}" for n in range(files))}"
When the parent delegates to "probe"
Then that child {"succeeds" if files < 3 else "does not succeed"}
"""
    plainer = range(1, files)
    return Written(
        f"With {files} files", ("E02.b",), frozenset(), steps, lambda: map(written, plainer)
    )


def area(least, most):
    return Area("files", list, lambda claimed: strategies.integers(least, most).map(written))


@pytest.fixture
def assay(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    # A search ends after its first batch, however quick the machine is.
    monkeypatch.setattr(search, "cycle", iter)

    def run(*arguments, areas=()):
        monkeypatch.setattr(explore, "AREAS", areas)
        code = main(list(arguments))
        said = capsys.readouterr()
        return code, said.out + said.err

    return run


def test_a_failure_is_shrunk_and_written_as_a_suite_that_repeats_it(assay, tmp_path):
    code, said = assay("explore", "--seed", "1", "--out", "found", "-n", "1", areas=[area(1, 6)])

    assert code == 1, said
    feature = (tmp_path / "found/features/E02-explored.feature").read_text()
    assert feature.count("Scenario:") == 1
    assert "Scenario: With 3 files (seed 1, finding 1)" in feature
    assert not (tmp_path / ".hypothesis").exists()
    command = shlex.split(said.partition("To repeat it: assay ")[2].splitlines()[0])
    code, repeated = assay(*command, "--out", "run")
    assert code == 1
    assert "FAIL     E02.b  With 3 files" in repeated

    # Once it is an expected failure of that suite, it is no news.
    assay("expect", "run", "--suite", "found", "--out", "expected.toml", "--reason", "Known.")
    known = ("--suite", "found", "--expect", "expected.toml", "-n", "1")
    code, said = assay("explore", *known, areas=[area(3, 4)])
    assert (code, "2 tried: 2 known" in said) == (0, True), said


def test_a_known_failure_is_no_news_when_other_parts_have_disguised_it(assay, tmp_path):
    assay("explore", "--out", "found", "-n", "1", areas=[area(3, 3)])
    assay("run", "--suite", "found", "--rows", "E02", "--out", "run")
    assay("expect", "run", "--suite", "found", "--out", "expected.toml", "--reason", "Known.")
    known = written(3)
    steps = known.steps.replace("that child does not succeed", 'the file "f9" exists')

    def drawing(*simpler):
        disguised = replace(known, steps=steps, simpler=lambda: simpler)
        return [Area("files", list, lambda claimed: strategies.just(disguised))]

    flags = ("explore", "--suite", "found", "--expect", "expected.toml", "-n", "1")
    assert assay(*flags, areas=drawing(known))[0] == 0
    assert assay(*flags, areas=drawing(written(1)))[0] == 1


def test_fewer_takes_away_all_then_halves_then_single_items():
    assert list(fewer((1, 2, 3))) == [(), (3,), (1, 2), (2, 3), (1, 3), (1, 2)]
    assert list(fewer((1,), least=1)) == []


def test_an_interruption_keeps_what_has_been_found(assay, tmp_path, monkeypatch):
    def interrupt(trials, written):
        raise KeyboardInterrupt

    monkeypatch.setattr(search.Trials, "again", interrupt)

    code, _ = assay("explore", "--out", "found", areas=[area(5, 5)])

    assert code == 3
    assert "With 5 files" in (tmp_path / "found/features/E02-explored.feature").read_text()


def test_a_seed_draws_the_same_scenarios():
    drawn = strategies.integers(1, 1000).map(written)

    assert search.draw(drawn, "1") == search.draw(drawn, "1") != search.draw(drawn, "2")


@pytest.mark.parametrize(
    ("arguments", "areas", "words"),
    [
        (["--out", "."], [area(1, 1)], "--out .: is there already"),
        (["--out", "file/below"], [area(1, 1)], "cannot be written"),
        (["--target", "nobody"], [area(1, 1)], "nobody"),
        ([], [Area("rare", list, lambda claimed: strategies.nothing())], "claims too little"),
    ],
)
def test_bad_input(assay, tmp_path, arguments, areas, words):
    (tmp_path / "file").touch()

    code, said = assay("explore", *arguments, areas=areas)

    assert (code, words in said) == (2, True), said


@pytest.mark.parametrize("minutes", ["0", "-1", "nan", "inf", "soon"])
def test_minutes_are_a_positive_number(assay, minutes):
    with pytest.raises(SystemExit, match="2"):
        assay("explore", f"--minutes={minutes}")
