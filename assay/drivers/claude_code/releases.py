"""What an older release lacks. It would ignore a setting unawares, and seem to fail."""

from assay.contract import Build, CannotDrive, Site
from assay.drivers.kit.programs import is_before

#: For each setting, its name there and the release that brought it, as the public docs give them.
SETTINGS = {
    "max_depth": ("CLAUDE_CODE_MAX_SUBAGENT_SPAWN_DEPTH", "2.1.217"),
    "max_children": ("CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS", "2.1.217"),
    "max_effort": ("maxEffortLevel", "2.1.267"),
}
MODS = "2.1.287"
#: The oldest release whose list and panel of children the driver has been seen to read.
KNOWN_SCREENS = "2.1.328"


def check_settings(site: Site) -> None:
    for setting, (name, release) in SETTINGS.items():
        is_set = any(getattr(layer, setting) is not None for layer in site.world.layers.values())
        if is_set and is_before(site.build, release):
            raise CannotDrive(f"Claude Code has {name} only from {release}")
    if (probe := site.world.probe) and (probe.timer or probe.ask_each_turn):
        check_mods(site.build)


def check_mods(build: Build) -> None:
    """The probe's hooks work in any release. Its command, tool, timer and questions are a mod's."""
    if is_before(build, MODS):
        raise CannotDrive(f"Claude Code has mods only from {MODS}")
