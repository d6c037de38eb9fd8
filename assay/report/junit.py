"""The report as JUnit XML.

CI servers show a skipped test as harmless, so only SKIPPED is one. UNKNOWN and NOT_RUN are errors.
"""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from assay.evidence.model import Scenario, Status, uncovered
from assay.report.parity import Cell, Parity, Target
from assay.report.words import visible

_TAGS = {
    Status.FAIL: "failure",
    Status.UNKNOWN: "error",
    Status.NOT_RUN: "error",
    Status.SKIPPED: "skipped",
}
_COUNTED = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def render(parity: Parity) -> str:
    root = Element("testsuites", name="assay")
    root.extend([_suite(target) for target in parity.targets])
    _count(root)
    indent(root)
    return visible(tostring(root, encoding="unicode", xml_declaration=True)) + "\n"


def _suite(target: Target) -> Element:
    manifest, verdict = target.manifest, target.verdict
    suite = Element(
        "testsuite",
        name=target.label,
        timestamp=f"{manifest.started_at:%Y-%m-%dT%H:%M:%S}",
        time=f"{(manifest.finished_at - manifest.started_at).total_seconds():.3f}",
    )
    properties = SubElement(suite, "properties")
    for name, value in {
        "gate": " ".join([f"{verdict.headline}.", *verdict.caveats]),
        "targetDigest": manifest.target.digest,
        "command": manifest.command,
    }.items():
        SubElement(properties, "property", name=name, value=value)
    # Stale evidence and an unexpected pass block the gate while every scenario is a PASS.
    if blockers := target.column.blockers:
        case = SubElement(suite, "testcase", classname=f"{target.label}.gate", name="The gate")
        failure = SubElement(case, "failure", type="BLOCKED", message=verdict.headline)
        failure.text = "\n".join(map(str, blockers))
    suite.extend([case for cell in target.cells for case in _cases(cell)])
    _count(suite)
    return suite


def _cases(cell: Cell) -> Iterator[Element]:
    record = cell.record
    if record is None or (not cell.selected and cell.status is Status.NOT_RUN):
        reason = "the run did not select this row" if record else "the run has no record of it"
        yield _case(cell, cell.row.title, Status.NOT_RUN, reason)
        return
    if record.problem:
        yield _case(cell, cell.row.title, Status.UNKNOWN, record.problem)
    for clause in uncovered(record.clauses, record.scenarios):
        yield _case(cell, clause, Status.NOT_RUN, "no scenario covers this clause")
    for scenario in record.scenarios:
        reason = scenario.reason or ""
        if entry := cell.expectation(scenario):
            reason = f"{reason} (expected failure: {entry.reason})"
        case = _case(cell, scenario.name, scenario.status, reason)
        case.set("time", f"{scenario.duration_seconds or 0:.3f}")
        for outcome in case:
            outcome.text = f"{_steps(scenario)}\n\n{reason}\n\nRepeat: {record.command}"
        yield case


def _case(cell: Cell, name: str, status: Status, reason: str) -> Element:
    case = Element("testcase", classname=f"{cell.label}.{cell.row.id}", name=name)
    if status is not Status.PASS:
        SubElement(case, _TAGS[status], type=status.value, message=f"{status}: {reason}")
    return case


def _steps(scenario: Scenario) -> str:
    return "\n".join(f"{step.keyword} {step.text}  [{step.outcome}]" for step in scenario.steps)


def _count(element: Element) -> None:
    for attribute, tag in _COUNTED.items():
        element.set(attribute, str(len(element.findall(f".//{tag}"))))
