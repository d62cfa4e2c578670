"""The errors of `read_table`."""

from collections.abc import Iterator
from contextlib import contextmanager


class AmbiguousFileError(ValueError):
    """The file can be read in two ways, and an argument of `read_table` says which.

    The message is `problem` and then `fix`. They are kept apart so that the command
    line can name its own option in place of the Python argument.
    """

    def __init__(self, problem: str, fix: str, argument: str) -> None:
        super().__init__(problem, fix, argument)
        self.problem, self.fix, self.argument = problem, fix, argument

    def __str__(self) -> str:
        return f"{self.problem} {self.fix}"


@contextmanager
def errors_start_with(place: str) -> Iterator[None]:
    """Put a place, such as "column 'age'", before the message of any ValueError."""
    try:
        yield
    except AmbiguousFileError as error:
        problem = f"{place}, {error.problem}"
        raise AmbiguousFileError(problem, error.fix, error.argument) from None
    except ValueError as error:
        raise ValueError(f"{place}, {error}") from None
