import doctest
from importlib import import_module

import pytest


@pytest.mark.parametrize(
    "module",
    [
        "checking.plain",
        "checking.templates",
        "equal_names",
        "files.names",
        "homework.naming",
        "homework.roster",
    ],
)
def test_the_examples_in_the_docstrings_are_right(module):
    result = doctest.testmod(import_module(f"smotelab.{module}"))
    assert result.attempted and not result.failed
