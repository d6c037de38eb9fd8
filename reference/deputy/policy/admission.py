"""A strict profile spawns only under the roles, agents and providers that the user admitted."""

from deputy.config import Config
from deputy.errors import DeputyError
from deputy.runtime import Runtime
from deputy.session import Event, Session


class Admission:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._admitted = _terms(runtime.config)

    def check(self, event: Event, session: Session) -> None:
        terms = _terms(self._runtime.config)
        names = sorted(terms.keys() | self._admitted.keys())
        if changed := [name for name in names if terms.get(name) != self._admitted.get(name)]:
            raise DeputyError(
                f"Changed since it was admitted: {', '.join(changed)}. "
                "Ask the user to review that and run /admit."
            )

    def admit(self, session: Session, _: str) -> str:
        self._admitted = _terms(self._runtime.refresh(by_the_user=True))
        return "Admitted the configuration as it is now."


def _terms(config: Config) -> dict[str, object]:
    settings = config.settings
    return {
        **{f"role {name}": value for name, value in settings.model_roles.items()},
        **{f"agent {name}": agent for name, agent in config.agents.items()},
        **{f"provider {name}": provider for name, provider in config.providers.items()},
        "task settings": settings.task,
        "fallbacks": settings.retry,
    }
