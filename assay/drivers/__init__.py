"""The drivers, by target name."""

from functools import cache
from typing import cast

from assay.contract import missing_members
from assay.contract.driver import Driver
from assay.errors import InputError
from assay.registry import entry_point


@cache
def driver_for(name: str) -> Driver:
    entry = entry_point(name)
    try:
        driver = entry.load()()
    except Exception as error:
        raise InputError(f"the driver {name} ({entry.value}) does not load: {error!r}") from error
    if missing := missing_members(driver, Driver):
        raise InputError(f"the driver {name} ({entry.value}) lacks {', '.join(missing)}")
    return cast(Driver, driver)
