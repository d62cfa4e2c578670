"""What survives a second run, an interruption or an upgrade."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from smotelab.cli import main
from smotelab.homework import assignment, catalogue, pages, publishing
from smotelab.homework.running import confinement
from tests.homework.classroom import POINT, PRIVATE, Classroom, rows_of

NAMES = [
    "one-new-point=1",
    "where-points-land=2",
    "write-interpolate=3",
    "write-smote=4",
]


@pytest.fixture
def room(tmp_path, grade):
    room = Classroom(tmp_path, ["007", "ben", "cy"], [*NAMES[:3], "mend-neighbours=4"])
    room.hand_in("a.ipynb", room.solved("007"))
    room.hand_in("b.ipynb", room.handout("ben"))
    grade(room.folder, room.inbox)
    assert totals(room) == ["6", "0", ""]
    return room


def totals(room):
    return [row["total"] for row in room.grades().values()]


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def test_overrides_survive_until_they_are_deleted(room, grade):
    (room.folder / "overrides.csv").write_text(
        "Student;Exercise;Points;Note\n7;Mend_Neighbours;1,5;Talked it over\n"
        "cy;total;8;\n"
    )
    for _ in range(2):
        grade(room.folder, room.inbox)
        assert totals(room) == ["7.5", "0", "8"]
    assert room.grades()["cy"]["status"] == "overridden"
    assert "Talked it over" in room.feedback("007")
    (room.folder / "overrides.csv").write_text("student, exercise, points, note\n\n")
    grade(room.folder, room.inbox)
    assert totals(room) == ["6", "0", ""]


def test_changes_typed_into_the_grades_survive(room, grade):
    grades = room.folder / "grades.csv"
    edit(grades, "mend-neighbours\n", "mend-neighbours,remark\n")
    edit(grades, "007,graded,6,10,1,2,3,0", "7,graded,8,10,1,2,3,2,good")
    edit(grades, "cy,missing,", "cy,missing,5")
    for _ in range(2):
        grade(room.folder, room.inbox)
        assert totals(room) == ["8", "0", "5"]
    assert room.grades()["007"]["remark"] == "good"
    overrides = rows_of(room.folder / "overrides.csv")
    assert [row["exercise"] for row in overrides] == ["mend-neighbours", "total"]


@pytest.mark.parametrize(
    "row, words",
    [
        ("dee,total,1,", "'dee', who is not in this class"),
        ("ben,one-new-pint,1,", "Did you mean 'one-new-point'"),
        ("ben,total,lots,", "'lots' is not a number"),
        ("ben,total,1,\nben,total,2,", "two rows"),
    ],
)
def test_a_slip_in_the_overrides_is_named(tmp_path, grade, row, words):
    room = Classroom(tmp_path, ["ben"], NAMES[:1])
    (room.folder / "overrides.csv").write_text(f"student,exercise,points,note\n{row}\n")
    with pytest.raises(ValueError, match=words):
        grade(room.folder, room.inbox)


def test_grading_only_late_work_keeps_the_rest(room, grade):
    late = room.hand_in("../late/c.ipynb", room.solved("cy")).parent
    assert "earlier grades stand: 007, ben" in grade(room.folder, late)
    assert totals(room) == ["6", "0", "6"]
    assert "Correct" in room.feedback("007")
    grade(room.folder, late, fresh=True)
    assert totals(room) == ["", "", "6"]


def test_an_interrupted_run_leaves_the_earlier_grades(room, grade, monkeypatch):
    def outputs():
        return {at: at.read_bytes() for at in room.folder.rglob("*") if at.is_file()}

    def interrupt(*_):
        raise KeyboardInterrupt

    before = outputs()
    room.hand_in("b.ipynb", room.solved("ben"))
    monkeypatch.setattr(pages, "class_report", interrupt)  # after the feedback pages
    with pytest.raises(KeyboardInterrupt):
        grade(room.folder, room.inbox)
    assert outputs() == before


def test_a_run_killed_while_moving_files_is_completed(room, grade, monkeypatch):
    def move_one(folder):
        (folder / ".grading-complete" / "results.json").replace(folder / "results.json")

    room.hand_in("b.ipynb", room.solved("ben"))
    with monkeypatch.context() as patch:
        patch.setattr(publishing, "finish_publishing", move_one)
        grade(room.folder, room.inbox)
    assert totals(room) == ["6", "0", ""]
    grade(room.folder, room.inbox)
    assert (room.grades()["ben"]["status"], totals(room)[1]) == ("graded", "6")


def upgrade(monkeypatch, **changes):
    items = catalogue.course_items()
    old = items["one-new-point"]
    items[old.name] = replace(old, exercise=replace(old.exercise, **changes))
    monkeypatch.setattr(assignment, "course_items", lambda: items)


def test_old_handouts_are_graded_on_the_numbers_they_show(room, grade, monkeypatch):
    upgrade(
        monkeypatch, draw=lambda rng: {"x": [0, 0], "neighbour": [9, 7], "lam": 0.1}
    )
    grade(room.folder, room.inbox)
    assert room.grades()["007"]["one-new-point"] == "1"


def test_a_changed_exercise_is_refused_by_name(room, grade, monkeypatch):
    upgrade(monkeypatch, revision=99)
    with pytest.raises(ValueError, match="'one-new-point' was set at revision"):
        grade(room.folder, room.inbox)


def test_a_folder_in_format_1_still_grades(tmp_path, grade):
    stored = shutil.copytree(Path(__file__).parent / "format_1", tmp_path / "stored")
    grade(stored / "hw", stored / "late")
    rows = rows_of(stored / "hw" / "grades.csv")
    assert [(at["status"], at["total"]) for at in rows] == [
        ("overridden", "1.5"),
        ("graded", "2"),
    ]


def test_private_exercises(tmp_path, grade):
    mine = tmp_path / "mine.py"
    mine.write_text(PRIVATE)
    room = Classroom(tmp_path, ["ada", "ben"], [str(mine)])
    for student, factor in [("ada", 2), ("ben", 4)]:
        notebook = room.handout(student)
        cell = notebook["cells"][POINT]
        cell["source"] = cell["source"].replace("...", f"{factor} * cats")
        room.hand_in(f"{student}.ipynb", notebook)
    edit(mine, "Those are paws.", "Paws, not ears.")
    grade(room.folder, room.inbox)
    assert totals(room) == ["1", "0"]
    assert "Paws, not ears." in room.feedback("ben")
    assert "Other errors" not in room.feedback("ben")  # the form check ran

    edit(mine, "hints=[]", "hints=[], revision=2")
    with pytest.raises(ValueError, match="'twice-the-cats' was set at revision 1"):
        grade(room.folder, room.inbox)
    mine.unlink()
    grade(room.folder, room.inbox)
    assert totals(room) == ["1", "0"]


@pytest.mark.parametrize("system, words", [("darwin", "macOS"), ("win32", "Windows")])
def test_without_confinement_grading_stops(
    tmp_path, monkeypatch, capsys, system, words
):
    room = Classroom(tmp_path, ["ada"], NAMES[:1])
    room.hand_in("ada.ipynb", room.handout("ada"))
    monkeypatch.setattr(confinement, "sys", type("sys", (), {"platform": system}))
    assert main(["grade", str(room.folder), str(room.inbox)]) == 1
    error = capsys.readouterr().err
    assert words in error and "--no-sandbox" in error
    assert not (room.folder / "grades.csv").exists()


def test_an_old_kernel_is_named(monkeypatch):
    landlock = pytest.importorskip("landlock")

    def absent():
        raise landlock.SyscallError(38, "Function not implemented")

    monkeypatch.setattr(landlock, "landlock_abi_version", absent)
    assert "Linux 5.13" in confinement.obstacle()
