"""Claude Code's stream of JSON events, and the commands that it takes beside them."""

import itertools
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from assay.contract import BaseSession, CommandRefused, Site
from assay.contract.observations import Acknowledgement, ListedCommand, Receipt, State
from assay.contract.world import qualified
from assay.drivers.claude_code.configuration import model_name
from assay.drivers.claude_code.conversation import STATES
from assay.drivers.claude_code.releases import check_mods
from assay.sandbox import PipeProcess

Frame = dict[str, Any]


class Events(BaseSession):
    process: PipeProcess

    def has_answered(self, text: str) -> bool:
        return any(text in str(frame.get("result")) for frame in self._frames("result"))

    def turns_ended(self) -> int:
        return len(self._frames("result"))

    def announced_states(self, child: str) -> list[State]:
        ids = {each["task_id"] for each in self._system("task_started", description=child)}
        states: list[State] = []
        early: list[State] = []
        for frame in (each for each in self._frames("system") if each.get("task_id") in ids):
            if frame["subtype"] == "task_started":
                states, early = [*states, *early, State.RUNNING], []
            elif frame["subtype"] == "task_notification":
                states, early = [*states, STATES[frame["status"]]], []
            elif (status := frame.get("patch", {}).get("status")) in STATES:
                # An old release keeps the notification of this same end until the parent is free.
                early = [STATES[status]] if states[-1:] == [State.RUNNING] else []
        return states + early

    def acknowledgement(self, call_id: str) -> Acknowledgement | None:
        stem = call_id.rpartition("_")[0]
        names = {
            block["id"]: block["input"].get("description", "")
            for _, block in self._blocks("assistant", "tool_use")
            if block["id"].startswith(stem)
        }
        answers = [
            (names[block["tool_use_id"]], block, frame.get("tool_use_result"))
            for frame, block in self._blocks("user", "tool_result")
            if block["tool_use_id"] in names
        ]
        if not names or len(answers) < len(names):
            return None
        running = [
            name for name, _, said in answers if isinstance(said, dict) and "isAsync" in said
        ]
        return Acknowledgement(
            tuple(
                _receipt(*each, self._system("task_notification"))
                for each in answers
                if each[0] not in running
            ),
            dict.fromkeys(running, State.RUNNING),
        )

    def spent(self) -> tuple[int, float]:
        """From the totals by model, since a turn's `usage` is the parent's alone."""
        last = self._frames("result")[-1]
        counts = (used[key] for used in last["modelUsage"].values() for key in _TOKENS)
        return sum(counts), last["total_cost_usd"]

    def _frames(self, kind: str, **fields: str) -> list[Frame]:
        wanted = (fields | {"type": kind}).items()
        return [frame for frame in self.process.frames if wanted <= frame.items()]

    def _system(self, subtype: str, **fields: str) -> list[Frame]:
        return self._frames("system", subtype=subtype, **fields)

    def _blocks(self, role: str, kind: str) -> Iterator[tuple[Frame, Frame]]:
        for frame in self._frames(role):
            content = frame["message"]["content"]
            blocks = content if isinstance(content, list) else ()
            yield from ((frame, block) for block in blocks if block["type"] == kind)


_TOKENS = ("inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens")


class PrintSession(Events):
    def __init__(self, launch: Callable[[str], PipeProcess]) -> None:
        self._launch = launch

    def prompt(self, text: str) -> None:
        self.process = self._launch(text)
        self.process.ask_to_exit()

    def has_answered(self, text: str) -> bool:
        # Here the result is kept back until the children in the background have ended.
        said = (block["text"] for _, block in self._blocks("assistant", "text"))
        return any(text in each for each in said)


class StreamSession(Events):
    def __init__(self, process: PipeProcess, site: Site) -> None:
        self.process = process
        self._site = site
        self._ids = itertools.count(1)
        self._answered: set[str] = set()
        # It says nothing until it is asked something.
        self._command("mcp_status")

    def prompt(self, text: str) -> None:
        self.process.send({"type": "user", "message": {"role": "user", "content": text}})

    def abort(self) -> None:
        self._command("interrupt")

    def set_model(self, model: str) -> None:
        self._command("set_model", model=model_name(model))

    def stop_child(self, child_id: str) -> None:
        self._command("stop_task", task_id=child_id)

    def new_session(self) -> None:
        self._run("/clear")

    def compact(self) -> None:
        self._run("/compact")

    def order_probe(self, order: str, **details: object) -> None:
        check_mods(self._site.build)
        if order != "reload":
            return self._run(_order(order, **details))
        # It loads a module again only if that has changed.
        for copy in self._site.sandbox.root.rglob("probe/hooks/mod.js"):
            copy.write_text(f"{copy.read_text()}// Changed.\n")
        return self._run("/reload-plugins --force")

    def have_probe_ask(self) -> None:
        check_mods(self._site.build)
        self.prompt(_order("ask"))
        self.process.wait_for("the probe's question", self.has_question)

    def commands(self) -> list[ListedCommand]:
        skills = self._system("init")[-1]["skills"]
        return [
            ListedCommand(
                each["name"].rpartition(":")[2],
                "skill"
                if each["name"] in skills
                else "other"
                if "builtin" in each
                else "extension",
            )
            for each in self._command("initialize")["commands"]
        ]

    def reload_servers(self) -> None:
        """It does not read its file again, so the server is turned off by name."""
        self._command("mcp_toggle", serverName="probe", enabled=False)

    def has_question(self) -> bool:
        return bool(self._questions())

    def question(self) -> str:
        return json.dumps(self._questions()[-1]["request"])

    def answer_question(self, confirmed: bool) -> None:
        question = self._questions()[-1]
        self._answered.add(question["request_id"])
        call = question["request"]["input"]
        # A question with choices is answered by allowing it, with the first as the answer.
        chosen = {q["question"]: q["options"][0]["label"] for q in call.get("questions", ())}
        allow = {
            "behavior": "allow",
            "updatedInput": call | ({"answers": chosen} if chosen else {}),
        }
        answer = allow if confirmed else {"behavior": "deny", "message": "The user said no."}
        response = {"subtype": "success", "request_id": question["request_id"], "response": answer}
        self.process.send({"type": "control_response", "response": response})

    def _questions(self) -> list[Frame]:
        asked = self._frames("control_request")
        return [frame for frame in asked if frame["request_id"] not in self._answered]

    def _run(self, line: str) -> None:
        """A slash command ends with a result, as a turn does."""
        ended = self.turns_ended()
        self.prompt(line)
        self.process.wait_for(line.split()[0], lambda: self.turns_ended() > ended)

    def _command(self, subtype: str, **fields: object) -> Any:
        own_id, request = str(next(self._ids)), {"subtype": subtype, **fields}
        self.process.send({"type": "control_request", "request_id": own_id, "request": request})

        def responses() -> list[Frame]:
            given = (frame["response"] for frame in self._frames("control_response"))
            return [each for each in given if each["request_id"] == own_id]

        response = self.process.wait_for(f"the response to {subtype}", responses)[0]
        if response["subtype"] != "success":
            raise CommandRefused(f"the target refused {subtype}: {response.get('error')}")
        return response.get("response")


def _order(order: str, **details: object) -> str:
    return f"/probe {json.dumps({'order': order, **details})}"


def _receipt(child: str, block: Frame, said: Frame | str | None, ends: list[Frame]) -> Receipt:
    facts = said if isinstance(said, dict) else {}
    text = block["content"] if isinstance(block["content"], str) else json.dumps(block["content"])
    models = facts.get("modelsUsed") or [facts.get("resolvedModel")]
    saved = re.findall(r"Full output saved to: (.+)", text)
    saved += [end["output_file"] for end in ends if end.get("tool_use_id") == block["tool_use_id"]]
    return Receipt(
        child=child,
        state=State.FAILED if block.get("is_error") else STATES[facts["status"]],
        source=None,
        model=models[-1] and qualified(models[-1]),
        is_fallback=True if models[1:] else None,
        role=None,
        error=text if block.get("is_error") else "",
        data=None,
        data_is_valid=None,
        patches=(),
        branch=facts.get("worktreeBranch"),
        output_file=Path(saved[0]) if saved else None,
    )
