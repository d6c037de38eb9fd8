"""Saved transcripts, held against the wire."""

import json

from assay.contract.actions import Finish, Read, Shell
from assay.contract.observations import SavedCall, SavedResult, Transcript
from assay.contract.world import Probe
from assay.stage.cast import Actor
from assay.steps import ControlFailed, Stage, given, then, when

from .scripting import will

WHOSE = "{whose:the transcript of that child|the parent's transcript}"


@given("the probe saves an entry at each tool hook, named after the hook")
def probe_notes_hooks(stage: Stage) -> None:
    stage.world.probe = Probe(note_hooks=True)


@given('"{agent}" will make two calls in one reply, then one that fails, then finish')
def will_make_calls(stage: Stage, agent: str) -> None:
    child, reply = stage.next_child(agent), stage.cast.reply
    # Two calls of one tool, so that only the ids can tell their results apart.
    together = reply(Shell("echo first"), Shell("echo second"))
    child.will(together, reply(Read("missing.txt")), stage.finishing(child))


@given('"{agent}" will yield, and read a file in the same reply')
def will_call_after_yield(stage: Stage, agent: str) -> None:
    """Scripts a call that comes after the child's last word."""
    child = stage.next_child(agent)
    both = stage.cast.reply(Finish({"answer": child.answer}), Read("README.md"))
    child.will(both, stage.finishing(child))
    child.may_stop_short = True


@given('"{agent}" will read a file that looks like a transcript, then finish')
def will_read_look_alike(stage: Stage, agent: str) -> None:
    call = {"type": "toolCall", "id": "forged", "name": "tool_call", "arguments": {}}
    entry = {"type": "message", "message": {"role": "assistant", "content": [call]}}
    stage.sandbox.commit("old.jsonl", f"\n{json.dumps(entry)}\ntool_execution_start\n")
    will(stage, stage.next_child(agent), Read("old.jsonl"))


def saved(stage: Stage, whose: str) -> tuple[Actor, Transcript]:
    child = stage.child()
    actor, name = (child, child.name) if "child" in whose else (child.turn, None)
    transcript = stage.driver.transcript(stage.site, name)
    return actor, stage.check.found("a saved transcript", transcript)


@when("a crash has left half an entry at the end of the parent's transcript")
def tear_transcript(stage: Stage) -> None:
    """Adds the first half of the last line, with no line break, while the target is not running."""
    transcript = stage.driver.transcript(stage.site, None)
    stage.check.control("the parent has a transcript", transcript is not None)
    if transcript:
        whole = transcript.path.read_bytes()
        last = whole.splitlines()[-1]
        transcript.path.write_bytes(whole + last[: len(last) // 2])


@then("the session opens")
def session_opens(stage: Stage) -> None:
    """Launches the target, which has started before and so has no other reason not to."""
    refusal = None
    try:
        stage.start()
    except ControlFailed as error:
        refusal = str(error)
    stage.check.equal("why it does not open", None, refusal)


@then("the parent's latest request contains {texts:list}")
def latest_request_contains(stage: Stage, texts: list[str]) -> None:
    """Searches the last request of the parent's latest turn."""
    stage.finish_turn()
    request = stage.cast.turns[-1].requests[-1]
    stage.check.equal("what it lacks", [], [text for text in texts if not request.mentions(text)])


@then(WHOSE + " has the calls that the provider made, each with one result")
def calls_are_paired(stage: Stage, whose: str) -> None:
    actor, transcript = saved(stage, whose)
    stage.check.control("the provider made calls", actor.calls, len(actor.calls))
    made = [SavedCall(call.id, call.name, call.arguments) for call in actor.calls]
    entries = [each for each in transcript.entries if each.id not in actor.waiting_calls]
    calls = [entry for entry in entries if isinstance(entry, SavedCall)]
    stage.check.equal("the saved calls", made, calls)
    by_id: dict[str, list[str]] = {}
    for entry in entries:
        kind = "call" if isinstance(entry, SavedCall) else "result"
        by_id.setdefault(entry.id, []).append(f"{kind} {entry.tool}")
    paired = {call.id: [f"call {call.tool}", f"result {call.tool}"] for call in made}
    stage.check.equal("the entries of each id, in order", paired, by_id)


@then(WHOSE + " has the results that the provider was sent")
def results_agree(stage: Stage, whose: str) -> None:
    actor, transcript = saved(stage, whose)
    sent = {call.id: text for call in actor.calls if (text := actor.result_of(call)) is not None}
    stage.check.control("results went to the provider", sent, len(sent))
    results = [entry for entry in transcript.entries if isinstance(entry, SavedResult)]
    stage.check.equal("the saved results", sent, {r.id: r.text for r in results if r.id in sent})


@then("as a control, the transcript of that child has the probe's entries")
def has_probe_entries(stage: Stage) -> None:
    notes = set(saved(stage, "child")[1].notes)
    stage.check.control("the hooks saved entries", notes >= {"tool_call", "tool_result"}, notes)


@then("the transcript of {agent:child} records just the models {models:list}")
def records_models(stage: Stage, agent: str | None, models: list[str]) -> None:
    stage.close_session()
    transcript = stage.driver.transcript(stage.site, stage.child(agent).name)
    recorded = stage.check.found("a saved transcript", transcript).models
    stage.check.equal("the models that it records", models, list(recorded))
