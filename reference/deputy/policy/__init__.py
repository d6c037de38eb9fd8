"""The workflow policy layer. It plugs in as an extension; the runtime knows nothing of it."""

from deputy.config import Config, Sources
from deputy.extensions import Extensions
from deputy.policy.acceptance import Acceptance
from deputy.policy.journal import Journal

__all__ = ["Journal", "register"]


def register(api: Extensions, sources: Sources, config: Config) -> None:
    if config.settings.workflow.enabled:
        api.observe(Acceptance(Journal(sources.user_dir)).observe)
