"""What a cell of the HTML report shows, and how the page stays small."""

import random
import re

import pytest
from msgspec.structs import replace

from assay.gate import Blocker
from assay.report import Column
from assay.report.page.screen import PALETTE, Span, last_screen
from assay.report.page.wire import MAX_REQUESTS, read_traffic
from assay.stage.checks import Checks
from assay.suite.decisions import Decisions
from report_runs import (
    Parsed,
    cast,
    column,
    packed,
    report,
    row,
    scenario,
    shared_texts,
    wire,
    write_run,
)


def said(text, role="user"):
    return {"role": role, "content": text}


def page_with(tmp_path, name, content):
    files = {f"artifacts/R01/R01-1/{name}": content}
    return report(tmp_path / "r.html", column(tmp_path / "run", {"R01": "FAIL"}, files=files))


def only_cell(page):
    [html] = packed(page)["cells"].values()
    return html


def test_the_failing_step_is_marked_with_expected_against_observed(tmp_path):
    text = Parsed(only_cell(page_with(tmp_path, "git.txt", ""))).text

    assert re.search(
        "When the parent delegates Then the child asks ◀ failed here ✗ the model "
        "Expected ?from-settings Observed ?from-file And it ends not reached",
        text,
    )


def test_a_contradiction_that_no_check_shows_keeps_its_reason(tmp_path):
    failed = scenario("R01", "FAIL")
    bare = replace(failed, steps=tuple(replace(step, checks=()) for step in failed.steps))
    run = write_run(tmp_path / "run", {row("R01"): [bare]})

    page = report(tmp_path / "r.html", Column(run, Decisions(), []))

    assert "Contradicted: because from-file" in Parsed(only_cell(page)).text


@pytest.mark.parametrize(
    ("statuses", "blockers", "classes"),
    [
        ("PASS", [], "status PASS"),
        ("PASS SKIPPED", [], "status PASS in-part"),
        ("PASS", [Blocker(3, "R01", "stale")], "status PASS doubted"),
    ],
)
def test_a_pass_in_part_or_in_doubt_is_drawn_as_less(tmp_path, statuses, blockers, classes):
    page = report(tmp_path / "r.html", column(tmp_path / "run", {"R01": statuses}, None, blockers))

    assert f'<a href="#R01/omp@1.0"><span class="{classes}">' in page


def test_targets_differ_when_they_fail_different_scenarios(tmp_path):
    one = column(tmp_path / "one", {"R01": "FAIL PASS", "R02": "FAIL PASS"})
    other = column(tmp_path / "other", {"R01": "PASS FAIL", "R02": "FAIL PASS"})

    page = report(tmp_path / "r.html", one, other)

    assert re.findall(r'data-row="(\w+)"[^>]* data-differs', page) == ["R01"]


def test_the_screen_is_the_one_before_the_exit_keys():
    recording = cast(
        ("o", "old\r\x1b[1;31mfailed\x1b[0m \x1b[38;2;1;2;3;7mhere"),
        ("i", "typed"),
        ("r", "12x6"),
        ("i", "\x15\x04"),
        ("o", "\x1b[2Jbye"),
    )

    assert last_screen(recording) == [
        [
            Span("failed", f"color:{PALETTE['red']};font-weight:bold"),
            Span(" ", ""),
            Span("here", "color:#14171c;background:#010203"),
            Span(" ", ""),
        ]
    ]


def test_the_timeline_shows_overlap_and_what_never_ended():
    traffic = read_traffic(
        wire(
            ("parent", 10.0, 10.1, [], {"reply": {"status": 200}}),
            ("slow", 11.0, None, [], {"state": "open", "reply": {"held": True}}),
            ("quick", 12.0, 12.5, [], {"reply": {"status": 429}}),
            ("parent", 13.0, 14.0, [], {"reply": None}),
        )
    )

    assert {
        actor: [(each.first_moment, each.last_moment, each.flags) for each in requests]
        for actor, requests in traffic.lanes.items()
    } == {
        "parent": [(1, 2, []), (6, 7, ["unscripted"])],
        "slow": [(3, 8, ["held", "open"])],
        "quick": [(4, 5, ["refused"])],
    }


def test_a_request_shows_what_differs_from_its_agents_last():
    one, two, other = said("one"), said("two"), said("rewritten")
    log = wire(
        ("a", 1, 1, [one]), ("b", 2, 2, [one]), ("a", 3, 3, [one, two]), ("a", 4, 4, [other, two])
    )

    shown = [
        ([message.text for message in each.messages], each.tools is not None)
        for each in read_traffic(log).requests
    ]

    assert shown == [
        (["one"], True),
        (["one"], True),
        (["two"], False),
        (["rewritten", "two"], False),
    ]


@pytest.mark.parametrize(
    ("name", "content", "more"),
    [
        ("git.txt", "x" * 13_000, "1,000 more characters"),
        ("1-stderr.txt", "x" * 4_005, "5 more characters"),
        ("wire.json", wire(("a", 1, 2, [said("x" * 5_000)])), "2,000 more characters"),
        ("wire.json", wire(("a", 1, 2, [said(str(n)) for n in range(32)])), "2 more messages"),
        ("wire.json", wire(*[("a", 1, 2, [])] * (MAX_REQUESTS + 3)), "3 more requests"),
    ],
    ids=["diff", "stderr", "message", "messages", "requests"],
)
def test_what_is_clipped_names_its_artifact(tmp_path, name, content, more):
    page = page_with(tmp_path, name, content)

    shown = only_cell(page) + "".join(shared_texts(page))
    assert f"[clipped: {more} are in artifacts/R01/R01-1/{name}]" in shown


@pytest.mark.parametrize("name", ["wire.json", "1-terminal.cast"])
@pytest.mark.parametrize("content", ["", '{"requests": [', "[]"])
def test_an_unreadable_artifact_is_named_beside_the_verdict(tmp_path, name, content):
    text = Parsed(only_cell(page_with(tmp_path, name, content))).text

    assert f"artifacts/R01/R01-1/{name} cannot be shown" in text
    assert "failed here" in text


def test_an_artifact_that_the_run_cut_is_not_shown_as_whole(tmp_path):
    note = "wire.json: the first 2 of 9 requests are kept"

    assert note in only_cell(page_with(tmp_path, "cut.txt", note))


def test_a_path_that_the_record_does_not_list_is_not_read(tmp_path):
    (tmp_path / "git.txt").write_text("private")
    outside = replace(scenario("R01", "PASS"), evidence_path="..")
    run = write_run(tmp_path / "run", {row("R01"): [scenario("R01", "PASS")]})
    run.records["R01"] = replace(run.records["R01"], scenarios=(outside,))

    assert "private" not in only_cell(report(tmp_path / "r.html", Column(run, Decisions(), [])))


def test_large_prompts_that_differ_by_a_line_cost_little(tmp_path):
    noise = random.Random(1)
    prompts = ["\n\n".join(noise.randbytes(200).hex() for _ in range(70)) for _ in range(2)]

    def size(count):
        files = {}
        for n in range(1, count + 1):
            messages = [said(f"Sandbox {n}\n\n{prompt}", "system") for prompt in prompts]
            requests = [(actor, 1, 2, messages) for actor in ("parent", "child") * 3]
            files[f"artifacts/R01/R01-{n}/wire.json"] = wire(*requests)
        run = column(tmp_path / str(count), {"R01": "PASS " * count}, files=files)
        page = report(tmp_path / "r.html", run)
        assert f"Sandbox {count}\n\n{prompts[1]}" in shared_texts(page)
        return len(page.encode())

    bytes_per_scenario = (size(11) - size(1)) / 10

    assert bytes_per_scenario * 3 * 450 < 2_000_000


@pytest.mark.parametrize(("saved", "style"), [("at work", "font-weight:bold"), ("other", "")])
def test_the_screen_is_the_saved_one_even_if_a_signal_ended_the_target(saved, style):
    recording = cast(("o", "\x1b[1mat work\x1b[0m"), ("o", "\x1b[2J\x1b[Hbye"))

    assert last_screen(recording, saved + "\n" * 5)[0][0] == Span(saved, style)


@pytest.mark.parametrize(("hay", "shown"), [("hay ", "hay needle hay"), ("hay,", "needle hay")])
def test_a_check_that_held_is_clipped_around_what_it_found(tmp_path, hay, shown):
    checks = Checks()
    checks.contains("the prompt", "needle", hay * 5000 + "needle" + " hay" * 5000)
    passed = scenario("R01", "PASS")
    steps = (replace(passed.steps[1], checks=checks.take()),)
    run = write_run(tmp_path / "run", {row("R01"): [replace(passed, steps=steps)]})

    page = report(tmp_path / "r.html", Column(run, Decisions(), []))

    assert shown in only_cell(page)


def test_a_skips_reason_is_given_once_and_its_clause_passes_in_part(tmp_path):
    run = column(tmp_path / "run", {"R01": "SKIPPED PASS SKIPPED SKIPPED"})

    text = Parsed(only_cell(report(tmp_path / "r.html", run))).text

    assert text.count("because from-file") == text.count("Out of scope") == 1
    assert "What R01 requires. Scenarios: 1 of 4 in scope." in text
