"""What an agent file declares, in the words of any runtime and however it is spelt."""

import difflib
import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from assay.check.finding import Subject
from assay.common.errors import InputError
from assay.common.headers import Document, Entry, listed, read_document
from assay.contract.inspection import BaseInspector

#: By meaning, the keys that runtimes have for it: in lower case, without `-` and `_`.
VOCABULARY = {
    "model": ("model",),
    "effort": (
        "effort",
        "thinking",
        "thinkinglevel",
        "reasoningeffort",
        "modelreasoningeffort",
        "variant",
    ),
    "allowed": ("tools", "allowedtools", "allowtools"),
    "denied": ("disallowedtools", "excludetools", "deniedtools", "blockedtools", "disabledtools"),
    "rules": ("permission", "permissions"),
    "mode": ("permissionmode", "sandboxmode"),
    "read-only": ("readonly",),
    "spawns": ("spawns", "allowedagents"),
    "nests": ("allownestedsubagents",),
    "skills": ("skills", "skill", "autoloadskills"),
    "turns": ("maxturns", "maxsteps", "steps"),
    "isolation": ("isolation",),
    "hooks": ("hooks",),
    "servers": ("mcpservers",),
}
_MEANINGS = {key: meaning for meaning, keys in VOCABULARY.items() for key in keys}
#: Keys of their own, which only look like slips.
_NO_SLIPS = (
    "mode",
    "modes",
    "module",
    "models",
    "spawn",
    "spawnedby",
    "toolset",
    "toolsets",
    "step",
)
DELEGATION_TOOLS = ("task", "agent", "subagent")


@dataclass(frozen=True)
class AgentFile:
    #: Relative to the checked folder.
    file: str
    name: str
    #: What a model calls it.
    id: str
    document: Document
    #: Whether another program plays it, which a check must not start.
    is_program: bool = False

    @cached_property
    def _meanings(self) -> list[tuple[str | None, Entry]]:
        last = {entry.key: entry for entry in self.document.entries}
        return [(meaning_of(key), entry) for key, entry in last.items()]

    def declaring(self, meaning: str) -> list[Entry]:
        return [entry for meant, entry in self._meanings if meant == meaning]

    def line_of(self, *meanings: str) -> int:
        """Of the first of these that the file declares; otherwise of its name."""
        entries = [entry for each in meanings for entry in self.declaring(each)]
        entries += [entry for entry in self.document.entries if entry.key == "name"]
        return entries[0].line if entries else 1

    @property
    def spawn_lists(self) -> list[tuple[Entry, list[str]]]:
        """Each key that says whom it may start, also as `Agent(a, b)` among its tools."""
        lists = [(entry, listed(entry.value or None)) for entry in self.declaring("spawns")]
        for entry in self.declaring("allowed"):
            tools = [split_rule(each) for each in tools_in(entry.value)]
            inner = [rule for tool, rule in tools if tool.lower() in DELEGATION_TOOLS]
            if inner and all(inner):
                lists.append((entry, listed(inner)))
        return lists

    @property
    def turn_limit(self) -> int | None:
        limits = [turns_of(entry) for entry in self.declaring("turns")]
        return max(filter(None, limits), default=None)


@dataclass(frozen=True)
class Skill:
    name: str
    text: str
    #: Whether only the user may call it up.
    is_manual: bool


def meaning_of(key: str) -> str | None:
    plain = re.sub("[-_ ]", "", key.lower())
    if plain in _NO_SLIPS:
        return None
    close = difflib.get_close_matches(plain, _MEANINGS, n=1, cutoff=0.8)
    # A longer key that holds a known one, such as `requiredSkills`, is another key.
    return _MEANINGS[close[0]] if close and abs(len(close[0]) - len(plain)) <= 2 else None


def tools_in(value: object) -> list[str]:
    """Like `listed`. Claude Code also takes a space between two tools."""
    tool = r"[^\s;(]+(?:\s*\((?:[^()]|\([^()]*\))*\)?)?"
    return [name for each in listed(value) for name in re.findall(tool, each)]


def is_meant_as(value: object, *words: str) -> bool:
    """In any letter case, and with a slip."""
    text = str(value).lower()
    is_close = difflib.get_close_matches(text, [each.lower() for each in words], cutoff=0.85)
    return bool(is_close) or any(sorted(text) == sorted(each.lower()) for each in words)


def split_rule(entry: str) -> tuple[str, str | None]:
    """`Bash(git:*)` as the tool and what it is limited to."""
    tool, bracket, rest = entry.partition("(")
    rule = rest.removesuffix(")").strip()
    return tool.strip(), rule if bracket and rule not in ("", "*") else None


def turns_of(entry: Entry) -> int | None:
    return int(str(entry.value)) if re.fullmatch(r"[1-9][0-9]{0,8}", str(entry.value)) else None


def ignored(key: str, inspector: BaseInspector) -> str | None:
    """Words for a key that the runtime does not read, with the one that it does."""
    if inspector.reads(key):
        return None
    own = [each for each in inspector.keys if meaning_of(each) == meaning_of(key)]
    return f"this runtime does not read `{key}`" + (f"; its key is `{own[0]}`" if own else "")


def read_agents(subject: Subject, inspector: BaseInspector) -> list[AgentFile]:
    agents: dict[tuple[Path, str], AgentFile] = {}
    for path, in_package in subject.files.items():
        if inspector.is_switched_off(document := _read(path)):
            continue
        name = " ".join(str(document.get("name") or path.stem).split())
        package = subject.folder if in_package else None
        called = inspector.agent_id(name, document, path, package)
        file = path.relative_to(subject.folder).as_posix()
        is_program = any(document.get(key) for key in inspector.program_keys)
        agent = AgentFile(_as_text(file), _as_text(name), _as_text(called), document, is_program)
        # A link to a file is no rival of that file.
        agents.setdefault((Path(os.path.realpath(path)), called), agent)
    return list(agents.values())


def read_skills(subject: Subject, inspector: BaseInspector) -> dict[str, Skill]:
    """By the name of its folder."""
    # Those that come later win, and the runtime's own folder is the likeliest.
    root = subject.folder
    folders = (*root.glob(".*/skills"), root / "skills", root / inspector.project_folder / "skills")
    skills = {}
    for path in (path for folder in folders for path in sorted(folder.glob("**/SKILL.md"))):
        document = _read(path)
        name, is_manual = document.get("name"), document.get("disable-model-invocation") is True
        skills[path.parent.name] = Skill(str(name or path.parent.name), document.text, is_manual)
    return skills


def _read(path: Path) -> Document:
    try:
        return read_document(path)
    except InputError as error:
        return Document((), "", ((str(error).removeprefix(f"{path}: "), 1),))


def _as_text(name: str) -> str:
    """A file's name need not be UTF-8, and JSON must be."""
    return name.encode(errors="replace").decode()
