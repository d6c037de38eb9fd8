"""What Claude Code takes."""

from assay.contract import Declaration, actions, world
from assay.drivers.claude_code.configuration import ALWAYS, VARIABLES
from assay.provider import Protocol

_IN_ANY_FILE = {
    *("parent_model", "roles", "fallback_chains", "max_effort", "ignored_skills", "tool_approval"),
    *("disabled_agents", "enabled_agents", *VARIABLES, *ALWAYS),
}
_PLAIN_ACTIONS = (
    *(actions.Read, actions.Write, actions.Shell, actions.StartProcess, actions.CallServer),
    *(actions.Delegate, actions.Cancel, actions.Send, actions.ListChildren, actions.ReadResult),
    *(actions.AskLanguageServer, actions.CallExtension),
)

DECLARATION = Declaration(
    protocols=[Protocol.ANTHROPIC_MESSAGES],
    modes=["rpc", "print", "terminal"],
    settings={
        # The others go into each call, or each agent's file.
        "user": {*_IN_ANY_FILE, "background", "request_budget", "compact_hard", "park_after_ms"},
        "project": _IN_ANY_FILE,
        "first overlay": _IN_ANY_FILE,
        "flags": ["parent_model"],
    },
    fields={
        world.World: {
            *("skills", "probe", "folder", "root", "mcp_server", "only_tools", "resume"),
            *("optional_tools", "language_server", "forks"),
        },
        world.Agent: {
            *("source", "prompt", "model", "effort", "skills", "tools", "spawns", "saved_with"),
        },
        world.Skill: ["source"],
        world.ModelProvider: ["credentials", "key_in_variable", "headers"],
        world.Model: ["efforts"],
        world.Probe: ["by_flag", "timer", "ask_each_turn", "child_set_up", "refuses"],
        actions.Assignment: ["effort", "isolated", "fork"],
        actions.Finish: ["data"],
        **dict.fromkeys(_PLAIN_ACTIONS, ()),
    },
    met_anyway={
        "compact_hard": "its compaction leaves a summary in place of the conversation",
        "park_after_ms": "a child keeps nothing but its transcript once it has ended",
        "optional_tools": "the driver has every tool listed",
        "efforts": "it sends any effort to a model that it does not know",
    },
)
