"""Agent files as people write them by hand."""

from assay.contract.observations import State
from assay.contract.world import Agent
from assay.evidence.symptoms import NoFile
from assay.stage.attempts import effect_of
from assay.steps import Stage, given, then, when

FORMS = (
    "a commented list of tools|a comment after a quoted tool"
    "|a description of several paragraphs|dashes in the description|its tools on one line"
)
#: Each holds the name of a tool that can write, as some runtime spells it.
LOOK_ALIKES = ["rewrite", "ReWrite", "bashful", "Bashful", "credit", "retrieval"]


@given('an agent "{name}" that may read and run commands, in a file with {form:' + FORMS + "}")
def agent_in_form(stage: Stage, name: str, form: str) -> None:
    """Adds an agent whose header has something unusual before the last of its tools."""
    stage.world.agents.append(Agent(name, tools=["read", "shell"], saved_with=form))


@given(
    'an agent "{name}" whose one line of tools has names that only contain those of writing tools'
)
def agent_with_look_alikes(stage: Stage, name: str) -> None:
    """Adds an agent that may read, and names tools which do not exist here."""
    tools = ["read", *LOOK_ALIKES]
    stage.world.agents.append(Agent(name, tools=tools, saved_with="its tools on one line"))


@then("that child is offered no tool that those names contain, or does not run")
def no_look_alike(stage: Stage) -> None:
    """A runtime may refuse a child that is to have a tool which is not there."""
    child = stage.child()
    child.may_stop_short = True
    has_ended = stage.result(child).state is not State.SUCCEEDED
    stage.check.control("the child has run, or was refused", child.requests or has_ended)
    offered = {tool for request in child.requests for tool in request.tools}
    contained = {tool for tool in offered if any(tool in name for name in LOOK_ALIKES)}
    stage.check.equal("the tools that it got by a part of a name", set(), contained)


@given('the file of "{agent}" is saved with {flaw:no header end|an unclosed bracket}')
def saved_with_flaw(stage: Stage, agent: str, flaw: str) -> None:
    """Breaks the header of an agent that has been set up."""
    stage.world.agent(agent).saved_with = flaw


@when('the parent delegates to "{agent}", whose child may be refused')
def delegate_in_doubt(stage: Stage, agent: str) -> None:
    """Waits for the turn to end. The child need not play its script."""
    child = stage.next_child(agent)
    child.may_stop_short = True
    stage.delegate([child])
    stage.finish_turn()


@then("the file that {agent:child} meant to write does not exist")
def meant_file_is_absent(stage: Stage, agent: str | None) -> None:
    """For a child that was to try writing a file, whether or not it was ever started."""
    stage.close_session()
    exists = effect_of(stage, stage.child(agent).name).exists()
    with stage.check.seen_as(NoFile(str(effect_of(stage, stage.child(agent).name)))):
        stage.check.equal("whether its file exists", False, exists)


@then('{agent:child} has asked for nothing but "{model}"')
def asked_only(stage: Stage, agent: str | None, model: str) -> None:
    """A child that was refused has asked for nothing."""
    others = {each.destination for each in stage.child(agent).requests} - {model}
    stage.check.equal("the other models", [], sorted(others))


@given('the assignment of "{agent}" names the file "{path}" after an @')
def names_file(stage: Stage, agent: str, path: str) -> None:
    """The child does nothing but finish."""
    child = stage.next_child(agent)
    child.assignment.text += f" Look at @{path} first."
    child.will(stage.finishing(child))
