import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from assay.evidence.store import read_run
from audit.runs import ASKS, SUITE, make_fail, rewrite_record


def test_it_gives_the_claim_the_verdict_the_values_and_the_limitations(assay, original):
    done = assay("show", original, "r03")

    assert done.code == 0
    for words in (
        SUITE.rows["R03"].clauses[0].text,
        "Verdict: PASS (1 of",
        f"Then {ASKS}",
        'expected ["lab/from-settings"]\n           observed ["lab/from-settings"]',
        "Slow. (this test)",
    ):
        assert words in done.out


def test_its_command_works_when_pasted(assay, original, scope, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    command = assay("show", original, "R03").out.splitlines()[-1]
    shutil.copy(scope, tmp_path)

    done = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True)

    assert done.returncode == 0, done
    (folder,) = (tmp_path / "evidence").iterdir()
    again = read_run(folder)
    assert again.manifest.selection == ("R03",)
    assert again.records["R03"].row_digest == read_run(original).records["R03"].row_digest


def test_the_command_names_python_where_assay_is_not_on_the_path(assay, original, monkeypatch):
    monkeypatch.setenv("PATH", os.devnull)

    assert " -m assay run " in assay("show", original, "R03").out


@pytest.mark.parametrize("tail", ["; echo hi", " $(echo hi)", "\necho hi", " > file", " 'open"])
def test_a_command_that_does_more_than_run_assay_is_not_offered(assay, run, tail):
    rewrite_record(run, "R03", command=f"assay run --rows R03{tail}")

    done = assay("show", run, "R03")

    assert "Do not run it" in done.out
    assert "assay run" not in done.out


def test_a_target_s_words_stay_text(assay, run):
    make_fail(run, reason="\x1b]0;title\x07\nVerdict: PASS")

    done = assay("show", run, "R03")

    assert "  why: \\x1b]0;title\\x07 Verdict: PASS\n" in done.out


def test_an_unknown_row_is_bad_usage(assay, original):
    done = assay("show", original, "R99")

    assert (done.code, done.err) == (2, f"assay: {original}: has no row 'R99'\n")
