"""Whether the package and all that it brings have loaded."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from assay.check.comparison import About, Comparison
from assay.check.copies import Server
from assay.check.finding import Subject
from assay.check.launches import Sighting
from assay.common.errors import InputError
from assay.common.files import read_text
from assay.contract.inspection import Trouble

_MANIFESTS = (".claude-plugin/plugin.json", "gemini-extension.json", "package.json", "extension.py")
_WITH_HOOKS = ("hooks/hooks.json", ".claude/settings.json", ".claude/settings.local.json")
_OWN_HOME = "$SANDBOX/home/"
_DENIALS = {"loads": "it does not load", "has": "a hook cannot run", "starts": "it does not start"}
#: Frames of a stack trace, tags, lists of all agents, and a file that is quoted whole.
_NOISE = re.compile(
    r"^\s+at .*|</?[\w-]+( [^<>]*)?>|\bAvailable( agents)?:.*|^Run fan-out.*|^Mission: .*"
    r"|(?s:(?<=\.md)\n.*|^Effective cwd: .*)",
    re.MULTILINE,
)


def brief(said: str) -> str:
    """A runtime's words, without what only makes them long."""
    return " ".join(_NOISE.sub(" ", said).split())


class Loading:
    def __init__(
        self, subject: Subject, copy: Path, sightings: Sequence[Sighting], configs: Sequence[str]
    ) -> None:
        self._configs = [os.path.relpath(each, subject.folder) for each in configs]
        self._subject, self._copy, self._sightings = subject, copy, sightings
        self._agent_files = [path.relative_to(subject.folder).as_posix() for path in subject.files]
        #: Each trouble once, with the user's file that it is about.
        self.troubles = {
            (
                self._file(trouble.path, each),
                trouble.kind,
                trouble.name,
                brief(each.clean(trouble.message)),
            )
            for each in sightings
            for trouble in each.troubles
        }
        #: What could not be seen.
        self.unseen: list[str] = []

    def _file(self, path: Path | None, sighting: Sighting) -> str | None:
        inside = (
            root for root in (self._copy, sighting.repo) if path and path.is_relative_to(root)
        )
        return next((path.relative_to(root).as_posix() for root in inside if path), None)

    def of_file(self, file: str) -> list[Trouble]:
        own = sorted((each for each in self.troubles if each[0] == file), key=str)
        return [Trouble(kind, message, name=name) for _, kind, name, message in own]

    @property
    def main_file(self) -> str:
        """Where a fault of the whole is shown."""
        there = (each for each in _MANIFESTS if (self._subject.folder / each).is_file())
        return (
            next(there, self._agent_files[0]) if self._subject.is_package else self._agent_files[0]
        )

    def failures(self) -> list[Comparison]:
        """Of what is no agent file and no server."""
        by_file: dict[tuple[str, str], list[tuple[int, str]]] = {}
        for file, kind, _, message in sorted(self.troubles, key=str):
            if kind == "hook" and _OWN_HOME in message:
                self.unseen.append("A hook that needs a file in your home.")
            elif kind == "hook":
                file, line = self._hook_place(message)
                by_file.setdefault((file, "has hooks that can run"), []).append((line, message))
            elif file is None and kind == "file" and self._configs:
                # The runtime was given those files as one.
                by_file.setdefault((self._configs[0], "loads"), []).append((1, message))
            elif file is None and kind != "server":
                self.unseen.append(f"What lies outside the folder. The runtime said: {message}")
            elif file and not (file.lower().endswith(".md") or file in self._agent_files):
                named = re.search(r"(?:\bline |\()(\d+)(?::\d+\)|\b(?![:)]))", message)
                key = re.match(r"(?:\w+\.)*(\w+): ", message)
                line = int(named[1]) if named else (key and self._line(file, key[1])) or 1
                file = self.main_file if file == "." else file
                by_file.setdefault((file, "loads"), []).append((line, message))
        found = [_failure(file, claim, said) for (file, claim), said in by_file.items()]
        absence = next(filter(None, (each.absence for each in self._sightings)), None)
        is_explained = any(claim == "loads" for _, claim in by_file)
        if absence and not (is_explained or any(each[1] == "extension" for each in self.troubles)):
            found.append(_failure(self.main_file, "loads", [(1, absence)]))
        return found

    def of_servers(self, servers: Sequence[Server]) -> Iterator[Comparison]:
        requests = (request for each in self._sightings for request in each.exchanges)
        tools = {_words(tool) for request in requests for tool in request.tools if "mcp" in tool}
        failed = {name for _, kind, name, _ in self.troubles if kind == "server" and name}
        for name in sorted(failed - {each.name for each in servers}):
            self.unseen.append(f"The MCP server {name}, which did not start here.")
        for server in {(each.name, each.file): each for each in servers}.values():
            said = sorted(each[3] for each in self.troubles if each[1:3] == ("server", server.name))
            has_tools = not said and any(_words(server.name) in tool for tool in tools)
            claim, line = (
                f"starts the MCP server {server.name}",
                self._line(server.file, server.name),
            )
            if has_tools:
                seen = "its tools are offered"
                yield Comparison(About.LOADING, claim, server.file, line or 1, "a server", seen)
            elif said and (not server.needs_the_world or _lacks_its_code(server, said)):
                yield _failure(server.file, claim, [(line or 1, each) for each in reversed(said)])
            elif server.needs_the_world:
                self.unseen.append(
                    f"The MCP server {server.name}, which needs the network or keys."
                )
            else:
                self.unseen.append(f"The MCP server {server.name}, of which no tool was offered.")

    def _hook_place(self, message: str) -> tuple[str, int]:
        """The runtime does not say where a hook is set, but its error names the program."""
        said = message.partition("stderr")[2]
        names = re.findall(r"[\w.-]+(?=: (?:command )?not found)|[\w-]+\.\w+", said)
        files = [each for each in _WITH_HOOKS if (self._subject.folder / each).is_file()]
        event = re.findall(r"\((\w+)\)", message)[:1]
        for name in [*sorted(names, key=lambda each: ("." not in each, -len(each))), *event]:
            for file in (*files, self.main_file, *self._agent_files) if len(name) > 3 else ():
                if line := self._line(file, name):
                    return file, line
        return next(iter(files), self.main_file), 1

    def _line(self, file: str, word: str) -> int | None:
        try:
            lines = read_text(self._subject.folder / file).split("\n")
        except InputError:
            return None
        whole = re.compile(rf"(?<![\w-]){re.escape(word)}(?![\w-])")
        return next((n for n, line in enumerate(lines, 1) if whole.search(line)), None)


def _lacks_its_code(server: Server, said: Sequence[str]) -> bool:
    """No key and no address would have helped it."""
    pattern = "Cannot find (module|package)|can't open file|SyntaxError|ModuleNotFoundError"
    return not server.fetches and any(re.search(pattern, each) for each in said)


def _failure(file: str, claim: str, said: Sequence[tuple[int, str]]) -> Comparison:
    words = "; ".join(dict.fromkeys(message for _, message in said))
    wrong = _DENIALS[claim.partition(" ")[0]]
    return Comparison(
        About.LOADING, claim, file, said[0][0], f"that it {claim}", wrong, wrong, words
    )


def _words(name: str) -> str:
    """So that `git` is not found in `github`. OMP drops the digits of a name."""
    return f" {' '.join(re.findall('[a-z]+', name.lower()))} "
