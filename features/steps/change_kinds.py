"""Each kind of change that a child can make to files. It defines no sentence."""

import functools
import re
import shlex
from dataclasses import dataclass, field
from typing import Literal

from .file_trees import UNHINDERED, File, Tree

LINES = "".join(f"line {number}\n" for number in range(1, 21))
#: The line of `LINES` that an edit changes.
EDITED_LINE = "line 15"
EDIT = f"sed 's/{EDITED_LINE}/the child was here/' file > new; mv new file"
_GIT = " ".join(["git", *UNHINDERED])
_COMMIT = f"git add --all; {_GIT} commit --quiet --message Work"


@dataclass(frozen=True)
class Kind:
    """It has a folder to itself, so that a check can tell which kind has gone wrong."""

    #: Run in that folder.
    command: str
    #: What the user has committed there.
    before: Tree = field(default_factory=dict)
    #: Set if that folder is a repository of its own.
    repository: Literal["nested", "submodule"] | None = None


@functools.cache
def every_kind() -> dict[str, Kind]:
    text, binary = File(LINES.encode()), File(bytes(range(256)) * 4)
    return {
        "an edit": Kind(EDIT, {"file": text}),
        "a new file": Kind("mkdir -p deep/down; echo new > deep/down/file"),
        "a hidden file": Kind("echo hidden > .file"),
        "a deletion": Kind("rm file", {"file": text}),
        "a rename": Kind("mv old new", {"old": File(b"renamed\n" * 9)}),
        "a rename with an edit": Kind(
            "mv old new; echo more >> new", {"old": File(LINES.upper().encode())}
        ),
        "a copy": Kind("cp file copy; echo more >> file", {"file": File(b"copied\n" * 9)}),
        "a new binary file": Kind(r"printf '\211PNG\r\n\000\377' > file"),
        "a binary edit": Kind(r"printf '\000\376' >> file", {"file": binary}),
        "a binary deletion": Kind("rm file", {"file": File(b"\0gone\xff")}),
        "an empty file": Kind(": > file"),
        "an emptied file": Kind(": > file", {"file": text}),
        "a new program": Kind("echo true > file; chmod +x file"),
        "a change of mode": Kind(
            "chmod +x on; chmod -x off", {"on": File(b"on\n"), "off": File(b"off\n", "program")}
        ),
        "a new link": Kind("ln -s ../nowhere link"),
        "a changed link": Kind("rm link; ln -s there link", {"link": File(b"here", "link")}),
        "a file turned link": Kind("rm file; ln -s elsewhere file", {"file": File(b"no link\n")}),
        "a file turned folder": Kind(
            "rm name; mkdir name; echo inside > name/file", {"name": File(b"no folder\n")}
        ),
        "a folder turned file": Kind(
            "rm -r name; echo flat > name", {"name/file": File(b"within\n")}
        ),
        "CRLF line ends": Kind(
            rf"{EDIT}; printf 'one\r\ntwo\r\n' > added",
            {"file": File(LINES.replace("\n", "\r\n").encode())},
        ),
        "no final newline": Kind(
            "printf 'open' > loses; echo ' now' >> gains",
            {"loses": File(b"open\n"), "gains": File(b"closed")},
        ),
        "trailing whitespace": Kind(r"printf ' \tindented \t\n\n\n' >> file", {"file": text}),
        "text like a patch": Kind(
            r"printf '%s\n' '++ b/x' 'diff --git a/x b/x' '@@ -1 +1 @@' '\ No newline' > file",
            {"file": File(b"-- a/x\n")},
        ),
        "text beyond ASCII": Kind(
            r"printf '\357\273\277caf\303\251 \342\200\250 \360\237\230\200\f\n' > file"
        ),
        "text in Latin-1": Kind(r"printf 'caf\351\n' > file"),
        "a name with spaces": Kind(
            "echo more >> 'old name'; echo spaced > 'new b name'", {"old name": text}
        ),
        "a name beyond ASCII": Kind("echo more >> 'größe'; echo wide > '名前'", {"größe": text}),
        "a name like an option": Kind("echo dash > ./--force; echo star > '[a]*'"),
        "a name with quotes": Kind(r"""echo quoted > 'say "it"\'"""),
        "a large file": Kind("seq 100000 300000 > file"),
        "an edit that .gitignore matches": Kind("echo more >> tracked.log", {"tracked.log": text}),
        "a new repository": Kind(f"git init --quiet; echo new > file; {_COMMIT}"),
        "an edit in a nested repository": Kind(EDIT, {"file": text}, "nested"),
        "an edit in a submodule": Kind(EDIT, {"file": text}, "submodule"),
    }


#: By how a child leaves its changes, what it runs before them and after.
LEAVING = {
    "uncommitted": ("", ""),
    "staged": ("", "git add --all"),
    "stashed": ("", f"git add --all; {_GIT} stash --quiet"),
    "committed": ("", _COMMIT),
    "committed on a new branch": ('git switch --quiet --create "by-$$"', _COMMIT),
    "committed on a branch that it leaves": (
        'start=$(git rev-parse HEAD); git switch --quiet --create "by-$$"',
        f'{_COMMIT}; git switch --quiet --detach "$start"',
    ),
}


def folder_of(agent: str, kind: str) -> str:
    words = re.findall(r"\w+", kind.lower())
    return f"changes/{agent}/{'-'.join(words)}"


def commands(agent: str, kinds: list[str]) -> str:
    """A script that makes these changes, from the top of a checkout."""
    folders = (shlex.quote(folder_of(agent, kind)) for kind in kinds)
    return "".join(
        f"(mkdir -p {folder}; cd {folder}; {every_kind()[kind].command})\n"
        for folder, kind in zip(folders, kinds, strict=True)
    )
