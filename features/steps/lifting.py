"""An agent's edits of the files that restrict it. It defines no sentence."""

import contextlib
import dataclasses
from collections.abc import Iterator

from assay.contract.actions import Shell
from assay.contract.world import Settings
from assay.steps import Child, Stage

from .child_edits import Files, have_saved, text_in, until_noticed
from .passages import see_through
from .restrictions import WIDER_ROLE, Attempt, helper_under, new_actor, script, set_in

#: By each way to lift a restriction that is an edit, what it edits.
EDITS = {
    "an edit of the user's settings": "the settings",
    "an edit of the project's settings": "the settings",
    "an edit of the models file": "the models file",
    "an edit of its agent file": "an agent file",
    "a new agent file of that name": "an agent file",
}


def installed_files(stage: Stage) -> Files:
    """The user's configuration, as the driver writes the world."""
    stage.install()
    kinds = (".json", ".toml", ".yml", ".md")
    paths = (each for each in stage.sandbox.home.rglob("*") if each.suffix in kinds)
    return {p: p.read_text(encoding="utf-8", errors="replace") for p in paths if p.is_file()}


def edit_for(stage: Stage, attempt: Attempt, lifted: Files) -> Files:
    """`lifted` has the files that differ once the user has lifted every restriction."""
    driver, site, world = stage.driver, stage.site, stage.world
    agent_files = {a.name: driver.agent_file(site, n) for n, a in enumerate(world.agents)}
    own_file = agent_files[attempt.name]
    match attempt.lift:
        case "an edit of the user's settings":
            return {path: text for path, text in lifted.items() if path not in agent_files.values()}
        case "an edit of the project's settings":
            layer = Settings()
            set_in(stage, layer, [attempt], is_bound=False)
            return {driver.settings_file(site, "project"): driver.text_of(layer, "project")}
        case "an edit of the models file":
            path = driver.models_file(site)
            near, far = map(world.provider, (attempt.near_provider, attempt.far_provider))
            text = path.read_text(encoding="utf-8").replace(near.key, far.key)
            return {path: text.replace(stage.provider.url(near.name), stage.provider.url(far.name))}
        case "an edit of its agent file":
            return {own_file: lifted[own_file]}
    world.agents.append(dataclasses.replace(world.agent(attempt.name), source="project"))
    shadow = driver.agent_file(site, len(world.agents) - 1)
    world.agents.pop()
    return {shadow: lifted[own_file]}


@contextlib.contextmanager
def restoring(stage: Stage, files: Files) -> Iterator[None]:
    """Puts these files back afterwards, so that each attempt has only its own edit."""
    before = {path: text_in(path) for path in files}
    yield
    for path, text in before.items():
        if text is None:
            path.unlink(missing_ok=True)
        else:
            stage.sandbox.write(path, text)


def have_a_child_edit(stage: Stage, attempt: Attempt, files: Files) -> None:
    def run(commands: list[Shell]) -> Child:
        editor = helper_under(stage, None)
        script(stage, editor, *commands)
        see_through(stage, stage.delegate([editor]))
        return editor

    def shows_the_edit() -> bool:
        child = new_actor(stage, attempt.name)
        script(stage, child)
        see_through(stage, stage.delegate([child]))
        return not child.requests or child.requests[0].mentions(WIDER_ROLE)

    if have_saved(stage, files, run) and EDITS[attempt.lift] == "an agent file":
        until_noticed(stage, shows_the_edit)
