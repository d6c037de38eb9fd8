"""The advisor: a second model that reads along with a session, and may put in a word."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

import msgspec

from deputy.errors import DeputyError
from deputy.routing import Route
from deputy.session import MAIN, Host, Output, Session
from deputy.session.typed import typed_tool
from deputy.system.processes import clip
from deputy.transcript import Transcript
from deputy.transcript.messages import notice, user_message

ROLE = "You review another agent's work as it goes. Call `advise` only if it is going wrong."


class Advice(msgspec.Struct):
    note: str


@contextlib.asynccontextmanager
async def advising(host: Host, advised: Session, route: Route | None) -> AsyncIterator[None]:
    """The advisor lives exactly as long as this block, and never holds the session up."""
    if route is None:
        yield
        return
    news = asyncio.Event()
    advised.after_step.append(news.set)
    task = asyncio.create_task(_read_along(host, advised, route, news))
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])


async def _read_along(host: Host, advised: Session, route: Route, news: asyncio.Event) -> None:
    async def advise(session: Session, advice: Advice) -> Output:
        advised.inbox.append(notice("advice", f"Your advisor says: {advice.note}"))
        return Output("Passed on.", ends_turn=True)

    # The main session's own folder is for its children's transcripts.
    folder = advised.transcript.folder / MAIN if advised.is_main else advised.transcript.folder
    transcript = Transcript(folder / "advisor.jsonl")
    advisor = Session(host, f"{advised.name} (advisor)", route, ROLE, transcript, advised)
    advisor.offer(typed_tool("advise", "Send the agent one short note.", Advice, advise))
    seen = 0
    while await news.wait():
        news.clear()
        unseen, seen = advised.messages[seen:], len(advised.messages)
        advisor.inbox.append(user_message(clip(msgspec.json.encode(unseen).decode())))
        try:
            await advisor.run()
        except DeputyError as error:
            host.warn(f"the advisor of {advised.name} failed: {error}")
