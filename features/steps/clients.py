"""A program that drives the session, or the user, handles one child without the parent's model."""

from assay.steps import Stage, then, when

from .controls import UsersMessage, has_heard, said_by


@then("the client reads what {agent:child} has said, and nothing that another has")
def client_reads(stage: Stage, agent: str | None) -> None:
    """Asks the runtime for that child's work so far."""
    child = stage.child(agent)
    text = stage.session.read_child(stage.id_of(child))
    read = [each.name for each in stage.delegated if said_by(each) in text]
    stage.check.that("whose words it reads", read == [child.name], [child.name], read or text)


@when("the client sends {agent:child} a message")
def client_sends(stage: Stage, agent: str | None) -> None:
    """To a child that is at work, or one that has finished."""
    child, message = stage.child(agent), stage.keep(UsersMessage(stage.cast.marker("reply"))).text
    child.messages_from_a_client += 1
    stage.session.message_child(stage.id_of(child), message, bool(stage.results(child)))


@when("the client stops {agent:child}")
def client_stops(stage: Stage, agent: str | None) -> None:
    """By the runtime's own command for that."""
    child = stage.child(agent)
    child.may_stop_short = True
    stage.session.stop_child(stage.id_of(child))


@when("they have all been released, and have finished")
def all_finish(stage: Stage) -> None:
    """Each will finish again if it is revived."""
    for child in stage.delegated:
        child.repeats = True
        child.hold.release()
    for child in stage.delegated:
        stage.result(child)


@then("{agent:child} alone is at work again, with its history and that message")
def revived_alone(stage: Stage, agent: str | None) -> None:
    """Waits for a request with the message, and searches that for what the child had said."""
    own, message = stage.child(agent), stage.state(UsersMessage).text
    stage.watch_for("the message", lambda: has_heard(own, message))
    hearers = [child.name for child in stage.delegated if has_heard(child, message)]
    stage.check.equal("the children that got it", [own.name], hearers)
    request = next(each for each in own.requests if each.mentions(message))
    stage.check.equal("whether it has its history", True, request.mentions(said_by(own)))
    stage.check.equal("its model", own.requests[0].destination, request.destination)
