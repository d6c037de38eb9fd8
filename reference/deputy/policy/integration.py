"""Landing captured work: merged aside, checked there, and only then put on the user's branch."""

import contextlib
import hashlib
import platform
import shutil
import tempfile
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from deputy import __version__
from deputy.errors import DeputyError
from deputy.isolation import ROOT, digest
from deputy.isolation.copies import copy_of
from deputy.isolation.git import GitError, Repository
from deputy.isolation.landing import advance_to
from deputy.policy.journal import Journal, Work
from deputy.system import processes
from deputy.system.threads import to_its_end

LOCK = "deputy-integration.lock"
CHECK_SECONDS = 3600


async def integrate(journal: Journal, name: str, checks: Sequence[str], onto: str | None) -> Work:
    """Lands work on the commit that it started from or, knowingly, on `onto`."""
    import filelock

    if not checks:
        raise DeputyError("Nothing can be accepted without checks: set workflow.checks.")
    changes = journal.find(name).facts.get("changes") or {}
    if changes.get("state") != "captured" or list(changes["patches"]) != [ROOT]:
        raise DeputyError(f"{name} has no captured patch for the outermost repository alone.")
    repository = Repository(Path(changes["repository"]))
    async with filelock.AsyncFileLock(repository.own_file(LOCK)):
        work = journal.find(name)
        if work.state == "accepted":
            return work
        # After a crash, Git knows whether the last step happened.
        if not (work.state == "checked" and _has_landed(repository, work)):
            work = await _merge(journal, repository, work, onto or changes["base"])
            receipt = await _check(repository, work.facts["commit"], checks)
            work = journal.move(
                work.id, "checked" if receipt["passed"] else "failed", receipt=receipt
            )
            if work.state == "failed":
                return work
            _require_head(repository, work.facts["onto"])
            await to_its_end(advance_to, repository, work.facts["commit"])
        return journal.move(work.id, "accepted")


def standing(work: Work) -> dict[str, bool]:
    """What Git says of the work now, whatever the journal says happened to it."""
    changes = work.facts.get("changes") or {}
    if not changes.get("patches"):
        return {"inTree": False, "proven": False}
    root = Path(changes["repository"])
    in_tree = all(
        Repository(root / name).succeeds("apply", "--reverse", "--check", patch)
        for name, patch in changes["patches"].items()
    )
    proven = False
    # The repository may be gone, or on a branch with no commit.
    with contextlib.suppress(GitError):
        tree = Repository(root).resolve("HEAD^{tree}")
        proven = work.state == "accepted" and work.facts["receipt"]["tree"] == tree
    return {"inTree": in_tree, "proven": proven}


def _has_landed(repository: Repository, work: Work) -> bool:
    return repository.succeeds("merge-base", "--is-ancestor", work.facts["commit"], "HEAD")


def _require_head(repository: Repository, expected: str) -> str:
    head = repository.resolve()
    if head != repository.resolve(f"{expected}^{{commit}}"):
        raise DeputyError(
            f"The base has moved: HEAD is {head}, not {expected}. To land there, give HEAD as ONTO."
        )
    return head


async def _merge(journal: Journal, repository: Repository, work: Work, onto: str) -> Work:
    changes = work.facts["changes"]
    if not Path(changes["patches"][ROOT]).exists():
        raise DeputyError(f"The artifact is gone: {changes['patches'][ROOT]}")
    if digest(changes["patches"][ROOT]) != changes["sha256"]:
        raise DeputyError(
            f"The artifact has changed since it was captured: {changes['patches'][ROOT]}"
        )
    head = _require_head(repository, onto)
    title = f"Integrate {work.id}"
    commit = await to_its_end(repository.commit_patch, changes["patches"][ROOT], head, title)
    return journal.move(work.id, "merged", commit=commit, onto=head)


def _fill_submodules(source: Repository, copy: Repository) -> None:
    """From the user's own checkouts, so that nothing is fetched."""
    for name, commit in copy.submodules().items():
        if (source.root / name / ".git").exists():
            own = Repository(source.root / name)
            pinned = own.resolve(f"{commit}^{{commit}}")
            _fill_submodules(own, copy_of(own, copy.root / name, pinned))


async def _check(repository: Repository, commit: str, checks: Sequence[str]) -> dict[str, Any]:
    """Runs the checks on a clean copy of a commit, and returns the receipt."""
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        copy = await to_its_end(copy_of, repository, Path(folder).resolve() / "tree", commit)
        await to_its_end(_fill_submodules, repository, copy)
        for command in checks:
            started = datetime.now(UTC)
            ran = await processes.run(["bash", "-c", command], copy.root, CHECK_SECONDS)
            runs.append(
                {
                    "command": command,
                    "program": shutil.which(command.split()[0]),
                    "startedAt": started,
                    "finishedAt": datetime.now(UTC),
                    "exitCode": ran.exit_code,
                    "output": ran.output,
                    "outputSha256": hashlib.sha256(ran.output.encode()).hexdigest(),
                }
            )
        # A check that edits tracked files has been looking at some other tree.
        compare = ("diff", "--quiet", "--ignore-submodules=untracked", commit)
        untouched = await to_its_end(copy.succeeds, *compare)
    shell = await processes.run(["bash", "-c", "echo $BASH_VERSION"], repository.root, None)
    return {
        "passed": untouched and all(run["exitCode"] == 0 for run in runs),
        "treeUntouched": untouched,
        "commit": commit,
        "tree": repository.resolve(f"{commit}^{{tree}}"),
        "where": f"the root of a clean copy of {repository.root}",
        "tools": {
            "deputy": __version__,
            "git": repository.git("--version"),
            "bash": shell.output.strip(),
            "system": platform.platform(),
        },
        "checks": runs,
    }
