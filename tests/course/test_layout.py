"""The rules for names and imports that CONTRIBUTING.md states."""

import ast
import sys
from pathlib import Path

import pytest

import smotelab
from smotelab.workbook import WORKBOOKS
from tests.course.reading import cells
from tools.lesson_modules import PACKAGE, content_modules, lessons_named_by, module_name
from tools.workbooks import ROOT, lessons

NUMBER_OF = {module_name(lesson): lesson.name[:2] for lesson in lessons()}
# Released notebooks import these, so they keep their names. The one exception is
# `flights`, which is named after its table. Add no more.
NOT_NAMED_AFTER_THEIR_LESSON = {
    "workbook": "warm_up",
    "plots": """accuracy calibration case_map contest dials family hidden_leaks
        lambda_limits leak mild_imbalance own_data random_resampling smote_steps
        target_ratio thresholds""",
    "datasets": "card_fraud family flights loans pipes scans",
}
# A part of the package may import only from the layers after its own.
LAYERS = [
    {"cli"},
    {"homework", "study"},
    {"workbook"},
    {"advice", "checking"},
    {"plots", "datasets", "files"},
    {"sampling", "reference"},
    {"formulas"},
]
LAYER_OF = {part: depth for depth, parts in enumerate(LAYERS) for part in parts}


def imports(source):
    """Dotted names of all that the code imports from smotelab, even in a function."""
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "A relative import would escape these tests"
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    return [name for name in names if name.startswith("smotelab.")]


def imported_content(source):
    """The files of the content modules that the code imports."""
    paths = [Path(ROOT, *name.split(".")) for name in imports(source)]
    # A name is a module, or something that is defined in a module.
    files = {file.with_suffix(".py") for path in paths for file in (path, path.parent)}
    return files & set(content_modules())


def each(paths):
    ids = [path.relative_to(ROOT).as_posix() for path in paths]
    return pytest.mark.parametrize("path", paths, ids=ids)


@pytest.mark.parametrize("workbook", WORKBOOKS, ids=lambda book: book.lesson)
def test_a_workbook_and_its_answers_are_named_after_the_lesson(workbook):
    name = module_name(Path(workbook.lesson))
    assert sys.modules[f"smotelab.workbook.{name}"].WORKBOOK is workbook
    assert (ROOT / f"tests/workbook/answers/{name}.py").exists()
    last = workbook.exercises[-1]
    if last.name.startswith("lab-"):
        labs = sys.modules[f"smotelab.workbook.labs.{name}"]
        assert any(value is last for value in vars(labs).values())


def test_each_lesson_has_a_test_file_named_after_it():
    found = {path.stem for path in ROOT.glob("tests/lessons/test_*.py")}
    assert found == {f"test_{name}" for name in [*NUMBER_OF, "explorer_cells"]}


@each(content_modules())
def test_a_modules_name_and_docstring_agree_on_its_lesson(path):
    folder = path.parent.relative_to(PACKAGE).as_posix()
    if path.stem in NUMBER_OF:
        assert lessons_named_by(path) == [NUMBER_OF[path.stem]]
    elif path.stem in NOT_NAMED_AFTER_THEIR_LESSON.get(folder, "").split():
        assert lessons_named_by(path)
    else:
        assert not lessons_named_by(path), "Name the module after its lesson"


def test_a_module_that_one_notebook_imports_names_that_lesson():
    users = {}
    for lesson in lessons():
        for cell in cells(lesson, "code"):
            for module in imported_content(cell.source):
                users.setdefault(module, set()).add(lesson.name[:2])
    assert users[PACKAGE / "plots/leak.py"] == {"12"}
    for module, numbers in users.items():
        if len(numbers) == 1:
            assert set(lessons_named_by(module)) == numbers, module


@each(
    [path for path in content_modules() if "workbook" in path.parts[len(ROOT.parts) :]]
)
def test_a_workbook_module_imports_nothing_of_another_lesson(path):
    for module in imported_content(path.read_bytes()):
        assert lessons_named_by(module) in ([], lessons_named_by(path)), module


@pytest.mark.parametrize("part", sorted(LAYER_OF))
def test_imports_point_one_way(part):
    files = [*PACKAGE.glob(f"{part}.py"), *PACKAGE.glob(f"{part}/**/*.py")]
    assert files
    for path in files:
        for name in imports(path.read_bytes()):
            other = name.split(".")[1]
            other = smotelab._MODULE_OF.get(other, other)  # `smotelab.SMOTE`, say
            # A lesson's figures may use constants of its simulation.
            if other in LAYER_OF.keys() - {part} and (part, other) != (
                "plots",
                "datasets",
            ):
                assert LAYER_OF[other] > LAYER_OF[part], f"{path} imports {name}"
