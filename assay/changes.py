"""The one thing that a scenario waits on."""

import threading
from collections.abc import Callable


class Changes:
    """Wakes waiters whenever the provider, the target or the terminal saw something new."""

    def __init__(self) -> None:
        self._condition = threading.Condition()

    def notify(self) -> None:
        with self._condition:
            self._condition.notify_all()

    def wait_until(self, holds: Callable[[], object], seconds: float) -> bool:
        with self._condition:
            return bool(self._condition.wait_for(holds, seconds))
