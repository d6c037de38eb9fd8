import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assay.evidence.bisection import bisect, turns_in
from assay.evidence.model import Failure, Status
from faulty import deputy_with

VERDICTS = {
    "P": (Status.PASS, None),
    "F": (Status.FAIL, Failure("contradicted", "a step")),
    "H": (Status.FAIL, Failure("hung", "a step")),
    "-": None,
}
SCENARIO = "The override beats the agent file"
#: Its releases are all the reference, but 1.1.0 does not install and 1.2.0 passes over overrides.
DRIVER = """
from pathlib import Path
import msgspec
from assay.common.errors import InputError
from assay.drivers.reference import ReferenceDriver

class Driver(ReferenceDriver):
    def releases(self):
        return ["1.0.0", "1.1.0", "1.2.0"]

    def obtain(self, request):
        if request.version == "1.1.0":
            raise InputError("npm could not install it")
        build = super().obtain(type(request)(request.name))
        if request.version == "1.2.0":
            code = Path(__file__).parents[1] / "code"
            build = self.locate(
                msgspec.structs.replace(build, env={"PYTHONPATH": str(code)}),
                code / "deputy/__init__.py",
            )
        return msgspec.structs.replace(build, version=request.version)
"""


@settings(derandomize=True, max_examples=300)
@given(st.text("PFH-", min_size=2, max_size=40))
def test_a_search_ends_at_two_neighbours_that_differ(releases):
    verdicts = {str(number): VERDICTS[each] for number, each in enumerate(releases)}
    decided = releases.replace("-", "")

    turn = bisect(list(verdicts), verdicts.get)

    assert (turn is not None) == (decided[:1] != decided[-1:])
    assert turn is None or turn in turns_in(verdicts)


def test_a_search_halves():
    tried = []

    def verdict_of(version):
        tried.append(version)
        return VERDICTS["F" if int(version) < 700 else "P"]

    turn = bisect([str(number) for number in range(1024)], verdict_of)

    assert (turn.older, turn.newer, len(tried)) == ("699", "700", 12)


def search(cli, *more):
    site = cli.folder / "site"
    (site / "mine-1.dist-info").mkdir(parents=True)
    (site / "mine-1.dist-info/METADATA").write_text("Name: mine\nVersion: 1\n")
    (site / "mine-1.dist-info/entry_points.txt").write_text("[assay.drivers]\nmine = mine:Driver\n")
    (site / "mine.py").write_text(DRIVER)
    deputy_with(cli.folder / "code", SCENARIO)
    words = ("--target", "mine", "--from", "1.0.0", "--to", "latest", "--scenario", SCENARIO)
    return cli("bisect", *words, "--out", "runs", *more, PYTHONPATH=str(site))


def test_it_steps_over_a_release_that_does_not_install(cli):
    done = search(cli)

    assert done.returncode == 0, done
    assert "1.1.0: stepped over: npm could not install it" in done.stdout
    assert f"{SCENARIO}: broken between 1.0.0 (PASS) and 1.2.0 (FAIL" in done.stdout


def test_a_scope_of_ones_own_brings_a_skipped_scenario_back(cli):
    skipping = cli.folder / "suite/matrix/targets/mine/scope.toml"
    skipping.parent.mkdir(parents=True)
    skipping.write_text('[[skip]]\ncovers = ["R03"]\nreason = "Not yet."\nsource = "README"\n')
    (cli.folder / "scope.toml").write_text("")

    done = search(cli, "--suite", "suite", "--scope", "scope.toml")

    assert f"{SCENARIO}: broken between 1.0.0 (PASS) and 1.2.0 (FAIL" in done.stdout, done


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--target omp --from 1.0.0", "give --from and --to, or --versions"),
        ("--target omp --versions 1.0.0", "needs from 2 to"),
        ("--target omp --versions 1.0.0,../up", "is no version"),
        ("--target omp@1.0.0 --versions 1.0.0,2.0.0", "without a version"),
        ("--target omp --from 1.0.0 --to 2.0.0", "follows one --scenario"),
        ("--target reference --versions 0.1.0,latest", "cannot list releases"),
    ],
)
def test_bad_usage_is_refused(cli, words, cause):
    done = cli("bisect", *words.split())

    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
