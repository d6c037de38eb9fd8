"""SARIF puts each failure on its line, and is silent of nothing that blocks."""

import json

import pytest
from msgspec.structs import replace

from assay.evidence.model import Failure, Scenario, Shard, Status
from assay.gate import Blocker
from assay.report import Column
from assay.suite import load_suite
from assay.suite.decisions import Decisions
from report_runs import KIT, check_column, column, expecting, report, write_run

MATRIX = 'title = "Ours"\n[[row]]\nid = "X01"\ntitle = "Ours"\nnative.a = "It holds."\n'
FEATURE = """@X01
Feature: Ours
  @X01.a
  Scenario: Twice
    When it starts
    Then it holds
    And it holds
"""


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    (tmp_path / "below").mkdir()
    monkeypatch.chdir(tmp_path / "below")


@pytest.fixture
def sarif(tmp_path):
    return lambda *runs, **more: json.loads(report(tmp_path / "r.sarif", *runs, **more))["runs"]


def found(run):
    """Each result's rule, level, file and line."""
    rules = [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert sorted(rules) == sorted({result["ruleId"] for result in run["results"]})
    return [
        (each["ruleId"], each["level"], at["artifactLocation"]["uri"], at["region"]["startLine"])
        for each in run["results"]
        for at in [each["locations"][0]["physicalLocation"]]
    ]


def test_a_check_has_a_result_on_the_line_of_each_problem(sarif, tmp_path):
    agents = {"fine": "PASS", "é#1": "FAIL", "old": "FAIL", "odd": "UNKNOWN", "late": "NOT_RUN"}
    blockers = [Blocker(1, "A3818", "new: because {0}"), Blocker(3, "A3817", "stale")]
    options = {"decisions": expecting("old holds"), "blockers": blockers, "said": "{0}"}

    [run] = sarif(check_column(tmp_path / "run", agents, "FAIL", **options))

    assert found(run) == [
        ("package", "error", "tools/my%20kit/package.json", 1),
        ("agent", "error", "tools/my%20kit/agents/%C3%A9%231.md", 4),
        ("unknown", "error", "tools/my%20kit/agents/odd.md", 4),
        ("not-run", "error", "tools/my%20kit/agents/late.md", 4),
        ("agent", "note", "tools/my%20kit/agents/old.md", 4),
        ("gate", "error", "tools/my%20kit/agents/fine.md", 4),
    ]
    excuses = [[each["justification"] for each in r["suppressions"]] for r in run["results"]]
    assert excuses == [[], [], [], [], ["a known bug"], []]
    assert run["results"][1]["message"]["text"].endswith("is FAIL on omp@1.0: because {{0}}")
    [package] = run["properties"]["packages"]
    assert (package["name"], package["digest"], package["dirty"]) == ("kit", KIT.digest, False)


def test_an_alert_is_the_same_after_an_upgrade_and_differs_from_its_neighbour(sarif, tmp_path):
    def identity(name, **options):
        [run] = sarif(check_column(tmp_path / name, {"a": "FAIL", "b": "FAIL"}, **options))
        return run["automationDetails"]["id"], [r["partialFingerprints"] for r in run["results"]]

    category, (one, other) = identity("old")
    later = identity("new", version="2.0", package=replace(KIT, version="2"), said="otherwise")

    assert later == (category, [one, other])
    assert one != other


def test_each_run_has_a_category_of_its_own(sarif, tmp_path):
    targets = [("pi", "1"), ("omp", "1"), ("omp", "2"), ("omp", "2")]
    columns = [
        column(tmp_path / str(n), {"R01": "PASS", "R02": None}, name=name, version=version)
        for n, (name, version) in enumerate(targets)
    ]

    runs = sarif(*columns, check_column(tmp_path / "check", {"a": "PASS"}))

    assert [run["automationDetails"]["id"].removeprefix("assay/") for run in runs] == [
        *("matrix/pi/", "matrix/omp@1/", "matrix/omp@2/", "matrix/omp@2/2/", "check/kit/omp/")
    ]
    assert [run["results"] for run in runs] == [[]] * 5


def test_what_has_no_line_goes_on_a_file_of_the_project(sarif, tmp_path):
    (tmp_path / "README.md").touch()
    shard, stale = Shard(1, 2, ("R01", "R02")), [Blocker(3, "", "stale")]
    run = column(tmp_path / "run", {"R01": "FAIL", "R02": None}, blockers=stale, shard=shard)
    outside = check_column(tmp_path / "check", {"../../../../x": "FAIL"})

    assert found(sarif(run)[0]) == [
        (id, "error", "README.md", 1) for id in ("R01", "not-run", "gate")
    ]

    (tmp_path / KIT.folder).mkdir(parents=True)
    (tmp_path / KIT.folder / "package.json").touch()
    assert found(sarif(outside)[0]) == [("agent", "error", "tools/my%20kit/package.json", 1)]


def test_a_failure_is_on_its_step_only_in_the_users_own_feature(sarif, tmp_path):
    for name, text in {"matrix/ours.toml": MATRIX, "features/X01.feature": FEATURE}.items():
        (tmp_path / "suite" / name).parent.mkdir(parents=True)
        (tmp_path / "suite" / name).write_text(text)
    suite = load_suite(added=[tmp_path / "suite"])
    rows = {}
    for script, step in (
        (suite.scripts["Twice"], "it holds (2)"),
        (suite.scripts_of("R03")[0], ""),
    ):
        failure = Failure("contradicted", step)
        failed = Scenario(script.name, script.clauses, Status.FAIL, script.steps, "no", failure)
        rows[suite.rows[script.row]] = [failed]

    [run] = sarif(Column(write_run(tmp_path / "run", rows), Decisions(), []), suite=suite)

    assert found(run)[0] == ("X01", "error", "suite/features/X01.feature", 7)
    assert found(run)[-1] == ("R03", "error", "assay.toml", 1)
