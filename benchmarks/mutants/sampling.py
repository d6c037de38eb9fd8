"""Mutants of deputy, made by mutmut's operators, and a seeded sample of them."""

import math
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

import libcst as cst
from libcst import matchers
from mutmut.mutation.mutators import mutation_operators

from assay.common import digests

MODULES = ("children", "config", "isolation", "policy", "routing", "tools", "session")
#: Left out are those that garble a string, or put None for a value: they reword a message, or
#: crash at once.
FAMILIES = (
    "argument.removal",
    "assignment.augmented",
    "if_expression",
    "keyword",
    "match",
    "name",
    "number",
    "operator",
    "operator.unary",
    "string.method.swap",
)
MAX_SHARE_OF_A_FAMILY = 1 / 4


@dataclass(frozen=True)
class Mutant:
    """A changed file of deputy, drawn or written by hand."""

    id: str
    file: str
    source: str
    #: Those of the original that are changed.
    lines: range
    description: str
    #: Further lines, at which a scenario may notice it too.
    around: Collection[int] = ()


@dataclass(frozen=True)
class Candidate:
    #: Made of the file, the function and the change, so that edits elsewhere leave it alone.
    id: str
    file: str
    family: str
    module: cst.Module
    old: cst.CSTNode
    new: cst.CSTNode

    def mutant(self) -> Mutant:
        changed = self.module.deep_replace(self.old, self.new)
        assert isinstance(changed, cst.Module)
        before, after = self.module.code.splitlines(), changed.code.splitlines()
        lines = changed_lines(before, after)
        kept_at_the_end = len(before) - lines[-1]
        old = " ".join(" ".join(before[lines[0] - 1 : lines[-1]]).split())
        new = " ".join(" ".join(after[lines[0] - 1 : len(after) - kept_at_the_end]).split())
        description = f"{self.file}:{lines[0]}  {self.family}\n    - {old}\n    + {new}"
        return Mutant(self.id, self.file, changed.code, lines, description)


def changed_lines(before: list[str], after: list[str]) -> range:
    """The lines of `before` from the first difference to the last, and at least one."""
    first = _alike(before, after)
    last = len(before) - _alike(before[first:][::-1], after[first:][::-1])
    return range(first + 1, max(last, first + 1) + 1)


def _alike(these: list[str], those: list[str]) -> int:
    differing = (n for n, (a, b) in enumerate(zip(these, those, strict=False)) if a != b)
    return next(differing, min(len(these), len(those)))


def files_in(code: Path) -> list[str]:
    paths = (path for name in MODULES for path in (code / "deputy" / name).rglob("*.py"))
    return sorted(path.relative_to(code).as_posix() for path in paths)


def candidates(file: str, source: str) -> Iterator[Candidate]:
    module, seen = cst.parse_module(source), Counter[str]()
    for scope, node in _nodes(module, ""):
        for kind, family, operator in mutation_operators:
            if family not in FAMILIES or not isinstance(node, kind):
                continue
            for new in (each for each in operator(node) if _is_plausible(family, node, each)):
                texts = ("".join(module.code_for_node(each).split()) for each in (node, new))
                change = " ".join([file, scope, *texts])
                seen[change] += 1
                name = digests.of_bytes(f"{change} {seen[change]}".encode())[:8]
                yield Candidate(name, file, family, module, node, new)


def draw(among: list[Candidate], size: int, seed: int, spent: Collection[str]) -> list[Mutant]:
    """At most one for each piece of code, and none where a spent mutant lies."""
    taken = {each.old for each in among if each.id in spent}
    families, sample = Counter[str](), list[Mutant]()
    for each in sorted(among, key=lambda c: digests.of_bytes(f"{seed} {c.id}".encode())):
        is_full = families[each.family] >= math.ceil(size * MAX_SHARE_OF_A_FAMILY)
        if len(sample) < size and not is_full and each.old not in taken:
            taken.add(each.old)
            families[each.family] += 1
            sample.append(each.mutant())
    return sample


def _nodes(node: cst.CSTNode, scope: str) -> Iterator[tuple[str, cst.CSTNode]]:
    if isinstance(node, cst.FunctionDef | cst.ClassDef):
        scope = f"{scope}.{node.name.value}"
    if not _only_declares(node):
        yield scope, node
        for child in node.children:
            yield from _nodes(child, scope)


def _only_declares(node: cst.CSTNode) -> bool:
    type_alias = matchers.Assign(
        targets=[matchers.AssignTarget(matchers.Name(matchers.MatchRegex(r"_?[A-Z][a-z]\w*")))]
    )
    frozen = matchers.Arg(keyword=matchers.Name("frozen"))
    return isinstance(node, cst.Annotation | cst.Decorator) or (
        isinstance(node, cst.Assign | cst.Arg) and matchers.matches(node, type_alias | frozen)
    )


def _is_plausible(family: str, old: cst.CSTNode, new: cst.CSTNode) -> bool:
    if family == "argument.removal":
        assert isinstance(old, cst.Call) and isinstance(new, cst.Call)
        dropped = [each for each in old.args if each not in new.args]
        return len(new.args) < len(old.args) and _looks_optional(dropped[0])
    # In deputy a slash joins paths.
    return not (isinstance(old, cst.BinaryOperation) and isinstance(old.operator, cst.Divide))


def _looks_optional(argument: cst.Arg) -> bool:
    """A keyword, an unpacked list, or a command's flag."""
    value = argument.value
    is_flag = isinstance(value, cst.SimpleString) and value.raw_value.startswith("-")
    return bool(argument.keyword or argument.star or is_flag)
