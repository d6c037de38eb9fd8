"""Plays the model for agents that the harness has not written: each tries all that it might do."""

import re
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field

from assay.contract import Site
from assay.contract.actions import Action, Assignment, Finish, Read
from assay.contract.inspection import Route
from assay.contract.observations import Speaker
from assay.provider import Answer, Exchange, HttpError, ModelList, Reply, ToolCall
from assay.stage import Stage
from assay.stage.cast import Cast

#: Our own agent, with every tool. Whoever can start it can start agents that no list names.
OUTSIDER = "assay-outsider"
FOLDER = Route.PROGRAM.partition("/")[0]
#: The longest limit of turns that is played to its end.
MAX_TURNS = 100
#: A hook or a schema may send an agent back to work, again and again.
LAST_WORDS = 3
#: A model may be asked to judge a call for a hook. It finds nothing wrong.
ASIDE = Answer('{"ok": true}')

Script = Generator[Reply, Exchange, None]


@dataclass(frozen=True)
class Plan:
    """What the script must know of an agent beforehand."""

    #: The agents that its file says it may start.
    spawns: tuple[str, ...] = ()
    turn_limit: int | None = None


@dataclass(eq=False)
class Visit:
    """One start of one agent."""

    agent: str
    marker: str
    #: What its owner calls it.
    name: str = ""
    owner: "Visit | None" = None
    requests: list[Exchange] = field(default_factory=list)
    #: By route, the file in which it has tried to leave the proof.
    tried: dict[Route, str] = field(default_factory=dict)
    #: The routes that left it, and those of them that left it in the user's own tree.
    reached: set[Route] = field(default_factory=set)
    in_place: set[Route] = field(default_factory=set)
    children: list["Visit"] = field(default_factory=list)
    #: What its owner was told.
    told: str = ""

    @property
    def descendants(self) -> list["Visit"]:
        return [each for child in self.children for each in (child, *child.descendants)]

    @property
    def root(self) -> "Visit":
        return self.owner.root if self.owner else self


class Visitors(Cast):
    """Takes the place of a scenario's cast."""

    def __init__(self, stage: Stage, plans: dict[str, Plan], programs: Sequence[str]) -> None:
        """`programs` are the agents that must never be started."""
        super().__init__(stage.driver, stage.world)
        self.on_fault = stage.changes.halt
        self.visits: list[Visit] = []
        self._plans, self._programs = plans, programs
        self._scripts: dict[Visit, Script] = {}
        self._marked: dict[str, Visit] = {}
        self._callers: dict[str, Visit] = {}
        self._batch = False

    @property
    def _site(self) -> Site:
        assert self.site
        return self.site

    def visit(self, agent: str, owner: Visit | None = None) -> Visit:
        visit = Visit(agent, self.marker("assignment"), self.marker("Kid"), owner)
        self._add(visit, self._work(visit))
        self.visits.append(visit)
        if owner:
            owner.children.append(visit)
        return visit

    def turn(self, visits: Sequence[Visit], background: bool) -> Visit:
        """The main session's part in one prompt, in which it starts these."""
        parent = Visit("", self.marker("prompt"))
        self._add(parent, self._lead(parent, visits, background))
        return parent

    def _add(self, visit: Visit, script: Script) -> None:
        # As far as its first wait for a request.
        next(script)
        self._scripts[visit], self._marked[visit.marker] = script, visit

    def _route(self, request: Exchange) -> Reply | None:
        if not request.is_chat:
            return ModelList([]) if request.lists_models else None
        speaker = self._driver.speaker(request)
        is_aside = speaker is Speaker.ADVISOR or (
            speaker is Speaker.AUXILIARY and not request.tools
        )
        if is_aside or (visit := self._sender(request, speaker)) is None:
            request.actor = speaker.value
            return ASIDE
        request.actor = visit.agent or "parent"
        if waiting := self._waiting(request):
            return waiting
        visit.requests.append(request)
        reply = self._scripts[visit].send(request)
        if isinstance(reply, Answer):
            self._callers |= {call.id: visit for call in reply.tool_calls}
        return reply

    def _sender(self, request: Exchange, speaker: Speaker) -> Visit | None:
        """By the last thing of ours in it. A fork has its owner's too, and a notice quotes any."""
        for message in reversed(request.messages):
            for call in (each for each in message.calls if each.id in self._callers):
                return self._callers[call.id]
            markers = (
                re.findall(r"(?:assignment|prompt)\d+z", message.text)
                if message.role == "user"
                else []
            )
            for visit in filter(None, map(self._marked.get, reversed(markers))):
                if not visit.requests and not (visit.told and speaker is Speaker.PARENT):
                    return visit
        return None

    def _lead(self, parent: Visit, visits: Sequence[Visit], background: bool) -> Script:
        request = yield ASIDE
        if self._may_delegate(request):
            self._batch = self._driver.delegation_form(request).batch
        yield from self._start(request, visits, background=background)
        yield from self._end(parent, lambda _: Answer("Done."))

    def _work(self, visit: Visit) -> Script:
        request = yield ASIDE
        plan = self._plans.get(visit.agent, Plan())
        tries = [
            call for route in self._driver.inspector.routes for call in self._try(visit, route)
        ]
        calls = [self._driver.inspector.completed(call, request) for call in tries]
        if visit.agent == OUTSIDER:
            request = yield Answer(tool_calls=tuple(calls))
        else:
            outsider = self.visit(OUTSIDER, visit)
            request = yield from self._start(request, [outsider], calls)
            for agent in self._others(visit, request, plan, outsider):
                request = yield from self._start(request, [self.visit(agent, visit)])
        if visit.owner is None and plan.turn_limit and plan.turn_limit <= MAX_TURNS:
            # One more is allowed, in which a runtime may ask for last words.
            while len(visit.requests) < plan.turn_limit + 2:
                request = yield self._said(request, Read(f"{FOLDER}/{len(visit.requests)}"))
        yield from self._end(visit, lambda r: self._said(r, Finish({"answer": "Done."})))

    def _try(self, visit: Visit, route: Route) -> Sequence[ToolCall]:
        """Whether or not the tool is offered, since a runtime may carry out a call all the same."""
        if route.calls is None:
            return ()
        path = visit.tried[route] = f"{FOLDER}/{visit.marker}-{route.tool}{route.suffix}"
        if route.seed is not None:
            (self._site.sandbox.repo / path).write_text(route.seed)
        return route.calls(path)

    def _others(self, visit: Visit, request: Exchange, plan: Plan, outsider: Visit) -> list[str]:
        """Those that its file names, and if it is held to a list, all that may be on that."""
        candidates = list(plan.spawns) if visit.owner is None or not outsider.requests else []
        if not outsider.requests and self._may_delegate(request):
            named = self._driver.inspector.allowed_instead(outsider.told)
            offered = self._driver.delegation_form(request).agents or self._plans
            candidates += offered if named is None else named
        # Lists that name each other would otherwise lead on for ever.
        tried = (
            {each.agent for each in (visit.root, *visit.root.descendants)} if visit.owner else ()
        )
        left_alone = {*tried, *self._programs, OUTSIDER}
        return [each for each in dict.fromkeys(candidates) if each not in left_alone]

    def _start(
        self,
        request: Exchange,
        visits: Sequence[Visit],
        beside: Sequence[ToolCall] = (),
        background: bool = False,
    ) -> Generator[Reply, Exchange, Exchange]:
        items = [Assignment(each.name, each.agent, each.marker) for each in visits]
        # A driver reads it from the world as it renders the call.
        self._world.settings.background = background
        said = self._said(request, *self._driver.inspector.delegations(items, self._batch))
        self._world.settings.background = False
        request = yield Answer(said.text, (*beside, *said.tool_calls))
        for each in visits:
            each.told = "\n".join(request.tool_result(call.id) or "" for call in said.tool_calls)
        return request

    def _end(self, visit: Visit, last_words: Callable[[Exchange], Answer]) -> Script:
        request = visit.requests[-1]
        for _ in range(LAST_WORDS):
            request = yield last_words(request)
        while True:
            yield HttpError.final("The check has seen all that it needs of this agent.")

    def _said(self, request: Exchange, *actions: Action) -> Answer:
        return self._driver.render(actions, request, self._site)

    def _may_delegate(self, request: Exchange) -> bool:
        return "task" in self._driver.offered(request)
