"""deputy inside a Python program. Sessions share nothing but what they are given.

session = await create_session(model="local/qwen")
print(await session.prompt("Summarize this repository."))
await session.dispose()
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from deputy import commands
from deputy.config import Sources, default_root
from deputy.errors import DeputyError
from deputy.extensions import Call, Extensions, Plugin
from deputy.policy import Policy
from deputy.provider.keys import Keys
from deputy.runtime import Runtime
from deputy.session import Event, Tool

__all__ = ["AgentSession", "Call", "CustomTool", "DeputyError", "Keys", "create_session"]

CUSTOM = "custom"


@dataclass(frozen=True)
class CustomTool:
    name: str
    description: str
    parameters: dict[str, Any]
    run: Callable[[Call], Any]


class AgentSession:
    def __init__(self, runtime: Runtime, listeners: list[Callable[[Event], None]]) -> None:
        self.runtime = runtime
        self._listeners = listeners
        self._disposed = False

    def subscribe(self, listener: Callable[[Event], None]) -> None:
        self._listeners.append(listener)

    async def prompt(self, text: str) -> str:
        """Returns the answer, once the turn is over. Background children may still be at work."""
        if self._disposed:
            raise DeputyError("The session has been disposed of.")
        asked = await self.runtime.prompt(text)
        await self.runtime.finish_turn()
        if asked and self.runtime.error:
            raise DeputyError(self.runtime.error)
        return self.runtime.main.replies[-1].text if asked else ""

    async def dispose(self) -> None:
        if not self._disposed:
            self._disposed = True
            await self.runtime.__aexit__()


async def create_session(
    *,
    cwd: Path | None = None,
    model: str | None = None,
    keys: Keys | None = None,
    packages: Sequence[Path] = (),
    plugins: Sequence[Plugin] = (),
    custom_tools: Sequence[CustomTool] = (),
    tool_names: Collection[str] | None = None,
    restrict_tools: bool = False,
    allow_custom_tools: bool = False,
    output_schema: dict[str, Any] | None = None,
) -> AgentSession:
    """Starts a session on the user's configuration.

    `tool_names` chooses among the built-in tools. `restrict_tools` also removes every custom and
    extension tool, except, with `allow_custom_tools`, the custom ones that `tool_names` has.
    """
    listeners: list[Callable[[Event], None]] = []

    def register(api: Extensions) -> None:
        api.observe(lambda event, session: [each(event) for each in listeners if session.is_main])
        for tool in custom_tools:
            api.tool(tool.name, tool.description, tool.parameters, tool.run, origin=CUSTOM)

    def permits(tool: Tool) -> bool:
        listed = tool_names is None or tool.name in tool_names
        if tool.origin == "builtin":
            return listed
        return not restrict_tools or (allow_custom_tools and tool.origin == CUSTOM and listed)

    flags = {"modelRoles": {"default": model}} if model else {}
    sources = Sources(
        (cwd or Path.cwd()).absolute(), default_root(), packages=tuple(packages), flags=flags
    )
    runtime = Runtime(sources, "sdk", [register, *plugins], keys=keys, permits=permits)
    runtime.output_schema = output_schema
    commands.install(runtime)
    runtime.plugins.append(Policy(runtime).register)
    return AgentSession(await runtime.__aenter__(), listeners)
