"""Whether the thing under test was there. If it was not, a scenario has shown nothing."""

import dataclasses
import json
import os
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import msgspec

from assay.common.text import printable, shorten
from assay.contract import Build
from assay.sandbox import PipeProcess
from assay.stage import Stage
from assay.stage.withholding import placeholders_of

MAX_MESSAGE_CHARACTERS = 600
#: These stay whole in a spoiled copy, so that the runtime finds the same files in it.
MANIFESTS = (".json", ".toml", ".yaml", ".yml")
#: No language takes it.
SPOILED = "<<< ) spoiled ( >>>\n"
_COMPLAINT = re.compile(r"error|fail|warn|invalid|skip|not\b|nothing|unable", re.IGNORECASE)


def not_loaded(stage: Stage) -> str | None:
    """Why an extension, the probe or the package is missing from any launch so far, or None.

    It waits for nothing, and may be asked before or after the target is stopped.
    """
    try:
        problem = _failure(stage) or _absent_extension(stage) or _absent_probe(stage)
    except Exception as error:
        problem = f"the driver could not tell what the target has loaded: {error!r}"
    return problem and _shown(stage, problem)


def _failure(stage: Stage) -> str | None:
    if not stage.driver.can("loaded"):
        return None
    for failure in stage.driver.load_failures(stage.site):
        is_own = _is_the_scenarios_own(stage, failure.path.resolve())
        if not (is_own or failure in stage.provoked_failures):
            return f"{_name(stage, failure.path)} did not load: {failure.message}"
    return None


def _is_the_scenarios_own(stage: Stage, path: Path) -> bool:
    """A step may write a broken extension on purpose, to see what the runtime does with it."""
    driver, sandbox = stage.driver, stage.sandbox
    if driver.can("package_folder") and path.is_relative_to(driver.package_folder(stage.site)):
        return False
    return path.is_relative_to(sandbox.home) or path.is_relative_to(sandbox.repo)


def _absent_extension(stage: Stage) -> str | None:
    driver, folders = stage.driver, list(map(Path, stage.bench.build.extensions))
    if not (folders and driver.can("loaded")):
        return None
    sessions = driver.loaded(stage.site)
    if sessions is None or not (sessions or _came_up(stage)):
        return None
    for folder in folders:
        code = _own(stage, folder, (path for session in sessions for path in session.code))
        if not (code or _own(stage, folder, (path for each in sessions for path in each.other))):
            said = next(_complaints(stage, folder), "the target took nothing from it")
            return f"{_name(stage, folder)} did not load: {said}"
        for entry in driver.declared_entries(folder):
            # The witness speaks only of what is inside the folder.
            inside = Path(os.path.normpath(entry))
            if not entry.exists() or (inside.is_relative_to(folder) and not _holds(inside, code)):
                return f"{_name(stage, entry)} did not load, though the manifest names it"
        if missed := [path for session in sessions for path in code - session.code]:
            return f"{_name(stage, min(missed))} did not load in every session"
    return None


def _own(stage: Stage, folder: Path, paths: Iterable[Path]) -> set[Path]:
    """A folder that is too high may hold the target or another extension, which load anyway."""
    build = stage.bench.build
    others = [stage.sandbox.root, *map(Path, [*build.extensions, *build.parts.values()])]
    if stage.driver.can("probe_path"):
        others.append(stage.driver.probe_path())
    inner = [other for other in others if folder in other.parents]
    return {p for p in paths if p.is_relative_to(folder) and not any(map(p.is_relative_to, inner))}


def _absent_probe(stage: Stage) -> str | None:
    if not (stage.world.probe and _came_up(stage)):
        return None
    log = stage.sandbox.log
    # Only a driver that tells of loading has promised that its probe says this.
    if log.drained("registered") or (log.entries and not stage.driver.can("loaded")):
        return None
    return "the probe did not load: it has reported nothing from inside the target"


def _came_up(stage: Stage) -> bool:
    """Whether there was a session. A target may rightly refuse to start, before any extension."""
    launched = zip(stage.sandbox.processes, stage.sandbox.launches, strict=True)
    return any(request.messages for request in stage.provider.exchanges) or any(
        launch.mode == "rpc"
        and isinstance(process, PipeProcess)
        and process.frames
        and not process.exit_code
        for process, launch in launched
    )


def _holds(folder: Path, paths: set[Path]) -> bool:
    return any(path.is_relative_to(folder) for path in paths)


def _name(stage: Stage, path: Path) -> str:
    """Evidence has one placeholder for all extensions, so the number tells them apart."""
    numbered = enumerate(map(Path, stage.bench.build.extensions), 1)
    for number, folder in sorted(numbered, key=lambda each: each[1], reverse=True):
        if path.is_relative_to(folder):
            return f"extension {number} ({folder.name / path.relative_to(folder)})"
    return f"the extension {path}"


def _shown(stage: Stage, problem: str) -> str:
    text = placeholders_of(stage).apply(problem)
    return shorten(printable(" ".join(text.split())), MAX_MESSAGE_CHARACTERS)


def _complaints(stage: Stage, folder: Path) -> Iterator[str]:
    """The lines of error output and of logs that name a folder and speak of trouble."""
    texts = [each.stderr for each in stage.sandbox.processes if isinstance(each, PipeProcess)]
    texts += [log.read_text(errors="replace") for log in stage.sandbox.home.rglob("*.log")]
    for line in "\n".join(texts).splitlines():
        if str(folder) in line and _COMPLAINT.search(line.replace(str(folder), "")):
            yield line


# For a driver that does not tell what was loaded


def not_shown_to_load(stage: Stage, exercise: Callable[[Stage], None]) -> str | None:
    """Like `not_loaded`, from outside, for a stage on which the exercise has just succeeded.

    It is done again for each extension, with a spoiled copy in that one's place. An extension has
    loaded only if the target treats the two differently.
    """
    if stage.driver.can("loaded") and stage.driver.loaded(stage.site) is not None:
        return None
    for folder in map(Path, stage.bench.build.extensions):
        with tempfile.TemporaryDirectory(dir=stage.bench.scratch) as scratch:
            copy = _spoiled_copy(folder, Path(scratch))
            build = with_in_place_of(stage.bench.build, copy, folder)
            with Stage(dataclasses.replace(stage.bench, build=build)) as spoiled:
                try:
                    exercise(spoiled)
                except Exception:
                    # This target does no work without the extension, and it did work before.
                    continue
                if problem := _likeness(stage, folder, spoiled, copy):
                    return _shown(stage, f"{_name(stage, folder)} {problem}")
    return None


def _likeness(stage: Stage, folder: Path, spoiled: Stage, copy: Path) -> str | None:
    about_copy = {_opening(line, copy) for line in _complaints(spoiled, copy)}
    for line in _complaints(stage, folder):
        if _opening(line, folder) in about_copy:
            return f"did not load: {line}"
    if about_copy:
        return None
    new_words = _words_sent(stage) - _words_sent(spoiled)
    if any(new_words & _words(path.read_text(errors="replace")) for path in _files(folder)):
        return None
    return (
        "is not shown to load: the target does the same with a spoiled copy of it. Either nothing"
        " is taken from the folder, or the driver needs the ability `loaded` to tell"
    )


def _opening(line: str, folder: Path) -> str:
    """A line as far as the file that it names, without the numbers that differ by launch."""
    before, _, after = line.partition(str(folder))
    return re.sub(r"\d+", "", before + after.partition(" ")[0])


def _words_sent(stage: Stage) -> set[str]:
    """Those of the tools and the system prompts, where an extension's own would be."""
    requests = stage.provider.exchanges
    return _words(" ".join(json.dumps(r.tools) + r.text("system", "developer") for r in requests))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\b[^\W\d][\w-]{3,}", text))


def _files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = set(folders) - {"node_modules", ".git"}
        yield from filter(Path.is_file, (Path(parent, name) for name in names))


def _spoiled_copy(folder: Path, parent: Path) -> Path:
    copy = parent / folder.name
    copy.mkdir()
    for path in _files(folder):
        twin = copy / path.relative_to(folder)
        twin.parent.mkdir(parents=True, exist_ok=True)
        twin.write_bytes(path.read_bytes() if path.suffix in MANIFESTS else SPOILED.encode())
    return copy


def with_in_place_of(build: Build, copy: Path, folder: Path) -> Build:
    """A driver may have put the folder into the command when it obtained the build."""
    extensions = tuple(str(copy) if each == str(folder) else each for each in build.extensions)
    whole = re.compile(rf"{re.escape(str(folder))}(?=$|[:,])")
    argv = tuple(whole.sub(lambda _: str(copy), word) for word in build.argv)
    env = {name: whole.sub(lambda _: str(copy), value) for name, value in build.env.items()}
    return msgspec.structs.replace(build, extensions=extensions, argv=argv, env=env)
