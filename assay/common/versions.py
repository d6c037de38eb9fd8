"""The order of releases."""

import re

from packaging.version import InvalidVersion, Version


def version_key(version: str) -> tuple[Version, str]:
    """Sorts 1.9.0 before 1.10.0-rc.1, and that before 1.10.0."""
    try:
        return Version(version), version
    except InvalidVersion:
        numbers = re.match(r"\d+(\.\d+)*", version)
        return Version(f"{numbers[0] if numbers else 0}.dev0"), version
