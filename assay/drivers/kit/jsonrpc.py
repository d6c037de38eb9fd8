"""A session whose runtime speaks JSON-RPC, in lines on its standard input and output."""

import itertools
import json
from typing import Any

from assay.common.errors import CommandRefused
from assay.contract import BaseSession
from assay.sandbox import PipeProcess

Frame = dict[str, Any]


class JsonRpcSession(BaseSession):
    process: PipeProcess

    def __init__(self, process: PipeProcess) -> None:
        self.process = process
        self._ids = itertools.count(1)
        self._answered: list[object] = []

    def send(self, method: str, **params: object) -> int:
        """Returns the request's id, and does not wait."""
        own_id = next(self._ids)
        self.process.send({"jsonrpc": "2.0", "id": own_id, "method": method, "params": params})
        return own_id

    def notify(self, method: str, **params: object) -> None:
        self.process.send({"jsonrpc": "2.0", "method": method, "params": params})

    def response(self, own_id: int) -> Frame | None:
        responses = (frame for frame in self.process.frames if "method" not in frame)
        return next((frame for frame in responses if frame.get("id") == own_id), None)

    def call(self, method: str, **params: object) -> Any:
        own_id = self.send(method, **params)
        response = self.process.wait_for(f"the response to {method}", lambda: self.response(own_id))
        if "error" in response:
            raise CommandRefused(f"the target refused {method}: {json.dumps(response['error'])}")
        return response.get("result")

    def told(self, method: str) -> list[Frame]:
        """The parameters of each notification of one kind."""
        return [each["params"] for each in self.process.frames if each.get("method") == method]

    # The runtime's own requests are all questions to the user.

    def questions(self) -> list[Frame]:
        asked = (frame for frame in self.process.frames if frame.keys() >= {"id", "method"})
        return [frame for frame in asked if frame["id"] not in self._answered]

    def has_question(self) -> bool:
        return bool(self.questions())

    def question(self) -> str:
        return json.dumps(self.questions()[-1]["params"])

    def respond(self, question: Frame, result: Frame) -> None:
        self._answered.append(question["id"])
        self.process.send({"jsonrpc": "2.0", "id": question["id"], "result": result})
