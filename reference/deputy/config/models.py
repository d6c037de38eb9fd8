"""The providers and models of models.toml."""

import ipaddress
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

from msgspec import Meta, field

from deputy.config.files import Section, convert, read_toml
from deputy.config.settings import Effort
from deputy.system.output import keep_secret

CHAT_COMPLETIONS = "openai-completions"


class Thinking(Section, frozen=True):
    efforts: tuple[Effort, ...] = ()


class Cost(Section, frozen=True):
    """For a million tokens."""

    input: float = 0
    output: float = 0
    #: For input that the provider reads from its cache. By default it costs as much as the rest.
    cache_read: float | None = None

    def of(self, fresh: int, cached: int, output: int) -> float:
        cached_price = self.input if self.cache_read is None else self.cache_read
        return (fresh * self.input + cached * cached_price + output * self.output) / 1e6


class ModelEntry(Section, frozen=True):
    """None means that nobody has said."""

    id: str
    api: str | None = None
    context_window: int | None = None
    max_tokens: int | None = None
    input: tuple[str, ...] | None = None
    supports_tools: bool | None = None
    cost: Cost = field(default_factory=Cost)
    thinking: Thinking = field(default_factory=Thinking)


class Discovery(Section, frozen=True):
    type: Literal["openai-models-list", "proxy"]


class Provider(Section, frozen=True):
    base_url: str
    #: The key itself, `$VARIABLE` or `!command`.
    api_key: str | None = None
    auth: Literal["apiKey", "none"] = "apiKey"
    headers: dict[str, str] = field(default_factory=dict)
    discovery: Discovery | None = None
    models: tuple[ModelEntry, ...] = ()

    def __post_init__(self) -> None:
        if not self.base_url.startswith(("http://", "https://")):
            raise ValueError("baseUrl must start with http:// or https://")
        if not _has_an_address(self.base_url):
            raise ValueError("baseUrl has no valid host and port")
        # Known as secrets from the start, since a tool may read this file before any request.
        for text in (self.api_key or "", *self.headers.values()):
            if not text.startswith("!"):
                keep_secret(os.environ.get(text[1:], "") if text.startswith("$") else text)

    @property
    def host(self) -> str:
        return urlsplit(self.base_url).hostname or ""

    @property
    def is_local(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"


def _has_an_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


class ModelsFile(Section, frozen=True):
    providers: dict[Annotated[str, Meta(pattern="^[^/]+$")], Provider] = field(default_factory=dict)


@dataclass(frozen=True)
class Model:
    provider_name: str
    provider: Provider
    entry: ModelEntry

    @property
    def name(self) -> str:
        return f"{self.provider_name}/{self.entry.id}"


Listings = Mapping[str, Sequence[ModelEntry]]


def load_providers(path: Path) -> dict[str, Provider]:
    return convert(read_toml(path), ModelsFile, path).providers if path.exists() else {}


def models_of(providers: Mapping[str, Provider], listings: Listings) -> dict[str, Model]:
    """Every model by name. What the user wrote about one beats what its gateway lists."""
    models: dict[str, Model] = {}
    for name, provider in providers.items():
        for entry in (*provider.models, *listings.get(name, ())):
            model = Model(name, provider, entry)
            models.setdefault(model.name, model)
    return models
