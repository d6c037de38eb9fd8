"""Following delegated work through the journal, from its start to its repair."""

from msgspec.structs import replace

from deputy.children.assignment import Item
from deputy.children.child import Child
from deputy.children.result import Result
from deputy.config.settings import WorkflowSettings
from deputy.errors import DeputyError
from deputy.extensions import Extensions
from deputy.isolation import ROOT
from deputy.policy.integration import integrate
from deputy.policy.journal import Journal, Work
from deputy.runtime import Runtime
from deputy.session import Event, Session
from deputy.transcript.messages import notice

NOTE = "work"
REPAIR = """{task}

An earlier attempt was not accepted. Its artifact is the patch {patch}, made on revision {base}. \
Apply it, and repair it:
{problem}"""


class Workflow:
    def __init__(self, runtime: Runtime, rules: WorkflowSettings) -> None:
        self._runtime = runtime
        self._journal = Journal(runtime.sources.user_dir)
        self._rules = rules
        #: The work of repairs, which their own loop is waiting for.
        self._repairs: set[str] = set()

    def register(self, api: Extensions) -> None:
        api.observe(self._observe)
        api.command("work", "Show the work that was delegated on this branch.", self._show)
        if self._rules.capture_only or self._rules.auto_integrate:
            api.on("before_spawn", _capture_writers)

    def _show(self, session: Session, _: str) -> str:
        works = (self._journal.get(each) for each in dict.fromkeys(session.transcript.notes(NOTE)))
        return "\n".join(f"{w.facts['child']}: {w.state}" for w in works if w) or "No work."

    def _observe(self, event: Event, session: Session) -> None:
        if event["type"] != "subagent_lifecycle":
            return
        child = self._runtime.supervisor.children[event["payload"]["id"]]
        work_id = _work_id(session, child)
        if child.result is None:
            # Noted at the start: by the end, the user may be on another branch.
            session.note(NOTE, work_id)
            self._journal.move(work_id, "started", child=child.id)
            return
        self._journal.move(work_id, "finished", child=child.id, changes=child.changes)
        objection = _objection(child.result)
        self._journal.move(work_id, "rejected" if objection else "valid", reason=objection)
        captured = child.changes and child.changes.state == "captured" and not objection
        if (
            captured
            and child.owner == session.name
            and self._rules.auto_integrate
            and work_id not in self._repairs
        ):
            # Never here and now: the runtime waits for this handler, and landing needs the runtime.
            self._runtime.start_chore(self._land(session, child))

    async def _land(self, session: Session, child: Child) -> None:
        latest, repairs = child, 0
        while problem := await self._try_to_land(session, latest):
            if repairs == self._rules.max_repairs:
                break
            latest, repairs = await self._repair(session, child, latest, problem), repairs + 1
            if latest.result and (objection := _objection(latest.result)):
                problem = f"its repair was rejected ({objection})"
                break
        verdict = (
            f"was not accepted after {repairs} repairs: {problem}" if problem else "is accepted."
        )
        self._runtime.post(notice("workflow", f"The work of {child.id} {verdict}"))

    async def _try_to_land(self, session: Session, child: Child) -> str | None:
        try:
            work = await integrate(
                self._journal, _work_id(session, child), self._rules.checks, "HEAD"
            )
        except (DeputyError, OSError) as error:
            return str(error)
        return None if work.state == "accepted" else _failures(work)

    async def _repair(self, session: Session, first: Child, failed: Child, problem: str) -> Child:
        team, original = self._runtime.team, first.assignment
        changes = failed.changes if failed.changes and failed.changes.patches else first.changes
        assert changes
        patch = changes.patches.get(ROOT, ", ".join(changes.patches.values()))
        task = REPAIR.format(task=original.task, patch=patch, base=changes.base, problem=problem)
        item = Item(task, f"{first.id[:40]}-fix", original.agent.name, original.schema)
        (assignment,) = await team.admit(session, [item], original.context)
        child = team.supervisor.start(assignment, background=False)
        self._repairs.add(_work_id(session, child))
        await team.supervisor.see_through([child])
        return child


def _work_id(session: Session, child: Child) -> str:
    return f"{session.transcript.path.stem[-8:]}/{child.id}"


def _capture_writers(event: Event, session: Session) -> None:
    event["assignments"][:] = [
        replace(each, isolated=True, apply=False) if each.agent.can_write else each
        for each in event["assignments"]
    ]


def _objection(result: Result) -> str | None:
    """Why a result is no evidence. The runtime's "completed" is not enough."""
    if result.ending != "yielded":
        return result.ending
    if result.structured_output and result.structured_output.status != "valid":
        return "invalid"
    return None


def _failures(work: Work) -> str:
    runs = work.facts["receipt"]["checks"]
    failed = [f"$ {run['command']}\n{run['output']}" for run in runs if run["exitCode"] != 0]
    return "\n".join(failed) or "The checks changed tracked files."
