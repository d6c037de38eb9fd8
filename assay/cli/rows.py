import argparse

from assay.cli import options
from assay.cli.output import say
from assay.suite import load_suite


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_rows(parser)
    add = parser.add_argument
    add("--clauses", action="store_true", help="show what each row requires")
    add("--runnable", action="store_true", help="print the rows that have a feature, for --rows")
    options.add_suite(parser)


def execute(arguments: argparse.Namespace) -> int:
    suite = load_suite(added=arguments.suite)
    rows = suite.select(arguments.rows, arguments.profile)
    if arguments.runnable:
        say(",".join(row.id for row in rows if suite.scripts_of(row.id)))
        return 0
    for row in rows:
        count = len(suite.scripts_of(row.id))
        scenarios = {0: "no feature yet", 1: "1 scenario"}.get(count, f"{count} scenarios")
        say(f"{row.id}  {row.profile:<8}  {row.title:<32}  {scenarios}")
        for clause in row.clauses if arguments.clauses else ():
            say(f"     {clause.id} {'[policy] ' if clause.policy else ''}{clause.text}")
    return 0
