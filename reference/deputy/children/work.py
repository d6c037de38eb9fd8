"""One spell of a child's work, from a fresh or a saved session to an outcome."""

from pathlib import Path

import msgspec

from deputy.children import budgets, prewalk
from deputy.children.advisor import advising
from deputy.children.child import Child
from deputy.children.handover import Handover
from deputy.children.result import Outcome
from deputy.children.saved import Charter, charter_in
from deputy.children.team import Team
from deputy.config.settings import entries
from deputy.routing import Route, route_child, route_companion
from deputy.session import Session
from deputy.system.output import json_line
from deputy.transcript import Transcript
from deputy.transcript.messages import notice, user_message

MAX_REMINDERS = 3
ROLE = "You work on one assignment for another agent, which reads only what you pass to `yield`."
REMINDER = "Nobody reads your text. Call `yield` with your result, or with the error you met."


async def work(team: Team, parent: Session, child: Child, cwd: Path) -> Outcome:
    if child.assignment.agent.command:
        from deputy.children.external import work_outside

        return await work_outside(team, parent, child, cwd)
    transcript = child.transcript or _begin(team, parent, child)
    charter = charter_in(transcript)
    session = child.session = _open(team, parent, child, charter, transcript)
    session.cwd = cwd
    await team.host.fire("session_start", session)
    async with advising(team.host, session, charter.advisor):
        outcome = await _until_yield(team, session, child)
        while child.assignment.interactive and outcome.status == "completed":
            team.deliver(child.owner, notice("message", f"{child.id} says: {outcome.output}"))
            async with team.supervisor.waiting(child.id):
                await child.wait_for_mail()
            if child.dismissed:
                break
            outcome = await _until_yield(team, session, child)
    return outcome


async def _until_yield(team: Team, session: Session, child: Child) -> Outcome:
    handover = Handover(child.assignment, team.supervisor)
    session.offer(handover.tool)
    await session.run()
    for _ in range(MAX_REMINDERS):
        if handover.outcome:
            break
        if not await handover.wait_for_own_children(session):
            session.inbox.append(notice("yield-reminder", REMINDER))
        await session.run()
    return handover.outcome or handover.without_final_yield(session.replies[-1])


def _begin(team: Team, parent: Session, child: Child) -> Transcript:
    config, assignment = team.config, child.assignment
    agent, settings = assignment.agent, config.settings.task
    route = route_child(
        config, agent, parent.route, assignment.effort, assignment.use_tier_override
    )

    def companion(setting: str | None, own: bool | str, default: str) -> Route | None:
        wanted: bool | str = {"on": own or True, "off": False}.get(setting or "", setting or own)
        selector = default if wanted is True else wanted
        found = route_companion(config, selector, route) if selector else None
        if selector and not found:
            team.host.warn(f"{agent.name} goes without {selector}, which matches no model")
        return found

    advisor = companion(settings.agent_advisor.get(agent.name), agent.advisor, "@advisor")
    cheaper = companion(settings.agent_prewalk.get(agent.name), agent.prewalk, "@smol")
    tools = team.toolbox.names_for_child(parent, agent)
    transcript = team.start_transcript(child, Charter(assignment, tools, advisor, cheaper))
    transcript.append("model_change", model=route.model, reason="start", route=route)
    skills = [
        config.skills[name] for name in entries(agent.autoload_skills) if name in config.skills
    ]
    opening = [notice("skill", skill.prompt) for skill in skills]
    if assignment.fork:
        story = b"".join(map(json_line, parent.messages)).decode()
        opening.insert(0, notice("fork", f"The conversation of {parent.name} so far:\n{story}"))
    child.inbox.extendleft(reversed([*opening, user_message(assignment.task)]))
    return transcript


def _open(
    team: Team, parent: Session, child: Child, charter: Charter, transcript: Transcript
) -> Session:
    assignment = child.assignment
    changes = transcript.branch("model_change")
    route = msgspec.convert(changes[-1]["route"], Route)
    prompt = "\n\n".join(filter(None, [ROLE, assignment.agent.prompt, assignment.context]))
    session = Session(team.host, child.id, route, prompt, transcript, parent)
    session.inbox = child.inbox
    session.assignment = assignment.task
    team.toolbox.equip_child(session, assignment.agent, charter.tools)
    budgets.enforce(session, team.config.settings.task, assignment.agent.max_turns)
    if charter.prewalk and not any(change["reason"] == "prewalk" for change in changes):
        prewalk.arm(session, charter.prewalk)
    return session
