"""The HTML report, opened from disk in Chromium and in Firefox."""

import dataclasses
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from assay.report import Column, write_report
from assay.suite.classes import Basis, Harm
from assay.suite.decisions import Decisions, ExpectedFailure
from report_runs import cast, check_column, column, hostile_column, row, scenario, wire, write_run

pytestmark = pytest.mark.real

ROWS = (row("R01"), row("R02"), row("R03", policy=True), row("T01", "Terminal"))
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PROGRAMS = {"chromium": ("chromium", "chromium-browser"), "firefox": ("firefox", "firefox-esr")}
OWN = ("file:", "data:", "about:")
FOLDER = "artifacts/R02/Scenario-of-R02"
FILES = {
    f"{FOLDER}/wire.json": wire(
        ("parent", 1, 2, [{"role": "user", "content": "First part.\n\nSecond part."}]),
        ("kid", 3, 4, [{"role": "user", "content": "The assignment."}]),
    ),
    f"{FOLDER}/1-terminal.cast": cast(("o", "\x1b[38;2;1;2;3mpainted"), ("i", "\x15\x04")),
    f"{FOLDER}/git.txt": f"$ git diff HEAD\ndiff --git a/a b/a\n-before\n+{'after' * 60}\n",
}


@pytest.fixture(scope="module", params=PROGRAMS)
def browser(request):
    program = next(filter(None, map(shutil.which, PROGRAMS[request.param])), None)
    assert program, f"these tests need {request.param} on PATH"
    with sync_playwright() as playwright:
        if request.param == "chromium":
            yield playwright.chromium.launch(executable_path=program, args=QUIET)
        else:
            # The channel drives a Firefox as Mozilla ships it, over WebDriver BiDi.
            yield playwright.firefox.launch(executable_path=program, channel="moz-firefox")


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    columns = []
    for version, statuses in {
        "1.0": ("PASS", "FAIL", "SKIPPED", None),
        "2.0": ("PASS", "PASS", "SKIPPED", "UNKNOWN"),
    }.items():
        pairs = zip(ROWS, statuses, strict=True)
        rows = {each: status and [scenario(each.id, status)] for each, status in pairs}
        run = write_run(folder / version, rows, version=version, files=FILES)
        columns.append(Column(run, Decisions(), []))
    write_report(folder / "report.html", columns)
    return (folder / "report.html").as_uri()


@pytest.fixture
def page(browser):
    """Fails the test if the page logs an error or asks for anything but itself."""
    page = browser.new_page()
    problems = []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda each: each.url.startswith(OWN) or problems.append(each.url))
    yield page
    page.close()
    assert problems == []


def needs_media_emulation(browser):
    if browser.browser_type.name == "firefox":
        pytest.skip("Playwright cannot set the media or the colour scheme of this Firefox")


def expect_rows(page, *ids):
    expect(page.locator("tr[data-row]:visible th code")).to_have_text(list(ids))


def link(page, anchor):
    return page.locator(f'#grid a[href="#{anchor}"]')


def test_search_and_filters_narrow_the_rows(page, url):
    page.goto(url)
    expect_rows(page, "R01", "R02", "R03", "T01")

    page.get_by_label("Targets differ").check()
    expect_rows(page, "R02", "T01")
    page.get_by_label("Family", exact=True).select_option("Routing")
    expect_rows(page, "R02")
    page.get_by_label("Status").select_option("SKIPPED")
    expect(page.get_by_text("No row matches.")).to_be_visible()
    page.get_by_role("button", name="Clear the filters").click()
    expect_rows(page, "R01", "R02", "R03", "T01")
    page.get_by_label("Status").select_option("PASS")
    expect_rows(page, "R01", "R02")
    page.get_by_role("searchbox").fill("REQUIRES r01.a")
    expect_rows(page, "R01")
    expect(page.locator("[name=shown]")).to_have_text("1 of 4 rows")


def test_a_link_opens_its_cell_with_the_evidence(page, url):
    page.goto(f"{url}#R02/omp@1.0")
    cell = page.get_by_role("dialog", name="R02 Title of R02")

    expect(cell.locator(".stopped")).to_contain_text("the child asks")
    expect(cell.locator(".stopped pre:visible")).to_have_text(["from-settings", "from-file"])
    expect(cell.get_by_text("painted")).to_have_css("color", "rgb(1, 2, 3)")
    expect(cell.locator(".diff .removed")).to_be_visible()
    expect(cell.locator(".lane b")).to_have_text(["parent", "kid"])
    expect(cell.get_by_text("First part. Second part.")).to_be_hidden()
    cell.get_by_role("button", name="1 text").click()
    expect(cell.get_by_text("First part. Second part.")).to_be_visible()


def test_a_link_to_a_scenario_unfolds_it(page, url):
    page.goto(f"{url}#R02/omp@2.0")
    expect(page.locator(".scenario")).to_be_visible()
    expect(page.locator(".steps")).to_be_hidden()

    page.goto(f"{url}#R02/omp%402.0/1")

    expect(page.locator(".steps")).to_be_visible()


def test_the_address_follows_the_open_cell(page, url):
    page.goto(url)
    cell = page.get_by_role("dialog")

    link(page, "R02/omp@1.0").click()
    cell.get_by_role("link", name="omp@2.0").click()
    expect(cell.locator("[aria-current=true]")).to_contain_text("omp@2.0")
    expect(page).to_have_url(f"{url}#R02/omp@2.0/1")
    cell.get_by_role("button", name="Close").click()
    expect(page).to_have_url(url)
    link(page, "R02/omp@1.0").click()
    expect(cell).to_be_visible()
    page.evaluate("history.back()")
    expect(cell).to_be_hidden()


def test_the_keyboard_reaches_a_cell_and_comes_back(page, url):
    page.goto(url)

    page.keyboard.press("/")
    page.keyboard.type("routing")
    for key in ("Enter", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("dialog", name="R03 Title of R03")).to_contain_text("policy")
    page.keyboard.press("Escape")

    expect(page).to_have_url(f"{url}?words=routing")
    expect(link(page, "R03/omp@2.0")).to_be_focused()


def test_nothing_overflows_a_phone(page, url):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"{url}#R02/omp@1.0")
    expect(page.locator(".stopped")).to_be_visible()

    for selector in ("html", "dialog", ".content"):
        assert page.locator(selector).evaluate("each => each.scrollWidth") <= 360, selector


def test_each_scheme_has_its_own_colours_and_only_a_pass_has_that_of_a_pass(page, browser, url):
    needs_media_emulation(browser)
    page.goto(url)
    read = "all => Object.fromEntries(all.map(e => [e.innerText, getComputedStyle(e).color]))"
    greens = set()

    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        colours = page.locator("#grid .status").evaluate_all(read)
        green = colours.pop("✓ PASS")
        assert len(colours) == 4
        assert green not in colours.values()
        greens.add(green)

    assert len(greens) == 2


def test_a_check_opens_an_agent_and_its_failure(page, tmp_path):
    check = check_column(tmp_path / "run", {"builder": "PASS", "reviewer": "FAIL"})
    write_report(tmp_path / "report.html", [check])
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto((tmp_path / "report.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    page.locator(".problems a").click()
    expect(page.locator("dialog .scenario[open]")).to_contain_text("agents/reviewer.md:4")
    page.keyboard.press("Escape")
    builder = page.get_by_role("link", name="builder")
    builder.click()
    expect(page.locator("#cell-title")).to_contain_text("builder")
    page.keyboard.press("Escape")

    expect(builder).to_be_focused()


def test_a_targets_words_do_not_run(page, tmp_path):
    write_report(tmp_path / "report.html", [hostile_column(tmp_path / "run")])
    page.goto((tmp_path / "report.html").as_uri())

    page.locator("#grid a").click()

    expect(page.locator(".passage pre").first).to_contain_text("<script>window.ran=1</script>")
    assert page.locator("img, dialog script").count() == 0
    assert page.evaluate("window.ran") is None


SEVEN = ("reference", "omp", "pi-subagents", "claude-code", "codex", "opencode", "gemini-cli")


def known(name, reason, basis, harm):
    return ExpectedFailure(name, "the child asks", "contradicted", reason, basis=basis, harm=harm)


@pytest.fixture(scope="module")
def seven(tmp_path_factory):
    """OMP has a difference, a small defect and a bad one. Codex's run is stale."""
    folder = tmp_path_factory.mktemp("seven")
    failures = (
        known("R01 1", "It is meant so.", Basis.DOCUMENTED, Harm.DATA_LOST),
        known("R02 1", "A label is wrong.", Basis.BROKEN_PROMISE, Harm.MINOR),
        known("R03 30", "The zebra stash is dropped.", Basis.PLAIN_SAFETY, Harm.DATA_LOST),
    )
    usual = {"R01": "PASS", "R02": "PASS PASS", "R03": "PASS " * 30, "R04": "PASS"}
    own = {
        "omp": {"R01": "FAIL", "R02": "FAIL PASS", "R03": "PASS " * 29 + "FAIL"},
        "pi-subagents": {"R02": "SKIPPED PASS"},
        "opencode": {"R01": "UNKNOWN", "R04": None},
    }
    columns = [
        column(folder / name, usual | own.get(name, {}), Decisions(failures=failures), name=name)
        for name in SEVEN
    ]
    columns[4] = dataclasses.replace(columns[4], stale_rows=frozenset({"R01"}))
    write_report(folder / "report.html", columns)
    return (folder / "report.html").as_uri()


def test_defects_are_ranked_and_look_other_than_differences(page, seven):
    page.goto(seven)
    omp = page.locator(".target", has_text="omp@1.0")
    expect(omp.locator(".figures")).to_have_text("2 defects 1 difference worst: data lost")

    omp.locator("> summary").click()

    expect(omp.locator(".findings a")).to_have_text(["R03 R03 30", "R02 R02 1", "R01 R01 1"])
    paint = "each => getComputedStyle(each).backgroundColor"
    looks = {link(page, f"{r}/omp@1.0").locator(".status").evaluate(paint) for r in ("R01", "R02")}
    assert len(looks) == 2


def test_cells_that_are_no_plain_verdict_say_what_they_are(page, seven):
    page.goto(seven)

    expect(link(page, "R01/opencode@1.0")).to_contain_text("UNKNOWN")
    expect(link(page, "R04/opencode@1.0")).to_contain_text("NOT_RUN")
    expect(link(page, "R01/codex@1.0")).to_contain_text("stale")
    expect(page.locator(".target", has_text="codex@1.0")).to_contain_text("As recorded")
    expect(page.locator(".target", has_text="pi-subagents")).to_contain_text("4 PASS (1 in part)")
    link(page, "R02/pi-subagents@1.0").click()
    expect(page.locator(".clauses .in-part")).to_be_visible()


def test_the_comparison_is_on_what_the_chosen_targets_all_claim(page, seven):
    page.goto(seven)
    omp = page.locator("#comparison > div", has_text="omp@1.0").locator("output")
    expect(omp).to_have_text("30 pass, 0 differ, 1 fail")

    page.get_by_label("pi-subagents@1.0").uncheck()
    page.get_by_label("opencode@1.0").uncheck()

    expect(page.locator("[name=common]")).to_contain_text("the 34 scenarios")
    expect(omp).to_have_text("31 pass, 1 differ, 2 fail")


def test_one_targets_defects_outlast_a_reload(page, seven):
    page.goto(seven)
    for name in (name for name in SEVEN if name != "omp"):
        page.get_by_label(f"{name}@1.0").uncheck()
    page.get_by_label("Status").select_option("defect")

    page.goto(page.evaluate("location.href"))

    expect_rows(page, "R02", "R03")
    expect(page.locator("#grid thead th:visible")).to_have_text(["Row", "omp@1.0"])


def test_a_word_of_a_cause_finds_its_row_and_shows_why(page, seven):
    page.goto(f"{seven}?words=ZEBRA")

    expect_rows(page, "R03")
    expect(page.locator(".why:visible")).to_contain_text("The zebra stash is dropped.")


def test_a_failure_opens_at_its_step_and_another_target_keeps_the_place(page, seven):
    page.goto(f"{seven}#R03/omp@1.0")
    expect(page.locator(".stopped")).to_be_in_viewport()

    page.locator("dialog nav a", has_text="codex").click()

    expect(page.locator(".scenario[open] > summary")).to_contain_text("R03 30")
    expect(page.locator(".scenario[open]")).to_be_in_viewport()


def test_back_from_a_shared_link_is_the_grid_and_closed_cells_stay_closed(page, seven):
    page.goto(f"{seven}#R02/omp@1.0")
    cell = page.get_by_role("dialog")
    expect(cell).to_be_visible()
    page.evaluate("history.back()")
    expect(cell).to_be_hidden()
    entries = page.evaluate("history.length")

    for row_id in ("R01", "R02", "R03"):
        link(page, f"{row_id}/codex@1.0").click()
        cell.get_by_role("button", name="Close").click()
        expect(page).to_have_url(seven)

    assert page.evaluate("history.length") == entries


@pytest.mark.parametrize(
    ("address", "opened", "said"),
    [("R02", "reference@1.0", ""), ("r02/codex@0.1", "codex@1.0", "This report has no codex@0.1")],
)
def test_a_link_that_names_no_cell_opens_the_nearest(page, seven, address, opened, said):
    page.goto(f"{seven}#{address}")

    expect(page.locator("dialog [aria-current=true]")).to_contain_text(opened)
    expect(page.locator(".nearest")).to_contain_text(said)


def test_a_link_to_no_row_says_so(page, seven):
    page.goto(f"{seven}#Z9/omp@1.0")

    expect(page.locator("#message")).to_have_text("This report has no row Z9.")


def test_neither_a_double_click_nor_a_drag_closes_a_cell(page, seven):
    page.set_viewport_size({"width": 1800, "height": 900})
    page.goto(seven)
    link(page, "R01/reference@1.0").dblclick(delay=100)
    expect(page.get_by_role("dialog")).to_be_visible()

    page.locator("#cell-title").hover()
    page.mouse.down()
    page.mouse.move(5, 5)
    page.mouse.up()

    assert page.get_by_role("dialog").evaluate("each => each.open")


def test_the_command_has_a_button_that_selects_it_to_be_copied(page, seven):
    page.goto(f"{seven}#R04/omp@1.0")

    page.get_by_role("button", name="Copy").click()

    assert page.evaluate("String(getSelection())") == "assay run --target omp@1.0 --rows R04"


@pytest.mark.parametrize("width", [360, 1280])
def test_seven_targets_fit(page, seven, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(seven)

    assert page.evaluate("document.documentElement.scrollWidth") <= width
    overflowing = "all => all.filter(each => each.scrollWidth > each.clientWidth).length"
    assert page.locator("#grid td a").evaluate_all(overflowing) == 0


def test_an_open_cell_is_printed_whole_and_alone(page, browser, seven):
    needs_media_emulation(browser)
    page.goto(f"{seven}#R03/omp@1.0")
    expect(page.locator(".stopped")).to_be_visible()

    page.emulate_media(media="print")

    expect(page.locator("#grid")).to_be_hidden()
    assert page.locator(".content").evaluate("each => each.scrollHeight - each.clientHeight") == 0
    page.keyboard.press("Escape")
    expect(page.locator("#grid thead")).to_have_css("position", "static")
    expect(link(page, "R02/omp@1.0").locator(".status")).to_have_css("print-color-adjust", "exact")
