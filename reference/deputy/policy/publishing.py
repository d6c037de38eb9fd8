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
            raise DeputyError("Every receipt is stale: none is for the tree of HEAD.")
        if not repository.succeeds("symbolic-ref", "HEAD"):
            raise DeputyError("HEAD is detached: switch to the branch that you want to publish.")
        commit, ref = repository.resolve(), repository.git("symbolic-ref", "HEAD")
        push_id = f"push {remote} {ref} {commit}"
        if (earlier := journal.get(push_id)) and earlier.state == "done":
            return [earlier]
        # A misspelt remote must fail now: a push to it would stay open, and block all others.
        _tip(repository, remote, ref)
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


def _tip(repository: Repository, remote: str, ref: str) -> str:
    return repository.git("ls-remote", "--", remote, ref).partition("\t")[0]


def _reconcile(journal: Journal, repository: Repository, push: Work, failure: str = "") -> Work:
    remote, ref, commit = (push.facts[key] for key in ("remote", "ref", "commit"))
    try:
        tip = _tip(repository, remote, ref)
        if tip and tip != commit:
            repository.git("fetch", "--quiet", "--no-write-fetch-head", "--", remote, ref)
    except GitError as error:
        return journal.move(push.id, "uncertain", reason=str(error))
    arrived = tip and repository.succeeds("merge-base", "--is-ancestor", commit, tip)
    reason = f"{ref} is at {tip or 'nothing'} on {remote}{failure}"
    return journal.move(push.id, "done" if arrived else "not done", reason=reason)
