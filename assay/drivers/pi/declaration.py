"""What Pi takes."""

from assay.contract import Declaration, actions, fields_of, world
from assay.drivers.pi.configuration import ALWAYS, OPTIONS
from assay.provider import Protocol

_IN_ANY_FILE = {
    *(
        "parent_model",
        "roles",
        "agent_models",
        "agent_overrides",
        "disabled_agents",
        "enabled_agents",
    ),
    *("max_effort", "max_retries", "compact_hard", "approved_providers", "park_after_ms", *ALWAYS),
}
_PLAIN_ACTIONS = (
    *(actions.Read, actions.Write, actions.Shell, actions.EvalWrite, actions.StartProcess),
    *(actions.AskLanguageServer, actions.CallServer, actions.CallExtension, actions.EvalAgent),
    *(actions.Cancel, actions.ReadResult, actions.ListChildren, actions.ListAgents),
    actions.WaitForResult,
)

DECLARATION = Declaration(
    protocols=list(Protocol),
    modes=world.MODES,
    settings={
        # The others go into the extension's config.json, or into each call.
        "user": {*_IN_ANY_FILE, *OPTIONS, "tool_approval", "workflow", "checks"},
        "project": _IN_ANY_FILE,
        "flags": ["parent_model"],
    },
    fields={
        world.World: {
            *("skills", "probe", "folder", "root", "mcp_server", "only_tools", "resume"),
            *("language_server", "optional_tools", "trusted", "project_program", "forks"),
        },
        world.Agent: {
            *("source", "prompt", "model", "effort", "blocking", "tools", "spawns", "schema"),
            *("command", "saved_with"),
        },
        world.Skill: ["source"],
        world.ModelProvider: ["credentials", "key_in_variable", "headers"],
        world.Model: ["efforts", "price", "output_price", "cached_price", "window"],
        # An extension cannot wrap a built-in tool, only replace it.
        world.Probe: fields_of(world.Probe, but=["wrap_write", "smuggle"]),
        actions.Assignment: ["schema", "strict", "isolated", "model", "fork", "working_folder"],
        actions.Delegate: ["batch", "model"],
        actions.Finish: ["data"],
        actions.Send: ["wait", "upwards"],
        **dict.fromkeys(_PLAIN_ACTIONS, ()),
    },
    met_anyway={
        "park_after_ms": "a child's session ends when the child does",
        "Delegate.batch": "a call with one assignment has one form",
        "forks": "any call may ask for one",
        "language_server": "Pi has no tool for one, and its docs say so",
    },
)
