"""A child's work inside a workspace, which is closed however the work ends."""

import asyncio
import uuid
from collections.abc import Callable

from deputy.children.child import Child
from deputy.children.result import Outcome
from deputy.children.work import work
from deputy.isolation import Workspace
from deputy.session import Session


async def work_where_assigned(parent: Session, child: Child) -> Outcome:
    if not child.assignment.isolated:
        return await work(parent, child, parent.cwd / (child.assignment.folder or ""))
    runtime, name = parent.runtime, f"{child.id}-{uuid.uuid4().hex[:8]}"
    on_branch = runtime.config.settings.task.isolation.merge == "branch"
    opened: list[Workspace] = []
    outcome = None

    def open_workspace() -> None:
        opened.append(Workspace(parent.cwd, runtime.sources.user_dir / "workspaces" / name))

    def close_workspace() -> None:
        succeeded = outcome is not None and outcome.status == "completed"
        runtime.main.transcript.folder.mkdir(exist_ok=True)
        child.changes = opened[0].close(
            runtime.main.transcript.folder / child.id,
            branch=f"deputy/task/{name}" if on_branch else None,
            apply=succeeded and child.assignment.apply,
        )

    try:
        await _to_its_end(open_workspace)
        outcome = await work(parent, child, opened[0].cwd)
        return outcome
    finally:
        if opened:
            await _to_its_end(close_workspace)


async def _to_its_end(step: Callable[[], None]) -> None:
    """Runs Git off the event loop. A cancellation takes effect only when it is through."""
    thread = asyncio.get_running_loop().run_in_executor(None, step)
    try:
        await asyncio.shield(thread)
    finally:
        await asyncio.wait([thread])
