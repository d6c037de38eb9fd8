"""One spell of a child's work, from a fresh or a saved session to an outcome."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from deputy.children import prewalk
from deputy.children.advisor import advising
from deputy.children.assignment import Assignment
from deputy.children.handover import Handover
from deputy.children.result import Outcome, Result
from deputy.children.supervisor import Child
from deputy.config.settings import entries
from deputy.messages import notice, user_message
from deputy.routing import Route, route_child, route_companion
from deputy.session import Session
from deputy.tools.files import FILE_TOOLS
from deputy.tools.shell import BASH
from deputy.transcript import Transcript

MAX_REMINDERS = 3
ROLE = "You work on one assignment for another agent, which reads only what you pass to `yield`."
REMINDER = "Nobody reads your text. Call `yield` with your result, or with the error you met."


class Charter(msgspec.Struct, frozen=True):
    """All that is decided when a child first starts. A revived child keeps it."""

    assignment: Assignment
    advisor: Route | None
    prewalk: Route | None


async def work(parent: Session, child: Child, cwd: Path) -> Outcome:
    path = parent.transcript.folder / f"{child.id}.jsonl"
    transcript = Transcript(path) if path.exists() else _begin(parent, child, path)
    charter = _charter_in(transcript)
    session = child.session = _open(parent, child, charter, transcript)
    session.cwd = cwd
    handover = Handover(child.assignment)
    session.offer(handover.tool)
    await parent.runtime.extensions.fire("session_start", session)
    async with advising(session, charter.advisor):
        await session.run()
        for _ in range(MAX_REMINDERS):
            if handover.outcome:
                break
            session.inbox.append(notice("yield-reminder", REMINDER))
            await session.run()
    return handover.outcome or handover.without_final_yield(session.replies[-1].text)


def saved_children(parent: Transcript) -> Iterator[Child]:
    """The children that a resumed session had finished with."""
    for path in sorted(parent.folder.glob("*.jsonl")):
        transcript = Transcript(path)
        if (last := transcript.branch()[-1])["type"] == "result":
            child = Child(path.stem, _charter_in(transcript).assignment, background=False)
            child.result = msgspec.convert(last["result"], Result)
            child.settled.set()
            yield child


def _charter_in(transcript: Transcript) -> Charter:
    return msgspec.convert(transcript.branch("session_init")[0]["charter"], Charter)


def _begin(parent: Session, child: Child, path: Path) -> Transcript:
    config, assignment = parent.runtime.config, child.assignment
    agent, settings = assignment.agent, config.settings.task
    route = route_child(
        config, agent, parent.route, assignment.effort, assignment.use_tier_override
    )

    def companion(setting: str | None, own: bool | str, default: str) -> Route | None:
        wanted: bool | str = {"on": own or True, "off": False}.get(setting or "", setting or own)
        selector = default if wanted is True else wanted
        found = route_companion(config, selector, route) if selector else None
        if selector and not found:
            parent.runtime.warn(f"{agent.name} goes without {selector}, which matches no model")
        return found

    advisor = companion(settings.agent_advisor.get(agent.name), agent.advisor, "@advisor")
    cheaper = companion(settings.agent_prewalk.get(agent.name), agent.prewalk, "@smol")
    transcript = Transcript(path)
    transcript.append("session_init", charter=Charter(assignment, advisor, cheaper))
    transcript.append("model_change", model=route.model, reason="start", route=route)
    skills = [
        config.skills[name] for name in entries(agent.autoload_skills) if name in config.skills
    ]
    opening = [notice("skill", skill.prompt) for skill in skills]
    child.inbox.extendleft(reversed([*opening, user_message(assignment.task)]))
    return transcript


def _open(parent: Session, child: Child, charter: Charter, transcript: Transcript) -> Session:
    assignment, runtime = child.assignment, parent.runtime
    changes = transcript.branch("model_change")
    route = msgspec.convert(changes[-1]["route"], Route)
    prompt = "\n\n".join(filter(None, [ROLE, assignment.agent.prompt, assignment.context]))
    session = Session(runtime, child.id, route, prompt, transcript)
    session.inbox = child.inbox
    tools = runtime.permitted(*FILE_TOOLS, BASH)
    session.offer(*(tool for tool in tools if assignment.agent.may_use(tool.name)))
    if charter.prewalk and not any(change["reason"] == "prewalk" for change in changes):
        prewalk.arm(session, charter.prewalk)
    return session
