"""How the driver of Gemini CLI reads what it says. The messages here are made up."""

from types import SimpleNamespace

import pytest

from assay.contract import CannotDrive
from assay.contract.observations import State
from assay.drivers.gemini_cli import configuration, conversation
from assay.drivers.gemini_cli.sessions import PrintSession


@pytest.mark.parametrize(
    ("answer", "state"),
    [
        ("Termination Reason: GOAL\nResult:\nI would abort.", State.SUCCEEDED),
        ("Termination Reason: TIMEOUT\nResult:\nTermination Reason: GOAL", State.FAILED),
        ("Termination Reason: ABORTED", State.CANCELLED),
        ("Subagent 'probe' failed. Error: no", State.FAILED),
    ],
)
def test_a_childs_own_words_do_not_change_its_state(answer, state):
    assert conversation.state_in(answer) is state


@pytest.mark.parametrize("selector", ["other/alpha", "lab/alpha:high", "lab/alpha, lab/beta"])
def test_a_selector_that_it_has_no_form_for_is_refused(selector):
    with pytest.raises(CannotDrive):
        configuration.model_name(selector)


def test_each_prompt_after_the_first_resumes_the_session_until_a_new_one():
    launches = []

    def launch(flags):
        launches.append(flags)
        return SimpleNamespace(finished=lambda: None, ask_to_exit=lambda: None)

    session = PrintSession(launch, None, resume=False)
    session.prompt("One.")
    session.prompt("Two.")
    session.new_session()
    session.prompt("Three.")

    assert ["--resume=latest" in each for each in launches] == [False, True, False]
