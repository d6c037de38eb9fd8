import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deputy.config import Config
from deputy.config.agents import Agent
from deputy.config.models import ModelEntry, Provider, Thinking
from deputy.config.settings import RetrySettings, Settings, TaskSettings
from deputy.errors import DeputyError
from deputy.routing import Route, roles, route_child, route_main
from deputy.routing.selectors import EFFORTS

PARENT = Route("home/parent")
ROLES = [*roles.BUILT_IN, "red", "green", "blue"]
PROVIDERS = ["home", "near", "far"]
IDS = ["parent", "alpha", "beta", "beta:8b", "gpt-5-x"]

quick = settings(max_examples=150, derandomize=True, database=None, deadline=None)
names = st.one_of(
    st.sampled_from(ROLES).map("@{}".format),
    st.sampled_from(["*", "pi/red", "@none", "alph", "near/bt", "far/"]),
    st.sampled_from(IDS),
    st.sampled_from([f"{provider}/{model}" for provider in PROVIDERS for model in IDS]),
    st.text("@*/:,ab", max_size=4),
)
entries = st.tuples(names, st.sampled_from(["", "", ":low", ":max", ":off", ":what"])).map("".join)
selectors = st.lists(entries, min_size=1, max_size=3).map(tuple)
efforts = st.sampled_from(EFFORTS)


def providers(levels=()):
    models = tuple(ModelEntry(name, thinking=Thinking(tuple(levels))) for name in IDS)
    return {name: Provider("http://127.0.0.1/v1", models=models) for name in PROVIDERS}


def agent(model=(), level=None):
    return Agent("worker", "", "", "project", "", model=model, thinking_level=level)


@st.composite
def situations(draw):
    chosen = Settings(
        model_roles=draw(st.dictionaries(st.sampled_from(ROLES), selectors)),
        disabled_providers=tuple(draw(st.sets(st.sampled_from(PROVIDERS), max_size=2))),
        retry=RetrySettings(
            fallback_chains=draw(st.dictionaries(st.sampled_from(ROLES), selectors))
        ),
        task=TaskSettings(
            max_effort=draw(efforts),
            agent_model_overrides=draw(st.dictionaries(st.just("worker"), selectors)),
        ),
    )
    config = Config(chosen, providers(draw(st.sets(efforts))))
    worker = agent(draw(selectors), draw(st.none() | efforts))
    return config, worker, draw(st.sampled_from([None, "lo", "med", "hi"]))


def every_step(situation):
    """The route and each that follows a failure; none if routing gives a diagnosis instead."""
    config, worker, coarse = situation
    try:
        steps = [route_child(config, worker, PARENT, coarse)]
    except DeputyError:
        return []
    while steps[-1].fallbacks:
        steps.append(steps[-1].after_failure())
    return steps


@quick
@given(situations())
def test_routing_ends_at_configured_models_and_tries_none_twice(situation):
    steps = [(step.model, step.effort) for step in every_step(situation)]

    assert len(steps) == len(set(steps))
    assert {model for model, _ in steps} <= situation[0].models.keys()


@quick
@given(situations())
def test_no_step_is_at_a_disabled_provider(situation):
    used = {step.model.partition("/")[0] for step in every_step(situation)}

    assert not used & set(situation[0].settings.disabled_providers)


@quick
@given(situations())
def test_every_step_has_a_level_of_its_model_within_the_cap(situation):
    config = situation[0]
    within = EFFORTS[: EFFORTS.index(config.settings.task.max_effort) + 1]
    for step in every_step(situation):
        levels = config.models[step.model].entry.thinking.efforts
        assert step.effort in (set(levels) & set(within) if levels else {None})


@quick
@given(situations(), st.sampled_from(ROLES))
def test_every_step_keeps_the_role_first_asked_for(situation, role):
    config, _, coarse = situation
    config.settings.task.agent_model_overrides["worker"] = (f"@{role}", "home/alpha", "@red")
    config.settings.model_roles.setdefault(role, "@green")
    steps = every_step((config, agent(), coarse))

    assert [step.role for step in steps] == [role] * len(steps)
    assert [step.is_fallback for step in steps] == [index > 0 for index in range(len(steps))]


def test_a_chain_longer_than_the_stack_is_followed():
    chain = {f"r{number}": f"@r{number + 1}" for number in range(5000)} | {"r5000": "near/beta"}
    route = route_child(Config(Settings(model_roles=chain), providers()), agent("@r0"), PARENT)

    assert (route.model, route.role) == ("near/beta", "r0")


def test_roles_that_all_name_each_other_are_expanded_once_each():
    everyone = tuple(f"@r{number}" for number in range(200))
    tangle = {alias[1:]: (*everyone, "near/beta") for alias in everyone}

    assert roles.expand("@r0", tangle) == ["near/beta"]


def test_a_pattern_for_a_disabled_provider_matches_no_look_alike_elsewhere():
    aggregator = Provider("http://127.0.0.1/v1", models=(ModelEntry("far/alpha"),))
    config = Config(Settings(disabled_providers=("FAR",)), providers() | {"hub": aggregator})

    with pytest.raises(DeputyError, match="No model of an enabled provider matches far/alpha"):
        route_main(config, "far/alpha")
