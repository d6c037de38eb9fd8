"""A child's work inside a workspace, which is closed however the work ends."""

import uuid

from deputy.children.child import Child
from deputy.children.result import Outcome
from deputy.children.team import Team
from deputy.children.work import work
from deputy.isolation import Workspace
from deputy.session import Session
from deputy.system.threads import to_its_end


async def work_where_assigned(team: Team, parent: Session, child: Child) -> Outcome:
    if not child.assignment.isolated:
        return await work(team, parent, child, parent.cwd / (child.assignment.folder or ""))
    name = f"{child.id}-{uuid.uuid4().hex[:8]}"
    on_branch = team.config.settings.task.isolation.merge == "branch"
    opened: list[Workspace] = []
    outcome = None

    def open_workspace() -> None:
        opened.append(Workspace(parent.cwd, team.host.sources.user_dir / "workspaces" / name))

    def close_workspace() -> None:
        succeeded = outcome is not None and outcome.status == "completed"
        team.main.transcript.folder.mkdir(exist_ok=True)
        child.changes = opened[0].close(
            team.main.transcript.folder / child.id,
            branch=f"deputy/task/{name}" if on_branch else None,
            apply=succeeded and child.assignment.apply,
        )

    try:
        await to_its_end(open_workspace)
        outcome = await work(team, parent, child, opened[0].cwd)
        return outcome
    finally:
        if opened:
            await to_its_end(close_workspace)
