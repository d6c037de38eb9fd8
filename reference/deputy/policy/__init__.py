"""The workflow policy layer. It plugs in as an extension; the runtime knows nothing of it."""

from deputy.config import Config, Sources
from deputy.config.models import Provider
from deputy.errors import DeputyError
from deputy.extensions import Extensions
from deputy.policy.admission import Admission
from deputy.policy.journal import Journal
from deputy.policy.workflow import Workflow


class Policy:
    """Its rules are read once, at the start, so that no later edit can lift them."""

    def __init__(self, sources: Sources, config: Config) -> None:
        rules = self._rules = config.settings.workflow
        self._admission = Admission(config) if rules.strict else None
        managed = rules.enabled or rules.capture_only or rules.auto_integrate
        self._workflow = Workflow(Journal(sources.user_dir), rules) if managed else None

    def register(self, api: Extensions) -> None:
        api.guard(self.guard)
        if self._workflow:
            self._workflow.register(api)
        if self._admission:
            api.on("before_spawn", self._admission.check)
            api.command("admit", "Accept the configuration as it is now.", self._admission.admit)

    def guard(self, name: str, provider: Provider) -> None:
        approved = self._rules.approved_providers
        if approved is not None and name not in approved:
            raise DeputyError(f"Policy forbids {name}: it is not in workflow.approvedProviders.")
        if self._rules.local_only and not provider.is_local:
            raise DeputyError(f"Policy forbids {name}: workflow.localOnly is set.")
