"""An agent on the Agent Client Protocol. Its prompt holds `say WORD`, or `stall`.

After the word may come `and crash`, `and refuse` or `and write`, which leaves a file of that name.
With `--plain` it takes the prompt from standard input and prints its answer.
"""

import asyncio
import json
import os
import re
import sys
from pathlib import Path
from typing import Any, cast

import acp
from acp import schema


async def answer(prompt: str, folder: str) -> tuple[str, str]:
    """The word, and what is to follow it."""
    entry = {"event": "agent prompted", "pid": os.getpid(), "variables": sorted(os.environ)}
    with Path(sys.argv[1]).open("a") as log:
        log.write(json.dumps(entry) + "\n")
    word, then = re.findall(r"\b(?:say (\w+z)(?: and (\w+))?|stall)\b", prompt)[-1]
    if not word:
        await asyncio.Event().wait()
    if then == "write":
        Path(folder, word).write_text(f"written by {word}\n")
    return word, then


class Agent:
    def on_connect(self, client: acp.Client) -> None:
        self._client = client

    async def initialize(self, protocol_version: int, **_: Any) -> schema.InitializeResponse:
        return schema.InitializeResponse(protocol_version=protocol_version)

    async def new_session(self, cwd: str, **_: Any) -> schema.NewSessionResponse:
        self._folder = cwd
        return schema.NewSessionResponse(session_id="only")

    async def prompt(self, session_id: str, prompt: list[Any], **_: Any) -> schema.PromptResponse:
        word, then = await answer(prompt[0].text, self._folder)
        text = schema.TextContentBlock(type="text", text=word)
        update = schema.AgentMessageChunk(session_update="agent_message_chunk", content=text)
        await self._client.session_update(session_id=session_id, update=update)
        if then == "crash":
            os._exit(1)
        return schema.PromptResponse(stop_reason="refusal" if then == "refuse" else "end_turn")


if __name__ == "__main__":
    if "--plain" in sys.argv:
        said, sequel = asyncio.run(answer(sys.stdin.read(), os.curdir))
        print(said)
        sys.exit(sequel in ("crash", "refuse"))
    else:
        asyncio.run(acp.run_agent(cast(acp.Agent, Agent())))
