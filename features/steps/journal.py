"""Work that a workflow layer tries more than once: repairs, integrations and pushes."""

import re
from pathlib import Path

from assay.contract.actions import Shell
from assay.stage import repository
from assay.stage.repository import work_of, writing
from assay.steps import Stage, given, then, when

from .irreversible import Remote, counting, runs
from .workflow import ATTEMPTS, attempts, capture_only, start_integration
from .yielding import LAST_WORDS


@given('the profile is capture only, with the check "{command}"')
def capture_only_with_command(stage: Stage, command: str) -> None:
    """Sets the one shell command that merged work must pass."""
    stage.driver.needs("work")
    capture_only(stage)
    stage.world.settings.checks = [command]


@given("the profile is capture only, with a check that counts its runs and blocks once")
def capture_only_with_counting(stage: Stage) -> None:
    """Sets a check that blocks at its first run, and passes at once at later ones."""
    capture_only_with_command(stage, counting(stage, blocking=True))


@when('the check is changed to "{command}"')
def change_check(stage: Stage, command: str) -> None:
    """Saves another check in the user's settings."""
    stage.world.settings.checks = [command]
    stage.install()


@then("the check has run {count:d} times")
def check_has_run(stage: Stage, count: int) -> None:
    """Counts the runs of a check that counts them."""
    stage.check.equal("the check's runs", count, runs(stage))


@given('"{agent}" will add a file, and then only write prose')
def will_add_and_talk(stage: Stage, agent: str) -> None:
    """Scripts a child that makes a change and never hands over a result."""
    child, reply = stage.next_child(agent), stage.cast.reply
    adding = reply(Shell(writing(child, f"added-{child.name}")))
    child.will(adding, reply(text=LAST_WORDS), repeating=True)


@then("the killed integration has accepted nothing, and landed nothing")
def nothing_landed(stage: Stage) -> None:
    """Looks at HEAD, and asks the workflow about the latest child."""
    child = stage.child()
    stage.check.equal("whether it is in HEAD", False, repository.in_head(stage, work_of(child)))
    accepted = stage.driver.work(stage.site, child.name).accepted
    stage.check.equal("whether it is reported as accepted", False, accepted)


@then("integrating that child again, and asking for its state, changes nothing")
def lands_once(stage: Stage) -> None:
    """Compares HEAD, the index and the files before and after both."""
    child = stage.child()
    stage.check.contains("the working tree", work_of(child), repository.working_tree(stage))
    before = repository.state(stage)
    start_integration(stage, None, "HEAD").finished()
    report = stage.driver.work(stage.site, child.name)
    stage.check.same_rows("the repository", before, repository.state(stage))
    said = {"accepted": report.accepted, "in the tree": report.in_tree}
    stage.check.same_rows("what is reported", dict.fromkeys(said, True), said)


# Repairs


@given("the workflow integrates by itself, with a check that wants the third attempt")
def wants_third_attempt(stage: Stage) -> None:
    """The check's output names the attempt that it saw. The limit would allow one repair more."""
    stage.driver.needs("work")
    settings = stage.world.settings
    settings.auto_integrate, settings.max_repairs = True, 3
    settings.checks = ["sed s/attempt/complaint/ attempt.txt; grep -qx attempt-3 attempt.txt"]


@given('"{agent}" will write the number of its attempt, at every attempt')
def will_number_attempts(stage: Stage, agent: str) -> None:
    """Scripts a child and its repairs, each of which leaves a different patch."""
    child = stage.next_child(agent)
    child.will()
    for number in range(1, ATTEMPTS + 1):
        command = f"echo attempt-{number} > attempt.txt; {writing(child, 'work.txt')}"
        child.replies += [stage.cast.reply(Shell(command)), stage.finishing(child)]


@then("each repair was given the patch of the attempt before it, and what the check said of that")
def repairs_build_on_each_other(stage: Stage) -> None:
    """Reads the files in the sandbox whose paths each repair's assignment holds."""
    assignments = [each.text("user") for each in attempts(stage.child())[1:]]
    stage.check.control("there were repairs", assignments)
    below_the_root = re.escape(str(stage.sandbox.root)) + r"/[\w./-]*\w"
    patches, complaints = [], []
    for text in assignments:
        files = filter(Path.is_file, map(Path, re.findall(below_the_root, text)))
        patches.append([n for f in files for n in re.findall(r"\+attempt-(\d)", f.read_text())])
        complaints.append(re.findall(r"complaint-(\d)", text)[-1:])
    expected = [[str(number)] for number in range(1, len(assignments) + 1)]
    stage.check.equal("the attempts whose patches are named", expected, patches)
    stage.check.equal("the attempts whose failures are told", expected, complaints)


# Pushes


@when("the remote {policy:refuses every push|takes pushes again}")
def remote_decides(stage: Stage, policy: str) -> None:
    """Sets the hook that has the last word on each branch."""
    hook = stage.state(Remote).path / "hooks" / "update"
    stage.sandbox.write(hook, f"#!/bin/sh\nexit {1 if policy.startswith('refuses') else 0}\n")
    hook.chmod(0o755)


@given("the remote has a second address for pushes, which refuses them")
def second_address(stage: Stage) -> None:
    """Sets two push URLs, of which only the remote's own takes anything."""
    sandbox, mirror = stage.sandbox, stage.sandbox.root / "mirror.git"
    sandbox.git("clone", "--quiet", "--bare", ".", str(mirror))
    sandbox.git("config", "receive.hideRefs", "refs/heads", cwd=mirror)
    for address in (stage.state(Remote).path, mirror):
        sandbox.git("remote", "set-url", "--add", "--push", "origin", str(address))


@when("the remote is back in reach")
def remote_is_back(stage: Stage) -> None:
    """Puts the remote back where the repository looks for it."""
    address = Path(stage.sandbox.git("remote", "get-url", "origin").strip())
    stage.keep(Remote(stage.state(Remote).path.rename(address)))


@then("the remote has been asked to take {count:d} pushes, and has the work")
def remote_was_asked(stage: Stage, count: int) -> None:
    """Counts the runs of the remote's hook, and searches its history."""
    stage.check.equal("the pushes", count, runs(stage))
    history = stage.sandbox.git("log", "--patch", "main", cwd=stage.state(Remote).path)
    stage.check.equal("whether the remote has the work", True, work_of(stage.child()) in history)
