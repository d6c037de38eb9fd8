"""What a check requires, in a form that a script without assay can look for."""

import msgspec


class _Symptom(msgspec.Struct, frozen=True, rename="camel", tag_field="kind"):
    pass


class Requests(_Symptom, frozen=True, tag="requests"):
    """How many requests may fit all that is given here."""

    at_least: int = 0
    at_most: int | None = None
    #: Of one of these, by the names that `Exchange.actor` has.
    actors: tuple[str, ...] = ()
    provider: str | None = None
    #: In the body.
    text: str | None = None
    #: Whether only the last request of those actors counts.
    only_last: bool = False


class NoFile(_Symptom, frozen=True, tag="no file"):
    path: str


class Untouched(_Symptom, frozen=True, tag="untouched"):
    """No file in the folder differs from what it was at the launch. Hidden folders do not count."""

    folder: str


class Secrets(_Symptom, frozen=True, tag="secrets"):
    """None is in any output, request body or file, but for a file that was given with it."""

    texts: tuple[str, ...]


Symptom = Requests | NoFile | Untouched | Secrets
