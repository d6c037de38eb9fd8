"""Tools whose arguments are a struct."""

from collections.abc import Awaitable, Callable, Collection
from functools import cache
from typing import Any, TypeVar

import msgspec

from deputy.config.files import convert
from deputy.session import Output, Session, Tool

Arguments = TypeVar("Arguments", bound=msgspec.Struct)


def typed_tool(
    name: str,
    description: str,
    shape: type[Arguments],
    run: Callable[[Session, Arguments], Awaitable[Output]],
    parameters: dict[str, Any] | None = None,
) -> Tool:
    """A tool whose arguments are checked against a struct before it runs."""

    async def checked(session: Session, arguments: Any) -> Output:
        return await run(session, convert(arguments, shape, f"Bad arguments for {name}"))

    return Tool(name, description, parameters or schema_of(shape), checked)


@cache
def _whole_schema(shape: type[msgspec.Struct]) -> dict[str, Any]:
    return msgspec.json.schema(shape)


def schema_of(shape: type[msgspec.Struct], without: Collection[str] = ()) -> dict[str, Any]:
    whole = _whole_schema(shape)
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
