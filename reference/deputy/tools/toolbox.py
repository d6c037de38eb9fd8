"""Which tools a session has. From the operator down to each child, they only narrow."""

from collections.abc import Callable
from typing import Protocol

from deputy.children.team import Team
from deputy.config import Config
from deputy.config.agents import Agent
from deputy.extensions import Extensions
from deputy.session import Session, Tool
from deputy.tools.eval import eval_tool
from deputy.tools.files import FILE_TOOLS, READ
from deputy.tools.hub import hub_tool
from deputy.tools.mcp_servers import McpServers
from deputy.tools.shell import BASH
from deputy.tools.task import task_tool
from deputy.tools.vibe import vibe_tool

#: These change nothing themselves, so they stay in plan mode and need not be declared.
COORDINATING = ("task", "hub", "vibe_spawn")
#: Children and advisors get these with their work.
OF_CHILDREN = ("yield", "todo", "advise")


class Operator(Protocol):
    """All that the toolbox needs from outside. Each of these may be replaced during a session."""

    config: Config
    extensions: Extensions
    team: Team

    def warn(self, message: str) -> None: ...


class Toolbox:
    def __init__(
        self, operator: Operator, mcp: McpServers, permits: Callable[[Tool], bool]
    ) -> None:
        self._operator, self._mcp = operator, mcp
        self.permits = permits
        self.vibe = False
        self.planning = False

    @property
    def _working(self) -> tuple[Tool, ...]:
        return (*FILE_TOOLS, BASH, eval_tool(self._operator.team))

    def _permitted(self, *builtins: Tool) -> list[Tool]:
        """These, the extensions' and the MCP servers', less those that the operator withholds."""
        approval = self._operator.config.settings.tools.approval
        own = filter(self.permits, [*builtins, *self._mcp.tools])
        tools = self._operator.extensions.tools_over(own)
        return [each for each in tools if self.permits(each) and approval.get(each.name) != "deny"]

    def check_names(self) -> None:
        """Only warnings, since a tool may be of a package or server that is not here today."""
        config, warn = self._operator.config, self._operator.warn
        tools = self._operator.extensions.tools_over([*self._working, *self._mcp.tools])
        known = {*(tool.name for tool in tools), *COORDINATING, *OF_CHILDREN}
        for name in sorted(config.settings.tools.approval.keys() - known):
            warn(f"tools.approval.{name} has no effect: the tools are {', '.join(sorted(known))}")
        for agent in config.agents.values():
            if unknown := agent.unknown_tools(known):
                warn(f"{agent.path}: there is no such tool: {', '.join(unknown)}")

    def may_run_programs(self, owner: Session) -> bool:
        return not self.planning and self._may_pass_on(owner, "bash")

    def _may_pass_on(self, owner: Session, name: str) -> bool:
        if not owner.is_main:
            return name in owner.tools
        return any(tool.name == name for tool in self._permitted(*self._working))

    def equip_main(self) -> None:
        team = self._operator.team
        main, task = team.main, task_tool(team, team.host.agents)
        own = (READ, vibe_tool(team)) if self.vibe else (*self._working, task)
        tools = self._permitted(*own, hub_tool(team))
        main.tools.clear()
        main.offer(*(t for t in tools if not self.planning or t.name in ("read", *COORDINATING)))

    def names_for_child(self, owner: Session, agent: Agent) -> tuple[str, ...]:
        names = (tool.name for tool in self._permitted(*self._working))
        return tuple(n for n in names if agent.may_use(n) and self._may_pass_on(owner, n))

    def equip_child(self, session: Session, agent: Agent, names: tuple[str, ...]) -> None:
        team = self._operator.team
        settings = team.config.settings.task
        agents = {name: each for name, each in team.host.agents.items() if agent.may_spawn(name)}
        may_delegate = agents and session.depth < settings.max_recursion_depth
        tools = self._permitted(
            *self._working, hub_tool(team), *([task_tool(team, agents)] if may_delegate else [])
        )
        if self.planning:
            # Here and not at its start, since a child from before plan mode can be revived in it.
            names = tuple(name for name in names if name == "read")
        offered = (tool for tool in tools if not agent.is_denied(tool.name))
        session.offer(*(tool for tool in offered if tool.name in (*names, *COORDINATING)))
