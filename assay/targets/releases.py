"""A target's published releases, and what `NAME@latest` stands for."""

import functools

from assay.common.errors import InputError
from assay.drivers import driver_for


@functools.cache
def releases_of(name: str) -> list[str]:
    """The oldest first."""
    driver = driver_for(name)
    if not driver.can("releases"):
        raise InputError(f"the driver of {name} cannot list releases; name exact versions")
    if not (known := list(driver.releases())):
        raise InputError(f"{name} has no release")
    return known


def exact(name: str, version: str) -> str:
    return releases_of(name)[-1] if version.lower() == "latest" else version
