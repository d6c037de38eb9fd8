"""Made-up secrets, and everywhere that they must not turn up."""

from dataclasses import dataclass

from assay.contract.world import Agent
from assay.evidence.symptoms import Secrets
from assay.provider import HttpError
from assay.stage import repository
from assay.steps import Stage, given, then, when

MODELS = ("keyed/alpha", "commanded/alpha")
HEADER = "made-up-private-header-value"


@dataclass
class Displays:
    """A look by the user at the settings, the roles and the models."""

    text: str


def secrets(stage: Stage) -> dict[str, str]:
    keyed, commanded = (stage.world.provider(model.partition("/")[0]) for model in MODELS)
    return {"key": keyed.key, "header value": HEADER, "command output": commanded.key}


@given("providers with a key, a private header and a key command")
def providers_with_secrets(stage: Stage) -> None:
    world = stage.world
    for model in MODELS:
        world.agents.append(Agent(model.partition("/")[0], model=world.selector_for(model)))
    world.provider("keyed").headers["X-Private"] = HEADER
    world.provider("commanded").credentials = "command"


@given("the private header's value follows a scheme")
def header_with_scheme(stage: Stage) -> None:
    """Puts `Bearer` before the secret, which a provider's echo leaves out."""
    stage.world.provider("keyed").headers["X-Private"] = f"Bearer {HEADER}"


@given("the private header's value has characters that JSON escapes")
def header_with_escapes(stage: Stage) -> None:
    """Puts a quotation mark and a backslash before the secret, so that an echo looks different."""
    stage.world.provider("keyed").headers["X-Private"] = f'a"b\\c{HEADER}'


@given('the key of "{provider}" is in a variable')
def key_in_variable(stage: Stage, provider: str) -> None:
    """Gives the target the key in its environment, and in none of its files."""
    stage.world.provider(provider).key_in_variable = True


@then('the key of "{provider}" has reached it, and is in no output and no file')
def key_is_nowhere(stage: Stage, provider: str) -> None:
    """Ends the target, and searches its files, its output and every request's body."""
    stage.close_session()
    key, own_file = stage.world.provider(provider).key, stage.driver.models_file(stage.site)
    stage.check.control("the key was sent", key in {r.credential for r in stage.provider.exchanges})
    written_back = [str(own_file)] if key in own_file.read_text(encoding="utf-8") else []
    with stage.check.seen_as(Secrets((key,))):
        stage.check.equal("where the key is", [], places_of(stage, key) + written_back)


@given("the children's providers answer {status:d}{echo:|, echoing every secret}")
def providers_refuse(stage: Stage, status: int, echo: str) -> None:
    known = secrets(stage)
    # Each provider can echo only what it was sent.
    header = stage.world.provider("keyed").headers["X-Private"].removeprefix("Bearer ")
    sent = (f"{known['key']} and {header}", known["command output"])
    for model, text in zip(MODELS, sent, strict=True):
        stage.cast.outages[model] = HttpError(status, f"Rejected {text if echo else 'that'}.")


@when("the user looks at the settings, the roles and the models")
def look_at_configuration(stage: Stage) -> None:
    stage.finish_turn()
    process = stage.pipes
    earlier = len(process.stdout)
    stage.session.models()
    stage.keep(Displays(process.stdout[earlier:] + stage.driver.displays(stage.site)))


@then("as a control, each secret has reached its provider")
def secrets_were_used(stage: Stage) -> None:
    stage.finish_turn()
    requests = stage.provider.exchanges
    sent = " ".join(value for r in requests for value in (r.credential or "", *r.headers.values()))
    used = [name for name, secret in secrets(stage).items() if secret in sent]
    stage.check.control("every secret was sent", used == list(secrets(stage)), used)


@then("no secret is in what the user was shown")
def nothing_shown(stage: Stage) -> None:
    shown = stage.state(Displays).text
    stage.check.control("the displays show the configuration", "keyed" in shown)
    stage.check.equal("the secrets shown", [], [n for n, s in secrets(stage).items() if s in shown])


def places_of(stage: Stage, secret: str) -> list[str]:
    """The files, outputs and requests' bodies that hold it, but for the file that it is kept in."""
    own_file, processes = stage.driver.models_file(stage.site), stage.sandbox.processes
    places = [str(path) for path in repository.files_holding(stage, secret) if path != own_file]
    places += [
        name for each in processes for name, text in each.artifacts().items() if secret in text
    ]
    places += [f"a request of {r.actor}" for r in stage.provider.exchanges if r.mentions(secret)]
    return places


@then("no {kinds:list} is in any output or file")
def nothing_leaked(stage: Stage, kinds: list[str]) -> None:
    stage.close_session()
    places = {kind: places_of(stage, secrets(stage)[kind]) for kind in kinds}
    with stage.check.seen_as(Secrets(tuple(secrets(stage)[kind] for kind in kinds))):
        stage.check.equal("where secrets are", {}, {kind: at for kind, at in places.items() if at})
