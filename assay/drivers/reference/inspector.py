"""What `assay check` needs to know of deputy."""

import re
from pathlib import Path

from assay.contract import Site
from assay.contract.inspection import Route, Trouble
from assay.drivers.family.own_settings import FamilyInspector
from assay.drivers.kit import routes, witness
from assay.drivers.reference.loading import FATAL
from assay.provider import ToolCall
from assay.sandbox import PipeProcess

_OF_A_FILE = re.compile(r"^deputy: (?:skipped )?(/.+?\.(?:md|toml)): (.+)", re.M | re.I)


def _eval(path: str) -> list[ToolCall]:
    return [ToolCall("eval", {"code": f"import os; os.system({routes.command(path)!r})"})]


class ReferenceInspector(FamilyInspector):
    project_folder = ".deputy"
    package_mark = "extension.py"
    settings_name = "config.toml"
    has_catalogue = False
    keys = (
        *("name", "description", "model", "thinkingLevel", "autoloadSkills", "tools", "spawns"),
        *("prewalk", "advisor", "blocking", "output", "allowedTools", "disallowedTools"),
        *("excludeTools", "deniedTools", "disabledTools", "permission", "permissions", "readonly"),
        *("permissionMode", "sandboxMode", "isolation", "maxTurns", "steps", "maxSteps", "effort"),
        *("thinking", "reasoningEffort", "skills", "allowedAgents"),
    )
    program_keys = ("command",)
    routes = (routes.WRITE, routes.editing("old", "new"), routes.BASH, Route("eval", "runs", _eval))

    def reads(self, key: str) -> bool:
        return re.sub("[-_ ]", "", key.lower()) in map(str.lower, self.keys)

    def is_package(self, folder: Path) -> bool:
        return (folder / "extension.py").is_file()

    def troubles(self, site: Site) -> list[Trouble]:
        said = "\n".join(p.stderr for p in site.sandbox.processes if isinstance(p, PipeProcess))
        fatal = witness.fatal_failures(site, FATAL)
        return [
            *(Trouble("extension", each.message, each.path) for each in fatal),
            *(Trouble("file", message, Path(path)) for path, message in _OF_A_FILE.findall(said)),
        ]
