"""Admission: what a request for a child must pass before anything starts."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from deputy.config import Config
from deputy.config.agents import Agent
from deputy.errors import DeputyError
from deputy.routing import CoarseEffort

# A name becomes a file name.
Name = Annotated[str, Meta(pattern="^[A-Za-z0-9_-]{1,48}$")]
SchemaMode = Literal["permissive", "strict"]


class Item(msgspec.Struct, frozen=True, rename="camel"):
    """One child, as the model asks for it. Other fields, such as `model`, are dropped."""

    task: Annotated[str, Meta(min_length=1, description="The whole assignment.")]
    name: Name | None = None
    agent: str = "task"
    output_schema: dict[str, Any] | None = None
    schema_mode: SchemaMode = "permissive"
    effort: CoarseEffort | None = None
    isolated: Annotated[bool, Meta(description="Work on a copy of the repository.")] = False
    interactive: Annotated[bool, Meta(description="It takes more turns until it is `done`.")] = (
        False
    )
    #: Whether an isolated child's changes are applied. None leaves that to the settings.
    apply: bool | None = None
    fork: Annotated[bool, Meta(description="It begins with this conversation.")] = False
    folder: Annotated[str, Meta(description="Where it works, if not here.")] | None = None


class Assignment(msgspec.Struct, frozen=True, rename="camel"):
    name: str
    agent: Agent
    task: str
    context: str
    schema: dict[str, Any] | None
    schema_mode: SchemaMode
    effort: CoarseEffort | None
    isolated: bool = False
    apply: bool = True
    interactive: bool = False
    #: Vibe workers borrow an agent's model override, but not its service tier.
    use_tier_override: bool = True
    fork: bool = False
    folder: str | None = None


def admit(
    config: Config,
    agents: Mapping[str, Agent],
    item: Item,
    context: str,
    default_schema: dict[str, Any] | None,
) -> Assignment:
    agent = agents.get(item.agent)
    if agent is None:
        raise DeputyError(f'Unknown agent "{item.agent}". Available: {", ".join(agents)}')
    if agent.name in config.settings.task.disabled_agents:
        raise DeputyError(f'Agent "{agent.name}" is disabled in the settings.')
    isolation = config.settings.task.isolation
    isolated = item.isolated or agent.isolated
    if isolated and not isolation.enabled:
        raise DeputyError("The child cannot be given isolation: task.isolation.enabled is off.")
    apply = isolation.apply if item.apply is None else item.apply
    schemas = (item.output_schema, agent.output, default_schema)
    schema = next((each for each in schemas if each is not None), None)
    if schema is not None:
        _check_schema(schema)
    name = item.name or "".join(filter(str.isalnum, agent.name.title())) or "Agent"
    return Assignment(
        name,
        agent,
        item.task,
        context,
        schema,
        item.schema_mode,
        item.effort,
        isolated,
        apply,
        item.interactive,
        fork=item.fork,
        folder=item.folder,
    )


def _check_schema(schema: dict[str, Any]) -> None:
    import jsonschema

    try:
        jsonschema.validators.validator_for(schema).check_schema(schema)
    except jsonschema.SchemaError as error:
        raise DeputyError(f"Invalid output schema: {error.message}") from error
