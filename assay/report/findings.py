"""Writes the findings pages and the README's table from the expected failures: `make findings`."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from assay.common.files import BUNDLE
from assay.suite import Suite, load_suite
from assay.suite.decisions import Decisions, load_decisions
from assay.suite.findings import Finding, count, findings_of, in_figures, worst_harm

PAGE = BUNDLE / "docs" / "findings.md"
README = BUNDLE / "README.md"
#: In the order of `make parity`.
PRODUCTS = {
    "omp": "OMP",
    "pi-subagents": "pi-subagents",
    "claude-code": "Claude Code",
    "codex": "Codex",
    "opencode": "opencode",
    "gemini-cli": "Gemini CLI",
}
START = "<!-- Generated from matrix/targets/ by `make findings`. -->\n"
END = "<!-- The end of what is generated. -->\n"


@dataclass(frozen=True)
class _Target:
    name: str
    version: str
    decisions: Decisions

    @property
    def title(self) -> str:
        return f"{PRODUCTS[self.name]} {self.version}"

    @property
    def findings(self) -> list[Finding]:
        return findings_of(f for f in self.decisions.failures if f.applies_to(self.version))


def pages() -> dict[Path, str]:
    suite = load_suite()
    targets = [_Target(name, _version(name), load_decisions(suite, name)) for name in PRODUCTS]
    own = {PAGE.with_suffix("") / f"{each.name}.md": _page(suite, each) for each in targets}
    return own | {
        PAGE: _with(PAGE, _table(suite, targets, "findings")),
        README: _with(README, _table(suite, targets, "docs/findings")),
    }


def _version(name: str) -> str:
    pins = BUNDLE / "matrix" / "targets" / name / "pins.toml"
    return str(tomllib.loads(pins.read_text(encoding="utf-8"))["default"])


def _with(path: Path, generated: str) -> str:
    between = re.compile(f"(?<={re.escape(START)}).*?(?={re.escape(END)})", re.DOTALL)
    return between.sub(lambda _: f"\n{generated}\n", path.read_text(encoding="utf-8"))


def _table(suite: Suite, targets: list[_Target], folder: str) -> str:
    lines = [
        "| Target | Defects | Worst harm | Differences | Rows in scope | Rows that pass |",
        "|---|---|---|---|---|---|",
    ]
    for target in targets:
        findings, skip_for = target.findings, target.decisions.skip_for
        in_scope = {script.row for script in suite.scripts.values() if not skip_for(script)}
        failing = {suite.scripts[e.scenario].row for each in findings for e in each.entries}
        cells = (
            f"[{target.title}]({folder}/{target.name}.md)",
            count(findings, "defect"),
            worst_harm(findings) or "none",
            count(findings, "difference"),
            len(in_scope),
            len(in_scope - failing),
        )
        lines.append(f"| {' | '.join(map(str, cells))} |")
    return "\n".join(lines) + "\n"


def _page(suite: Suite, target: _Target) -> str:
    findings = target.findings
    blocks = [
        f"{START}\n# Findings: {target.title}",
        f"{in_figures(findings)}. [What these words mean](../findings.md). Each entry gives one "
        "cause, and in italics the scenarios that fail for it.",
    ]
    for sort, heading in (("defect", "Defects"), ("difference", "Differences")):
        own = [each for each in findings if each.first.sort == sort]
        blocks += [f"## {heading}"] if own else []
        for harm in dict.fromkeys(each.first.harm for each in own):
            blocks.append(f"### {str(harm).capitalize()}")
            blocks.append("\n".join(_item(suite, f) for f in own if f.first.harm is harm))
    older = findings_of(f for f in target.decisions.failures if not f.applies_to(target.version))
    if older:
        blocks += ["## Only in other releases", "\n".join(_item(suite, each) for each in older)]
    return "\n\n".join(blocks) + "\n"


def _item(suite: Suite, finding: Finding) -> str:
    return "\n  ".join(_lines(suite, finding))


def _lines(suite: Suite, finding: Finding) -> Iterator[str]:
    first = finding.first
    rows = dict.fromkeys(suite.scripts[each.scenario].row for each in finding.entries)
    releases = f" ({', '.join(first.versions)})" if first.versions else ""
    yield f"- **{', '.join(rows)}**{releases}: {first.reason}"
    if first.host:
        yield f"The fault is {first.host}'s own, and not the extension's."
    yield f"{str(first.basis).capitalize()}; source: {first.source}."
    yield from (f"- *{each.scenario}*" for each in finding.entries)


if __name__ == "__main__":
    for path, text in pages().items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
