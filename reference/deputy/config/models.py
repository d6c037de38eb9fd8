"""The providers and models of models.toml."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, field

from deputy.config.files import Section, convert, read_toml

Effort = Literal["minimal", "low", "medium", "high", "xhigh", "max"]


class Thinking(Section, frozen=True):
    efforts: tuple[Effort, ...] = ()


class ModelEntry(Section, frozen=True):
    id: str
    context_window: int | None = None
    max_tokens: int | None = None
    thinking: Thinking = field(default_factory=Thinking)


class Provider(Section, frozen=True):
    base_url: Annotated[str, Meta(pattern="^https?://")]
    api_key: str | None = None
    models: tuple[ModelEntry, ...] = ()


class ModelsFile(Section, frozen=True):
    providers: dict[str, Provider] = field(default_factory=dict)


@dataclass(frozen=True)
class Model:
    provider_name: str
    provider: Provider
    entry: ModelEntry

    @property
    def name(self) -> str:
        return f"{self.provider_name}/{self.entry.id}"


def load_models(path: Path) -> tuple[Model, ...]:
    providers = convert(read_toml(path), ModelsFile, path).providers if path.exists() else {}
    return tuple(
        Model(name, provider, entry)
        for name, provider in providers.items()
        for entry in provider.models
    )
