"""`smotelab compare`: diagnose a table in a file, and compare the remedies on it."""

import argparse
import json
import re
import sys
from pathlib import Path


def add_commands(commands: argparse._SubParsersAction) -> None:
    summary = "diagnose a table and compare the remedies for its imbalance"
    parser = commands.add_parser("compare", help=summary, description=summary)
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a CSV, TSV or Excel file")
    add("--target", required=True, metavar="COLUMN", help="the column of labels")
    add("--positive", metavar="LABEL", help="the label to find (default: the rarer)")
    add("--groups", metavar="COLUMN", help="rows that share this stay in one fold")
    add("--time", metavar="COLUMN", help="validate only on later rows")
    for error, name in [("positive", "a false alarm"), ("negative", "a miss")]:
        add(f"--cost-false-{error}", type=float, metavar="COST", help=f"of {name}")
    for option, purpose in [
        ("--keep", "use it though it looks like an identifier or a copy of the label"),
        ("--drop", "leave it out"),
    ]:
        add(option, action="append", default=[], metavar="COLUMN", help=purpose)
    add("--folds", type=int, default=5, metavar="N", help="at most (default: 5)")
    add("--jobs", type=int, metavar="N", help="processes to use; -1 for all cores")
    add("--json", action="store_true", help="print the result for scripts")
    add = parser.add_argument_group("if the file is ambiguous").add_argument
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--decimal", choices=[".", ","], metavar="MARK", help="a dot or a comma")
    add(
        "--day-first",
        action=argparse.BooleanOptionalAction,
        help="whether 01/02/2024 is in February",
    )
    add("--encoding", metavar="NAME", help="if neither Unicode nor Windows-1252")
    parser.set_defaults(run=run)


def _as_option(argument: re.Match[str]) -> str:
    if argument[1] == "day_first":
        return "add --day-first or --no-day-first"
    return f"say which with --{argument[1]}"


def run(options: argparse.Namespace) -> None:
    from smotelab.advice import compare
    from smotelab.files import find_column, read_table

    reading = {
        name: getattr(options, name)
        for name in ("sheet", "decimal", "day_first", "encoding")
        if getattr(options, name) is not None
    }
    try:
        table = read_table(options.file, **reading)
    except ValueError as error:
        # Its advice names Python arguments; here they are spelled as options.
        advice = re.sub(r"pass (\w+)=.* to read_table", _as_option, str(error))
        raise ValueError(advice) from None
    target = find_column(table, options.target)
    groups, time = (
        None if name is None else find_column(table, name)
        for name in (options.groups, options.time)
    )
    if target in (groups, time):
        raise ValueError(f"The target {target!r} cannot also be the groups or time.")
    dropped = [find_column(table, name) for name in options.drop]
    result = compare(
        table.drop(columns=[target, *dropped]),
        table[target],
        positive=options.positive,
        groups=None if groups is None else table[groups],
        time=None if time is None else table[time],
        cost_false_positive=options.cost_false_positive,
        cost_false_negative=options.cost_false_negative,
        keep=[find_column(table, name) for name in options.keep],
        folds=options.folds,
        n_jobs=options.jobs,
        progress=sys.stderr.isatty(),
    )
    if options.json:
        print(json.dumps(result.to_dict(), indent=2, allow_nan=False))
    else:
        print(result.report(str(options.file), target, reading))
