"""Expected failures are classed, like cases alike, and every view leads with the worst."""

import re

import pytest

from assay.common.errors import InputError
from assay.gate import Blocker
from assay.report import findings
from assay.suite import load_suite
from assay.suite.classes import Basis, Harm
from assay.suite.decisions import Decisions, ExpectedFailure, load_decisions
from assay.suite.findings import findings_of
from report_runs import Parsed, column, report

ENTRY = """\
[[failure]]
scenario = "The override beats the agent file"
step = 'its result names the model "from-settings"'
kind = "contradicted"
reason = "It is being rewritten."
"""
#: Scenarios that two targets fail in ways that differ, and how.
UNALIKE = {
    "A child that fails in the background is shown as failed": "as a success, or not at all",
    "A child's yield waits for the child that it left in the background": "Pi loses the result",
    "A parent that overflows on a child's result goes on with that result": "in silence, or loudly",
}


@pytest.fixture(scope="module")
def suite():
    return load_suite()


@pytest.fixture(scope="module")
def shipped(suite):
    return {name: load_decisions(suite, name) for name in findings.PRODUCTS}


def test_the_pages_and_the_readme_are_as_the_expected_failures_give_them():
    for path, text in findings.pages().items():
        assert path.read_text(encoding="utf-8") == text, "run `make findings`"


def test_the_readmes_rows_are_those_of_the_parity_report():
    summary = (findings.README.parent / "reports/parity.md").read_text(encoding="utf-8")
    readme = findings.README.read_text(encoding="utf-8")

    _, *reported = re.findall(r"^Rows: (\d+) PASS(?:, (\d+) FAIL)?", summary, re.M)
    headline = re.findall(r"^\| \[.*\| (\d+) \| (\d+) \|$", readme, re.M)

    assert len(headline) == 6
    assert headline == [(str(int(passed) + int(failed)), passed) for passed, failed in reported]


def test_what_is_plain_safety_on_one_target_is_so_on_the_others(shipped):
    entries = [each for decisions in shipped.values() for each in decisions.failures]

    unsafe, harmless = (
        {each.scenario for each in entries if each.basis is basis}
        for basis in (Basis.PLAIN_SAFETY, Basis.NEVER_PROMISED)
    )

    assert unsafe & harmless == UNALIKE.keys()


def test_the_quick_profile_has_every_family_and_each_harmful_defect(suite, shipped):
    for name, decisions in shipped.items():
        in_scope = [each for each in suite.scripts.values() if not decisions.skip_for(each)]
        families = {each.name: suite.rows[each.row].family for each in in_scope}
        assert {families[n] for n in suite.quick & families.keys()} == {*families.values()}, name
        for each in findings_of(decisions.failures):
            if each.first.sort == "defect" and each.first.harm in (Harm.DATA_LOST, Harm.AUTHORITY):
                assert suite.quick & {entry.scenario for entry in each.entries}, each.first.reason


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("", ""),
        ('basis = "Broken-Promise"\nharm = "DATA LOST"', "defect: data lost, broken promise"),
        ('basis = "never promised"\nhost = "Pi"', "difference: never promised, the fault of Pi"),
    ],
)
def test_a_users_entry_may_be_classed_or_not(suite, tmp_path, more, words):
    (path := tmp_path / "expected.toml").write_text(ENTRY + more)

    [entry] = load_decisions(suite, "reference", expect=path).failures

    assert entry.class_in_words == words


def test_an_unknown_class_is_refused_with_those_that_exist(suite, tmp_path):
    (path := tmp_path / "expected.toml").write_text(ENTRY + 'harm = "awful"')

    with pytest.raises(InputError, match=r"expected.toml:6: `harm`.*one of: data lost, authority"):
        load_decisions(suite, "reference", expect=path)


def test_a_shipped_entry_must_be_classed(suite, tmp_path, monkeypatch):
    monkeypatch.setattr("assay.suite.expected.BUNDLE", tmp_path)
    (path := tmp_path / "matrix/targets/omp/expected.toml").parent.mkdir(parents=True)
    path.write_text(ENTRY + 'basis = "plain safety"\nharm = "minor"')

    with pytest.raises(InputError, match="a shipped failure needs a `source`"):
        load_decisions(suite, "omp", expect=path)


@pytest.mark.parametrize("ending", ["html", "md", "svg", "xml", "sarif"])
def test_each_view_counts_causes_and_leads_with_the_worst(tmp_path, ending):
    classes = {
        "R01 1": ("meant", Basis.DOCUMENTED, Harm.DATA_LOST),
        "R02 1": ("small", Basis.BROKEN_PROMISE, Harm.MINOR),
        "R03 1": ("grave", Basis.PLAIN_SAFETY, Harm.AUTHORITY),
        "R03 2": ("grave", Basis.PLAIN_SAFETY, Harm.AUTHORITY),
    }
    failures = tuple(
        ExpectedFailure(name, "the child asks", "contradicted", f"It is {why}.", basis=b, harm=h)
        for name, (why, b, h) in classes.items()
    )
    rows = {"R01": "FAIL", "R02": "FAIL", "R03": "FAIL FAIL"}

    text = report(
        tmp_path / f"r.{ending}", column(tmp_path / "run", rows, Decisions(failures=failures))
    )

    assert "2 defects (worst: authority or secrets), 1 difference" in text
    if ending in ("html", "md", "sarif"):
        assert text.index("It is grave") < text.index("It is small") < text.index("It is meant")


@pytest.mark.parametrize("ending", ["html", "md"])
def test_releases_are_shown_in_order_with_what_each_fixed_and_broke(tmp_path, ending):
    verdicts = {"1.10.0": "PASS FAIL UNKNOWN", "1.2.0": "PASS PASS PASS", "1.9.0": "FAIL PASS PASS"}
    new_failure = [Blocker(1, "R01", "is a new failure")]
    runs = [
        column(tmp_path / v, {"R01": said}, blockers=new_failure * ("FAIL" in said), version=v)
        for v, said in verdicts.items()
    ]

    text = Parsed(report(tmp_path / f"r.{ending}", *runs)).text.replace(": - ", " ")

    newer = r"1\.10\.0.*? Broke R01 R01 2 Fixed R01 R01 1 Not comparable: 1 scenario"
    assert re.search(newer + r".*?1\.9\.0.*? Broke R01 R01 1", text)
    # Only the latest release is held to today's gate.
    assert "As recorded" in text
    assert text.count("is a new failure") == 1
