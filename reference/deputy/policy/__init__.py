"""The workflow policy layer. It plugs in as an extension; the runtime knows nothing of it."""

from functools import partial

from deputy.config.models import Provider
from deputy.config.settings import WorkflowSettings
from deputy.errors import DeputyError
from deputy.extensions import Extensions
from deputy.policy.admission import Admission
from deputy.policy.workflow import Workflow
from deputy.runtime import Runtime


class Policy:
    """Its rules are read once, at the start, so that no later edit can lift them."""

    def __init__(self, runtime: Runtime) -> None:
        rules = self._rules = runtime.config.settings.workflow
        self._admission = Admission(runtime) if rules.strict else None
        managed = rules.enabled or rules.capture_only or rules.auto_integrate
        self._workflow = Workflow(runtime, rules) if managed else None

    def register(self, api: Extensions) -> None:
        api.guard(partial(guard, self._rules))
        if self._workflow:
            self._workflow.register(api)
        if self._admission:
            api.on("before_spawn", self._admission.check)
            api.command("admit", "Accept the configuration as it is now.", self._admission.admit)


def guard(rules: WorkflowSettings, name: str, provider: Provider) -> None:
    approved = rules.approved_providers
    if approved is not None and name not in approved:
        raise DeputyError(f"Policy forbids {name}: it is not in workflow.approvedProviders.")
    if rules.local_only and not provider.is_local:
        raise DeputyError(f"Policy forbids {name}: workflow.localOnly is set.")
