"""Pushing proven work. A push whose end nobody saw is looked up at the remote, never repeated."""

from deputy.errors import DeputyError
from deputy.isolation.git import GitError, Repository
from deputy.policy.integration import LOCK, standing
from deputy.policy.journal import Journal, Work

OPEN = ("pushing", "uncertain")


def publish(journal: Journal, repository: Repository, remote: str) -> list[Work]:
    """Pushes HEAD. If an earlier push is still open, it settles that and pushes nothing."""
    import filelock

    with filelock.FileLock(repository.own_file(LOCK)):
        here = [work for work in journal.all() if _repository_of(work) == str(repository.root)]
        if unsettled := [work for work in here if work.state in OPEN]:
            return [_reconcile(journal, repository, work) for work in unsettled]
        if not any(work.state == "accepted" and standing(work)["proven"] for work in here):
            raise DeputyError("Nothing proves HEAD's tree: its receipt is stale or missing.")
        if not repository.succeeds("symbolic-ref", "HEAD"):
            raise DeputyError("HEAD is detached: switch to the branch that you want to publish.")
        commit, ref = repository.resolve(), repository.git("symbolic-ref", "HEAD")
        push_id = f"push {remote} {ref} {commit}"
        if (earlier := journal.get(push_id)) and earlier.state == "done":
            return [earlier]
        # A misspelt remote must fail now: a push to it would stay open, and block all others.
        for destination in _destinations(repository, remote):
            _tip(repository, destination, ref)
        facts = {"repository": str(repository.root), "remote": remote, "ref": ref, "commit": commit}
        work = journal.move(push_id, "pushing", **facts)
        # A push can fail after the remote took it, so even here only the remote is believed.
        try:
            repository.git("push", "--", remote, f"{commit}:{ref}")
        except GitError as error:
            return [_reconcile(journal, repository, work, f", after {error}")]
        return [_reconcile(journal, repository, work)]


def _repository_of(work: Work) -> str | None:
    return (work.facts.get("changes") or work.facts).get("repository")


def _destinations(repository: Repository, remote: str) -> list[str]:
    """Where a push to this remote goes, which need not be where a fetch comes from."""
    if remote not in repository.git("remote").splitlines():
        return [remote]
    fetched_from = repository.git("remote", "get-url", "--", remote)
    pushed_to = repository.git("remote", "get-url", "--push", "--all", "--", remote).splitlines()
    # By name where that is the same, so that the remote's other settings apply.
    return [remote if url == fetched_from else url for url in pushed_to]


def _tip(repository: Repository, remote: str, ref: str) -> str:
    return repository.git("ls-remote", "--", remote, ref).partition("\t")[0]


def _reconcile(journal: Journal, repository: Repository, push: Work, failure: str = "") -> Work:
    remote, ref, commit = (push.facts[key] for key in ("remote", "ref", "commit"))
    try:
        tips = [_fetch_tip(repository, each, push) for each in _destinations(repository, remote)]
    except GitError as error:
        return journal.move(push.id, "uncertain", reason=str(error))
    arrived = all(
        tip and repository.succeeds("merge-base", "--is-ancestor", commit, tip) for tip in tips
    )
    reason = f"{ref} is at {' and '.join(tip or 'nothing' for tip in tips)} on {remote}{failure}"
    return journal.move(push.id, "done" if arrived else "not done", reason=reason)


def _fetch_tip(repository: Repository, destination: str, push: Work) -> str:
    ref = push.facts["ref"]
    tip = _tip(repository, destination, ref)
    if tip and tip != push.facts["commit"]:
        repository.git("fetch", "--quiet", "--no-write-fetch-head", "--", destination, ref)
    return tip
