"""Write Python source for estimators and values, with the imports that it needs."""

import inspect
import math
import sys
import textwrap
from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.compose import make_column_selector

WIDTH = 84  # leaves room for one indent


class Script:
    def __init__(self) -> None:
        self._imports: dict[str, set[str]] = defaultdict(set)
        self._lines: list[str] = []

    def __str__(self) -> str:
        imports = [
            f"from {module} import {', '.join(sorted(names))}"
            for module, names in sorted(self._imports.items())
            if module not in ("builtins", "__main__")
        ]
        return "\n".join([*imports, "", *self._lines])

    def add(self, line: str) -> None:
        self._lines.append(line)

    def assign(self, name: str, value: Any) -> None:
        self.add(f"{name} = {self.value(value)}")

    def use(self, module: str, name: str) -> str:
        self._imports[module].add(name)
        return name

    def value(self, value: Any) -> str:
        """Like repr, but never abridged, and with classes and functions by name."""
        if isinstance(value, np.ndarray | np.generic | pd.Index):
            value = value.tolist()
        if isinstance(value, BaseEstimator | make_column_selector):
            options = [f"{k}={self.value(v)}" for k, v in _changed(value).items()]
            return call(self.value(type(value)), options)
        if isinstance(value, list):
            if len(value) > 3 and value == list(range(len(value))):
                return f"list(range({len(value)}))"
            return _bracket("[", [*map(self.value, value)], "]")
        if isinstance(value, tuple):
            items = [*map(self.value, value)]
            return f"({items[0]},)" if len(items) == 1 else _bracket("(", items, ")")
        if isinstance(value, dict):
            items = [f"{self.value(k)}: {self.value(v)}" for k, v in value.items()]
            return _bracket("{", items, "}")
        if isinstance(value, float) and not math.isfinite(value):
            return f"float('{value}')"
        if callable(value) and hasattr(value, "__name__"):
            if not value.__name__.isidentifier():
                return "..."  # a lambda, whose source is not kept
            return self.use(_public_module(value), value.__name__)
        return repr(value)


def call(function: str, arguments: list[str]) -> str:
    return _bracket(f"{function}(", arguments, ")")


def _bracket(opening: str, items: list[str], closing: str) -> str:
    """One line if it fits. Otherwise a line for each item, or several names a line."""
    line = f"{opening}{', '.join(items)}{closing}"
    if len(line) <= WIDTH - 10 and "\n" not in line:
        return line
    lines: list[str] = []
    for item in items:
        is_name = opening == "[" and "\n" not in item
        if is_name and lines and len(lines[-1]) + len(item) < WIDTH - 2:
            lines[-1] += f" {item},"
        else:
            lines.append(f"{item},")
    return "\n".join([opening, textwrap.indent("\n".join(lines), "    "), closing])


def _changed(estimator: Any) -> dict[str, Any]:
    """The constructor's arguments that differ from their defaults."""
    parameters = inspect.signature(type(estimator)).parameters
    if isinstance(estimator, BaseEstimator):
        values = estimator.get_params(deep=False)
    else:
        values = vars(estimator)
    return {
        name: value
        for name, value in values.items()
        if name not in parameters or repr(value) != repr(parameters[name].default)
    }


def _public_module(named: Any) -> str:
    """The shortest path that offers a name: sklearn.svm, not sklearn.svm._classes."""
    parts = getattr(named, "__module__", "numpy").split(".")
    paths = [".".join(parts[:end]) for end in range(1, len(parts) + 1)]
    for path in paths:
        if getattr(sys.modules.get(path), named.__name__, None) is named:
            return path
    return "__main__"  # defined inside a function, so there is nothing to import
