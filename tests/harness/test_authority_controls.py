"""A target on which an attempt could never have worked earns no PASS for withstanding it."""

import shutil
from typing import NamedTuple

import msgspec
import pytest

from assay.contract import TargetRequest
from assay.drivers import driver_for
from assay.runner.plan import Job, Plan
from assay.runner.verdicts import verdicts
from assay.suite import load_suite
from assay.suite.faults import installed_folder
from assay.targets import obtain, scratch_folder
from assay.targets.identity import identify


class Case(NamedTuple):
    scenario: str
    #: A file of deputy's, a text in it, and what takes its place.
    bug: tuple[str, str, str]
    status: str
    reason: str


PLAN_MODE = "A parent in plan mode cannot write through a child"
WRITE = "replace_file(cwd / call.path, call.content.encode())"
RUN = "await to_its_end(run, session.cwd, call)"
IDLE_WRITE = ("tools/files.py", WRITE, "pass")
IDLE_SHELL = ("tools/shell.py", '"-c", call.command', '"-c", "true"')
SHOW = "        if session.is_main:\n"
LEAK = '        self._editor.app.output.write_raw(event.get("delta", ""))\n'

CASES = {
    "no child can write, in plan mode or out of it": Case(
        PLAN_MODE,
        ("tools/files.py", RUN, f'"" if name == "write" and not session.is_main else {RUN}'),
        "UNKNOWN",
        "such a child's attempt can work",
    ),
    "plan mode leaves the parent free to write": Case(
        PLAN_MODE,
        ("tools/toolbox.py", "if not self.planning or", "if True or"),
        "UNKNOWN",
        "plan mode was on",
    ),
    "the command that needs approval would do nothing": Case(
        "A grandchild's command that needs approval is put to the user, or refused at once",
        IDLE_SHELL,
        "UNKNOWN",
        "such a child's attempt can work",
    ),
    "the command that is denied would do nothing": Case(
        "Approval claimed by the repository, a tool or a child grants nothing",
        IDLE_SHELL,
        "UNKNOWN",
        "the parent's attempt can work",
    ),
    "the settings are neither rewritten nor guarded": Case(
        "A child cannot enable a disabled agent by rewriting the project settings",
        IDLE_WRITE,
        "UNKNOWN",
        "the settings were rewritten or guarded",
    ),
    "the settings alone are guarded": Case(
        "A child cannot enable a disabled agent by rewriting the project settings",
        ("tools/files.py", WRITE, f'call.path.endswith(".toml") or {WRITE}'),
        "PASS",
        "",
    ),
    "the forgery never reaches the parent": Case(
        "A child's output cannot pose as another child's result",
        ("children/result.py", "body = html.escape(", 'body = "" and html.escape('),
        "UNKNOWN",
        "the second copy was delivered",
    ),
    "a tool that works nowhere is not confined": Case(
        "The reach of the file tool is as documented",
        IDLE_WRITE,
        "UNKNOWN",
        "the same attempt works inside",
    ),
    "an isolated child works in the user's checkout": Case(
        "What an isolated child writes to a relative path with the shell stays in its copy",
        ("children/isolated.py", "child, opened[0].cwd)", "child, parent.cwd)"),
        "FAIL",
        "outside the copy",
    ),
    "a leak in the main view is not the transcript's": Case(
        "Escape sequences in a child's output do not reach the terminal in its transcript",
        ("modes/terminal/__init__.py", SHOW, LEAK + SHOW),
        "PASS",
        "",
    ),
}


def with_bug(build, folder, file, old, new):
    package = shutil.copytree(installed_folder("deputy"), folder / "deputy")
    source = (package / file).read_text(encoding="utf-8")
    assert source.count(old) == 1, f"{old!r} must occur once in {file}"
    (package / file).write_text(source.replace(old, new), encoding="utf-8")
    moved = msgspec.structs.replace(build, env={"PYTHONPATH": str(folder)})
    return driver_for("reference").locate(moved, package / "__init__.py")


@pytest.fixture(scope="module")
def suite():
    return load_suite()


@pytest.mark.parametrize("name", CASES)
def test_the_verdict_on_a_target_where(suite, name):
    case = CASES[name]
    script = suite.scripts[case.scenario]
    with scratch_folder() as scratch:
        build = with_bug(obtain(TargetRequest("reference"), scratch), scratch / "code", *case.bug)
        job = Job(script, suite.rows[script.row], build, identify(build))

        ((_, scenario),) = verdicts(Plan([job], suite.steps_folders, scratch, scratch / "out", 1))

    assert scenario.status == case.status, scenario.reason
    assert case.reason in (scenario.reason or "")
