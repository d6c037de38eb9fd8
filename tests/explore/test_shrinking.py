"""What the scenarios of each area can be shrunk to."""

import pytest

from assay.explore.area import feature
from assay.explore.areas import AREAS
from assay.explore.search import draw
from assay.suite import load_suite
from assay.suite.lint import load_linted


def plainest(scenario):
    while steps := [each for each in scenario.simpler() if each.steps != scenario.steps]:
        scenario = steps[0]
    return scenario


@pytest.mark.parametrize("area", AREAS, ids=lambda area: area.name)
def test_the_largest_drawn_scenario_shrinks_to_a_short_one_that_lints(area, tmp_path):
    drawn = draw(area.drawn(load_suite().needs.keys()), "1")
    largest = max(drawn, key=lambda each: len(each.steps))

    smallest = plainest(largest)

    assert len(smallest.steps) < len(largest.steps)
    assert len(smallest.steps.splitlines()) <= 20
    (tmp_path / "features").mkdir()
    (tmp_path / "features" / "drawn.feature").write_text(feature("Drawn", [smallest]))
    assert smallest.name in load_linted(added=[tmp_path]).scripts
