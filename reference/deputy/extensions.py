"""Python extensions: a folder whose extension.py defines `register(api)`."""

import inspect
import runpy
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from deputy.errors import DeputyError

if TYPE_CHECKING:
    from deputy.session import Session

Event = dict[str, Any]
Handler = Callable[[Event, "Session"], Any]


class Extensions:
    """The `api` that an extension's `register` receives."""

    def __init__(self) -> None:
        self._hooks: defaultdict[str, list[Handler]] = defaultdict(list)
        self._observers: list[Handler] = []

    def on(self, hook: str, handler: Handler) -> None:
        """Runs `handler(event, session)` at a hook. The session waits for it, if it is async."""
        self._hooks[hook].append(handler)

    def observe(self, observer: Handler) -> None:
        """Shows `observer(event, session)` each event of every session, as it happens."""
        self._observers.append(observer)

    def load(self, folder: Path) -> None:
        if not folder.is_dir():
            raise DeputyError(f"{folder}: no such extension folder")
        path = folder / "extension.py"
        # A package may bring agents alone.
        if not path.exists():
            return
        try:
            runpy.run_path(str(path))["register"](self)
        except Exception as error:
            raise DeputyError(f"{path}: could not be loaded: {error!r}") from error

    async def fire(self, hook: str, session: "Session", **event: Any) -> None:
        for handler in self._hooks[hook]:
            if inspect.isawaitable(pending := handler(event, session)):
                await pending

    def publish(self, event: Event, session: "Session") -> None:
        for observer in self._observers:
            observer(event, session)
