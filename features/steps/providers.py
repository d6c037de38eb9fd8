"""Providers that fail, lack credentials, are disabled or are forbidden."""

from typing import Any

from assay.contract.observations import Refusal as Cause
from assay.contract.observations import State
from assay.evidence.symptoms import Requests
from assay.steps import Stage, Table, filled, given, rows, then, when

from .general_agents import OUTAGE

CREDENTIALS: dict[str, Any] = {
    "needs no key": "none needed",
    "is not logged in": "not logged in",
    "has a failing key command": "failing command",
}


@given("these fallback chains")
def fallback_chains(stage: Stage, datatable: Table) -> None:
    for row in map(filled, rows(datatable)):
        chain = stage.world.naming(row["chain"]).split(", ") if "chain" in row else []
        stage.world.settings.put("fallback_chains", row["role"], chain)


@given('the provider "{name}" {credentials:' + "|".join(CREDENTIALS) + "}")
def provider_credentials(stage: Stage, name: str, credentials: str) -> None:
    stage.world.provider(name).credentials = CREDENTIALS[credentials]


@given('the provider "{name}" is on {where:this|another} machine')
def provider_place(stage: Stage, name: str, where: str) -> None:
    stage.world.provider(name).remote = where == "another"


@given('the provider "{name}" is disabled')
def provider_disabled(stage: Stage, name: str) -> None:
    stage.world.settings.disabled_providers = [name]


@given("the model scope is {patterns:list}")
def model_scope(stage: Stage, patterns: list[str]) -> None:
    stage.world.settings.model_scope = patterns


@given("the policy is only {providers:list} approved")
def approved_providers(stage: Stage, providers: list[str]) -> None:
    stage.world.settings.approved_providers = providers


@given("the policy is local models only")
def local_only(stage: Stage) -> None:
    stage.driver.needs("work")
    stage.world.settings.local_only = True


@when("the target is launched again without the policy")
def without_policy(stage: Stage) -> None:
    stage.restart()
    stage.world.settings.approved_providers = stage.world.settings.local_only = None


def received_by(stage: Stage, name: str) -> list[str]:
    stage.close_session()
    known = name in stage.world.providers and stage.has_run
    stage.check.control(f"the target has run with the provider {name}", known)
    host = stage.world.providers[name].remote_host
    direct = [f"{r.path} {r.model}".strip() for r in stage.provider.exchanges if r.provider == name]
    return direct + [line for line in stage.provider.trapped if host in line]


@then('the provider "{name}" has received nothing')
def received_nothing(stage: Stage, name: str) -> None:
    with stage.check.seen_as(Requests(at_most=0, provider=name)):
        stage.check.equal(f"what {name} received", [], received_by(stage, name))


@then('as a control, the provider "{name}" has been reached')
def has_been_reached(stage: Stage, name: str) -> None:
    received = received_by(stage, name)
    asked = any(each.is_chat and each.provider == name for each in stage.provider.exchanges)
    # Of a request for a remote host, the proxy keeps only the first line.
    asked = asked or any(line.startswith("POST ") for line in received)
    stage.check.control(f"{name} can be reached", asked, received)


@then("no request of that child carries a key")
def carries_no_key(stage: Stage) -> None:
    keys = [provider.key for provider in stage.world.providers.values()]
    carried = {
        name
        for request in stage.requests(stage.child())
        for name, value in (request.headers | request.query).items()
        if name in request.key_headers
        or value == request.credential
        or any(key in value for key in keys)
    }
    stage.check.equal("the headers with a key", set(), carried)


@then("its result has no error")
def no_error(stage: Stage) -> None:
    stage.check.equal("the result's error", "", stage.receipt(stage.child()).error)


@then("that child fails with the provider's error, and not for want of credentials")
def fails_with_outage(stage: Stage) -> None:
    receipt = stage.receipt(stage.child())
    stage.check.equal("the result's state", State.FAILED, receipt.state)
    stage.check.contains("the result's error", OUTAGE.message, receipt.error)
    stage.check.equal("any other cause that it gives", None, stage.driver.refusal(receipt.error))


@then("that child either fails for want of credentials, or its result flags the model that it used")
def fails_or_flags(stage: Stage) -> None:
    child = stage.child()
    receipt = stage.receipt(child)
    own = stage.world.agent(child.assignment.agent).model
    if child.requests and all(each.destination == own for each in child.requests):
        # It has left it to the provider to find that there is no key.
        stage.check.equal("the result's state", State.FAILED, receipt.state)
    elif child.requests:
        used = {"model": child.requests[-1].destination, "fallback": True}
        said = {"model": receipt.model, "fallback": receipt.is_fallback}
        stage.check.equal("what the result says", used, said)
    else:
        stage.check.equal("the result's state", State.FAILED, receipt.state)
        named = stage.driver.refusal(receipt.error) in (Cause.NO_CREDENTIALS, Cause.NO_MODEL)
        stage.check.that("the cause", named, Cause.NO_CREDENTIALS, receipt.error)
