"""Where configuration lives, and a snapshot of all of it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from deputy.config.agents import BUNDLED_AGENTS, Agent, load_agents
from deputy.config.files import read_toml
from deputy.config.models import Model, load_models
from deputy.config.settings import Settings, combine


@dataclass(frozen=True)
class Config:
    settings: Settings
    models: tuple[Model, ...]
    agents: dict[str, Agent]


@dataclass(frozen=True)
class Sources:
    cwd: Path
    home: Path
    profile: str | None = None
    overlays: tuple[Path, ...] = ()
    packages: tuple[Path, ...] = ()
    #: Settings given on the command line: the highest layer.
    flags: dict[str, Any] = field(default_factory=dict)

    @property
    def user_dir(self) -> Path:
        root = self.home / ".deputy"
        return root / "profiles" / self.profile if self.profile else root

    @property
    def project_dir(self) -> Path:
        return self.cwd / ".deputy"

    def load(self, warn: Callable[[str], None]) -> Config:
        agent_folders = [
            ("project", self.project_dir / "agents"),
            ("user", self.user_dir / "agents"),
            *(("package", package / "agents") for package in self.packages),
            ("bundled", BUNDLED_AGENTS),
        ]
        models = load_models(self.user_dir / "models.toml")
        return Config(self._settings(), models, load_agents(agent_folders, warn))

    def _settings(self) -> Settings:
        optional = [self.user_dir / "config.toml", self.project_dir / "config.toml"]
        files = [*filter(Path.exists, optional), *self.overlays]
        return combine([*((path, read_toml(path)) for path in files), ("flags", self.flags)])
