"""Canvas and Moodle: their zips in, and their sheets out."""

import json
import zipfile

import pytest

from smotelab.homework import submissions
from tests.homework.classroom import CANVAS, GERMAN_MOODLE, MOODLE, Classroom, rows_of

NAMES = [
    "one-new-point=1",
    "where-points-land=2",
    "write-interpolate=3",
    "mend-neighbours=4",
]
PLAIN = "student,name\nada,Ada Example\nben,Bén Sample\n"
ADA_IN_MOODLE = "Ada Example_31_assignsubmission_file/hw.ipynb"


def zipped(room, files):
    path = room.root / "submissions.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(
                name, data if isinstance(data, bytes) else json.dumps(data)
            )
    return path


def sheet(room, text):
    (room.root / "sheet.csv").write_text(text, encoding="utf-8")
    return room.root / "sheet.csv"


def statuses(room):
    return [(row["status"], row["total"]) for row in room.grades().values()]


@pytest.mark.parametrize("roster", [CANVAS, PLAIN, "student\n007\n008\n"])
def test_canvas(tmp_path, grade, roster):
    room = Classroom(tmp_path, [], NAMES, roster)
    ada, _ = room.students
    files = {
        "exampleada_LATE_501_9001_hw_1_2_.ipynb": room.solved(ada),
        "samplebén_502_9002_hw.pdf": b"%PDF-1.7",
        "__MACOSX/._junk": b"junk",
    }
    download = sheet(room, CANVAS)
    told = grade(room.folder, zipped(room, files), sheet=download, column="homework 1")
    assert statuses(room) == [("graded", "6"), ("unreadable", "")]
    expected = rows_of(download)
    expected[1]["Student"] = "Points Possible"
    expected[2]["Homework 1 (12)"] = "12"
    assert rows_of(room.folder / "upload.csv") == expected
    assert "scaled to 20 points" in told


@pytest.mark.parametrize(
    "roster, text, column",
    [
        (MOODLE, MOODLE, None),
        (PLAIN, MOODLE, None),
        ("student\nx\ny\n", MOODLE, None),  # linked by the uploads alone
        (GERMAN_MOODLE, GERMAN_MOODLE, "Bewertung"),
    ],
)
def test_moodle(tmp_path, grade, roster, text, column):
    room = Classroom(tmp_path, [], NAMES, roster)
    ada, ben = room.students
    files = {
        ADA_IN_MOODLE: room.solved(ada),
        "Bén Sample_32_assignsubmission_file_/hw.ipynb": room.handout(ben),
    }
    download = sheet(room, text)
    grade(room.folder, zipped(room, files), sheet=download, column=column)
    expected = rows_of(download)
    expected[0][column or "Grade"], expected[1][column or "Grade"] = "60", "0"
    assert rows_of(room.folder / "upload.csv") == expected


def test_the_uploader_is_graded_for_another_students_handout(tmp_path, grade):
    room = Classroom(tmp_path, [], NAMES, MOODLE)
    _, ben = room.students
    grade(room.folder, zipped(room, {ADA_IN_MOODLE: room.solved(ben)}))
    assert [status for status, _ in statuses(room)] == ["review", "missing"]
    assert "another student's handout: that of Bén Sample" in room.report()


@pytest.mark.parametrize(
    "text, words",
    [
        (CANVAS, r"--column.*'Quiz \(11\)', 'Homework 1 \(12\)'"),
        (GERMAN_MOODLE, "--column.*'Bewertung'"),
        (MOODLE.replace("Maximum grade", "Scale").replace("100.00", "Poor"), "a scale"),
        (MOODLE.replace("100.00", "n/a"), "'Maximum grade', 'n/a' is not a number"),
        ("Student,ID,Section,Quiz (11)\nAda,501,A,4\n", "--column.*'Quiz"),
        (PLAIN, "neither a Canvas"),
    ],
)
def test_a_sheet_that_cannot_be_filled_is_refused_first(tmp_path, grade, text, words):
    room = Classroom(tmp_path, ["ada"], NAMES[:1])
    with pytest.raises(ValueError, match=words):
        grade(room.folder, room.inbox, sheet=sheet(room, text))


@pytest.mark.parametrize("name", ["../up.ipynb", "/top.ipynb", "a\\..\\..\\b", "C:/c"])
def test_a_zip_that_escapes_is_refused(tmp_path, grade, name):
    room = Classroom(tmp_path, ["ada"], NAMES[:1])
    with pytest.raises(ValueError, match="points outside its folder"):
        grade(room.folder, zipped(room, {name: room.handout("ada")}))


def test_sizes(tmp_path, grade, monkeypatch):
    room = Classroom(tmp_path, ["ada", "ben"], NAMES[:1])
    files = {"ada.ipynb": b"x" * 26 * 2**20, "ben.ipynb": room.handout("ben")}
    archive = zipped(room, files)
    grade(room.folder, archive)
    assert statuses(room) == [("unreadable", ""), ("graded", "0")]
    assert "larger than 25 MB" in room.feedback("ada")
    monkeypatch.setattr(submissions, "LARGEST_ZIP", 20 * 2**20)
    with pytest.raises(ValueError, match="unpacks to more than 20 MB"):
        grade(room.folder, archive)


def test_the_wrong_submissions_are_refused(tmp_path, grade):
    room, other = (
        Classroom(tmp_path / at, ["ada"], NAMES[:1], secret=at) for at in "ab"
    )
    room.hand_in("hw.ipynb", other.handout("ada"))
    with pytest.raises(ValueError, match="another assignment"):
        grade(room.folder, room.inbox)
    with pytest.raises(ValueError, match="neither a folder nor a whole zip"):
        grade(room.folder, room.roster)
    with pytest.raises(ValueError, match="not an assignment folder"):
        grade(room.inbox, room.folder)
