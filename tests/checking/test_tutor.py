import subprocess
import sys
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from smotelab import SMOTE, check, hint, progress, solution
from smotelab.checking import Calculation, Mistake, Workbook
from smotelab.checking.progress import FOLDER_VARIABLE
from smotelab.checking.tutor import Tutor

POINT = [4.2, 7.4]  # (3, 8) + 0.3 × (4, −2), by hand


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / ".smotelab").mkdir()
    (tmp_path / "exercises").mkdir()
    monkeypatch.delenv(FOLDER_VARIABLE)
    monkeypatch.chdir(tmp_path / "exercises")
    return tmp_path


def share(part, whole):
    return part / whole


def one_exercise(draw=lambda rng: {"part": rng.integers(1, 9), "whole": 9}):
    exercise = Calculation(
        name="share",
        title="A share",
        prompt="{part} of {whole}?",
        hints=["Divide {part}.", "By {whole}."],
        explanation="Yes.",
        practice={"part": 2, "whole": 3},
        draw=draw,
        solution=share,
        decimals=3,
        mistakes=[Mistake("the rest", lambda part, whole: 1 - part / whole, "Rest.")],
    )
    book = Workbook(
        lesson="01_x", title="X", introduction="", minutes=1, exercises=[exercise]
    )
    return Tutor([book])


@pytest.mark.parametrize(
    "answer",
    [
        POINT,
        tuple(POINT),
        np.array([POINT], dtype="float32"),
        pd.Series(POINT),
        pd.DataFrame([POINT]),
        [Fraction(21, 5), np.float64(7.4)],
    ],
)
def test_any_container_will_do(answer):
    assert check("one-new-point", answer).status == "correct"


@pytest.mark.parametrize(
    ("answer", "score", "words"),
    [
        (0.667, 1, "Yes"),
        (2 / 3, 1, "Yes"),
        (0.666, 0.5, "rounding"),
        (0.67, 0.5, "rounding"),
        (66.67, 0.5, "percentage"),
        (0.333, 0, "Rest"),
        (0.6, 0, "not the answer"),
        ("0.667", 0, "text"),
        ([0.667, 1], 0, "one number"),
    ],
)
def test_common_slips_are_named(answer, score, words):
    verdict = one_exercise().check("share", answer)
    assert verdict.score == score
    assert words in verdict.message


def test_a_list_earns_credit_for_its_right_parts():
    assert check("one-new-point", [4.2, 1]).score == 0.5
    assert "order" in check("one-new-point", POINT[::-1]).message


def test_numbers_that_hide_a_mistake_are_never_handed_out():
    exercise = one_exercise(lambda rng: {"part": 1, "whole": 2}).find("share")
    with pytest.raises(ValueError, match="different values"):
        exercise.parameters(1)


def test_a_letter_may_be_typed_loosely():
    right = next(x for x in "ABCD" if check("where-points-land", x))
    verdict = check("where-points-land", f" ({right.lower()}) ")
    assert verdict.status == "correct"
    assert verdict.message.count("\nNot ") == 3


def test_a_crash_shows_the_learners_line_in_a_notebook():
    shell = InteractiveShell()
    shell.run_cell(
        "import numpy as np\n"
        "def interpolate(x, neighbour, lam):\n"
        "    return np.linalg.norm(x, axis=7)\n",
        store_history=True,
    )
    verdict = check("write-interpolate", shell.user_ns["interpolate"])
    assert verdict.status == "crashed"
    assert "line 3: `return np.linalg.norm(x, axis=7)`" in verdict.message
    assert "AxisError" in verdict.message
    assert "smotelab" not in verdict.message


@pytest.mark.parametrize(
    ("answer", "status", "words"),
    [
        (lambda x, neighbour, lam: sys.exit(), "crashed", "SystemExit"),
        (lambda x, neighbour, lam: x.sum() and None, "incorrect", "return"),
        (lambda x, neighbour: x, "incorrect", "must accept"),
        (np.zeros(2), "incorrect", "without calling it"),
        (lambda x, neighbour, lam: np.zeros(10**7), "incorrect", "too large"),
        (lambda x, neighbour, lam: ..., "unattempted", "Replace"),
    ],
)
def test_odd_functions_get_a_verdict(answer, status, words):
    verdict = check("write-interpolate", answer)
    assert verdict.status == status
    assert words in verdict.message


def test_a_learners_text_stays_text():
    page = check("one-new-point", "<img src=x>")._repr_html_()
    assert "<img" not in page
    assert "&lt;img src=x&gt;" in page


@pytest.mark.parametrize("call", [check, hint, solution])
def test_an_unknown_name_suggests_the_nearest(call):
    with pytest.raises(ValueError, match="Did you mean 'write-smote'"):
        call("Write_smoet")


def test_hints_come_one_at_a_time():
    tutor = one_exercise()
    first, second, third = (str(tutor.hint("share")) for _ in range(3))
    assert first == third == "Hint 1 of 2. Divide 2."
    assert second.startswith("Hint 2 of 2. By 3.")


def test_progress_is_kept_in_the_learners_folder_and_never_falls(folder):
    check("one-new-point", ...)
    solution("one-new-point")
    assert not progress().tried | progress().solved
    check("one-new-point", [0, 0])
    assert "Try again: one-new-point" in str(progress(lesson=3))
    check("one-new-point", POINT)
    check("one-new-point", [0, 0])
    assert (folder / ".smotelab/progress-v1/one-new-point.solved").exists()
    assert "1 of 5 exercises solved" in str(progress(folder, lesson=3))


def test_format_1_opens(folder):
    store = folder / ".smotelab/progress-v1"
    store.mkdir()
    for mark in ("write-smote.solved", "write-smote.tried", "one-new-point.tried"):
        (store / mark).touch()
    assert (progress().solved, progress().tried) == ({"write-smote"}, {"one-new-point"})


def test_two_kernels_killed_while_writing_lose_nothing():
    program = (
        "import sys\n"
        "from smotelab.checking.progress import record\n"
        "for n in range(10**4):\n"
        "    record(f'{sys.argv[1]}{n}', solved=True)\n"
        "    print(f'{sys.argv[1]}{n}', flush=True)\n"
    )
    kernels = [
        subprocess.Popen(
            [sys.executable, "-c", program, name], stdout=subprocess.PIPE, text=True
        )
        for name in "ab"
    ]
    confirmed = {k.stdout.readline().strip() for _ in range(200) for k in kernels}
    for kernel in kernels:
        kernel.kill()
        kernel.communicate()
    assert len(confirmed) == 400
    assert confirmed <= progress().solved


def test_a_folder_that_cannot_be_written_does_not_stop_check(folder):
    # A file in the way stops even the superuser, whom permissions do not.
    (folder / ".smotelab/progress-v1").touch()
    assert check("one-new-point", POINT)
    assert progress().solved == {"one-new-point"}


@pytest.mark.parametrize(
    ("answer", "opening"),
    [
        (make_pipeline(SMOTE(), LogisticRegression()), "scikit-learn's pipeline"),
        (make_pipeline(LogisticRegression), "Give each step"),
        (make_pipeline(LogisticRegression(C=-1)), "sklearn.utils._param_validation"),
    ],
)
def test_a_pipeline_that_cannot_be_fitted_shows_no_librarys_line(answer, opening):
    assert check("gappy-pipeline", answer).message.startswith(opening)
