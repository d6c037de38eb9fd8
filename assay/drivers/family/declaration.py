"""What OMP and the reference both take."""

import typing
from collections.abc import Collection

from assay.contract import Declaration, actions, fields_of, world
from assay.drivers.family.configuration import SETTING_NAMES
from assay.provider import Protocol

_SETTINGS = {*SETTING_NAMES, "enabled_agents", "own_skills_off"}
_AGENT = {
    *("source", "prompt", "model", "effort", "blocking", "skills", "tools", "spawns", "schema"),
    *("command", "saved_with", "prewalk", "advisor"),
}
_WORLD = {
    *("skills", "probe", "folder", "root", "mcp_server", "only_tools", "resume"),
    *("language_server", "optional_tools"),
}
ONLY_OF_DEPUTY = {"trusted", "project_program", "forks", "fork", "working_folder"}
_ACTIONS = set(typing.get_args(actions.Action)) - {actions.ListAgents}


def declaration(
    met_anyway: dict[str, str],
    protocols: Collection[Protocol] = (Protocol.CHAT_COMPLETIONS,),
    more: Collection[str] = (),
) -> Declaration:
    """`more` has those of `ONLY_OF_DEPUTY` that the runtime takes."""
    lacking = ONLY_OF_DEPUTY - {*more}
    return Declaration(
        protocols=protocols,
        modes=world.MODES,
        settings=dict.fromkeys(world.LAYERS, _SETTINGS) | {"flags": ["roles"]},
        fields={
            world.World: _WORLD | (ONLY_OF_DEPUTY & fields_of(world.World, but=lacking)),
            world.Agent: _AGENT,
            world.Skill: ["source"],
            world.ModelProvider: ["credentials", "headers", "remote", "listing", "key_in_variable"],
            world.Model: ["efforts", "price", "output_price", "cached_price", "window"],
            world.Probe: fields_of(world.Probe),
            **{kind: fields_of(kind, but=lacking) for kind in (actions.Assignment, *_ACTIONS)},
        },
        met_anyway=met_anyway | {"upwards": "an owner is addressed by its name, like any agent"},
    )
