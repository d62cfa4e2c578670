"""Write a pipeline's parts as Python code, using scikit-learn's `repr` of each."""

import re
import sys
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from pprint import pformat
from typing import Any

from sklearn import config_context
from sklearn.base import BaseEstimator

Namer = Callable[..., Any]  # `unnamed`, or `Listing.name`


def unnamed(label: str, part: Any, source: str | None = None) -> Any:
    return part


@dataclass(frozen=True)
class Variable:
    """A placeholder for a part, so that an estimator that holds it prints its name."""

    label: str

    def __repr__(self) -> str:
        return self.label

    def __getitem__(self, index: int) -> "Variable":
        return Variable(f"{self.label}[{index}]")


class Listing:
    def __init__(self) -> None:
        self._lines: list[str] = []
        self._classes: list[type] = []

    def name(self, label: str, part: Any, source: str | None = None) -> Variable:
        if source is None and isinstance(part, BaseEstimator):
            self._classes.append(type(part))
            with config_context(print_changed_only=True):
                source = part.__repr__(N_CHAR_MAX=sys.maxsize)
        source = source or pformat(part, width=68, compact=True)
        self.add(f"{label} = " + source.replace("\n", "\n" + " " * (len(label) + 3)))
        return Variable(label)

    def add(self, line: str) -> None:
        if line not in self._lines:
            self._lines.append(line)

    def as_function(self, uses: list[Any]) -> str:
        """The code as a function, so that pasting it overwrites no user's variable."""
        body = "\n".join(self._lines)
        words = set(re.findall(r"\w+(?=[()])", body))
        imports: dict[str, set[str]] = {}
        for used in (*self._classes, *uses):
            if used.__name__ in words:
                imports.setdefault(_public_module(used), set()).add(used.__name__)
        header = "\n".join(
            f"from {module} import {', '.join(sorted(names))}"
            for module, names in sorted(imports.items())
        )
        function = "def build_model(X, y):\n" + textwrap.indent(body, "    ")
        return "\n\n\n".join([header, function, "model = build_model(X, y)"])


def _public_module(used: Any) -> str:
    """The shortest module to import it from: sklearn.svm, not sklearn.svm._classes."""
    parts = used.__module__.split(".")
    paths = (".".join(parts[:end]) for end in range(1, len(parts) + 1))
    return next(
        p for p in paths if getattr(sys.modules[p], used.__name__, None) is used
    )
