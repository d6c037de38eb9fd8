"""The slash commands that every mode has."""

from functools import partial

from deputy.config import editing
from deputy.config.agents import Document
from deputy.config.settings import Settings, entries
from deputy.controls import CONTROLS
from deputy.errors import DeputyError
from deputy.extensions import Command
from deputy.messages import user_message
from deputy.routing import roles, route_main
from deputy.session import Session


def available(session: Session) -> dict[str, Command]:
    runtime = session.runtime
    skills = (
        Command(f"skill:{name}", skill.description, partial(_use_skill, skill), "skill")
        for name, skill in runtime.config.skills.items()
    )
    return {
        each.name: each
        for each in (*skills, *runtime.extensions.commands.values(), *BUILT_IN, *CONTROLS)
    }


def _use_skill(skill: Document, session: Session, request: str) -> None:
    session.runtime.post(user_message(f"{skill.prompt}\n\n{request}".strip()))


def _help(session: Session, _: str) -> str:
    return "\n".join(f"/{name}  {each.description}" for name, each in available(session).items())


def _model(session: Session, selector: str) -> str:
    if selector:
        session.switch(route_main(session.runtime.refresh(), selector), "user")
    return session.route.model


def _cycle(session: Session, _: str) -> str:
    config = session.runtime.refresh()
    routes = (route_main(config, f"@{role}") for role in config.settings.cycle_order)
    models = list(dict.fromkeys(route.model for route in routes)) or [session.route.model]
    position = models.index(session.route.model) if session.route.model in models else -1
    return _model(session, models[(position + 1) % len(models)])


def _describe_role(role: str, settings: Settings) -> str:
    tag = f" ({settings.model_tags[role].name})" if role in settings.model_tags else ""
    return f"@{role}{tag}: {', '.join(roles.expand(f'@{role}', settings.model_roles)) or 'unset'}"


def _role(session: Session, line: str) -> str:
    runtime = session.runtime
    settings = runtime.refresh().settings
    if not line:
        names = dict.fromkeys([*roles.BUILT_IN, *settings.model_roles])
        return "\n".join(_describe_role(role, settings) for role in names)
    role, _, selector = line.removeprefix("@").partition(" ")
    if not entries(selector):
        raise DeputyError("Usage: /role NAME SELECTOR")
    path = runtime.sources.settings_file(settings.model_role_storage)
    editing.save(path, {("modelRoles", role): selector.strip()})
    return f"Saved @{role} in {path}."


async def _vibe(session: Session, directive: str) -> str:
    runtime = session.runtime
    runtime.vibe = bool(directive) or not runtime.vibe
    runtime.refresh()
    if directive:
        await runtime.prompt(directive)
    return f"Vibe mode is {'on' if runtime.vibe else 'off'}."


def _plan(session: Session, _: str) -> str:
    session.runtime.planning = not session.runtime.planning
    session.runtime.refresh()
    return f"Plan mode is {'on' if session.runtime.planning else 'off'}."


async def _reload(session: Session, _: str) -> str:
    await session.runtime.reload()
    return "Reloaded."


async def _compact(session: Session, _: str) -> str:
    await session.runtime.finish_turn()
    return await session.compact()


async def _tree(session: Session, entry_id: str) -> str:
    if entry_id:
        await session.runtime.navigate(entry_id)
    prompts = (
        each for each in session.transcript.branch("message") if each["message"]["role"] == "user"
    )
    lines = (
        f"{each['parentId']}  {each['message']['content'][0]['text'][:60]}" for each in prompts
    )
    return "\n".join(lines) or "No prompts yet."


async def _new(session: Session, _: str) -> str:
    await session.runtime.switch_session(None)
    return "Started a new session."


BUILT_IN = (
    Command("help", "List the commands.", _help),
    Command("model", "Show the main model, or switch it to SELECTOR for this session.", _model),
    Command("cycle", "Switch to the next role of cycleOrder.", _cycle),
    Command("role", "List the roles, or save NAME SELECTOR.", _role),
    Command("vibe", "Direct workers, and do no work yourself. Again to stop.", _vibe),
    Command("plan", "Only read, and let children only read. Again to stop.", _plan),
    Command("reload", "Stop every child, and take all configuration as it now is.", _reload),
    Command("compact", "Replace what the model remembers with a summary.", _compact),
    Command("tree", "List this branch's prompts, or go back to before the one at ID.", _tree),
    Command("new", "Stop every child and start a new session.", _new),
)
