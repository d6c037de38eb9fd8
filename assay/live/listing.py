"""What an endpoint's listing states. None of it counts as observed."""

from dataclasses import dataclass
from typing import Annotated

import msgspec

from assay.live.endpoint import Endpoint, Inconclusive, decode
from assay.live.evidence import Answer

Tokens = Annotated[int, msgspec.Meta(ge=0, le=2**53)]


class _Architecture(msgspec.Struct):
    input_modalities: list[str] | None = None


class _Meta(msgspec.Struct):
    n_ctx: Tokens | None = None


class Statement(msgspec.Struct):
    """One entry of a listing, in the fields that gateways and local servers use."""

    max_model_len: Tokens | None = None
    context_length: Tokens | None = None
    context_window: Tokens | None = None
    meta: _Meta | None = None
    input_modalities: list[str] | None = None
    architecture: _Architecture | None = None
    supported_parameters: list[str] | None = None
    supported_endpoint_types: list[str] | None = None

    @property
    def chat(self) -> Answer:
        return _has(self.supported_endpoint_types, "openai")

    @property
    def tools(self) -> Answer:
        return _has(self.supported_parameters, "tools")

    @property
    def images(self) -> Answer:
        nested = (self.architecture or _Architecture()).input_modalities
        return _has(self.input_modalities or nested, "image")

    @property
    def context_limit(self) -> int | None:
        loaded = (self.meta or _Meta()).n_ctx
        return self.max_model_len or self.context_length or self.context_window or loaded or None


class _Named(msgspec.Struct):
    id: str


class _Page(msgspec.Struct):
    data: list[msgspec.Raw]
    has_more: bool | None = None


@dataclass(frozen=True)
class Listing:
    #: None if there is no listing.
    models: dict[str, Statement] | None
    #: Why a model that it lacks may be served all the same.
    doubt: str | None = None

    def of(self, model: str) -> Statement:
        return (self.models or {}).get(model, Statement())


def fetch_listing(endpoint: Endpoint) -> Listing:
    try:
        page = decode(endpoint.send("models").body, _Page)
    except Inconclusive as error:
        return Listing(None, str(error))
    if page is None:
        return Listing(None, "the answer is not a list of models; should BASE_URL end in /v1?")
    models = {
        named.id: decode(entry, Statement) or Statement()
        for entry in map(bytes, page.data)
        if (named := decode(entry, _Named))
    }
    whole = not page.has_more and len(models) == len(page.data)
    return Listing(models, None if whole else "the listing has more pages, or unreadable entries")


def _has(names: list[str] | None, name: str) -> Answer:
    if names is None:
        return "unknown"
    return "yes" if name in names else "no"
