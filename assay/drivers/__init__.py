"""The drivers, by target name."""

from assay.contract.driver import Driver
from assay.drivers.omp import OmpDriver
from assay.drivers.reference import ReferenceDriver
from assay.errors import InputError

DRIVERS: dict[str, Driver] = {"reference": ReferenceDriver(), "omp": OmpDriver()}


def driver_for(name: str) -> Driver:
    if name not in DRIVERS:
        raise InputError(f"unknown target {name!r}; the targets are {', '.join(DRIVERS)}")
    return DRIVERS[name]
