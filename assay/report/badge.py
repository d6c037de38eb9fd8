"""The report as an SVG badge, a line for each target and one for each of its packages."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, tostring

from assay.common.text import shorten
from assay.evidence import package_words
from assay.evidence.model import Status
from assay.report.parity import PACKAGE_ROW, Parity, Target
from assay.report.words import totals, visible
from assay.suite.findings import in_figures

GREEN, RED, GREY, DARK = "#1a7f37", "#c62828", "#69707a", "#3b4048"
HEIGHT, GAP, PADDING = 20, 2, 7
CHARACTER_WIDTH = 6.6


def render(parity: Parity) -> str:
    lines = [line for target in parity.targets for line in _lines(target)]
    left = max(_width(label) for label, _, _ in lines)
    right = max(_width(message) for _, message, _ in lines)
    title = "; ".join(f"{label}: {message}" for label, message, _ in lines)
    svg = Element(
        "svg",
        {
            "xmlns": "http://www.w3.org/2000/svg",
            "width": str(left + right),
            "height": str(len(lines) * (HEIGHT + GAP) - GAP),
            "role": "img",
            "aria-label": title,
            "font-family": "ui-monospace, Menlo, Consolas, monospace",
            "font-size": "11",
        },
    )
    SubElement(svg, "title").text = title
    for index, (label, message, colour) in enumerate(lines):
        top = index * (HEIGHT + GAP)
        _box(svg, 0, top, left, DARK, label)
        _box(svg, left, top, right, colour, message)
    return tostring(svg, encoding="unicode") + "\n"


def _lines(target: Target) -> Iterator[tuple[str, str, str]]:
    for package in target.packages:
        name = "@".join(_short(part) for part in (package.name, package.version) if part)
        yield name, visible(package_words.origin(package, 12)), DARK
    yield f"{'on ' if target.packages else ''}{_short(target.runtime)}", *_message(target)


def _short(text: str) -> str:
    return shorten(visible(text), 40)


def _word(status: Status) -> str:
    return status.lower().replace("_", " ")


def _message(target: Target) -> tuple[str, str]:
    cells, noun = (target.agents, "agents") if target.is_check else (target.cells, "rows")
    counts = totals(cell.status for cell in cells)
    parts = [f"{counts.pop(Status.PASS, 0)} of {len(cells)} {noun} pass"]
    parts += [f"{count} {_word(status)}" for status, count in counts.items()]
    if partly := sum(cell.passes_in_part for cell in cells):
        parts[0] += f" ({partly} only in part)"
    whole = target.column.run.records.get(PACKAGE_ROW) if target.is_check else None
    if whole and whole.status is not Status.PASS:
        parts.append(f"package: {_word(whole.status)}")
    parts += filter(None, [in_figures(target.findings)])
    message, tone = ", ".join(parts), target.verdict.tone
    if target.column.is_old:
        message = f"as recorded: {message}"
    if tone == "blocked":
        return f"blocked: {message}", RED
    if any(cell.status is Status.FAIL for cell in target.cells):
        return message, RED
    return message, GREEN if tone == "complete" else GREY


def _width(text: str) -> int:
    return round(len(text) * CHARACTER_WIDTH) + 2 * PADDING


def _box(svg: Element, x: int, y: int, width: int, colour: str, text: str) -> None:
    SubElement(svg, "rect", x=str(x), y=str(y), width=str(width), height=str(HEIGHT), fill=colour)
    # The reader's font is unknown, so the text is fitted to the room that it was given.
    length = str(_width(text) - 2 * PADDING)
    place = {"x": str(x + PADDING), "y": str(y + 14), "textLength": length}
    SubElement(svg, "text", place, fill="#fff").text = text
