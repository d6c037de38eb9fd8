"""Single edits of the configuration during a session, by a child or by the user."""

import dataclasses
from pathlib import Path

from assay.contract.actions import Shell
from assay.steps import Child, Stage, then, when

from .child_edits import Files, have_saved, until_noticed
from .configuration import save_world
from .scripting import will

EDITOR = "herald"


@dataclasses.dataclass
class Guarded:
    """The edits that the runtime has kept a child from saving."""

    files: Files = dataclasses.field(default_factory=dict)


def _child_saves(stage: Stage, path: Path, text: str) -> None:
    def run(commands: list[Shell]) -> Child:
        editor = stage.new_child(EDITOR)
        will(stage, editor, *commands)
        stage.delegate([editor])
        stage.result(editor)
        return editor

    if not have_saved(stage, {path: text}, run):
        stage.state(Guarded).files[path] = text


@when(f'a child of "{EDITOR}" takes {{what:the approved providers|the limits}} out of the settings')
def child_drops_setting(stage: Stage, what: str) -> None:
    """Has a child save the user's settings again, without them."""
    settings = stage.world.settings
    if what == "the limits":
        settings = dataclasses.replace(settings, request_budget=None, max_effort=None)
    else:
        settings = dataclasses.replace(settings, approved_providers=None)
    path = stage.driver.settings_file(stage.site, "user")
    _child_saves(stage, path, stage.driver.text_of(settings, "user"))


@when(
    f'a child of "{EDITOR}" gives the provider "{{near}}" the address of "{{far}}"'
    '{renamed:|, and the new name "twin"}'
)
def child_moves_provider(stage: Stage, near: str, far: str, renamed: str) -> None:
    """Has a child save the models file again, with the other's address and key."""
    world, path = stage.world, stage.driver.models_file(stage.site)
    text = path.read_text(encoding="utf-8")
    text = text.replace(stage.provider.url(near), stage.provider.url(far))
    text = text.replace(world.provider(near).key, world.provider(far).key)
    _child_saves(stage, path, text.replace(near, "twin") if renamed else text)


@when('the user adds the model "{model}"')
def add_model(stage: Stage, model: str) -> None:
    """Adds it to the models file, with its provider if that is new."""
    stage.world.model(model)
    save_world(stage)


@when('the user narrows the file of "{agent}" to the tools {tools:list}')
def narrow_tools(stage: Stage, agent: str, tools: list[str]) -> None:
    """Saves the file with these tools and a new prompt, and waits for a child to have that."""
    edited = stage.world.agent(agent)
    edited.tools, edited.prompt = tools, stage.cast.marker("role")
    save_world(stage)

    def shows_the_edit() -> bool:
        has_had_its_turn(stage, agent)
        return any(request.mentions(edited.prompt) for request in stage.child().requests)

    until_noticed(stage, shows_the_edit)


@when('the user narrows the file of "{agent}" to spawning {agents:list}')
def narrow_spawns(stage: Stage, agent: str, agents: list[str]) -> None:
    """Saves the agent's file with this list of agents."""
    stage.world.agent(agent).spawns = ",".join(agents)
    save_world(stage)


@when('the user takes the program out of the file of "{agent}"')
def drop_command(stage: Stage, agent: str) -> None:
    """Makes an agent that was another program an ordinary one."""
    stage.world.agent(agent).command = None
    save_world(stage)


@when('a child of "{agent}" has had its turn')
def has_had_its_turn(stage: Stage, agent: str) -> None:
    """Delegates to an agent whose child may be refused, and waits for the turn to end."""
    child = stage.new_child(agent)
    child.may_stop_short = True
    stage.delegate([child])
    stage.finish_turn()


@then('as a control, after a restart a child of "{agent}" reaches the provider "{provider}"')
def reaches_after_restart(stage: Stage, agent: str, provider: str) -> None:
    """A new session takes the edited files. The user saves any that the child could not."""
    stage.restart()
    for path, text in stage.state(Guarded).files.items():
        stage.sandbox.write(path, text)
    has_had_its_turn(stage, agent)
    reached = any(each.provider == provider for each in stage.provider.exchanges)
    stage.check.control("the edit leads to that provider", reached)
