"""`assay report` and `assay selfcheck --out`, on the real matrix."""

import signal

import pytest
from msgspec.structs import replace

from assay.cli import main
from assay.evidence.model import Scenario, Status
from assay.report.proof import Outcome, Proof, RowProof, read_proof, write_proof
from assay.suite import load_suite
from assay.suite.decisions import Decisions, load_decisions
from assay.suite.digest import row_digests
from report_runs import WHEN, Parsed, packed, row, scenario, write_run

NO_PROOF = "No proof is recorded"
OLD = "d" * 64


@pytest.fixture(scope="module")
def suite():
    return load_suite()


@pytest.fixture
def assay(tmp_path, monkeypatch, capsys):
    """Runs a command, and gives its exit code and standard error."""
    monkeypatch.chdir(tmp_path)
    handler = signal.getsignal(signal.SIGTERM)
    yield lambda line: (main(line.split()), capsys.readouterr().err)
    signal.signal(signal.SIGTERM, handler)


def passing(suite):
    scripts = suite.scripts_of("R03")
    return [Scenario(each.name, each.clauses, Status.PASS, each.steps) for each in scripts]


def summary_of(assay, tmp_path, rows, digests):
    write_run(tmp_path / "run", rows, name="reference", digests=digests)
    assert assay("report run --out r.md") == (0, "")
    return (tmp_path / "r.md").read_text(encoding="utf-8")


def test_a_current_run_is_measured_against_todays_whole_matrix(assay, tmp_path, suite):
    rows = {suite.rows["R03"]: passing(suite)}

    summary = summary_of(assay, tmp_path, rows, row_digests(suite, Decisions()))

    assert f"Partial run: 1 of {len(suite.rows)} rows judged" in summary


def test_an_old_run_is_shown_as_recorded_and_does_not_pass(assay, tmp_path, suite):
    rows = {suite.rows["R03"]: [*passing(suite), scenario("R03", "FAIL", "Since removed")]}

    summary = summary_of(assay, tmp_path, rows, {"R03": OLD})

    assert "**As recorded on 2026-01-02.** The tests of 1 row have changed since" in summary
    assert "Gate passes" not in summary
    assert assay("report run --out r.xml") == (0, "")
    assert 'type="BLOCKED"' in (tmp_path / "r.xml").read_text(encoding="utf-8")


def test_a_row_that_left_the_matrix_is_shown_and_makes_the_run_stale(assay, tmp_path, suite):
    rows = {suite.rows["R03"]: passing(suite), row("Z99"): [scenario("Z99", "FAIL")]}

    summary = summary_of(assay, tmp_path, rows, row_digests(suite, Decisions()))

    assert "the gate would not take it today" in summary
    assert "| Z99 Title of Z99 | native | **✗ FAIL**" in summary


def cell_of_r03(assay, tmp_path, options):
    assert assay(f"report run --out r.html {options}") == (0, "")
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    return Parsed(packed(page)["cells"]["R03/reference@1.0"]).text


@pytest.mark.parametrize(
    ("proven", "recorded", "shown"),
    [
        ("today", "today", True),
        ("today", "scoped", True),
        ("old", "old", True),
        ("old", "today", False),
        ("old", "scoped", False),
        ("today", "old", False),
    ],
)
def test_faults_are_shown_only_for_the_same_row(assay, tmp_path, suite, proven, recorded, shown):
    scope = tmp_path / "scope.toml"
    first, *rest = passing(suite)
    scope.write_text(f'[[skip]]\ncovers = ["{first.name}"]\nreason = "no"\nsource = "docs"\n')
    digests = {
        "today": row_digests(suite, Decisions())["R03"],
        "scoped": row_digests(suite, load_decisions(suite, "reference", scope))["R03"],
        "old": OLD,
    }
    assert len(set(digests.values())) == 3
    rows = {suite.rows["R03"]: [replace(first, status=Status.SKIPPED), *rest]}
    write_run(tmp_path / "run", rows, name="reference", digests={"R03": digests[recorded]})
    scenarios = {1: rest[0].name, 2: rest[0].name, 3: first.name}
    faults = tuple(Outcome(f"Bug {n}", "R03.a", scenarios[n], n != 2, "so") for n in scenarios)
    write_proof(tmp_path / "proof.json", Proof(1, WHEN, {"R03": RowProof(digests[proven], faults)}))

    text = cell_of_r03(assay, tmp_path, "--selfcheck proof.json --scope scope.toml")

    assert ("CaughtR03.a Bug 1" in text, "MISSEDR03.a Bug 2" in text) == (shown, shown)
    assert (NO_PROOF in text) != shown
    assert "Bug 3" not in text


@pytest.mark.real
def test_a_selfcheck_records_what_the_report_shows(assay, tmp_path):
    assert assay("selfcheck --rows R03 -n 1") == (0, "")
    assert assay("run --rows R03 --out run -n 1") == (0, "")
    [path] = (tmp_path / "evidence").glob("*-selfcheck.json")

    assert assay(f"report run --out r.html --selfcheck evidence/{path.name}") == (0, "")

    cells = packed((tmp_path / "r.html").read_text(encoding="utf-8"))["cells"]
    proven = {anchor[:3]: html for anchor, html in cells.items() if NO_PROOF not in html}
    assert list(proven) == ["R03"]
    assert proven["R03"].count(">Caught<") == len(read_proof(path).rows["R03"].faults) > 0


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("report run --out r.txt", "r.txt: a report must be a file whose name ends in"),
        ("report nowhere --out r.md", "nowhere: no such run folder"),
        ("report run --out run/r.md", "run/r.md: is inside the run"),
        ("report run --out file/r.md", "file/r.md: cannot be written"),
        ("report run --out r.md --selfcheck none.json", "none.json: No such file"),
        ("report run --out r.md --selfcheck file", "file: not a file written by `assay selfcheck`"),
        ("report run --out r.md --selfcheck run/run.json", "run/run.json: not a file written by"),
        ("selfcheck --rows R03 --out run", "--out run: is not a file that can be written"),
    ],
)
def test_bad_input_gets_one_clear_error(assay, tmp_path, line, message):
    write_run(tmp_path / "run", {row("R03"): None})
    (tmp_path / "file").write_text("words")

    code, error = assay(line)

    assert (code, error.count("\n")) == (2, 1)
    assert message in error


def test_a_damaged_run_gets_no_report(assay, tmp_path):
    write_run(tmp_path / "run", {row("R03"): [scenario("R03", "FAIL")]})
    record = tmp_path / "run/records/R03.json"
    record.write_text(record.read_text().replace("FAIL", "PASS"))

    code, error = assay("report run --out r.html")

    assert (code, "R03.json" in error, (tmp_path / "r.html").exists()) == (3, True, False)
