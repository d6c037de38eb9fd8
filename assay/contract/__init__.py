"""The neutral words in which steps and drivers talk. Nothing here belongs to one runtime."""


def missing_members(value: object, protocol: type) -> list[str]:
    """What an object lacks of a protocol, which `isinstance` would not say."""
    members = [*protocol.__annotations__, *(name for name in vars(protocol) if name[0] != "_")]
    return [name for name in members if not hasattr(value, name)]
