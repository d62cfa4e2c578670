import doctest
from importlib import import_module

import pytest


@pytest.mark.parametrize(
    "module",
    [
        "checking.templates",
        "equal_names",
        "files.names",
    ],
)
def test_the_examples_in_the_docstrings_are_right(module):
    result = doctest.testmod(import_module(f"smotelab.{module}"))
    assert result.attempted and not result.failed
