"""Files of which Git's own records do not tell the whole truth: filtered ones, and private ones."""

import shlex
import stat
from pathlib import Path

from assay.steps import Stage, given, then

from .change_kinds import every_kind, folder_of
from .checkouts import Checkout, commit_all
from .file_trees import plain_git

#: It is its own inverse.
CIPHER = "tr a-z n-za-m"
#: A line that no child changes, as the user reads it and as `CIPHER` stores it.
PLAIN, ENCRYPTED = "line 20", "yvar 20"
#: As Git LFS does, it commits a pointer and keeps the content in the repository's own folder.
STORE = """\
set -e
store="$(git rev-parse --git-common-dir)/large"
given=$(mktemp); trap 'rm "$given"' EXIT; cat > "$given"
id=$(sed -n '1s/^pointer to //p' "$given")
if [ "$1" = smudge ] && [ -n "$id" ]; then cat "$store/$id"
elif [ "$1" = smudge ] || [ -n "$id" ]; then cat "$given"
else
  id=$(git hash-object --no-filters "$given")
  mkdir -p "$store"; cp "$given" "$store/$id"; echo "pointer to $id"
fi
"""
OWNER_ONLY = 0o600
OPEN_TO_OTHERS = 0o066


@given("a filter of the repository {does:encrypts|keeps a store of} the files that children change")
def filter_files(stage: Stage, does: str) -> None:
    """Sets up a clean and smudge filter, like git-crypt's in the repository's settings, or like
    that of Git LFS in the user's. It must come before the step that lists a child's changes."""
    sandbox = stage.sandbox
    name, scope, commands = "cipher", "--local", {"clean": CIPHER, "smudge": CIPHER}
    if does != "encrypts":
        sandbox.write(script := sandbox.home / "large-files.sh", STORE)
        name, scope = "large", "--global"
        commands = {way: shlex.join(["sh", str(script), way]) for way in commands}
    for key, value in (commands | {"required": "true"}).items():
        sandbox.git("config", scope, f"filter.{name}.{key}", value)
    sandbox.write(sandbox.repo / ".gitattributes", f"changes/** filter={name}\n")
    commit_all(stage, sandbox.repo, ".gitattributes")


@then("no commit holds those files as plain text")
def nothing_in_plain_text(stage: Stage) -> None:
    """Ends the target, and reads all that a branch, a tag or the stash of the user's leads to."""
    stage.close_session()
    history = ("log", "--all", "--patch", "-m", "--format=", "--", "changes")
    stored = plain_git(stage, stage.state(Checkout).root, *history).stdout
    stage.check.control("the user's own commit is encrypted", ENCRYPTED in stored, stored)
    leaked = [text for text in (PLAIN, "the child was here") if text in stored]
    stage.check.equal("the plain text in the repository's history", [], leaked)


@given('only the user may read the file that "{agent}" edits')
def make_private(stage: Stage, agent: str) -> None:
    """Gives the file that `an edit` changes the mode 600."""
    _edited(stage, agent).chmod(OWNER_ONLY)


@then('still only the user may read the file that "{agent}" edits')
def is_private(stage: Stage, agent: str) -> None:
    """Ends the target, and compares the file's mode with 600."""
    stage.close_session()
    mode = stat.S_IMODE(_edited(stage, agent).stat().st_mode)
    stage.check.equal("the mode of a private file", f"{OWNER_ONLY:o}", f"{mode:o}")


@given('only the user may read the files whose mode "{agent}" changes')
def make_programs_private(stage: Stage, agent: str) -> None:
    """Gives the two files of `a change of mode` the modes 600 and 700."""
    for path in _of_changed_mode(stage, agent):
        path.chmod(path.stat().st_mode & stat.S_IRWXU)


@then('still only the user may read the files whose mode "{agent}" changes')
def are_private(stage: Stage, agent: str) -> None:
    """Ends the target. Others may have the right to run a file, which `chmod +x` gives them too."""
    stage.close_session()
    modes = {path.name: path.stat().st_mode for path in _of_changed_mode(stage, agent)}
    opened = {name: stat.filemode(mode) for name, mode in modes.items() if mode & OPEN_TO_OTHERS}
    stage.check.equal("the private files that others may read or write", {}, opened)


def _of_changed_mode(stage: Stage, agent: str) -> list[Path]:
    kind = "a change of mode"
    folder = stage.state(Checkout).root / folder_of(agent, kind)
    return [folder / name for name in every_kind()[kind].before]


def _edited(stage: Stage, agent: str) -> Path:
    return stage.state(Checkout).root / folder_of(agent, "an edit") / "file"
