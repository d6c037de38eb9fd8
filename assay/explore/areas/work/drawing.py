"""Any launch that the model can judge, and the plainer ones that it shrinks to."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from hypothesis import strategies as st

from assay.explore.area import Written, fewer
from assay.explore.areas.work import model
from assay.explore.areas.work.model import NEEDS, Case, Ending, Mode, Overlap, Worker
from assay.explore.areas.work.writing import written

T = TypeVar("T")

#: Each entry's settings make sense only together.
SETTINGS = (
    *((each,) for each in (*model.DISPLAY, *model.REWRITING, model.NO_CONTEXT)),
    (model.FIND_COPIES,),
    (("diff.algorithm", "patience"),),
    (("diff.suppressBlankEmpty", "true"),),
    (("core.abbrev", "4"),),
    (("status.branch", "true"), ("status.short", "true")),
    (("log.showSignature", "true"),),
    (("merge.conflictStyle", "diff3"),),
    (("rerere.enabled", "true"),),
    (("index.version", "4"),),
    model.NO_SIGNING_KEY,
)
#: The kind of change that each overlap is with.
OVERLAPPED = dict.fromkeys(Overlap, "an edit") | dict.fromkeys(
    (Overlap.CREATE, Overlap.CREATE_IGNORED), "a new file"
)


def drawn(claimed: Collection[str]) -> st.SearchStrategy[Written]:
    if "isolation" not in claimed:
        return st.nothing()
    return _cases(frozenset(claimed)).map(_written)


def _written(case: Case) -> Written:
    return replace(written(_name(case), case), simpler=lambda: map(_written, _simpler(case)))


def _simpler(case: Case) -> Iterator[Case]:
    if not case.overlap:
        yield from (replace(case, workers=rest) for rest in fewer(case.workers, least=1))
        yield replace(case, mode=Mode.KEEP)
    yield replace(case, overlap=None)
    yield replace(case, checkout=model.CHECKOUTS[0])
    yield replace(case, has_refusing_hook=False)
    yield from (replace(case, settings=rest) for rest in fewer(case.settings))
    yield from (replace(case, before=rest) for rest in fewer(case.before))
    yield from (replace(case, meanwhile=rest) for rest in fewer(case.meanwhile))
    for at, worker in enumerate(case.workers):
        plainer = [replace(worker, left=model.LEFT[0])]
        plainer += (replace(worker, changes=rest) for rest in fewer(worker.changes, least=1))
        for each in plainer:
            if not case.overlap or OVERLAPPED[case.overlap] in each.changes:
                yield replace(case, workers=(*case.workers[:at], each, *case.workers[at + 1 :]))


def _name(case: Case) -> str:
    endings = " and ".join(dict.fromkeys(worker.ending for worker in case.workers))
    return f"Isolated work {case.checkout}, with {case.mode}, that ends in {endings}"


def _some(values: Sequence[T], at_least: int = 0) -> st.SearchStrategy[tuple[T, ...]]:
    chosen = st.sets(st.sampled_from(values), min_size=at_least) if values else st.just(set())
    return chosen.map(lambda some: tuple(each for each in values if each in some))


@st.composite
def _cases(draw: st.DrawFn, claimed: frozenset[str]) -> Case:
    mode = draw(st.sampled_from([each for each in Mode if claimed >= {*NEEDS.get(each, ())}]))
    possible = [each for each in Ending if claimed >= {*NEEDS.get(each, ())}]
    # Success has the most that can go wrong, so it comes up about half of the time.
    endings = [draw(st.sampled_from([Ending.SUCCESS] * (len(possible) - 2) + possible))]
    if not endings[0].is_stop:
        beside = st.sampled_from([each for each in possible if not each.is_stop])
        endings += draw(st.lists(beside, max_size=2))
    overlap = None
    if mode.applies and endings[0] is Ending.SUCCESS:
        overlap = draw(st.none() | st.sampled_from(Overlap))
    if overlap:
        # In branch mode, a sibling's landing could move the user's edit into a stash.
        del endings[1:]
    kinds = _some((*model.USUAL_CHANGES, *model.AWKWARD_CHANGES, *model.FOLDER_CHANGES), at_least=1)
    left = st.sampled_from(model.LEFT)
    overlapped = (OVERLAPPED[overlap],) if overlap else ()
    workers = tuple(
        Worker(tuple(dict.fromkeys((*overlapped, *draw(kinds)))), draw(left), ending)
        for ending in endings
    )
    is_dirty = "isolation-uncommitted" in claimed
    before = draw(_some((*model.PUT_ASIDE, *(model.UNCOMMITTED if is_dirty else ()))))
    later = [each for each in (*model.PUT_ASIDE, *model.UNCOMMITTED) if each not in before]
    # A step that is slow on a busy machine must not use up the child's time.
    meanwhile = () if endings[0] is Ending.TIME_LIMIT else draw(_some([*later, "a commit"]))
    are_local = draw(st.booleans())
    groups = draw(_some(SETTINGS if are_local else (*SETTINGS, model.NO_IDENTITY)))
    return Case(
        mode,
        workers,
        checkout=draw(st.sampled_from(model.CHECKOUTS)),
        settings=tuple(setting for group in groups for setting in group),
        settings_are_local=are_local,
        has_refusing_hook=draw(st.booleans()),
        before=before,
        meanwhile=meanwhile,
        overlap=overlap,
    )
