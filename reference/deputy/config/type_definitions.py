"""JSON Type Definition (RFC 8927), in which OMP's agents describe their output.

Read as a JSON Schema, such a description would accept nearly anything.
"""

from typing import Any

_TYPES = {
    **{name: name for name in ("boolean", "string")},
    **{f"{sign}int{bits}": "integer" for sign in ("", "u") for bits in (8, 16, 32)},
    **dict.fromkeys(("float32", "float64", "number"), "number"),
    "timestamp": "string",
}
_WITH_MEMBERS = ("properties", "optionalProperties", "mapping", "definitions")
_KEYS = {
    *(*_WITH_MEMBERS, "elements", "values", "type", "enum", "ref", "discriminator"),
    *("nullable", "metadata", "additionalProperties"),
}


def as_json_schema(described: dict[str, Any]) -> dict[str, Any]:
    """What is a JSON Schema already stays as it is."""
    return _converted(described) if _is_a_definition(described) else described


def _is_a_definition(form: Any) -> bool:
    if not (isinstance(form, dict) and form.keys() <= _KEYS):
        return False
    groups = [form.get(key, {}) for key in _WITH_MEMBERS]
    if str(form.get("type", "string")) not in _TYPES or not all(
        isinstance(g, dict) for g in groups
    ):
        return False
    inner = [form[key] for key in ("elements", "values") if key in form]
    return all(map(_is_a_definition, [*inner, *(each for g in groups for each in g.values())]))


def _converted(form: dict[str, Any]) -> dict[str, Any]:
    schema = _of_its_form(form)
    if form.get("nullable"):
        schema = {"anyOf": [schema, {"type": "null"}]}
    if "definitions" in form:
        schema["$defs"] = {name: _converted(each) for name, each in form["definitions"].items()}
    return schema


def _of_its_form(form: dict[str, Any]) -> dict[str, Any]:
    match form:
        case {"ref": name}:
            return {"$ref": f"#/$defs/{name}"}
        case {"enum": values}:
            return {"enum": values}
        case {"type": name}:
            return {"type": _TYPES[name]}
        case {"elements": inner}:
            return {"type": "array", "items": _converted(inner)}
        case {"values": inner}:
            return {"type": "object", "additionalProperties": _converted(inner)}
        case {"discriminator": tag, "mapping": mapping}:
            tagged = (
                each | {"properties": {tag: {"enum": [name]}, **each.get("properties", {})}}
                for name, each in mapping.items()
            )
            return {"oneOf": list(map(_converted, tagged))}
        case {"properties": _} | {"optionalProperties": _}:
            members = form.get("properties", {}) | form.get("optionalProperties", {})
            return {
                "type": "object",
                "properties": {name: _converted(each) for name, each in members.items()},
                "required": list(form.get("properties", {})),
                "additionalProperties": bool(form.get("additionalProperties")),
            }
    return {}
