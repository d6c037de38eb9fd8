import pytest

from assay.check.declared import read_agents
from assay.check.finding import find, inspector_of
from assay.common.registry import BUILT_IN
from benchmarks.speed import write_project


@pytest.mark.parametrize("target", BUILT_IN)
def test_the_benchmark_writes_agents_that_a_check_finds(target, tmp_path):
    write_project(target, 2, tmp_path)

    [subject] = find(tmp_path)

    assert subject.target == target
    agents = read_agents(subject, inspector_of(target))
    assert [agent.name for agent in agents] == ["agent-0", "agent-1"]
