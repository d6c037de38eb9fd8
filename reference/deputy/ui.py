"""How extensions reach the user. With nobody there, every question is answered with no."""

import asyncio
import uuid
from collections.abc import Callable


class Ui:
    def __init__(self, emit: Callable[..., None]) -> None:
        #: Set by a mode, for as long as it can pass answers on.
        self.present = False
        self.questions: dict[str, asyncio.Future[bool]] = {}
        self._emit = emit

    def notify(self, message: str) -> None:
        self._emit(id=uuid.uuid4().hex, method="notify", message=message)

    async def confirm(self, message: str) -> bool:
        if not self.present:
            return False
        question = uuid.uuid4().hex
        self.questions[question] = asyncio.get_running_loop().create_future()
        self._emit(id=question, method="confirm", message=message)
        try:
            return await self.questions[question]
        finally:
            del self.questions[question]

    def answer(self, question: str, confirmed: bool) -> None:
        if (waiting := self.questions.get(question)) and not waiting.done():
            waiting.set_result(confirmed)
