"""Where configuration lives, and a snapshot of all of it."""

import fnmatch
import os
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from deputy.config.agents import Agent, Document, load_documents, overridden
from deputy.config.files import read_toml
from deputy.config.migration import migrate
from deputy.config.models import Listings, Model, Provider, load_providers, models_of
from deputy.config.settings import Settings, combine

BUNDLED = ("bundled", Path(__file__).parent.parent)
AGENT_FILES = "agents/*.[mM][dD]"
RULES_FILE = "AGENTS.md"
SKILL_FILES = "skills/*/SKILL.md"
#: In `disabledProviders`, this name switches off the user's and the project's own skills.
OWN_SKILLS = "native"


def default_root() -> Path:
    return Path(os.environ.get("DEPUTY_DIR") or Path.home() / ".deputy").absolute()


@cache
def bundled_agents() -> dict[str, Agent]:
    return load_documents(Agent, AGENT_FILES, [BUNDLED], warnings.warn)


@dataclass(frozen=True)
class Config:
    settings: Settings
    configured_providers: dict[str, Provider] = field(default_factory=dict)
    agents: dict[str, Agent] = field(default_factory=dict)
    found_skills: dict[str, Document] = field(default_factory=dict)
    packages: tuple[Path, ...] = ()
    #: What gateways have listed.
    listings: Listings = field(default_factory=dict)
    #: Every agent that the running session has known, whether or not it still has a file.
    former_agents: dict[str, Agent] = field(default_factory=dict)
    #: The project's instructions, which every agent gets.
    rules: str = ""

    @cached_property
    def providers(self) -> dict[str, Provider]:
        """Disabled providers are left out here, so that no other code can reach one."""
        disabled = {name.lower() for name in self.settings.disabled_providers}
        configured = self.configured_providers.items()
        return {name: provider for name, provider in configured if name.lower() not in disabled}

    @cached_property
    def models(self) -> dict[str, Model]:
        return models_of(self.providers, self.listings)

    @property
    def empty_packages(self) -> list[Path]:
        patterns = ("extension.py", AGENT_FILES, SKILL_FILES)
        return [p for p in self.packages if not any(any(p.glob(each)) for each in patterns)]

    @cached_property
    def skills(self) -> dict[str, Document]:
        ignored = self.settings.skills.ignored_skills
        own_are_off = OWN_SKILLS in self.settings.disabled_providers
        return {
            name: skill
            for name, skill in self.found_skills.items()
            if not any(fnmatch.fnmatchcase(name, pattern) for pattern in ignored)
            and (skill.source == "package" or not own_are_off)
        }


@dataclass(frozen=True)
class Sources:
    cwd: Path
    #: ~/.deputy, or what stands in for it.
    root: Path
    profile: str | None = None
    overlays: tuple[Path, ...] = ()
    packages: tuple[Path, ...] = ()
    #: Settings given on the command line: the highest layer.
    flags: dict[str, Any] = field(default_factory=dict)

    @property
    def user_dir(self) -> Path:
        return self.root / "profiles" / self.profile if self.profile else self.root

    @property
    def project_dir(self) -> Path:
        return self.cwd / ".deputy"

    def settings_file(self, layer: str) -> Path:
        return (self.project_dir if layer == "project" else self.user_dir) / "config.toml"

    def load(self, warn: Callable[[str], None]) -> Config:
        migrate(self.user_dir, warn)
        settings = self._settings()
        named = (
            *(self.user_dir / Path(each).expanduser() for each in settings.packages),
            *self.packages,
        )
        packages = tuple(dict.fromkeys(path.resolve() for path in named))
        roots = [
            *(("project", folder) for folder in self._project_dirs()),
            ("user", self.user_dir),
            *(("package", package) for package in packages),
        ]
        agents = bundled_agents() | load_documents(Agent, AGENT_FILES, roots, warn)
        return Config(
            settings,
            load_providers(self.user_dir / "models.toml"),
            overridden(agents, settings.task.agent_overrides, warn),
            load_documents(Document, SKILL_FILES, roots, warn),
            packages,
            rules=self._rules(),
        )

    def _project_dirs(self) -> list[Path]:
        path = self.settings_file("global")
        trusted = combine([(path, read_toml(path))] if path.exists() else []).trusted_projects
        inside = (
            self.cwd.is_relative_to(Path(each).expanduser().resolve()) for each in trusted or ()
        )
        return self._nearest_dirs() if trusted is None or any(inside) else []

    def _rules(self) -> str:
        paths = (folder.with_name(RULES_FILE) for folder in reversed(self._nearest_dirs()))
        return "\n".join(p.read_text("utf-8-sig", errors="replace") for p in paths if p.is_file())

    def _nearest_dirs(self) -> list[Path]:
        """Nearest first, up to the repository's root. The home folder is never a project."""
        folders = []
        for folder in (self.cwd, *self.cwd.parents):
            if folder == Path.home():
                break
            folders.append(folder / ".deputy")
            if (folder / ".git").exists():
                return folders
        return folders[:1]

    def _settings(self) -> Settings:
        layers = ["global", "project"] if self._project_dirs() else ["global"]
        files = [*filter(Path.exists, map(self.settings_file, layers)), *self.overlays]
        return combine([*((path, read_toml(path)) for path in files), ("flags", self.flags)])
