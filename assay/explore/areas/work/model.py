"""One launch of isolated children, and what must become of their work and of the user's."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

#: The kinds of change that the shipped scenarios make all at once.
USUAL_CHANGES = (
    *("an edit", "a new file", "a hidden file", "a deletion", "a rename", "a rename with an edit"),
    *("a copy", "a new binary file", "a binary edit", "a binary deletion"),
    *("an empty file", "an emptied file", "a new program", "a change of mode"),
    *("a new link", "a changed link", "CRLF line ends", "no final newline"),
    *("trailing whitespace", "text like a patch", "text beyond ASCII", "a name with spaces"),
    *("a name beyond ASCII", "a name like an option", "an edit that .gitignore matches"),
)
#: These trip some runtime up, which would hide whatever shared their scenario.
AWKWARD_CHANGES = ("a file turned link", "text in Latin-1", "a name with quotes", "a large file")
FOLDER_CHANGES = ("a file turned folder", "a folder turned file")
INNER_CHANGES = ("an edit in a nested repository", "an edit in a submodule")

LEFT = ("uncommitted", "staged", "committed", "committed on a new branch")
LEFT_BEHIND = "committed on a branch that it leaves"

CHECKOUTS = (
    *("on the default branch", "on a feature branch", "on a detached HEAD", "in a subfolder"),
    *("in a linked worktree", "in a submodule", "in a shallow clone", "ahead of the remote"),
)

#: The user's unfinished work that leaves the tree clean, and that which does not.
PUT_ASIDE = ("a stash", "an ignored file")
UNCOMMITTED = (
    *("an untracked file", "an unstaged edit", "a staged edit", "a partly staged file"),
    *("a staged new file", "a staged deletion", "a staged rename"),
)

Setting = tuple[str, str]
#: They change what `git diff` and `git status` print.
DISPLAY: tuple[Setting, ...] = (
    ("color.ui", "always"),
    ("diff.noprefix", "true"),
    ("diff.external", "echo"),
    ("core.quotepath", "false"),
    ("status.showUntrackedFiles", "no"),
)
#: They change what a patch holds, or what applying or merging it does.
REWRITING: tuple[Setting, ...] = (
    ("diff.mnemonicPrefix", "true"),
    ("diff.relative", "true"),
    ("diff.default.textconv", "cksum"),
    ("apply.whitespace", "fix"),
    ("merge.ff", "false"),
    ("merge.autoStash", "true"),
)
#: With any of these, a plain `git commit` fails.
NO_SIGNING_KEY: tuple[Setting, ...] = (("commit.gpgsign", "true"), ("gpg.program", "false"))
NO_IDENTITY: tuple[Setting, ...] = (("user.useConfigOnly", "true"), ("user.email", "-"))
FIND_COPIES: Setting = ("diff.renames", "copies")
NO_CONTEXT: Setting = ("diff.context", "0")
AUTOCRLF: Setting = ("core.autocrlf", "true")
#: With that setting, Git itself gives every other kind of text new line ends.
UNCONVERTED_CHANGES = ("a new binary file", "a binary edit", "CRLF line ends")


class Mode(StrEnum):
    #: In whatever form the runtime keeps work.
    KEEP = "apply off"
    KEEP_BRANCH = "branch mode with apply off"
    PATCH = "patch mode"
    BRANCH = "branch mode"

    @property
    def applies(self) -> bool:
        return self in (Mode.PATCH, Mode.BRANCH)


class Ending(StrEnum):
    SUCCESS = "success"
    FAILURE = "a provider's failure"
    GIVING_UP = "giving up"
    INVALID = "an invalid result"
    CANCEL = "a cancel"
    ABORT = "an abort"
    TIME_LIMIT = "the time limit"

    @property
    def is_stop(self) -> bool:
        """Whether it comes from outside, while the child is held."""
        return self in (Ending.CANCEL, Ending.ABORT, Ending.TIME_LIMIT)


class Overlap(StrEnum):
    """What the user does to the first child's files while it works."""

    ELSEWHERE = "edits another line"
    EDIT = "edits the same line"
    COMMIT = "commits the same line"
    CREATE = "creates the same file"
    CREATE_IGNORED = "creates and ignores the same file"


class Fate(Enum):
    APPLIED = auto()
    #: Where the runtime has a good reason to decline, but need not.
    APPLIED_OR_KEPT = auto()
    HANDED_BACK = auto()
    IN_CONFLICT = auto()
    SALVAGED = auto()


NEEDS: dict[Mode | Ending, tuple[str, ...]] = {
    Mode.KEEP_BRANCH: ("isolation-branches",),
    Mode.PATCH: ("isolation-apply", "isolation-patches"),
    Mode.BRANCH: ("isolation-apply", "isolation-branches"),
    Ending.GIVING_UP: ("giving-up",),
    Ending.INVALID: ("result-schemas",),
    Ending.CANCEL: ("background", "cancelling"),
    Ending.TIME_LIMIT: ("time-limit",),
}


@dataclass(frozen=True)
class Worker:
    changes: tuple[str, ...] = USUAL_CHANGES
    left: str = LEFT[0]
    ending: Ending = Ending.SUCCESS


@dataclass(frozen=True)
class Case:
    mode: Mode = Mode.KEEP
    #: One that is stopped from outside works alone.
    workers: tuple[Worker, ...] = (Worker(),)
    checkout: str = CHECKOUTS[0]
    settings: tuple[Setting, ...] = ()
    #: Whether those are the repository's own, and not in ~/.gitconfig.
    settings_are_local: bool = False
    has_refusing_hook: bool = False
    #: The user's unfinished work from before the children start, and from while they work.
    before: tuple[str, ...] = ()
    meanwhile: tuple[str, ...] = ()
    overlap: Overlap | None = None

    @property
    def needs(self) -> frozenset[str]:
        chosen: list[Mode | Ending] = [self.mode, *(worker.ending for worker in self.workers)]
        needs = {"isolation", *(need for each in chosen for need in NEEDS.get(each, ()))}
        is_dirty = not set(self.before).isdisjoint(UNCOMMITTED)
        return frozenset(needs | ({"isolation-uncommitted"} if is_dirty else set()))

    @property
    def hinders_commits(self) -> bool:
        return self.has_refusing_hook or bool({*NO_SIGNING_KEY, *NO_IDENTITY} & {*self.settings})

    def fate_of(self, number: int) -> Fate:
        """What must become of one worker's changes."""
        worker, overlap = self.workers[number], None if number else self.overlap
        # A branch that the child itself has named and left need not be found, only spared.
        if worker.ending is not Ending.SUCCESS or worker.left == LEFT_BEHIND:
            return Fate.SALVAGED
        if not self.mode.applies:
            return Fate.HANDED_BACK
        if overlap not in (None, Overlap.ELSEWHERE):
            return Fate.IN_CONFLICT
        # Git itself would refuse to commit, or to merge into a file with uncommitted edits.
        is_hindered = self.mode is Mode.BRANCH and (self.hinders_commits or overlap)
        return Fate.APPLIED_OR_KEPT if is_hindered else Fate.APPLIED
