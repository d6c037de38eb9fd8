"""What a tool is. Each module beside this one defines some."""

from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from deputy.config.files import convert

if TYPE_CHECKING:
    from deputy.session import Session

Arguments = TypeVar("Arguments", bound=msgspec.Struct)


@dataclass(frozen=True)
class Output:
    text: str
    #: For clients and extensions. The model sees only the text.
    details: Any = None
    is_error: bool = False
    ends_turn: bool = False


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, Any]
    run: Callable[["Session", Any], Awaitable[Output]]
    #: The extension's file, or "builtin".
    origin: str = "builtin"

    @property
    def definition(self) -> dict[str, Any]:
        return {"name": self.name, "description": self.description, "parameters": self.parameters}


def typed_tool(
    name: str,
    description: str,
    shape: type[Arguments],
    run: Callable[["Session", Arguments], Awaitable[Output]],
    parameters: dict[str, Any] | None = None,
) -> Tool:
    """A tool whose arguments are checked against a struct before it runs."""

    async def checked(session: "Session", arguments: Any) -> Output:
        return await run(session, convert(arguments, shape, f"Bad arguments for {name}"))

    return Tool(name, description, parameters or schema_of(shape), checked)


def schema_of(shape: type[msgspec.Struct], without: Collection[str] = ()) -> dict[str, Any]:
    whole = msgspec.json.schema(shape)
    schema = _inlined(whole, whole["$defs"])
    properties = {key: value for key, value in schema["properties"].items() if key not in without}
    return {"type": "object", "properties": properties, "required": schema["required"]}


def _inlined(schema: Any, definitions: dict[str, Any]) -> Any:
    """Not every server follows a `$ref`."""
    if isinstance(schema, list):
        return [_inlined(each, definitions) for each in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return _inlined(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    return {key: _inlined(value, definitions) for key, value in schema.items()}
