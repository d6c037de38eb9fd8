"""Asking gateways which models they serve. What a listing leaves out stays None."""

import asyncio
from collections.abc import Callable

import msgspec

from deputy.config import Config
from deputy.config.models import CHAT_COMPLETIONS, Listings, ModelEntry
from deputy.errors import DeputyError
from deputy.provider.client import Client

LISTING_SECONDS = 10


class _Architecture(msgspec.Struct):
    input_modalities: tuple[str, ...] | None = None


class _Meta(msgspec.Struct):
    #: The context that llama.cpp was started with.
    n_ctx: int | None = None


class _Listed(msgspec.Struct):
    id: str
    context_length: int | None = None
    max_model_len: int | None = None
    meta: _Meta | None = None
    input_modalities: tuple[str, ...] | None = None
    architecture: _Architecture | None = None
    supported_parameters: tuple[str, ...] | None = None
    supported_endpoint_types: tuple[str, ...] | None = None


class _Listing(msgspec.Struct):
    data: list[_Listed]


async def discover(config: Config, client: Client, warn: Callable[[str], None]) -> Listings:
    async def listing_of(name: str) -> list[ModelEntry]:
        try:
            async with asyncio.timeout(LISTING_SECONDS):
                content = await client.get(name, config.providers[name], "models")
            return [_entry(each) for each in msgspec.json.decode(content, type=_Listing).data]
        except (DeputyError, msgspec.DecodeError, TimeoutError) as error:
            warn(f"could not list the models of {name}: {str(error) or 'no answer'}")
            return []

    names = [name for name, provider in config.providers.items() if provider.discovery]
    return dict(zip(names, await asyncio.gather(*map(listing_of, names)), strict=True))


def _entry(listed: _Listed) -> ModelEntry:
    formats, parameters = listed.supported_endpoint_types or (), listed.supported_parameters
    return ModelEntry(
        id=listed.id,
        api=CHAT_COMPLETIONS if "openai" in formats else next(iter(formats), None),
        context_window=listed.max_model_len
        or listed.context_length
        or (listed.meta or _Meta()).n_ctx,
        input=listed.input_modalities or (listed.architecture or _Architecture()).input_modalities,
        supports_tools=None if parameters is None else "tools" in parameters,
    )
