"""The Hub: the view that lists children and opens their transcripts."""

from dataclasses import dataclass

from assay.contract.observations import HubEntry
from assay.stage.steady import comes_and_stays
from assay.stage.terminal import screen, terminal
from assay.steps import Child, Stage, then, when

from .controls import said_by


@dataclass
class Hub:
    """How much the terminal had been sent when the user last opened the Hub."""

    bytes_before: int = 0


@when("the user opens the Hub")
def open_hub(stage: Stage) -> None:
    stage.finish_turn()
    stage.keep(Hub(len(terminal(stage).raw())))
    terminal(stage).open_hub()


@when("the user closes the Hub")
def close_hub(stage: Stage) -> None:
    terminal(stage).close_hub()


@when("the user opens {hub:|the Hub and }the first transcript")
def open_transcript(stage: Stage, hub: str) -> None:
    if hub:
        open_hub(stage)
    terminal(stage).open_first_transcript()


@then('the Hub shows {agent:child} running on "{model}" with {tokens:d} tokens')
def hub_shows(stage: Stage, agent: str | None, model: str, tokens: int) -> None:
    check_entry(stage, stage.child(agent), None, model, tokens)


@then(
    'the Hub shows {agent:child} under {owner:child}, running on "{model}" with {tokens:d} tokens'
)
def hub_nests(stage: Stage, agent: str | None, owner: str | None, model: str, tokens: int) -> None:
    check_entry(stage, stage.child(agent), stage.child(owner), model, tokens)


def check_entry(stage: Stage, child: Child, owner: Child | None, model: str, tokens: int) -> None:
    if stage.session.can("open_tree"):
        stage.session.open_tree()

    def facts(entries: list[HubEntry]) -> dict[str, bool]:
        def place_of(each: Child) -> int | None:
            return next(
                (n for n, e in enumerate(entries) if stage.shown_name(each) in e.text), None
            )

        if (place := place_of(child)) is None:
            return {"lists the child": False}
        own, above = entries[place], place_of(owner) if owner else None
        nested = own.nested and above is not None and above < place
        return {
            "lists the child": True,
            "gives it its place in the tree": nested or not owner,
            "shows it as running": own.running,
            "shows its model": model in own.text,
            "shows its tokens": own.tokens == tokens,
        }

    # The best look is judged, since the last one may fall in the middle of a repaint.
    best: dict[str, bool] = {}

    def all_hold() -> bool:
        nonlocal best
        best = max(facts(terminal(stage).hub_entries()), best, key=lambda f: sum(f.values()))
        return all(best.values())

    stage.watch_for("the Hub's entry", all_hold)
    for fact, holds in best.items():
        stage.check.that(f"whether the Hub {fact}", holds, True, holds or screen(stage))


@then("the Hub's first entry opens the transcript of its own child, and of no other")
def opens_its_own(stage: Stage) -> None:
    """Reads whose entry is first, opens it, and looks for each child's words or assignment."""

    def listed() -> list[Child]:
        entries, children = terminal(stage).hub_entries(), stage.delegated
        found = [c for entry in entries for c in children if stage.shown_name(c) in entry.text]
        return found if len(found) == len(children) else []

    def shown() -> list[str]:
        text = screen(stage)
        return [c.name for c in stage.delegated if c.marker in text or said_by(c) in text]

    first = [child.name for child in stage.watch_for("the Hub's entries", listed) or ()][:1]
    stage.check.control("the Hub lists each child once", first, screen(stage))
    terminal(stage).open_first_transcript()
    alone = comes_and_stays(stage, "its transcript", lambda: shown() == first)
    stage.check.that("whose work is shown", alone, first, first if alone else shown())


@then("the screen shows the assignment of one of them")
def shows_assignment(stage: Stage) -> None:
    markers = [child.marker for child in stage.delegated]
    seen = stage.watch_for("an assignment", lambda: any(m in screen(stage) for m in markers))
    stage.check.that("the screen", seen, f"one of {markers}", screen(stage))
