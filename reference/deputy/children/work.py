"""One child's work, from a fresh session to its outcome."""

from deputy.children.handover import Handover
from deputy.children.result import Outcome
from deputy.children.supervisor import Child
from deputy.messages import notice, user_message
from deputy.routing import route_child
from deputy.session import Session
from deputy.tools.files import FILE_TOOLS
from deputy.tools.shell import BASH
from deputy.transcript import Transcript

MAX_REMINDERS = 3
ROLE = "You work on one assignment for another agent, which reads only what you pass to `yield`."
REMINDER = "Nobody reads your text. Call `yield` with your result, or with the error you met."


async def work(parent: Session, child: Child) -> Outcome:
    session = child.session = await _set_up(parent, child)
    handover = Handover(child.assignment)
    session.offer(handover.tool)
    session.inbox.append(user_message(child.assignment.task))
    await session.run()
    for _ in range(MAX_REMINDERS):
        if handover.outcome:
            break
        session.inbox.append(notice("yield-reminder", REMINDER))
        await session.run()
    return handover.outcome or handover.without_final_yield(session.replies[-1].text)


async def _set_up(parent: Session, child: Child) -> Session:
    runtime, assignment = parent.runtime, child.assignment
    route = route_child(runtime.config, assignment.agent, parent.route, assignment.effort)
    prompt = "\n\n".join(filter(None, [ROLE, assignment.agent.prompt, assignment.context]))
    transcript = Transcript(parent.transcript.child_path(child.id), parent.cwd)
    session = Session(runtime, child.id, route, prompt, transcript)
    session.offer(*FILE_TOOLS, BASH)
    await runtime.extensions.fire("session_start", session)
    return session
