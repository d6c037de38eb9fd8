"""Whether an agent is who its file says: its prompt, its model, its effort and its skills."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from assay.check.comparison import About, Comparison, causes, did_you_mean
from assay.check.declared import AgentFile, Skill, ignored
from assay.check.facts import ENOUGH_OF_A_TEXT, Seen, Text
from assay.common.headers import Entry, listed
from assay.contract.inspection import ModelsMeant
from assay.contract.world import EFFORTS

STARTS = "gives an agent with its own prompt"
_OFF = ("off", "none", "false", "no")


def of_start(agent: AgentFile, seen: Seen, twins: Sequence[AgentFile]) -> Comparison:
    """`twins` are all the files with its name, itself among them."""

    def share(each: AgentFile) -> float:
        return Text(each.document.text).share_in(seen.text)

    winner, observed, cause = max(twins, key=share), "it starts with this prompt", None
    if winner is not agent:
        observed, cause = "another file's agent", f"{winner.file} has the same name"
    elif share(agent) < ENOUGH_OF_A_TEXT:
        observed = "an agent of that name with another prompt"
        flaws = (words for words, _ in agent.document.flaws)
        cause = causes(*flaws) or "the runtime has an agent of that name, or cut the prompt short"
    declared, wrong = f"the agent {agent.id}", cause and observed
    place, doubt = (agent.file, agent.line_of()), None
    if not (agent.document.entries or agent.document.text.strip()):
        # Any agent of that name would do for an empty prompt, one of the runtime's own too.
        doubt = causes(f"nothing was read of {agent.file}", *(w for w, _ in agent.document.flaws))
    return Comparison(About.START, STARTS, *place, declared, observed, wrong, cause, doubt)


def of_refusal(
    agent: AgentFile, said: str, was_found: bool, model: ModelsMeant | None
) -> Comparison:
    """For a file whose agent made no request. `said` are the runtime's words."""
    cause, line = _of_found(agent, said, model) if was_found else _of_not_found(agent)
    declared, observed = f"the agent {agent.id}", "it does not start"
    cause = causes(cause, said and f"the runtime said: {said}")
    return Comparison(About.START, STARTS, agent.file, line, declared, observed, observed, cause)


def _of_found(agent: AgentFile, said: str, model: ModelsMeant | None) -> tuple[str | None, int]:
    if model and model.doubt:
        return model.doubt, agent.line_of("model")
    topics = {"tool": "allowed", "model": "model", "skill": "skills"}
    return None, agent.line_of(*(key for word, key in topics.items() if word in said.lower()))


def _of_not_found(agent: AgentFile) -> tuple[str | None, int]:
    document, line = agent.document, agent.line_of()
    lacking = [f"`{key}`" for key in ("name", "description") if not document.get(key)]
    if lacking and document.entries:
        return f"its header has no {' and no '.join(lacking)}", line
    if document.flaws:
        return causes(*(words for words, _ in document.flaws)), document.flaws[0][1]
    if "/" in agent.file.partition("agents/")[2]:
        return "the runtime may not look in the folders below agents/", line
    suffix = Path(agent.file).suffix
    return (
        None if suffix.islower() else f"its name must end in {suffix.lower()}, in lower case"
    ), line


def of_model(agent: AgentFile, seen: Seen, entry: Entry, meant: ModelsMeant) -> Comparison:
    holds, observed = any(_fits(each, seen) for each in meant.patterns), seen.facts.model
    if ignored(entry.key, seen.driver.inspector):
        # Nothing has matched it loosely then, so `gpt-5` is not met by `gpt-5-mini`.
        names = (seen.request.model, seen.request.destination, ModelsMeant.PARENT)
        holds = holds and any(each in names for each in meant.patterns)
    declared = ", ".join(listed(entry.value))
    declared += f", which {meant.overruled_by} overrules" if meant.overruled_by else ""
    cause = ignored(entry.key, seen.driver.inspector) or meant.doubt
    if not cause and seen.is_on_the_parents_model:
        cause = "the runtime fell back to the main session's model"
    wrong = None if holds else f"the model {observed}"
    cause = cause or "the runtime took another model in its place"
    claim = f"runs on its `{entry.key}`"
    return Comparison(About.MODEL, claim, agent.file, entry.line, declared, observed, wrong, cause)


def _fits(pattern: str, seen: Seen) -> bool:
    if pattern in (ModelsMeant.ANY, ModelsMeant.PARENT):
        return pattern == ModelsMeant.ANY or seen.is_on_the_parents_model
    request, (provider, _, model) = seen.request, pattern.partition("@")[0].partition("/")
    if model and provider.lower() == request.provider.lower():
        return _plain(model) in _plain(request.model)
    # The main session's model is ours, and a word such as "model" must not be found in its name.
    return seen.facts.model != "inherit" and _plain(pattern) in _plain(request.model)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def of_effort(agent: AgentFile, seen: Seen, meant: ModelsMeant | None) -> Iterator[Comparison]:
    observed = seen.request.effort or "none"
    for entry in agent.declaring("effort"):
        level = str(entry.value).lower()
        if level in ("true", "yes", "on", "auto", "inherit", "") or entry.value is None:
            continue
        # A number of tokens cannot be held against a level.
        is_taken = level in (*EFFORTS, "med") and not ignored(entry.key, seen.driver.inspector)
        if observed.isdecimal() and (is_taken or level.isdecimal()):
            continue
        # A level that comes with the model is stronger, as each runtime's docs say.
        allowed = {
            "medium" if e == "med" else e for e in (level, *(meant.efforts if meant else ()))
        }
        # A model that cannot stop thinking, as ours cannot, is sent its lowest level.
        holds = observed in allowed or (
            observed in (*_OFF, EFFORTS[0]) and not allowed.isdisjoint(_OFF)
        )
        cause = ignored(entry.key, seen.driver.inspector) or (
            "the model does not take that level, or a setting caps it"
            if level in (*EFFORTS, *_OFF)
            else causes(f"`{level}` is no level", did_you_mean(level, EFFORTS))
        )
        wrong, claim = None if holds else f"the effort {observed}", f"thinks at its `{entry.key}`"
        yield Comparison(About.MODEL, claim, agent.file, entry.line, level, observed, wrong, cause)


def of_skills(agent: AgentFile, seen: Seen, folders: dict[str, Skill]) -> Iterator[Comparison]:
    """`folders` has each of the user's skills, by the name of its folder."""
    # A runtime may name a skill that it has taken in either way.
    given = {
        *seen.skills,
        *(folder for folder, each in folders.items() if each.name in seen.skills),
    }
    given |= {folders[each].name for each in given & folders.keys()}
    for entry in agent.declaring("skills"):
        # A table only switches skills on or off.
        if isinstance(entry.value, dict) or not (declared := listed(entry.value or None)):
            continue
        missing = [each for each in declared if each.rpartition(":")[2] not in given]
        reasons = (_no_skill(each.rpartition(":")[2], seen, folders) for each in missing)
        cause = ignored(entry.key, seen.driver.inspector) or causes(*reasons)
        wrong = f"it lacks {', '.join(missing)}" if missing else None
        claim, place = f"is given its `{entry.key}`", (agent.file, entry.line)
        yield Comparison(About.SKILLS, claim, *place, declared, seen.skills, wrong, cause)


def _no_skill(name: str, seen: Seen, folders: dict[str, Skill]) -> str | None:
    if any(each.is_manual and name in (folder, each.name) for folder, each in folders.items()):
        return f"the skill `{name}` has `disable-model-invocation`, which keeps it from agents"
    if name in seen.own_skills:
        return f"the runtime did not take the skill `{name}`; see its SKILL.md and the settings"
    if name in folders:
        return f"the skill in the folder `{name}` calls itself `{folders[name].name}`"
    return causes(f"there is no skill `{name}` here", did_you_mean(name, seen.own_skills))
