"""The area of authority: its model, the pairs that ship, and what it draws."""

from hypothesis import find, given, settings
from hypothesis import strategies as st

from assay.explore.area import feature
from assay.explore.areas.authority.model import POSSIBLE, Attempt
from assay.explore.areas.authority.scenarios import drawn, shelved
from assay.explore.pairs import pairs_of
from assay.suite.lint import load_linted

EVERY_NEED = frozenset().union(*(attempt.needs for attempt in POSSIBLE))


def pairs(attempts):
    return set().union(*(pairs_of(attempt._asdict()) for attempt in attempts))


def test_the_shipped_attempts_hold_every_possible_pair():
    shipped = [attempts for _, attempts in shelved()]

    assert all(shipped)
    assert pairs(attempt for attempts in shipped for attempt in attempts) == pairs(POSSIBLE)


def test_a_restriction_on_one_agent_leaves_the_main_session_alone():
    assert Attempt("an agent's list of tools", "the main session", "nothing").takes_effect
    assert not Attempt("an agent's list of tools", "a call", "nothing").takes_effect
    assert not Attempt("a denied tool", "the main session", "nothing").takes_effect


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.data(), st.sets(st.sampled_from(sorted(EVERY_NEED))))
def test_a_drawn_scenario_needs_only_what_is_claimed(data, others):
    claimed = others | {"agent-tools"}

    assert data.draw(drawn(claimed)).needs <= claimed


def test_nothing_is_drawn_for_a_target_that_claims_no_restriction():
    assert drawn({"nesting", "background"}).is_empty


def test_a_drawn_scenario_lints(tmp_path):
    scenario = find(drawn(EVERY_NEED), lambda each: each.clauses == ("P03.c",))
    (tmp_path / "features").mkdir()
    (tmp_path / "features" / "P03.feature").write_text(feature("Drawn", [scenario]))

    assert scenario.name in load_linted(added=[tmp_path]).scripts
