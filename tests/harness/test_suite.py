"""Loading a suite, and the lint that ties its parts together."""

import codecs
import py_compile
import re
import unicodedata
from collections import Counter

import pytest

from assay.common.errors import InputError
from assay.suite import load_suite
from assay.suite.decisions import load_decisions
from assay.suite.definitions import import_step_modules
from assay.suite.lint import lint

STEPS = """\
import functools
from assay.steps import given, then, when

def wrapped(step):
    return functools.wraps(step)(lambda: step())

@given("a start")
def start(): ...

@then('it says "{word}"')
def says(word): ...

@then("it is twofold")
def one(): ...

@then("it is {adjective:twofold|threefold}")
def other(adjective): ...

@then("it is async")
async def is_async(): ...

@then("it is a generator")
def is_generator(): yield

@then("it is an async generator")
async def is_async_generator(): yield

@then("it is async behind a decorator")
@wrapped
async def is_wrapped(): ...
"""

GOOD = """
@X01.a
Scenario: Grüße
  Given a start
  Then it says "yes"
"""

FAULT = """\
[[fault]]
name = "Small"
clause = "X01.a"
scenario = "Grüße"
file = "deputy/__init__.py"
old = "__version__ ="
new = "__edition__ ="
"""


def outline(name, *words):
    examples = "".join(f"    | {word} |\n" for word in ("word", *words))
    return f'@X01.a\nScenario Outline: {name}\n  Then it says "<word>"\n  Examples:\n{examples}'


def scenario(*steps, tags="@X01.a"):
    return "\n".join([tags, "Scenario: Another", *steps, ""])


@pytest.fixture
def root(tmp_path, write_suite):
    return write_suite(tmp_path, GOOD, STEPS, FAULT)


def edit(path, old, new):
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def refusal(root):
    with pytest.raises(InputError) as raised:
        lint(load_suite(root))
    return str(raised.value)


def test_the_shipped_matrix_is_whole_and_lints():
    suite = load_suite()

    lint(suite)

    assert Counter(row.profile for row in suite.rows.values()) == {"core": 59, "extended": 40}


def test_a_feature_in_a_linked_folder_is_read_once(root, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    before = load_suite(root).scripts.keys()
    (root / "features/X01.feature").rename(elsewhere / "X01.feature")
    (root / "features/linked").symlink_to(elsewhere)
    (elsewhere / "loop").symlink_to(root / "features")

    assert load_suite(root).scripts.keys() == before != set()


def test_outlines_are_expanded_and_backgrounds_included(tmp_path, write_suite):
    scenarios = f"Background:\n  Given a start\n{outline('Says <word>', 'up', 'down')}"

    scripts = load_suite(write_suite(tmp_path, scenarios, STEPS)).scripts

    assert {name: [step.text for step in each.steps] for name, each in scripts.items()} == {
        "Says up": ["a start", 'it says "up"'],
        "Says down": ["a start", 'it says "down"'],
    }


def test_a_column_s_name_and_its_values_are_plain_text(tmp_path, write_suite):
    scenarios = """
    @X01.a
    Scenario Outline: Says <cost ($>
      Then it says "<cost ($> <b>"
      Examples:
        | cost ($ | b |
        | <b><b>  | 2 |
    """

    (script,) = load_suite(write_suite(tmp_path, scenarios, STEPS)).scripts.values()

    assert (script.name, script.steps[0].text) == ("Says <b><b>", 'it says "<b><b> 2"')


def test_files_with_a_byte_order_mark_and_crlf_mean_the_same(root):
    plain = load_suite(root)
    for path in filter(lambda path: path.is_file(), list(root.rglob("*"))):
        path.write_bytes(codecs.BOM_UTF8 + path.read_bytes().replace(b"\n", b"\r\n"))

    lint(load_suite(root))

    assert load_suite(root) == plain


@pytest.mark.parametrize("decomposed", ["features", "matrix"])
def test_a_name_is_found_however_its_accents_are_saved(root, decomposed):
    edit(root / "features/X01.feature", "yes", "sí")
    (folder := root / "matrix/targets/own").mkdir(parents=True)
    (folder / "scope.toml").write_text(
        '[[skip]]\ncovers=["Grüße"]\nreason="r"\nsource="s"', "utf-8"
    )
    entry = """scenario="Grüße"\nstep='it says "sí"'\nkind="hung"\nreason="r\""""
    (folder / "expected.toml").write_text(f"[[failure]]\n{entry}", "utf-8")
    for path in filter(lambda path: path.is_file(), list((root / decomposed).rglob("*"))):
        path.write_text(unicodedata.normalize("NFD", path.read_text("utf-8")), "utf-8")
    suite = load_suite(root)
    (script,) = suite.scripts.values()

    lint(suite)

    decisions = load_decisions(suite, "own")
    assert decisions.skip_for(script)
    assert decisions.failure_for(script.name, None).step == script.steps[-1].text


YES = 'Then it says "yes"'
BAD_SCENARIOS = {
    "unknown clause": (scenario(YES, tags="@X01.z"), "with clauses from X01.a, X01.b, X01.c"),
    "another row's clause": (scenario(YES, tags="@X01.a @R03.a"), "with clauses from"),
    "no clause": (scenario(YES, tags=""), "with clauses from"),
    "native and policy": (scenario(YES, tags="@X01.a @X01.c"), "both native and policy"),
    "duplicate name": (GOOD, "the name 'Grüße' is used at"),
    "examples with one name": (outline("Says", "up", "down"), "the name 'Says' is used at"),
    "example named as a scenario": (outline("<word>", "Grüße"), "the name 'Grüße' is used at"),
    "outlines with one name": (
        outline("Says <word>", "up") + outline("Says <word>", "down"),
        "the name 'Says <word>' is used at",
    ),
    "outline without examples": (outline("Says <word>"), "has no examples"),
    "no Then": (scenario("Given a start"), "has no Then"),
    "no steps": (scenario(), "has no Then"),
    "step of no kind": (scenario("* a start", YES), "must be a Given, a When or a Then"),
    "misspelt first keyword": (scenario("Gievn a start", YES), "'Gievn a start' is no step"),
    "misspelt later keyword": (scenario(YES, "Adn a start"), "not valid Gherkin"),
    "undefined": (scenario("Then it sings"), "'Then it sings' is undefined"),
    "defined for another kind": (scenario("Then a start"), "'Then a start' is undefined"),
    "words left over": (scenario(f"{YES} twice"), "is undefined"),
    "ambiguous": (scenario("Then it is twofold"), "is defined more than once"),
    "async": (scenario("Then it is async"), "is async or a generator"),
    "generator": (scenario("Then it is a generator"), "is async or a generator"),
    "async generator": (scenario("Then it is an async generator"), "is async or a generator"),
    "wrapped async": (scenario("Then it is async behind a decorator"), "is async or a generator"),
}


@pytest.mark.parametrize("name", BAD_SCENARIOS)
def test_a_bad_scenario_is_refused_with_its_place(tmp_path, write_suite, name):
    text, cause = BAD_SCENARIOS[name]

    message = refusal(write_suite(tmp_path, GOOD + text, STEPS, FAULT))

    (line,) = (each for each in message.splitlines() if cause in each)
    assert re.match(rf"{tmp_path}/features/X01.feature:\d+: ", line)


FEATURE, ROWS, FAULTS = "features/X01.feature", "matrix/small.toml", "matrix/faults/X01.toml"
BAD_EDITS = {
    "unknown row": (FEATURE, "@X01\n", "@X02\n", "unknown row X02"),
    "feature without a row": (FEATURE, "@X01\n", "", "needs exactly one tag"),
    "clause without a fault": (FEATURE, "@X01.a", "@X01.a @X01.b", "no fault for X01.b"),
    "broken TOML": (ROWS, "[[row]]", "[[row", "small.toml:5: not valid TOML"),
    "misspelt key": (ROWS, "native.b", "nativ.b", "unknown field `nativ`"),
    "clause of both kinds": (ROWS, "policy.c", "policy.a", "either native or policy"),
    "stale fault": (FAULTS, "__version__", "long gone", "no longer applies"),
    "fault that fits twice": (FAULTS, "__version__ =", "__", "no longer applies"),
    "fault of no scenario": (FAULTS, "Grüße", "Gone", "there is no scenario 'Gone'"),
    "fault of another clause": (FAULTS, "X01.a", "X01.b", "X01.b has no scenario"),
    "fault in a missing file": (FAULTS, "__init__", "gone", "gone.py: No such file"),
    "fault outside the packages": (FAULTS, "deputy/", "deputy/../", "X01.toml:5: `file`: Expected"),
    "broken steps": ("features/steps/small.py", "def start", "def", "could not be imported"),
}


@pytest.mark.parametrize("name", BAD_EDITS)
def test_parts_that_do_not_fit_together_are_refused(root, name):
    file, old, new, cause = BAD_EDITS[name]
    edit(root / file, old, new)

    assert cause in refusal(root)


def test_a_name_is_unique_across_files(root):
    (root / "features/again.feature").write_bytes((root / FEATURE).read_bytes())

    assert "the name 'Grüße' is used at" in refusal(root)


def test_a_row_is_unique_across_files(root):
    (root / "matrix/again.toml").write_bytes((root / ROWS).read_bytes())

    assert "the row X01 is defined twice" in refusal(root)


def test_a_file_that_is_not_utf_8_is_refused(root):
    (root / FEATURE).write_text(GOOD, "utf-16")

    assert "X01.feature: not UTF-8" in refusal(root)


def test_rows_are_selected_by_pattern_once_each_in_the_order_of_the_matrix():
    selected = load_suite().select("r03, Q0[12],R03")

    assert [row.id for row in selected] == ["Q01", "Q02", "R03"]


def test_steps_are_run_from_their_source_and_not_from_a_cached_copy(tmp_path):
    steps = tmp_path / "own.py"
    steps.write_text("WORD = 'old'\n")
    py_compile.compile(steps, invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)
    steps.write_text("WORD = 'new'\n")

    assert import_step_modules([tmp_path])[0].WORD == "new"
