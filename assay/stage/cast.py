"""Who the provider plays, and which of them a request is for."""

import itertools
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from assay.common.errors import CannotDrive, DriverBroke
from assay.contract import BaseDriver, Site
from assay.contract.actions import Action, Assignment
from assay.contract.declaration import refuse
from assay.contract.inquiries import Inquiry
from assay.contract.observations import Speaker
from assay.contract.world import MISSING, World
from assay.provider import (
    Answer,
    Exchange,
    ExchangeState,
    Hold,
    HttpError,
    ModelList,
    Reply,
    ToolCall,
)
from assay.released import adapter
from assay.stage.rendering import Draft, again, padded, rendered

MAX_REPEATS = 20


@dataclass(eq=False)
class Actor:
    """One conversation with the scripted model. None of its members waits."""

    name: str
    speaker: Speaker
    #: Sent in the prompt or the assignment, and so found again in each request.
    marker: str
    replies: list[Reply] = field(default_factory=list)
    #: Whether the last reply is given again to every further request.
    repeats: bool = False
    #: What takes the place of that reply once it has been given `MAX_REPEATS` times more.
    in_the_end: Reply | None = None
    #: What takes the place of the script in a request that the driver calls a last chance.
    at_last_chance: Reply | None = field(default=None, kw_only=True)
    requests: list[Exchange] = field(default_factory=list)
    replies_given: int = 0
    #: Set by a step that has judged why it stops short, so that its script may stay unplayed.
    may_stop_short: bool = False
    #: The ids of the calls with which the driver has had it go on waiting.
    waiting_calls: set[str] = field(default_factory=set)

    def will(self, *replies: Reply, repeating: bool = False) -> None:
        """Replaces its script. With `repeating`, the last reply answers every further request."""
        self.replies, self.repeats = list(replies), repeating

    @property
    def calls(self) -> list[ToolCall]:
        """The tool calls in the scripted replies that its requests have been given so far."""
        answers = (each.reply for each in self.requests if isinstance(each.reply, Answer))
        return [
            call for each in answers for call in each.tool_calls if not isinstance(call, Inquiry)
        ]

    @property
    def played_out(self) -> bool:
        """Whether it has asked for every scripted reply. The last may still be held."""
        return self.replies_given >= len(self.replies)

    def result_of(self, call: ToolCall) -> str | None:
        """What the tool answered to one of its `calls`, or None if no request holds that yet."""
        results = (request.tool_result(call.id) for request in self.requests)
        return next((result for result in results if result is not None), None)

    def next_reply(self) -> Reply | None:
        """For the provider: uses up one reply and returns it, or None if the script has ended."""
        self.replies_given += 1
        if self.replies_given <= len(self.replies):
            return self.replies[self.replies_given - 1]
        if self.in_the_end and self.replies_given > len(self.replies) + MAX_REPEATS:
            return self.in_the_end
        last = self.replies[-1] if self.repeats else None
        return again(last) if isinstance(last, Answer) else last


@dataclass(kw_only=True, eq=False)
class Turn(Actor):
    """One prompt to the parent, and all that the parent does about it."""

    #: What the parent says when it has done.
    answer: str
    #: What the user says besides the marker.
    words: str = ""
    over: bool = False
    #: Whether a step has looked at what its first call returned.
    answer_was_read: bool = False
    prompted_at: float = field(default_factory=time.time)

    @property
    def answered(self) -> bool:
        """Whether the model has given its last reply."""
        return self.played_out and any(
            each.state is ExchangeState.ANSWERED for each in self.requests[-1:]
        )


@dataclass(kw_only=True, eq=False)
class Child(Actor):
    """One subagent. `Stage.next_child` makes it, and a delegation starts it."""

    assignment: Assignment
    #: A word that only this child's result contains.
    answer: str
    hold: Hold = field(default_factory=Hold)
    delegated_in: Turn | None = None
    #: The child that starts this one, if the parent does not.
    owner: "Child | None" = None
    advisor_requests: list[Exchange] = field(default_factory=list)
    #: If set, it keeps back the replies to the child's advisor.
    advisor_hold: Hold | None = None
    #: The first replies to the child's advisor. After those, it has no advice.
    advisor_replies: list[Reply] = field(default_factory=list)
    #: Whether it was scripted in a Background.
    is_shared: bool = False
    #: Each of these may set it to work again, with no call of any agent.
    messages_from_a_client: int = 0

    @property
    def turn(self) -> Turn:
        """The turn that started it or its owner. Raises `AssertionError` if none has yet."""
        if self.owner:
            return self.owner.turn
        assert self.delegated_in, f"{self.name} has not been delegated to"
        return self.delegated_in

    @property
    def held(self) -> Exchange | None:
        """The request that met the child's hold, even once released, or None if none has yet."""
        replied = (each for each in self.requests if each.reply and each.reply.hold is self.hold)
        return next(replied, None)

    def refusal(self, held: bool = False) -> HttpError:
        """An error from the provider that no runtime retries."""
        return HttpError.final(f"Refused {self.name}.", hold=self.hold if held else None)


class Cast:
    """The scenario's turns and children, each with its script. None of its members waits."""

    def __init__(self, driver: BaseDriver, world: World) -> None:
        #: The models, as `provider/id`, that answer every request with an error.
        self.outages: dict[str, HttpError] = {}
        #: The answer to every request that offers no tools.
        self.aside = "A short label"
        #: Words which that answer repeats if the request holds them, as a faithful summary would.
        self.facts: list[str] = []
        #: Whether that answer ends at the output limit.
        self.aside_breaks_off = False
        #: If set, it takes the place of that answer.
        self.aside_error: HttpError | None = None
        #: How many characters longer than usual the id of each call is.
        self.id_padding = 0
        #: Set once there is a provider, which needs the script first.
        self.site: Site | None = None
        self._world = world
        self.actors: list[Actor] = []
        self._driver = driver
        self._numbers = itertools.count(1)
        #: Each provider's name, with each key that it has had.
        self.issued_keys: set[tuple[str, str]] = set()
        #: Told at once if the driver cannot make a reply.
        self.on_fault: Callable[[Exception], None] = lambda error: None
        #: Whether a reply is being made now.
        self.is_busy = False

    @property
    def turns(self) -> list[Turn]:
        """The parent's turns, in the order in which they were added."""
        return [actor for actor in self.actors if isinstance(actor, Turn)]

    @property
    def children(self) -> list[Child]:
        """Every child in the order in which it was added, whether or not it has been started."""
        return [actor for actor in self.actors if isinstance(actor, Child)]

    def marker(self, kind: str) -> str:
        """A word that is no part of any other."""
        return f"{kind}{next(self._numbers)}z"

    def reply(
        self, *actions: Action, text: str = "", hold: Hold | None = None, until: str | None = None
    ) -> Answer:
        """One reply of a model that does these things. Raises `CannotDrive` if it has no form.

        With `until`, the arguments of its calls break off where that text would have come.
        """
        for action in actions:
            refuse(self._driver.declares.undeclared_action(action))
        early = adapter.calls_for(self._driver, actions)
        return Draft(text, early, hold=hold, actions=actions, until=until, early_calls=early)

    def add_turn(self, *replies: Reply) -> Turn:
        """Adds a turn with these replies and then an answer. `Stage.prompt` also sends it."""
        turn = Turn("parent", Speaker.PARENT, self.marker("prompt"), answer=self.marker("answer"))
        turn.will(*replies, Answer(turn.answer), repeating=True)
        self.actors.append(turn)
        return turn

    def add_child(self, agent: str) -> Child:
        """Adds a child with no script. `Stage.new_child` also gives it the usual one."""
        name, marker = self.marker("Kid"), self.marker("assignment")
        assignment = Assignment(name, agent, marker)
        child = Child(
            name, Speaker.CHILD, marker, assignment=assignment, answer=self.marker("result")
        )
        self.actors.append(child)
        return child

    def issue_keys(self) -> None:
        """A key that the target has once been given stays valid when a step makes a new one."""
        self.issued_keys |= {
            (name, provider.key) for name, provider in self._world.providers.items()
        }

    def outages_hit(self, actor: Actor) -> bool:
        """Whether its latest request was refused for its model, and used up no scripted reply."""
        return bool(actor.requests) and self._outage(actor.requests[-1]) is not None

    def script(self, request: Exchange) -> Reply | None:
        """The reply to a request, or None if the scenario has none."""
        self.is_busy = True
        try:
            return self._route(request)
        except Exception as error:
            broke = DriverBroke(f"the driver could not make a reply: {error!r}")
            broke.__cause__ = error
            self.on_fault(error if isinstance(error, CannotDrive) else broke)
            return None
        finally:
            self.is_busy = False

    def _outage(self, request: Exchange) -> HttpError | None:
        if request.destination in self.outages or not request.is_chat:
            return self.outages.get(request.destination)
        provider = self._world.providers.get(request.provider)
        if provider is None:
            return None
        if provider.credentials in ("not logged in", "failing command"):
            return HttpError(401, "No key has been issued for this provider.")
        if (
            self.site
            and self.site.build.configs + self.site.build.extensions
            and self._is_users(request)
        ):
            return None
        if request.model not in {*provider.models, *(m["id"] for m in provider.listing or ())}:
            return HttpError(404, f"There is no model called {request.model}.")
        return None

    def _is_users(self, request: Exchange) -> bool:
        """Whether it is of an agent that the user ships, whose model the world does not list."""
        child, ours = self._marked_in(request, Speaker.CHILD), {a.name for a in self._world.agents}
        is_own = isinstance(child, Child) and child.assignment.agent not in ours
        return is_own and MISSING not in request.model

    def _lacks_its_key(self, request: Exchange) -> bool:
        provider = self._world.providers.get(request.provider)
        if provider is None or provider.credentials not in ("key", "command"):
            return False
        self.issue_keys()
        own_header = any(name.lower() in request.key_headers for name in provider.headers)
        return not own_header and (provider.name, request.credential) not in self.issued_keys

    def _route(self, request: Exchange) -> Reply | None:
        """Routes by marker, never by the order in which requests arrive."""
        if request.lists_models and request.provider in self._world.providers:
            request.actor = "discovery"
            listing = self._world.providers[request.provider].listing
            return HttpError(404, "This is no gateway.") if listing is None else ModelList(listing)
        outage = self._outage(request)
        if not request.is_chat:
            return outage
        if request.protocol not in self._driver.declares.protocols:
            raise CannotDrive(f"the driver does not declare the protocol {request.protocol}")
        if self._lacks_its_key(request):
            request.objection = f"it does not carry the key of the provider {request.provider}"
            return HttpError(401, "That is no key of this provider.")
        speaker = self._driver.speaker(request)
        # The parent's advisor reads every assignment too, but no child's reads the user's prompt.
        if speaker is Speaker.ADVISOR and self._marked_in(request, Speaker.PARENT):
            request.actor = "advisor of the parent"
            return outage or Answer("No advice.")
        if speaker is Speaker.AUXILIARY:
            request.actor = speaker.value
            # A summary takes the place of the assignment, so it must carry the marker on.
            child = self._marked_in(request, Speaker.CHILD)
            words = [
                self.aside,
                *filter(request.mentions, self.facts),
                child.marker if child else "",
            ]
            aside = Answer(" ".join(words).strip(), at_output_limit=self.aside_breaks_off)
            return outage or self.aside_error or aside
        actor = self._marked_in(
            request, Speaker.PARENT if speaker is Speaker.PARENT else Speaker.CHILD
        )
        if actor is None:
            # After a failure, an advisor may be sent the latest work alone, which has no marker.
            return outage if speaker is Speaker.ADVISOR else None
        request.agent = actor.assignment.agent if isinstance(actor, Child) else None
        if speaker is Speaker.ADVISOR and isinstance(actor, Child):
            request.actor = f"advisor of {actor.name}"
            actor.advisor_requests.append(request)
            return outage or self._advice(actor, request)
        if not outage and (waiting := self._waiting(request)):
            request.actor = actor.name
            actor.waiting_calls |= {call.id for call in waiting.tool_calls}
            return waiting
        reply = outage or self._last_words(actor, request) or actor.next_reply()
        if isinstance(reply, Answer) and self.site:
            for action in reply.actions:
                # Again, since a step may have changed an assignment in the meantime.
                refuse(self._driver.declares.undeclared_action(action))
            reply = padded(rendered(self._driver, reply, request, self.site), self.id_padding)
            if any(isinstance(call, Inquiry) for call in reply.tool_calls):
                actor.replies_given -= 1
        # The reply is set first, since a step may look at the request as soon as it is listed.
        request.actor, request.reply = actor.name, reply
        actor.requests.append(request)
        return request.reply

    def _last_words(self, actor: Actor, request: Exchange) -> Reply | None:
        is_pressed = self._driver.can("is_last_chance") and self._driver.is_last_chance(request)
        return actor.at_last_chance if is_pressed else None

    def _waiting(self, request: Exchange) -> Answer | None:
        if not (self.site and self._driver.can("waiting_calls")):
            return None
        calls = tuple(self._driver.waiting_calls(request, self.site))
        return Answer(tool_calls=calls) if calls else None

    def _advice(self, child: Child, request: Exchange) -> Reply:
        if not child.advisor_replies:
            return Answer("No advice.", hold=child.advisor_hold)
        reply = child.advisor_replies.pop(0)
        if isinstance(reply, Answer) and self.site:
            return rendered(self._driver, reply, request, self.site)
        return reply

    def _marked_in(self, request: Exchange, speaker: Speaker) -> Actor | None:
        own = [each for each in self.actors if each.speaker is speaker]
        text = request.text("user")
        if not any(each.marker in text for each in own):
            # A runtime may keep a summary as something that the model has said.
            text = request.text("assistant")
        marked = [each for each in own if each.marker in text]
        # A notice to a child may quote the assignment of a child of its own.
        marked = [each for each in marked if getattr(each, "owner", None) not in marked]
        return max(marked, key=lambda each: text.rindex(each.marker), default=None)
