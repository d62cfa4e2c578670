"""The `smotelab` command. Its modules parse arguments and do nothing else."""

import argparse
import sys
from collections.abc import Sequence

from smotelab.cli import compare, course, homework


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="smotelab", description="A course on imbalanced classification."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (course, compare, homework):
        module.add_commands(commands)
    options = parser.parse_args(arguments)
    try:
        return options.run(options) or 0
    except (ValueError, OSError) as error:
        print(f"smotelab: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
