"""`smotelab assign` and `smotelab grade`."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any


class _List(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *unused: Any) -> None:
        from smotelab.homework.catalogue import listing

        print(listing())
        parser.exit()


def _positive(kind: type) -> Callable[[str], Any]:
    def positive_number(text: str) -> Any:
        if not 0 < kind(text) < float("inf"):
            raise argparse.ArgumentTypeError("must be more than 0")
        return kind(text)

    return positive_number


def add_commands(commands: argparse._SubParsersAction) -> None:
    summary = "write a homework notebook for each student, with their own numbers"
    assign = commands.add_parser("assign", help=summary, description=summary)
    assign.add_argument(
        "names",
        nargs="+",
        metavar="NAME",
        help="a set, an exercise or a .py file of your own; NAME=3 gives it 3 points",
    )
    assign.add_argument(
        "--roster",
        required=True,
        type=Path,
        metavar="FILE",
        help="a table with a `student` column, or a Canvas or Moodle download",
    )
    assign.add_argument(
        "--out", required=True, type=Path, metavar="DIR", help="the assignment's folder"
    )
    assign.add_argument("--title", help="the heading of the handouts and the feedback")
    assign.add_argument(
        "--list", action=_List, nargs=0, help="show the sets and exercises, and exit"
    )
    assign.set_defaults(run=_assign)

    summary = "grade a class's notebooks, and write feedback and a report"
    grade = commands.add_parser("grade", help=summary, description=summary)
    grade.add_argument("folder", type=Path, metavar="DIR", help="what `assign` wrote")
    grade.add_argument(
        "submissions",
        type=Path,
        metavar="SUBMISSIONS",
        help="a folder, or a zip such as Canvas's or Moodle's",
    )
    grade.add_argument(
        "--sheet",
        type=Path,
        metavar="FILE",
        help="your Canvas gradebook or Moodle worksheet, to fill in as DIR/upload.csv",
    )
    grade.add_argument("--column", help="the sheet's column for this homework")
    grade.add_argument(
        "--seconds",
        type=_positive(float),
        help="the time allowed for one statement, or one answer's tests (default 10)",
    )
    grade.add_argument(
        "--workers",
        type=_positive(int),
        help="notebooks to run at once (default: one for each core, up to 8)",
    )
    grade.add_argument(
        "--fresh",
        action="store_true",
        help="drop the earlier grades of students who have no file in SUBMISSIONS",
    )
    grade.add_argument(
        "--no-sandbox",
        action="store_true",
        help="run student code unconfined, with your files and network open to it",
    )
    grade.set_defaults(run=_grade)


def _assign(options: argparse.Namespace) -> None:
    from smotelab.homework.assigning import assign

    print(assign(options.names, options.roster, options.out, title=options.title))


def _grade(options: argparse.Namespace) -> None:
    from smotelab.homework.grading import grade
    from smotelab.homework.running.limits import SECONDS

    summary = grade(
        options.folder,
        options.submissions,
        sheet=options.sheet,
        column=options.column,
        sandbox=not options.no_sandbox,
        seconds=options.seconds or SECONDS,
        workers=options.workers,
        fresh=options.fresh,
    )
    print(summary)
