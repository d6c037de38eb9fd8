"""The workflow policy layer. It plugs in as an extension; the runtime knows nothing of it."""

from deputy.config import Config, Sources
from deputy.config.models import Provider
from deputy.errors import DeputyError
from deputy.extensions import Extensions
from deputy.policy.acceptance import Acceptance
from deputy.policy.admission import Admission
from deputy.policy.journal import Journal


class Policy:
    """Its rules are read once, at the start, so that no later edit can lift them."""

    def __init__(self, sources: Sources, config: Config) -> None:
        rules = self._rules = config.settings.workflow
        self._admission = Admission(config) if rules.strict else None
        self._acceptance = Acceptance(Journal(sources.user_dir)) if rules.enabled else None

    def register(self, api: Extensions) -> None:
        api.guard(self.guard)
        if self._acceptance:
            api.observe(self._acceptance.observe)
        if self._admission:
            api.on("before_spawn", self._admission.check)
            api.command("admit", "Accept the configuration as it is now.", self._admission.admit)

    def guard(self, name: str, provider: Provider) -> None:
        approved = self._rules.approved_providers
        if approved is not None and name not in approved:
            raise DeputyError(f"Policy forbids {name}: it is not in workflow.approvedProviders.")
        if self._rules.local_only and not provider.is_local:
            raise DeputyError(f"Policy forbids {name}: workflow.localOnly is set.")
