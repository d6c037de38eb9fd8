"""The Hub: the view that lists children and opens their transcripts."""

from assay.stage import Stage
from assay.stage.terminal import screen, terminal
from assay.steps import then, when


@when("the user opens the Hub")
def open_hub(stage: Stage) -> None:
    stage.finish_turn()
    terminal(stage).open_hub()


@when("the user closes the Hub")
def close_hub(stage: Stage) -> None:
    terminal(stage).close_hub()


@when("the user opens {hub:|the Hub and }the first transcript")
def open_transcript(stage: Stage, hub: str) -> None:
    if hub:
        open_hub(stage)
    terminal(stage).open_first_transcript()


@then(
    'the Hub shows {agent:child} under {owner:child}, running on "{model}" with {tokens:d} tokens'
)
def hub_shows(stage: Stage, agent: str | None, owner: str | None, model: str, tokens: int) -> None:
    names = [stage.shown_name(stage.child(each)) for each in (agent, owner)]

    def facts() -> dict[str, bool]:
        entries = terminal(stage).hub_entries()
        own, above = (next((e for e in entries if name in e.text), None) for name in names)
        if own is None or above is None:
            return {"listed": False}
        return {
            "nested": own.nested and entries.index(own) > entries.index(above),
            "running": own.running,
            "model": model in own.text,
            "tokens": own.tokens == tokens,
        }

    shown = stage.watch_for("the Hub's entry", lambda: all(facts().values()))
    stage.check.that("the Hub", shown, dict.fromkeys(facts(), True), f"{facts()}\n{screen(stage)}")


@then("the screen shows the assignment of one of them")
def shows_assignment(stage: Stage) -> None:
    markers = [child.marker for child in stage.delegated]
    seen = stage.watch_for("an assignment", lambda: any(m in screen(stage) for m in markers))
    stage.check.that("the screen", seen, f"one of {markers}", screen(stage))
