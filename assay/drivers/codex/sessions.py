"""Codex's app server, and the events of `codex exec`."""

import json
from collections.abc import Callable

from assay.contract import BaseSession, Site
from assay.contract.observations import Acknowledgement, Receipt, State
from assay.contract.world import qualified
from assay.drivers.codex.configuration import split_model
from assay.drivers.codex.conversation import name_in
from assay.drivers.kit.calls import stem_of
from assay.drivers.kit.jsonrpc import Frame, JsonRpcSession
from assay.sandbox import PipeProcess

_STATES = {
    "inProgress": State.RUNNING,
    "completed": State.SUCCEEDED,
    "failed": State.FAILED,
    "interrupted": State.CANCELLED,
}


class PrintSession(BaseSession):
    process: PipeProcess

    def __init__(self, launch: Callable[[str], PipeProcess]) -> None:
        self._launch = launch

    def prompt(self, text: str) -> None:
        self.process = self._launch(text)
        self.process.ask_to_exit()

    def has_answered(self, text: str) -> bool:
        return any(text in each.get("item", {}).get("text", "") for each in self.process.frames)

    def turns_ended(self) -> int:
        return sum(
            each["type"] in ("turn.completed", "turn.failed") for each in self.process.frames
        )


class ServerSession(JsonRpcSession):
    """The events of all threads come in one stream."""

    def __init__(self, process: PipeProcess, site: Site, options: Frame) -> None:
        super().__init__(process)
        self._site, self._options = site, options
        self._mains: list[str] = []
        self._next_turn: Frame = {}
        self.call("initialize", clientInfo={"name": "assay", "version": "1"})
        self.notify("initialized")
        if site.world.resume and (saved := self.call("thread/list", sortKey="updated_at")["data"]):
            resumed = self.call("thread/resume", threadId=saved[0]["id"], **options)
            self._mains.append(resumed["thread"]["id"])
        else:
            self.new_session()

    def new_session(self) -> None:
        self._mains.append(self.call("thread/start", **self._options)["thread"]["id"])

    def prompt(self, text: str) -> None:
        words = [{"type": "text", "text": text}]
        self.send("turn/start", threadId=self._mains[-1], input=words, **self._next_turn)

    def has_answered(self, text: str) -> bool:
        ended = {turn["id"] for turn in self._turns("completed", *self._mains)}
        said = (each for each in self.told("item/completed") if each["turnId"] in ended)
        return any(text in each["item"].get("text", "") for each in said)

    def turns_ended(self) -> int:
        return len(self._turns("completed", *self._mains))

    def abort(self) -> None:
        self._interrupt(self._mains[-1])

    def has_announced_command(self, name: str) -> bool:
        """Until then an interrupt ends the command, and afterwards it does not."""
        return any(name in each["item"].get("command", "") for each in self.told("item/started"))

    def read_child(self, child_id: str) -> str:
        return json.dumps(
            self.call("thread/read", threadId=self._thread(child_id), includeTurns=True)
        )

    def stop_child(self, child_id: str) -> None:
        self._interrupt(self._thread(child_id))

    def _thread(self, path: str) -> str:
        return str(next(e["agentThreadId"] for e in self._children() if e["agentPath"] == path))

    def set_model(self, model: str) -> None:
        self._next_turn["model"] = split_model(model)[1]

    def compact(self) -> None:
        ended = self.turns_ended()
        self.call("thread/compact/start", threadId=self._mains[-1])
        self.process.wait_for("the compaction", lambda: self.turns_ended() > ended)

    def reload_servers(self) -> None:
        self.call("config/mcpServer/reload")

    def question(self) -> str:
        """A question about a change of files only names the item that has them."""
        about = self.questions()[-1]["params"].get("itemId")
        items = (each["item"] for each in self.told("item/started") if each["item"]["id"] == about)
        return f"{super().question()} {list(items)}"

    def answer_question(self, confirmed: bool) -> None:
        word = "accept" if confirmed else "decline"
        self.respond(self.questions()[-1], {"decision": word, "action": word})

    def spent(self) -> tuple[int, float]:
        """Each thread has a total of its own, and none has a cost."""
        latest = {each["threadId"]: each for each in self.told("thread/tokenUsage/updated")}
        return sum(each["tokenUsage"]["total"]["totalTokens"] for each in latest.values()), 0

    def announced_states(self, child: str) -> list[State]:
        threads = {each["agentThreadId"] for each in self._children() if _name(each) == child}
        events = (f for f in self.process.frames if f.get("method", "").startswith("turn/"))
        own = (f["params"] for f in events if f["params"].get("threadId") in threads)
        return [_STATES[each["turn"]["status"]] for each in own if "turn" in each]

    def acknowledgement(self, call_id: str) -> Acknowledgement | None:
        # A start that is refused has no event, so only the next request shows that all are made.
        if all(each.tool_result(call_id) is None for each in self._site.provider.exchanges):
            return None
        own = [each for each in self._children() if stem_of(each["id"]) == stem_of(call_id)]
        if self._site.world.settings.background:
            return Acknowledgement((), dict.fromkeys(map(_name, own), State.RUNNING))
        ends = [self._turns("completed", each["agentThreadId"]) for each in own]
        if not all(ends):
            return None
        return Acknowledgement(tuple(map(_receipt, own, (each[0] for each in ends))), {})

    def _children(self) -> list[Frame]:
        items = (each["item"] for each in self.told("item/completed"))
        return [each for each in items if each["type"] == "subAgentActivity"]

    def _turns(self, event: str, *threads: str) -> list[Frame]:
        return [each["turn"] for each in self.told(f"turn/{event}") if each["threadId"] in threads]

    def _interrupt(self, thread: str) -> None:
        self.call(
            "turn/interrupt", threadId=thread, turnId=self._turns("started", thread)[-1]["id"]
        )


def _name(activity: Frame) -> str:
    return name_in(activity["agentPath"])


def _receipt(start: Frame, turn: Frame) -> Receipt:
    model = qualified(start["model"]) if start.get("model") else None
    error = (turn["error"] or {}).get("message", "")
    return Receipt.plain(_name(start), _STATES[turn["status"]], model, error)
