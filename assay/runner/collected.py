"""The module that pytest collects: one test for each scenario of the plan."""

from pytest_bdd import scenario

from assay.runner.plugin import planned_scripts

_written = dict.fromkeys((script.path, script.template) for script in planned_scripts().values())
for _number, (_path, _name) in enumerate(_written):
    globals()[f"test_{_number}"] = scenario(str(_path), _name, encoding="utf-8-sig")(lambda: None)
