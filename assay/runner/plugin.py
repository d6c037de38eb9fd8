"""The pytest plugin, which gives each scenario a stage and prints its verdict as a JSON line."""

import os
from collections.abc import Generator, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import pytest
from pytest_bdd.parser import Step
from pytest_bdd.scenario import scenario_wrapper_template_registry

from assay.evidence.model import Identity, Scenario, Status
from assay.runner.plan import current_plan
from assay.runner.trial import Trial
from assay.stage import Stage
from assay.suite import Suite, load_suite
from assay.suite.definitions import import_step_modules
from assay.suite.features import Script
from assay.suite.matrix import Row
from assay.targets import bench_for

SCRIPT = pytest.StashKey[Script]()
TRIAL = pytest.StashKey[Trial]()


@cache
def _suite() -> Suite:
    return load_suite(Path(current_plan().suite))


def planned_scripts() -> dict[str, Script]:
    return {name: _suite().scripts[name] for name in current_plan().scenarios}


def pytest_configure(config: pytest.Config) -> None:
    # With workers, the controller only passes results on.
    if hasattr(config, "workerinput") or not config.getoption("numprocesses", None):
        for module in import_step_modules(_suite().steps_folder):
            config.pluginmanager.register(module)


def pytest_bdd_apply_tag() -> bool:
    """Tags name rows and clauses; one called `skip` must not become pytest's marker."""
    return True


def pytest_collection_modifyitems(items: list[Any]) -> None:
    planned = planned_scripts()
    for item in items:
        example = item.callspec.params["_pytest_bdd_example"] if hasattr(item, "callspec") else {}
        name = scenario_wrapper_template_registry[item.obj].render(example).name
        if name in planned:
            item.stash[SCRIPT] = planned[name]
    items[:] = [item for item in items if SCRIPT in item.stash]


@pytest.fixture(autouse=True)
def stage(request: pytest.FixtureRequest) -> Iterator[Stage]:
    plan = current_plan()
    with Stage(bench_for(plan.build, Path(plan.scratch))) as stage:
        request.node.stash[TRIAL] = Trial(request.node.stash[SCRIPT], stage)
        yield stage


@pytest.fixture
def identity() -> Identity:
    return current_plan().identity


@pytest.fixture
def row(request: pytest.FixtureRequest) -> Row:
    return _suite().rows[request.node.stash[SCRIPT].row]


def pytest_bdd_after_step(request: pytest.FixtureRequest, step: Step) -> None:
    request.node.stash[TRIAL].end_step(step.name, passed=True)


def pytest_bdd_step_error(request: pytest.FixtureRequest, step: Step) -> None:
    request.node.stash[TRIAL].end_step(step.name, passed=False)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    error = call.excinfo.value if call.excinfo else None
    # Cleared, or pytest would spend time on formatting a traceback that nobody reads.
    call.excinfo = None
    report = yield
    if call.when == "call" or (call.when == "setup" and error):
        report.user_properties.append(("verdict", msgspec.json.encode(_conclude(item, error))))
    return report


def _conclude(item: pytest.Item, error: BaseException | None) -> Scenario:
    try:
        if TRIAL in item.stash:
            return item.stash[TRIAL].conclude(error, Path(current_plan().out))
    except Exception as teardown_error:
        error = teardown_error
    script = item.stash[SCRIPT]
    reason = f"the harness broke: {error!r}"
    return Scenario(script.name, script.clauses, Status.UNKNOWN, script.steps, reason)


class Printer:
    """Registered in the controlling process alone."""

    def __init__(self) -> None:
        # Taken before pytest captures stdout.
        self._stream = os.fdopen(os.dup(1), "wb")

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        verdict = dict(report.user_properties).get("verdict")
        if isinstance(verdict, bytes):
            self._stream.write(verdict + b"\n")
            self._stream.flush()
