"""Single values under a strict schema, with one child for each."""

import json
from dataclasses import dataclass, field
from typing import Any

import jsonschema

from assay.contract.actions import Finish
from assay.steps import Child, Stage, Table, given, rows, then, when


@dataclass
class Cases:
    """The children of a table of values, by case, each with the value that it should end on."""

    children: dict[str, tuple[Child, Any]] = field(default_factory=dict)


@given('children of "{agent}" will each yield a value under a strict schema')
def will_yield_values(stage: Stage, agent: str, datatable: Table) -> None:
    """Scripts a child for each `case`. It yields the value under `invalid`, if there is such a
    column, and then the one under `valid`. Both are JSON, as is the `schema` of the value.
    """
    for row in rows(datatable):
        child, schema = stage.new_child(agent), json.loads(row["schema"])
        child.assignment.strict = True
        child.assignment.schema = {
            "type": "object",
            "properties": {"answer": {"type": "string"}, "item": schema},
            "required": ["answer", "item"],
            "additionalProperties": False,
        }
        values = {kind: json.loads(row[kind]) for kind in ("invalid", "valid") if kind in row}
        validator = jsonschema.Draft202012Validator(schema)
        fits = [kind for kind, value in values.items() if validator.is_valid(value)]
        stage.check.control(f"only the valid value fits, for {row['case']}", fits == ["valid"])
        results = (Finish({"answer": child.answer, "item": value}) for value in values.values())
        child.will(*map(stage.cast.reply, results))
        stage.state(Cases).children[row["case"]] = child, values["valid"]


@given('children of "{agent}" will each yield one of {texts:list} as the whole result')
def will_yield_bare_values(stage: Stage, agent: str, texts: list[str]) -> None:
    """Scripts a child for each of these JSON values, under a schema that takes any of them."""
    for text in texts:
        child = stage.new_child(agent)
        child.assignment.schema = {"type": ["object", "array", "boolean", "number"]}
        child.will(stage.cast.reply(Finish(json.loads(text))), repeating=True)
        stage.state(Cases).children[text] = child, json.loads(text)


@when("the parent starts those children")
def start_cases(stage: Stage) -> None:
    """Starts the children of the table of values, in one reply."""
    stage.delegate([child for child, _ in stage.state(Cases).children.values()])


@then("each of them succeeds with exactly its valid value")
def ends_on_valid_value(stage: Stage) -> None:
    """Compares the values as JSON, in which 1, true and "1" differ."""
    expected, observed = {}, {}
    for case, (child, value) in stage.state(Cases).children.items():
        state, data = stage.result(child).state, stage.receipt(child).data
        item = data.get("item", "(left out)") if isinstance(data, dict) and data else data
        expected[case] = f"succeeded with {json.dumps(value, sort_keys=True)}"
        observed[case] = f"{state} with {json.dumps(item, sort_keys=True)}"
    stage.check.same_rows("the results", expected, observed)
