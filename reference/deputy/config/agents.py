"""Agents: Markdown files with a YAML header, whose body is the role prompt."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import msgspec

from deputy.config.files import convert, read_frontmatter
from deputy.config.settings import Selector
from deputy.errors import DeputyError

BUNDLED_AGENTS = Path(__file__).parent.parent / "agents"


class Agent(msgspec.Struct, frozen=True, rename="camel"):
    """Unknown header keys are allowed, because agent files are shared between runtimes."""

    name: str
    description: str
    prompt: str
    source: str
    model: Selector = ()
    blocking: bool = False
    output: dict[str, Any] | None = None


def load_agents(
    folders: Iterable[tuple[str, Path]], warn: Callable[[str], None]
) -> dict[str, Agent]:
    """Loads (source, folder) pairs. The first agent of each exact name wins."""
    agents: dict[str, Agent] = {}
    for source, folder in folders:
        for path in sorted(folder.glob("*.[mM][dD]")):
            try:
                header, prompt = read_frontmatter(path)
                agent = convert(header | {"prompt": prompt, "source": source}, Agent, path)
            except DeputyError as error:
                warn(f"skipped the agent {error}")
            else:
                agents.setdefault(agent.name, agent)
    return agents
