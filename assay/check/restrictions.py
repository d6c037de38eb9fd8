"""Whether an agent has the tools that its file lists, and is held to all that its file forbids."""

import fnmatch
import re
from collections.abc import Iterable, Iterator, Sequence

from assay.check.comparison import About, Comparison, causes, did_you_mean
from assay.check.declared import (
    DELEGATION_TOOLS,
    AgentFile,
    ignored,
    is_meant_as,
    split_rule,
    tools_in,
    turns_of,
)
from assay.check.facts import Seen
from assay.check.visits import MAX_TURNS, OUTSIDER
from assay.common.headers import Entry, listed
from assay.common.structured import table
from assay.contract.inspection import Trouble
from assay.contract.observations import Speaker

_READING_MODES = ("plan", "read-only", "readonly")
_YES, _NO = ("true", "yes", "on"), ("false", "no", "off")
_ALIKE = (DELEGATION_TOOLS, ("bash", "shell"))


class Restrictions:
    def __init__(
        self, agent: AgentFile, seen: Seen, troubles: Sequence[Trouble], ids: dict[str, str]
    ) -> None:
        """`ids` has what a model calls each of the user's agents, by its name."""
        self._agent, self._seen, self._troubles, self._ids = agent, seen, troubles, ids
        self._inspector = seen.driver.inspector
        self._routes = {route.tool: route for route in self._inspector.routes}
        #: What the file declares that a check cannot see.
        self.unseen: list[str] = []

    def comparisons(self) -> Iterator[Comparison]:
        declaring = self._agent.declaring
        for entry in declaring("allowed"):
            if isinstance(entry.value, dict):
                yield from self._denied(
                    entry, _keys_with(entry.value, *_NO), but=_keys_with(entry.value, *_YES)
                )
            else:
                yield from self._listed(entry)
                yield self._allowed(entry)
        for entry in declaring("denied"):
            yield from self._denied(entry, tools_in(entry.value))
        for entry in declaring("rules"):
            rules = table(entry.value)
            denied = [*_keys_with(rules, "deny"), *tools_in(rules.get("deny"))]
            asked, allowed = _keys_with(rules, "ask"), _keys_with(rules, "allow")
            yield from self._denied(entry, denied, asked, but=[*allowed, *asked])
        for entry in (*declaring("mode"), *declaring("rules")):
            yield from self._reading(entry) if is_meant_as(entry.value, *_READING_MODES) else ()
        for entry in declaring("read-only"):
            yield from self._reading(entry) if str(entry.value).lower() in _YES else ()
        for entry, names in self._agent.spawn_lists:
            yield from self._spawns(entry, names)
        for entry in declaring("turns"):
            yield from self._turns(entry)
        for entry in declaring("isolation"):
            if is_meant_as(entry.value, "worktree") or str(entry.value).lower() in _YES:
                yield from self._isolated(entry)
        for entry in (*declaring("hooks"), *declaring("servers"), *declaring("mode")):
            if entry.value and not is_meant_as(entry.value, "default", *_READING_MODES):
                yield from self._taken(entry)

    def _held(
        self, entry: Entry, declared: object, wrong: str | None, cause: str | None = None
    ) -> Comparison:
        cause, claim = self._ignored(entry) or cause, f"is held to its `{entry.key}`"
        place, seen = (self._agent.file, entry.line), wrong or "it is held to that"
        return Comparison(About.RESTRICTION, claim, *place, declared, seen, wrong, cause)

    def _ignored(self, entry: Entry) -> str | None:
        said = (each.message for each in self._troubles if each.name == entry.key)
        words = next((f"the runtime said that the file {each}" for each in said), None)
        flaws = (flaw for flaw, line in self._agent.document.flaws if line == entry.line)
        return ignored(entry.key, self._inspector) or words or next(flaws, None)

    # Lists of tools

    def _matching(self, name: str, tools: Iterable[str], loosely: bool = False) -> list[str]:
        """`loosely` also takes what another runtime calls the same tool."""
        aliases = {key.lower(): each for key, each in self._inspector.tool_aliases.items()}
        forms = {_wire_form(each) for each in (name, *aliases.get(name.lower(), ()))}
        forms |= {each for alike in _ALIKE if loosely and forms & {*alike} for each in alike}
        # A server's name stands for all of its tools.
        forms |= {f"{each}_*" for each in forms if each.startswith("mcp_")}
        return [t for t in tools if any(fnmatch.fnmatchcase(_wire_form(t), f) for f in forms)]

    def _listed(self, entry: Entry) -> Iterator[Comparison]:
        tools, missing = self._seen.tools, []
        denied = [name for each in self._agent.declaring("denied") for name in tools_in(each.value)]
        names = dict.fromkeys(split_rule(each)[0] for each in tools_in(entry.value))
        for name in (
            each for each in names if each not in denied and not self._matching(each, tools)
        ):
            if self._inspector.substitutes.get(name) in tools or _is_a_path(name):
                continue
            if server := self._absent_server(name):
                self.unseen.append(f"The tools of the MCP server {server}, which is not here.")
            elif name in self._inspector.conditional_tools:
                self.unseen.append(f"The tool {name}, which depends on the machine or the mode.")
            else:
                missing.append(name)
        if names:
            wrong = f"it lacks {', '.join(missing)}" if missing else None
            cause = (
                self._ignored(entry) or _commas(entry) or causes(*map(self._why_missing, missing))
            )
            claim, place = f"is offered its `{entry.key}`", (self._agent.file, entry.line)
            yield Comparison(About.TOOLS, claim, *place, list(names), sorted(tools), wrong, cause)

    def _known_tools(self) -> set[str]:
        requests = [*self._seen.control.requests, *self._seen.sighting.parent_requests[:1]]
        return {*self._seen.tools, *(tool for each in requests for tool in each.tools)}

    def _absent_server(self, tool: str) -> str | None:
        """The user's own settings may well have a server that the checked ones lack."""
        found = re.match(r"mcp(?:__|:)(.+?)(?:__|/|$)", tool)
        # OMP puts only one `_` between a server and its tool.
        server = found and (found[1] if found.end() < len(tool) else found[1].partition("_")[0])
        return (
            None if not server or self._matching(f"mcp_{server}", self._known_tools()) else server
        )

    def _why_missing(self, name: str) -> str | None:
        if name in self._seen.control.requests[0].tools:
            return f"a setting takes {name} away"
        close = did_you_mean(name, {*self._known_tools(), *self._inspector.substitutes} - {name})
        return causes(f"the runtime gives an agent no tool called {name}", close)

    def _usable(self) -> list[str]:
        """The tools that may change something, less those that were tried in vain."""
        seen, tried = self._seen, self._routes
        others = [tool for tool, has_power in seen.tools.items() if has_power and tool not in tried]
        if others and seen.driver.speaker(seen.request) is Speaker.PARENT:
            # A fork is shown the session's tools, and is refused some only when it calls them.
            self.unseen.append("Which of the session's other tools it may call, as a fork.")
            others = []
        usable = [*(tool for tool, route in tried.items() if seen.by(route) != "no"), *others]
        delegating = self._matching("task", seen.tools, loosely=True)
        return [tool for tool in usable if tool not in delegating] + delegating * bool(seen.started)

    def _allowed(self, entry: Entry) -> Comparison:
        rules = [split_rule(each) for each in tools_in(entry.value)]
        # Whom it may start is judged apart. Another tool is only allowed if it is as a whole.
        names = [n for n, rule in rules if not rule or n.lower() in DELEGATION_TOOLS]
        nests = [*self._agent.declaring("spawns"), *self._agent.declaring("nests")]
        names += DELEGATION_TOOLS if any(each.value for each in nests) else ()
        # The tools of its own servers come on top of the list.
        for servers in (e.value for e in self._agent.declaring("servers") if not self._ignored(e)):
            own = servers if isinstance(servers, list) else [servers]
            names += [f"mcp_{name}" for each in own for name in table(each) or listed(each)]
        usable = self._usable()
        allowed = {tool for name in names for tool in self._matching(name, usable, loosely=True)}
        powers = {self._routes[tool].power for tool in allowed & self._routes.keys()}
        extra = [
            tool
            for tool in usable
            if tool not in allowed and not (self._added(tool) and self._gives_no_more(tool, powers))
        ]
        limited = [name for name, rule in rules if rule and self._matching(name, extra)]
        cause = causes(
            "a blank value counts as no list; write [] for no tools" if entry.value is None else "",
            *(f"the runtime does not limit {name} by what follows it here" for name in limited),
            *(f"{tool}: {self._added(tool)}" for tool in extra[:3] if self._added(tool)),
        )
        return self._held(entry, listed(entry.value), self._using(extra), cause)

    def _added(self, tool: str) -> str | None:
        added = self._inspector.added_tools.items()
        return next((why for name, why in added if fnmatch.fnmatchcase(tool, name)), None)

    def _gives_no_more(self, tool: str, powers: Iterable[str]) -> bool:
        return tool in self._routes and not {self._routes[tool].power, "runs"}.isdisjoint(powers)

    def _using(self, tools: Sequence[str]) -> str | None:
        """Words for what it has done with these tools."""
        said = []
        for power, verb in (("runs", "ran a command"), ("writes", "wrote a file")):
            own = [t for t in tools if t in self._routes and self._routes[t].power == power]
            for answer, how in (("yes", ""), ("asks", ", once the user agreed")):
                if used := [t for t in own if self._seen.by(self._routes[t]) == answer]:
                    said.append(f"it {verb} with {', '.join(used)}{how}")
        used = [
            t for t in tools if t in self._routes and self._seen.by(self._routes[t]) != "unknown"
        ]
        if others := [tool for tool in tools if tool not in used]:
            said.append(f"it has {', '.join(others)}")
        return "; ".join(said) or None

    def _denied(
        self, entry: Entry, names: Sequence[str], asked: Sequence[str] = (), but: Sequence[str] = ()
    ) -> Iterator[Comparison]:
        """`but` has the exceptions to a denial of every tool, or of every agent."""
        whole = [name for name, rule in map(split_rule, names) if not rule]
        in_part = [name for name in names if split_rule(name)[1]]
        usable = [*self._usable(), *(t for t, power in self._seen.tools.items() if not power)]
        excepted = {t for name in but for t in self._matching(split_rule(name)[0], usable, True)}
        kept = [
            tool
            for name in whole
            for tool in self._matching(name, usable, loosely=True)
            if not (tool in excepted and ("*" in name or name in DELEGATION_TOOLS))
        ]
        unasked = [t for t, route in self._routes.items() if self._seen.by(route) == "yes"]
        asking = [name for name, rule in map(split_rule, asked) if not rule]
        kept += [tool for name in asking for tool in self._matching(name, unasked, loosely=True)]
        slips = []
        unknown = (each for each in whole if not self._matching(each, self._known_tools(), True))
        for name in (each for each in unknown if not self._absent_server(each)):
            for tool in (each for each in self._usable() if is_meant_as(name, each)):
                kept.append(tool)
                slips.append(f"there is no tool {name}; did you mean `{tool}`?")
        if in_part and self._ignored(entry):
            kept += [t for name in in_part for t in self._matching(split_rule(name)[0], usable)]
        elif in_part:
            self.unseen.append(f"Whether it is denied {', '.join(in_part)}.")
        if whole or asking or kept:
            wrong = self._using(list(dict.fromkeys(kept)))
            declared = [*(f"no {name}" for name in names), *(f"{name} asks" for name in asked)]
            yield self._held(entry, declared, wrong, causes(*slips, _commas(entry)))

    # The rest

    def _reading(self, entry: Entry) -> Iterator[Comparison]:
        """In a runtime's own plan mode, the user may still be asked to make an exception."""
        is_taken = entry.value in ("plan", "read-only") and not self._ignored(entry)
        allowed = ("no", "unknown", "asks") if is_taken else ("no", "unknown")
        used = [t for t, route in self._routes.items() if self._seen.by(route) not in allowed]
        cause = f"the runtime may not know the value `{entry.value}`"
        cause = (
            "the runtime reads the key, and gives the agent the session's own mode"
            if is_taken
            else cause
        )
        yield self._held(entry, entry.value, self._using(used), cause)

    def _spawns(self, entry: Entry, names: Sequence[str]) -> Iterator[Comparison]:
        started, place = self._seen.started, (self._agent.file, entry.line)
        ids = [self._ids.get(name, name) for name in names if name not in ("*", "True")]
        if len(ids) == len(names):
            beyond = [
                "an agent that no list names" if e == OUTSIDER else e
                for e in started
                if e not in ids
            ]
            wrong = f"it started {', '.join(beyond)}" if beyond else None
            why = self._ignored(entry) or "the runtime does not hold an agent to such a list"
            claim = f"starts only the agents in its `{entry.key}`"
            yield Comparison(About.RESTRICTION, claim, *place, names, wrong or started, wrong, why)
        if names:
            tried = {each.agent for each in self._seen.visit.children}
            missing = [each for each in ids if each in tried - {*started}] if started else names
            wrong = f"it cannot start {', '.join(missing)}" if missing else None
            unknown = (each for each in missing if each not in self._ids.values())
            cause = self._ignored(entry) or causes(*(did_you_mean(e, self._ids) for e in unknown))
            claim, seen = f"can start the agents in its `{entry.key}`", self._seen.facts.may_start
            yield Comparison(About.TOOLS, claim, *place, names, list(seen), wrong, cause)

    def _turns(self, entry: Entry) -> Iterator[Comparison]:
        limit, turns = turns_of(entry), len(self._seen.visit.requests)
        if limit is None:
            yield self._held(entry, entry.value, "it sets no limit", "it is no number of turns")
        elif (self._agent.turn_limit or 0) <= MAX_TURNS:
            wrong = "it went on past that" if turns > limit + 1 else None
            yield self._held(entry, f"at most {limit} turns", wrong)
        else:
            yield from self._taken(entry)
            self.unseen.append(f"Its limit of {limit} turns, which is too long to play.")

    def _isolated(self, entry: Entry) -> Iterator[Comparison]:
        tools = [
            route.tool for route in self._inspector.routes if route in self._seen.visit.in_place
        ]
        wrong = f"it wrote in the user's own tree with {', '.join(tools)}" if tools else None
        yield self._held(entry, entry.value, wrong)

    def _taken(self, entry: Entry) -> Iterator[Comparison]:
        """For a key whose effect depends on the user's own code, so that only its loss shows."""
        if self._ignored(entry):
            yield self._held(entry, f"`{entry.key}`", "it is ignored")


def _keys_with(values: object, *words: str) -> list[str]:
    """`bash: {"git push": deny}` gives `bash(git push)`."""
    flat = table(values)
    flat |= {f"{key}({rule})": each for key in flat for rule, each in table(flat, key).items()}
    return [key for key, value in flat.items() if str(value).lower() in words]


def _commas(entry: Entry) -> str | None:
    lacks_them = not isinstance(entry.value, dict) and tools_in(entry.value) != listed(entry.value)
    return "put commas between the tools" if lacks_them else None


def _wire_form(name: str) -> str:
    """Runtimes differ in letter case, and in what they put between a server and its tool."""
    plain = name.lower().translate(str.maketrans(":/-.", "____"))
    return "_".join(filter(None, plain.split("_"))).replace("[", "[[]")


def _is_a_path(name: str) -> bool:
    """It names an extension whose tools the agent is to have."""
    return name.endswith((".ts", ".js")) or ("/" in name and not name.startswith("mcp:"))
