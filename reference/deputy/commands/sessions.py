"""The slash commands about the main session: its model, its mode and its history."""

from deputy.config import editing
from deputy.config.settings import Settings, entries
from deputy.errors import DeputyError
from deputy.routing import roles, route_main
from deputy.runtime import Runtime


def _help(runtime: Runtime, _: str) -> str:
    return "\n".join(f"/{name}  {each.description}" for name, each in runtime.commands.items())


def _model(runtime: Runtime, selector: str) -> str:
    if selector:
        runtime.main.switch(route_main(runtime.refresh(), selector), "user")
    return runtime.main.route.model


def _cycle(runtime: Runtime, _: str) -> str:
    config = runtime.refresh()
    routes = (route_main(config, f"@{role}") for role in config.settings.cycle_order)
    models = list(dict.fromkeys(route.model for route in routes)) or [runtime.main.route.model]
    position = models.index(runtime.main.route.model) if runtime.main.route.model in models else -1
    return _model(runtime, models[(position + 1) % len(models)])


def _describe_role(role: str, settings: Settings) -> str:
    tag = f" ({settings.model_tags[role].name})" if role in settings.model_tags else ""
    return f"@{role}{tag}: {', '.join(roles.expand(f'@{role}', settings.model_roles)) or 'unset'}"


def _role(runtime: Runtime, line: str) -> str:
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


async def _vibe(runtime: Runtime, directive: str) -> str:
    runtime.toolbox.vibe = bool(directive) or not runtime.toolbox.vibe
    runtime.refresh()
    if directive:
        await runtime.prompt(directive)
    return f"Vibe mode is {'on' if runtime.toolbox.vibe else 'off'}."


def _plan(runtime: Runtime, _: str) -> str:
    runtime.toolbox.planning = not runtime.toolbox.planning
    runtime.refresh()
    return f"Plan mode is {'on' if runtime.toolbox.planning else 'off'}."


async def _reload(runtime: Runtime, _: str) -> str:
    await runtime.reload()
    return "Reloaded."


async def _compact(runtime: Runtime, _: str) -> str:
    await runtime.finish_turn()
    return await runtime.main.compact()


async def _tree(runtime: Runtime, entry_id: str) -> str:
    if entry_id:
        await runtime.navigate(entry_id)
    prompts = (
        each
        for each in runtime.main.transcript.branch("message")
        if each["message"]["role"] == "user"
    )
    lines = (
        f"{each['parentId']}  {each['message']['content'][0]['text'][:60]}" for each in prompts
    )
    return "\n".join(lines) or "No prompts yet."


async def _new(runtime: Runtime, _: str) -> str:
    await runtime.switch_session(None)
    return "Started a new session."


COMMANDS = (
    ("help", "List the commands.", _help),
    ("model", "Show the main model, or switch it to SELECTOR for this session.", _model),
    ("cycle", "Switch to the next role of cycleOrder.", _cycle),
    ("role", "List the roles, or save NAME SELECTOR.", _role),
    ("vibe", "Direct workers, and do no work yourself. Again to stop.", _vibe),
    ("plan", "Only read, and let children only read. Again to stop.", _plan),
    ("reload", "Stop every child, and take all configuration as it now is.", _reload),
    ("compact", "Replace what the model remembers with a summary.", _compact),
    ("tree", "List this branch's prompts, or go back to before the one at ID.", _tree),
    ("new", "Stop every child and start a new session.", _new),
)
