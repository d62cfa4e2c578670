"""The exercises: a module for each lesson, named after it, with its `WORKBOOK`.

Importing `check` loads all these modules, and it should be quick. So they import
scikit-learn and pandas only inside the functions that need them.

Learners see the source of each `solution`, `buggy` and `starter` function, with its
comments. Do not rename the solution of a `Function` exercise: learners' answers have
that name, and it is part of the question's stored version.
"""

from importlib import import_module
from pkgutil import iter_modules

_modules = [
    import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__)
]
WORKBOOKS = sorted(
    (module.WORKBOOK for module in _modules if hasattr(module, "WORKBOOK")),
    key=lambda workbook: workbook.lesson,
)
EXERCISES = {
    exercise.name: exercise for workbook in WORKBOOKS for exercise in workbook.exercises
}
