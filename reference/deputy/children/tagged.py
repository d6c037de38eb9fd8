"""Tagged models: `^provider/id` in a prompt makes a generic worker on that model."""

import itertools
import re

from msgspec.structs import replace

from deputy.config import Config, bundled_agents
from deputy.config.agents import Agent
from deputy.session import Session
from deputy.transcript.messages import UserMessage

_TAG = re.compile(r"(?<!\S)\^(?P<model>\S+?)(?=[.,;!?]?(?:\s|$))")
_EXPANDED = re.compile(r'<model agent="(m\d+)" name="([^"]+)"/>')


def tagged_agents(session: Session) -> dict[str, Agent]:
    """Read from the user's own messages, so that no other branch or session has them."""
    messages = (*session.transcript.messages(compacted=False), *session.inbox)
    text = "\n".join(each.text for each in messages if isinstance(each, UserMessage))
    return {
        name: replace(
            bundled_agents()["task"],
            name=name,
            description=f"A general worker on {model}, which the user tagged.",
            model=model,
        )
        for name, model in _EXPANDED.findall(text)
    }


def expand_tags(config: Config, session: Session, text: str) -> str:
    names = {agent.model: name for name, agent in tagged_agents(session).items()}
    # A name that an agent or an override already has would send the work elsewhere.
    taken = {*names.values(), *config.agents, *config.settings.task.agent_model_overrides}
    unused = (f"m{n}" for n in itertools.count(1) if f"m{n}" not in taken)

    def expand(tag: re.Match[str]) -> str:
        if (model := tag["model"]) not in config.models:
            return tag[0]
        names[model] = names.get(model) or next(unused)
        return f'<model agent="{names[model]}" name="{model}"/>'

    return _TAG.sub(expand, text)
