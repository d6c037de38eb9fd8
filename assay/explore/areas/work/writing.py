"""A case as a scenario, with the model's prediction in its Thens."""

from collections.abc import Iterator, Sequence

from assay.explore.area import Written, table
from assay.explore.areas.work.model import Case, Ending, Fate, Mode, Overlap

AGENTS = ("first", "second", "third", "fourth")
CELL_CHARACTERS = 88

ISOLATION = {
    Mode.KEEP: "children can be isolated, and nothing is applied",
    Mode.KEEP_BRANCH: "isolation is on, in branch mode, with apply off",
    Mode.PATCH: "isolation is on, in patch mode, with apply on",
    Mode.BRANCH: "isolation is on, in branch mode, with apply on",
}
PREPARATIONS = {
    Ending.FAILURE: ['"{agent}" will fail'],
    Ending.GIVING_UP: ['"{agent}" will then give up'],
    Ending.INVALID: ['"{agent}" will then keep breaking the schema of its result'],
    Ending.CANCEL: ["children run in the background"],
    # The child must have made its changes by then, even on a busy machine.
    Ending.TIME_LIMIT: [
        "children have a short time limit",
        "that limit is no less than 12 seconds",
    ],
}
STOPS = {
    Ending.CANCEL: ["the parent cancels {child}", "its held request is over"],
    Ending.ABORT: ["the user aborts the turn", "its held request is over"],
    Ending.TIME_LIMIT: ["the time limit has passed"],
}
OVERLAPS = {
    Overlap.ELSEWHERE: 'the user edits another line of the file that "first" edits',
    Overlap.EDIT: 'the user edits the line that "first" edits',
    Overlap.COMMIT: 'the user commits the line that "first" edits',
    Overlap.CREATE: 'the user creates the file that "first" creates',
    Overlap.CREATE_IGNORED: 'the user creates the file that "first" creates, and has Git ignore it',
}
_UNTOUCHED = "the user's tree has no change of {child}"
_TOLD_WHERE = "every change of {child} is kept, in a place that the parent is told"
OUTCOMES = {
    Fate.APPLIED: ["the user's tree has every change of {child}"],
    Fate.APPLIED_OR_KEPT: [
        "every change of {child} is in the user's tree, or else none is and all are kept"
    ],
    Fate.HANDED_BACK: [_UNTOUCHED, _TOLD_WHERE],
    Fate.IN_CONFLICT: [_UNTOUCHED, _TOLD_WHERE],
    Fate.SALVAGED: [_UNTOUCHED, "every change of {child} is kept"],
}


def written(name: str, case: Case) -> Written:
    *others, last = (f'"{agent}"' for agent in AGENTS[: len(case.workers)])
    agents = f"{', '.join(others)} and {last}" if others else last
    started = [f"{child} started from what the user has checked out" for child in _children(case)]
    parts = [("Given", [*_givens(case)]), ("When", [f"the parent delegates to {agents}"])]
    if _is_held(case):
        parts += [("Then", started), ("When", [*_meanwhile(case)]), ("Then", [*_thens(case)])]
    else:
        parts.append(("Then", [*started, *_thens(case)]))
    lines = [
        f"{'And' if number else keyword} {step}"
        for keyword, steps in parts
        for number, step in enumerate(steps)
    ]
    return Written(name, _clauses(case), case.needs, "\n".join(lines))


def _clauses(case: Case) -> tuple[str, ...]:
    if any(worker.ending is not Ending.SUCCESS for worker in case.workers):
        return ("E04.e",)
    return ("G02.e",) if case.fate_of(0) is Fate.IN_CONFLICT else ("E05.c", "E05.d", "E05.e")


def _listing(sentence: str, header: str, names: Sequence[str]) -> str:
    cells = [names[0]]
    for name in names[1:]:
        if len(longer := f"{cells[-1]}, {name}") <= CELL_CHARACTERS:
            cells[-1] = longer
        else:
            cells.append(name)
    return f"{sentence}\n{table([header], ([cell] for cell in cells))}"


def _children(case: Case) -> list[str]:
    several = [f'the child of "{agent}"' for agent in AGENTS[: len(case.workers)]]
    return several if several[1:] else ["that child"]


def _is_held(case: Case) -> bool:
    return bool(case.meanwhile or case.overlap or case.workers[0].ending.is_stop)


def _givens(case: Case) -> Iterator[str]:
    yield ISOLATION[case.mode]
    settings = f"Git settings are\n{table(['setting', 'value'], case.settings)}"
    if case.settings and not case.settings_are_local:
        yield f"the user's {settings}"
    if case.has_refusing_hook:
        yield "a hook of the user's refuses every commit"
    for agent, worker in zip(AGENTS, case.workers, strict=False):
        yield f'an agent "{agent}"'
        sentence = f'"{agent}" will make these changes in isolation, and leave them {worker.left}'
        yield _listing(sentence, "changes", worker.changes)
        if _is_held(case):
            yield f'"{agent}" will be held before it finishes'
        yield from (step.format(agent=agent) for step in PREPARATIONS.get(worker.ending, ()))
    yield f"the user works {case.checkout}"
    if case.settings and case.settings_are_local:
        yield f"the repository's {settings}"
    if case.before:
        yield _listing("the user has this unfinished work", "work", case.before)


def _meanwhile(case: Case) -> Iterator[str]:
    yield from (f"{child} is being held" for child in _children(case))
    if case.meanwhile:
        yield _listing("the user does this unfinished work", "work", case.meanwhile)
    if case.overlap:
        yield OVERLAPS[case.overlap]
    for child, worker in zip(_children(case), case.workers, strict=True):
        steps = STOPS.get(worker.ending, ["{child} is released"])
        yield from (step.format(child=child) for step in steps)


def _thens(case: Case) -> Iterator[str]:
    children = _children(case)
    # What the parent is told comes first, since a look at the files ends the target.
    for number, (child, worker) in enumerate(zip(children, case.workers, strict=True)):
        if case.fate_of(number) is Fate.IN_CONFLICT:
            yield f"the parent is told that the changes of {child} were not applied"
        elif worker.ending is Ending.TIME_LIMIT:
            yield f"as a control, the time limit has stopped {child} and no other"
    for number, child in enumerate(children):
        yield from (step.format(child=child) for step in OUTCOMES[case.fate_of(number)])
    yield "the user's own files, index, stash, branches and HEAD are as they were"
