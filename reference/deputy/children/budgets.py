"""Limits on what a child may spend: requests and money."""

from deputy.config.settings import TaskSettings
from deputy.errors import Stopped
from deputy.session import Session
from deputy.transcript.messages import notice

NOTICE = "[budget notice] You have made {} requests. Finish up, and yield what you have."


def enforce(session: Session, limits: TaskSettings, max_turns: int | None) -> None:
    soft, hard = limits.soft_request_budget, -(-limits.soft_request_budget * 3 // 2)

    def check() -> None:
        if limits.max_cost and session.usage.cost >= limits.max_cost:
            raise Stopped(f"Stopped at task.maxCost={limits.max_cost:g}.")
        if max_turns and session.requests >= max_turns:
            raise Stopped(f"Stopped at its limit of {max_turns} turns.")
        if soft and session.requests > hard:
            raise Stopped(f"Stopped past task.softRequestBudget={soft}.")
        if soft and session.requests == hard:
            session.forced_tool = "yield"
        elif soft and session.requests == soft:
            session.inbox.append(notice("budget", NOTICE.format(soft)))

    session.before_request.append(check)
