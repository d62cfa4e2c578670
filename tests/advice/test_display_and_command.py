import json

import pytest
from sklearn.linear_model import RidgeClassifier

from smotelab import compare, diagnose
from smotelab.advice import experiment
from smotelab.cli import main


@pytest.fixture
def shown(monkeypatch):
    bundles = []
    for name in ("IPython.display.display", "smotelab.plots.style.display"):
        monkeypatch.setattr(name, lambda bundle, **_: bundles.append(bundle))
    return bundles


def test_a_notebook_shows_the_tables_then_the_plots_then_the_code(compared, shown):
    result = compared[2]
    result._ipython_display_()
    tables, figure, *_, code = shown
    for form in ("text/plain", "text/html"):
        assert f"{result.table.loc['SMOTE', 'roc_auc']:.3f}" in tables[form]
        assert "make_pipeline" in code[form]
    assert "image/png" in figure
    assert "predicted risk" in figure["text/plain"]


def test_margins_get_no_reliability_plot_and_valid_json(customers, shown):
    result = compare(*customers(100, 20), RidgeClassifier(), folds=2)
    result.plot()
    assert "predicted risk" not in shown[0]["text/plain"]
    plain = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert plain["table"]["SMOTE"]["brier"] is None


def test_users_text_stays_text(customers):
    X, y = customers(100, 20)
    X = X.rename(columns={"income": "<script>\x1b[2J"}).assign(**{"<img>": 1})
    y = y.replace("left", "<iframe>")
    for result in (diagnose(X, y), compare(X, y, folds=2)):
        html = result._repr_html_()
        for tag in ("script", "img", "iframe"):
            assert f"<{tag}" not in html
            assert f"&lt;{tag}" in html
        assert "\x1b" not in repr(result)


def test_the_bar_shows_only_on_long_work(customers, capsys, monkeypatch):
    for delay, progress, is_shown in [
        (1e6, True, False),
        (0, False, False),
        (0, True, True),
    ]:
        monkeypatch.setattr(experiment, "SECONDS_BEFORE_BAR", delay)
        compare(*customers(60, 12), folds=2, progress=progress)
        assert ("Comparing remedies" in capsys.readouterr().err) == is_shown


@pytest.fixture
def command(tmp_path, capsys):
    def run(table, *options, title="", **saving):
        path = tmp_path / "table.csv"
        encoding = saving.pop("encoding", "utf-8")
        path.write_bytes((title + table.to_csv(index=False, **saving)).encode(encoding))
        status = main(["compare", str(path), *options])
        return status, *capsys.readouterr()

    return run


def test_json_is_the_same_result_however_the_file_was_saved(command, customers):
    X, y = customers(150, 30)
    X = X.round(2).rename(columns={"age": "âge"})
    options = "--target", "OUTCOME", "--folds", "2", "--json"
    _, clean, _ = command(X.assign(outcome=y), *options)
    assert json.loads(clean) == compare(X, y, folds=2).to_dict()

    typed = y.mask(y.index % 7 == 1, y.str.upper() + " ")
    saving = {"sep": ";", "decimal": ",", "encoding": "cp1252", "title": "Export\n\n"}
    assert command(X.assign(outcome=typed), *options, **saving) == (0, clean, "")


def test_an_ambiguous_file_names_the_option_that_settles_it(command, customers):
    X, y = customers(60, 12)
    table = X.assign(outcome=y, joined=["01/02/2024", "03/04/2024"] * 30)
    options = "--target", "outcome", "--time", "joined"
    assert "add --day-first or --no-day-first" in command(table, *options)[2]
    assert "too closely in time" in command(table, *options, "--day-first")[2]


def test_options_reach_compare_and_the_printed_code_runs(command, customers):
    X, y = customers(200, 60)
    table = X.assign(outcome=y, shop=X.index // 5, week=X.index // 4)
    status, out, _ = command(
        table,
        *["--target", "outcome", "--groups", "Shop", "--time", "week", "--folds", "2"],
        *["--positive", "stayed", "--cost-false-positive", "7", "--drop", "town"],
    )
    said = " ".join(out.split())
    assert status == 0
    assert "resembles case A" in said
    assert "'stayed': the mean of 2 folds in time order that keep each group" in said
    assert "7 for a false alarm and 1 for a miss" in said
    names = {}
    exec(out.partition("To build the model:")[2], names)
    assert names["numbers"] + names["categories"] == ["age", "income", "plan"]
    assert sum(names["target"]) == 140


@pytest.mark.parametrize(
    ("labels", "target", "cause"),
    [
        (["a", "b"] * 20, "outcom", "no column 'outcom'"),
        (["a"] * 40, "outcome", "only one class"),
        ([n / 4 for n in range(40)], "outcome", "continuous"),
        (["a", "b", "", "a"] * 10, "outcome", "empty in 10 rows"),
        (["a", "b", "c", "a"] * 10, "outcome", "name the positive label"),
        (["a"] * 38 + ["b"] * 2, "outcome", "too few rare rows"),
    ],
)
def test_bad_files_get_one_sentence(command, customers, labels, target, cause):
    table = customers(40, 10)[0].assign(outcome=labels)
    status, out, error = command(table, "--target", target)
    assert (status, out) == (1, "")
    assert cause in error
    assert error.count("\n") == 1
    assert ". " not in error
