"""An agent on the Agent Client Protocol. Its prompt holds `say WORD`, or `stall`.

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


async def answer(prompt: str) -> str:
    entry = {"event": "agent prompted", "pid": os.getpid(), "variables": sorted(os.environ)}
    with Path(sys.argv[1]).open("a") as log:
        log.write(json.dumps(entry) + "\n")
    word: str = re.findall(r"\b(?:say (\w+z)|stall)\b", prompt)[-1]
    if not word:
        await asyncio.Event().wait()
    return word


class Agent:
    def on_connect(self, client: acp.Client) -> None:
        self._client = client

    async def initialize(self, protocol_version: int, **_: Any) -> schema.InitializeResponse:
        return schema.InitializeResponse(protocol_version=protocol_version)

    async def new_session(self, **_: Any) -> schema.NewSessionResponse:
        return schema.NewSessionResponse(session_id="only")

    async def prompt(self, session_id: str, prompt: list[Any], **_: Any) -> schema.PromptResponse:
        text = schema.TextContentBlock(type="text", text=await answer(prompt[0].text))
        update = schema.AgentMessageChunk(session_update="agent_message_chunk", content=text)
        await self._client.session_update(session_id=session_id, update=update)
        return schema.PromptResponse(stop_reason="end_turn")


if __name__ == "__main__":
    if "--plain" in sys.argv:
        print(asyncio.run(answer(sys.stdin.read())))
    else:
        asyncio.run(acp.run_agent(cast(acp.Agent, Agent())))
