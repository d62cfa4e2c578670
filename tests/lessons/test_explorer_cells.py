"""An explorer's cell works whenever it is run, and changes nothing for other cells."""

import ast
import re

import pytest

from smotelab.plots.explorers.widget import Explorer
from tests.course.reading import cells
from tools.workbooks import lessons


def split_at_the_explorer(number):
    """The code above the lesson's explorer, the explorer's own, and the code below."""
    (path,) = [path for path in lessons() if path.name.startswith(number)]
    sources = [cell.source for cell in cells(path, "code")]
    (place,) = [n for n, source in enumerate(sources) if "explorers." in source]
    return sources[:place], sources[place], sources[place + 1 :]


def run(source, names):
    """Run a cell with the variables `names`. Return its explorer, if it shows one."""
    shown = []
    names["display"] = shown.append
    tree = ast.parse(source)
    last = tree.body.pop() if isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, "cell", "exec"), names)
    if last:
        shown.append(eval(ast.unparse(last), names))
    return next((value for value in shown if isinstance(value, Explorer)), None)


@pytest.mark.parametrize("number", ["04", "07", "08", "12"])
def test_the_cell_draws_the_same_alone_and_after_each_cell_above(number):
    above, source, _ = split_at_the_explorer(number)
    alone = run(source, {}).scene
    names = {}
    for earlier in above:
        run(earlier, names)
        assert run(source, dict(names)).scene == alone


@pytest.mark.parametrize("number", ["04", "07", "08", "12", "13", "21"])
def test_the_cell_assigns_no_name_that_another_cell_uses(number):
    above, source, below = split_at_the_explorer(number)

    def variables(code):
        return [node for node in ast.walk(ast.parse(code)) if type(node) is ast.Name]

    assigned = {name.id for name in variables(source) if type(name.ctx) is ast.Store}
    assert not assigned & {name.id for name in variables("\n".join(above + below))}


def test_lesson_21s_explorer_brings_its_own_results():
    _, source, _ = split_at_the_explorer("21")
    assert "of 39 tables" in run(source, {}).scene["sentence"]


def test_lesson_13_says_what_to_run_until_its_model_is_fitted(capsys):
    above, source, _ = split_at_the_explorer("13")
    names = {}
    for earlier in above:
        if "probability" in names:
            break
        assert run(source, names) is None
        assert "Run All Above Selected Cell" in capsys.readouterr().out
        run(earlier, names)
    assert run(source, names) is not None


def test_lesson_13s_explorer_and_figure_give_the_same_costs(monkeypatch):
    labels = []
    monkeypatch.setattr(
        "smotelab.plots.marks.label",
        lambda ax, point, text, *_, **__: labels.append(text),
    )
    above, source, _ = split_at_the_explorer("13")
    names = {}
    for earlier in above:
        run(earlier, names)
    explorer = run(source, names)
    slider = explorer.scene["controls"][-1]
    marked = re.findall(r"(\d+) at (\S+)", " ".join(labels))
    assert [reading for _, reading in marked] == ["0.5", "1/6"]
    for cost, reading in marked:
        explorer.wanted = [5, 1, slider["options"][slider["readings"].index(reading)]]
        assert f"= {cost}." in explorer.scene["sentence"]
