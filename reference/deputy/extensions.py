"""Python extensions: a package's extension.py defines `register(api)`."""

import inspect
import runpy
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from deputy.config.models import Provider
from deputy.errors import DeputyError
from deputy.session import Event, Output, Session, Tool

Handler = Callable[[Event, Session], Any]
Plugin = Callable[["Extensions"], None]


@dataclass(frozen=True)
class Command:
    name: str
    description: str
    #: Takes the session and the rest of the line, and returns text for the user, or None.
    run: Callable[[Session, str], Any]
    source: str = "builtin"


@dataclass(frozen=True)
class Call:
    session: Session
    arguments: Any
    #: Runs the built-in tool that this one shadows. None if it shadows none.
    builtin: Callable[[Any], Awaitable[str]] | None


async def _text_of(tool: Tool, session: Session, arguments: Any) -> str:
    return (await tool.run(session, arguments)).text


async def awaited(value: Any) -> Any:
    """Lets extensions write plain functions or async ones."""
    return await value if inspect.isawaitable(value) else value


class Extensions:
    """The `api` that `register` receives. Registering runs nothing."""

    def __init__(self, plugins: Iterable[Plugin], packages: Iterable[Path]) -> None:
        self._tools: dict[str, Callable[[Tool | None], Tool]] = {}
        self.commands: dict[str, Command] = {}
        self._hooks: defaultdict[str, list[Handler]] = defaultdict(list)
        self._observers: list[Handler] = []
        self._guards: list[Callable[[str, Provider], None]] = []
        self._origin = "builtin"
        for plugin in plugins:
            plugin(self)
        for package in packages:
            self._load(package)

    def on(self, hook: str, handler: Handler) -> None:
        """Runs `handler(event, session)` at a hook, and waits for it. DeputyError refuses."""
        self._hooks[hook].append(handler)

    def observe(self, observer: Handler) -> None:
        """Shows `observer(event, session)` each event of every session, as it happens."""
        self._observers.append(observer)

    def guard(self, guard: Callable[[str, Provider], None]) -> None:
        """Asks `guard(name, provider)` before anything is sent. DeputyError refuses."""
        self._guards.append(guard)

    def tool(
        self,
        name: str,
        description: str,
        parameters: dict[str, Any],
        run: Callable[[Call], Any],
        origin: str | None = None,
    ) -> None:
        """Offers the model `run(call)`, which returns text. It replaces a built-in of that name."""

        def over(shadowed: Tool | None) -> Tool:
            async def answer(session: Session, arguments: Any) -> Output:
                builtin = partial(_text_of, shadowed, session) if shadowed else None
                return Output(str(await awaited(run(Call(session, arguments, builtin)))))

            return Tool(name, description, parameters, answer, origin or self._origin)

        self._tools[name] = over

    def tools_over(self, builtins: Iterable[Tool]) -> list[Tool]:
        """These tools, with the extensions' own beside or around them."""
        tools = {tool.name: tool for tool in builtins}
        return list((tools | {n: over(tools.get(n)) for n, over in self._tools.items()}).values())

    def command(self, name: str, description: str, run: Callable[[Session, str], Any]) -> None:
        source = "builtin" if self._origin == "builtin" else "extension"
        self.commands[name] = Command(name, description, run, source)

    async def fire(self, hook: str, session: Session, **event: Any) -> None:
        for handler in self._hooks[hook]:
            await awaited(handler(event, session))

    def publish(self, event: Event, session: Session) -> None:
        for observer in self._observers:
            observer(event, session)

    def check(self, name: str, provider: Provider) -> None:
        for guard in self._guards:
            guard(name, provider)

    def _load(self, package: Path) -> None:
        if not package.is_dir():
            raise DeputyError(f"{package}: no such package folder")
        path = package / "extension.py"
        # A package may bring only agents and skills.
        if path.exists():
            self._origin = str(path)
            try:
                register = runpy.run_path(str(path))["register"]
                if inspect.iscoroutinefunction(register):
                    raise TypeError("`register` must not be async")
                register(self)
            except Exception as error:
                raise DeputyError(f"{path}: could not be loaded: {error!r}") from error
