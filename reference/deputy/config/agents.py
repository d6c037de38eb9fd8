"""Agents and skills: Markdown files with a YAML header, whose body is a prompt."""

import fnmatch
import re
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec

from deputy.config.files import Section, convert, read_frontmatter
from deputy.config.headers import fields_of
from deputy.config.settings import Effort, Positive, Selector, entries
from deputy.errors import DeputyError


class Document(msgspec.Struct, frozen=True, rename="camel"):
    name: str
    description: str
    prompt: str
    source: str
    path: str


class Agent(Document, frozen=True):
    model: Selector = ()
    thinking_level: str | None = None
    #: A list, or one comma list.
    autoload_skills: Selector = ()
    #: True, or the selector of the model to use.
    prewalk: bool | str = False
    advisor: bool | str = False
    blocking: bool = False
    output: dict[str, Any] | None = None
    #: A list, or one comma list. None means every tool.
    tools: Selector | None = None
    #: The agents that it may start, or "*".
    spawns: Selector = ()
    #: Makes it another program, which speaks the Agent Client Protocol.
    command: tuple[str, ...] = ()
    #: These beat `tools`.
    denied_tools: tuple[str, ...] = ()
    max_turns: Positive | None = None
    #: Whether it must work on a copy.
    isolated: bool = False

    def __post_init__(self) -> None:
        if self.name.lower() == "main":
            raise ValueError(f"the name {self.name} is reserved")

    @property
    def spawnable(self) -> set[str]:
        declares_task = "task" in entries(self.tools or ())
        listed = entries(self.spawns) or ["*"] * declares_task
        return set() if self.is_denied("task") else {*listed}

    def may_spawn(self, agent: str) -> bool:
        return bool({"*", agent} & self.spawnable)

    def may_use(self, tool: str) -> bool:
        is_listed = self.tools is None or any(_names(each, tool) for each in entries(self.tools))
        return is_listed and not self.is_denied(tool)

    def is_denied(self, tool: str) -> bool:
        # A denial is read widely: in any letter case, and a server's name for all of its tools.
        patterns = (each.lower() for each in self.denied_tools)
        wide = (f"{each}*" if each.startswith("mcp_") else each for each in patterns)
        return any(_names(each, tool.lower()) for each in wide)

    def unknown_tools(self, known: Collection[str]) -> list[str]:
        named = (*entries(self.tools or ()), *self.denied_tools)
        return [each for each in named if not any(_names(each, tool) for tool in known)]

    @property
    def can_write(self) -> bool:
        return self.tools is None or bool(self.command or {*entries(self.tools)} - {"read", "task"})


def _names(pattern: str, tool: str) -> bool:
    """Other runtimes put two underscores between a server and its tool."""
    own = re.sub("^(mcp__.+?)__", r"\1_", pattern)
    return tool == pattern or fnmatch.fnmatchcase(tool, own)


D = TypeVar("D", bound=Document)


def load_documents(
    shape: type[D], pattern: str, roots: Iterable[tuple[str, Path]], warn: Callable[[str], None]
) -> dict[str, D]:
    """Loads from (source, folder) pairs. The first document of each exact name wins."""
    documents: dict[str, D] = {}
    for source, root in roots:
        for path in sorted(root.glob(pattern)):
            try:
                document = _read(shape, path, source, warn)
            except DeputyError as error:
                warn(f"skipped {error}")
            else:
                first = documents.setdefault(document.name, document)
                if first is not document and Path(first.path).is_relative_to(root):
                    warn(f"skipped {path}: the name {document.name} is taken by {first.path}")
    return documents


class _Override(Section, frozen=True):
    thinking_level: Literal["off", Effort] | None = None
    tools: tuple[str, ...] | None = None


def overridden(
    agents: dict[str, Agent], overrides: dict[str, dict[str, Any]], warn: Callable[[str], None]
) -> dict[str, Agent]:
    for name, values in overrides.items():
        origin = f"ignored task.agentOverrides.{name}"
        try:
            if name not in agents:
                raise DeputyError(f"{origin}: there is no such agent")
            given = msgspec.structs.asdict(convert(values, _Override, origin))
        except DeputyError as error:
            warn(str(error))
        else:
            changes = {key: value for key, value in given.items() if value is not None}
            agents = agents | {name: msgspec.structs.replace(agents[name], **changes)}
    return agents


def _read(shape: type[D], path: Path, source: str, warn: Callable[[str], None]) -> D:
    header, prompt = read_frontmatter(path)
    if shape is Agent:
        try:
            header = {"name": path.stem} | fields_of(header, lambda said: warn(f"{path}: {said}"))
        except DeputyError as error:
            raise DeputyError(f"{path}: {error}") from error
    return convert(header | {"prompt": prompt, "source": source, "path": str(path)}, shape, path)
