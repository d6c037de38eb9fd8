"""The module that pytest collects: a test for each time that a written scenario is to run."""

from pytest_bdd import scenario

from assay.runner.plan import current_plan

_jobs = current_plan().jobs
_written = dict.fromkeys((job.script.path, job.script.template, job.attempt) for job in _jobs)
for _number, (_path, _name, _attempt) in enumerate(_written):
    _test = scenario(str(_path), _name, encoding="utf-8-sig")(lambda: None)
    _test.attempt = _attempt  # type: ignore[attr-defined]
    globals()[f"test_{_number}"] = _test
