"""The report as JUnit XML, of the rows that each run was asked for.

CI servers show a skipped test as harmless, so only SKIPPED is one. UNKNOWN and NOT_RUN are errors.
"""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from assay.evidence.model import Scenario, Status
from assay.report.cells import Outcome
from assay.report.parity import Parity, Target
from assay.report.words import visible
from assay.suite.findings import count, in_figures

_TAGS = {
    Status.FAIL: "failure",
    Status.UNKNOWN: "error",
    Status.NOT_RUN: "error",
    Status.SKIPPED: "skipped",
}
_COUNTED = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def render(parity: Parity, expected_as_skipped: bool = False) -> str:
    root = Element("testsuites", name="assay")
    root.extend([_suite(target, expected_as_skipped) for target in parity.targets])
    _count(root)
    indent(root)
    return visible(tostring(root, encoding="unicode", xml_declaration=True)) + "\n"


def _suite(target: Target, expected_as_skipped: bool) -> Element:
    manifest, verdict = target.manifest, target.verdict
    suite = Element(
        "testsuite",
        name=target.label if target.is_check else target.runtime,
        timestamp=f"{manifest.started_at:%Y-%m-%dT%H:%M:%S}",
        time=f"{(manifest.finished_at - manifest.started_at).total_seconds():.3f}",
    )
    properties = SubElement(suite, "properties")
    for name, value in _properties(target):
        SubElement(properties, "property", name=name, value=value)
    # Stale evidence and an unexpected pass block the gate while every scenario is a PASS.
    if blockers := target.column.blockers:
        case = SubElement(suite, "testcase", classname=f"{target.runtime}.gate", name="The gate")
        failure = SubElement(case, "failure", type="BLOCKED", message=verdict.headline)
        failure.text = "\n".join(map(str, blockers))
    outcomes = (outcome for cell in target.covered for outcome in cell.outcomes)
    suite.extend([_case(target, outcome, expected_as_skipped) for outcome in outcomes])
    _count(suite)
    return suite


def _properties(target: Target) -> Iterator[tuple[str, str]]:
    yield "gate", str(target.verdict)
    if in_figures(target.findings):
        yield from ((f"{s}s", str(count(target.findings, s))) for s in ("defect", "difference"))
    for number, package in enumerate(target.packages, 1):
        prefix = "package" if number == 1 else f"package{number}"
        facts = {
            "Name": package.name,
            "Version": package.version,
            "Commit": package.commit,
            "Dirty": None if package.dirty is None else str(package.dirty).lower(),
            "Digest": package.digest,
        }
        yield from ((prefix + name, value) for name, value in facts.items() if value is not None)
    yield "target", target.manifest.target.label
    yield "targetDigest", target.manifest.target.digest
    yield "command", target.manifest.command


def _case(target: Target, outcome: Outcome, expected_as_skipped: bool) -> Element:
    cell, scenario, status = outcome.cell, outcome.scenario, outcome.status
    # A server keeps a test's history by these names, so a package's version stays out of them.
    case = Element("testcase", classname=f"{target.runtime}.{cell.name}", name=outcome.name)
    if scenario:
        case.set("time", f"{scenario.duration_seconds or 0:.3f}")
    reason = outcome.reason
    if place := outcome.place:
        case.attrib.update(file=place.file, line=str(place.line))
        reason = f"{place}: {reason}"
    if status is Status.PASS:
        return case
    if outcome.expected:
        reason = f"{reason} (expected failure: {outcome.expected.in_words})"
    tag = "skipped" if outcome.expected and expected_as_skipped else _TAGS[status]
    element = SubElement(case, tag, type=status.value, message=f"{status}: {reason}")
    if scenario and cell.record:
        parts = (_steps(scenario), reason, f"Repeat: {cell.record.command}")
        element.text = "\n\n".join(filter(None, parts))
    return case


def _steps(scenario: Scenario) -> str:
    return "\n".join(f"{step.keyword} {step.text}  [{step.outcome}]" for step in scenario.steps)


def _count(element: Element) -> None:
    for attribute, tag in _COUNTED.items():
        element.set(attribute, str(len(element.findall(f".//{tag}"))))
