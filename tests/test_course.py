import json
import os
import sys
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import nbformat
import pytest
from nbformat.sign import NotebookNotary

from smotelab import check, course
from smotelab.checking.progress import FOLDER_VARIABLE
from smotelab.cli import main
from smotelab.course import MANIFEST, copy_course

LESSON, WORKBOOK = "notebooks/01.ipynb", "exercises/01.ipynb"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


@pytest.fixture
def source(tmp_path):
    for name in (LESSON, WORKBOOK):
        write(tmp_path / "release" / name, "first")
    return tmp_path / "release"


@pytest.fixture
def folder(tmp_path, source):
    copy_course(tmp_path / "mine", source)
    return tmp_path / "mine"


@pytest.fixture
def new_user(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv(FOLDER_VARIABLE)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))


def test_only_the_course_is_copied(source, tmp_path):
    for name in (
        "notebooks/.ipynb_checkpoints/a",
        "exercises/.smotelab/b",
        "README.md",
    ):
        write(source / name, "not for learners")
    assert copy_course(tmp_path / "mine", source).added == [WORKBOOK, LESSON]


def test_an_upgrade_adds_and_updates_but_keeps_the_learners_work(source, folder):
    write(folder / WORKBOOK, "my answers")
    for name in (LESSON, WORKBOOK, "notebooks/02.ipynb"):
        write(source / name, "second")
    delivery = copy_course(folder, source)
    assert (folder / WORKBOOK).read_text() == "my answers"
    assert (folder / LESSON).read_text() == "second"
    assert (folder / "notebooks/02.ipynb").read_text() == "second"
    assert "1 added, 1 updated, 1 kept" in str(delivery)
    assert WORKBOOK in str(delivery)

    write(source / WORKBOOK, "third")
    copy_course(folder, source)
    assert (folder / WORKBOOK).read_text() == "my answers"


def test_a_changed_file_is_called_outdated_only_when_it_is(source, folder):
    write(folder / WORKBOOK, "my answers")
    delivery = copy_course(folder, source)
    assert (delivery.kept, delivery.outdated) == ([WORKBOOK], [])


def test_a_notebook_that_was_only_opened_is_still_updated(source, tmp_path):
    def save(folder, name, text, **metadata):
        cell = nbformat.v4.new_code_cell(text, id="only")
        notebook = nbformat.v4.new_notebook(cells=[cell], metadata=metadata)
        nbformat.write(notebook, folder / name)

    mine = tmp_path / "mine"
    for name in (LESSON, WORKBOOK):
        save(source, name, "first")
    copy_course(mine, source)
    save(mine, LESSON, "first", language_info={"name": "python", "version": "3.13"})
    save(mine, WORKBOOK, "first ")
    for name in (LESSON, WORKBOOK):
        save(source, name, "second")
    delivery = copy_course(mine, source)
    assert (delivery.updated, delivery.kept) == ([LESSON], [WORKBOOK])


def test_a_renamed_file_comes_back_fresh(source, folder):
    renamed = (folder / WORKBOOK).rename(folder / "exercises/old.ipynb")
    copy_course(folder, source)
    assert renamed.exists()
    assert (folder / WORKBOOK).read_text() == "first"


def test_a_learners_own_file_survives_a_new_lesson_of_that_name(source, folder):
    write(folder / "notebooks/02.ipynb", "mine")
    write(source / "notebooks/02.ipynb", "ours")
    for _ in range(2):
        copy_course(folder, source)
    assert (folder / "notebooks/02.ipynb").read_text() == "mine"


@pytest.mark.parametrize("damage", ["", '{"notebooks/01', "[1]", "null"])
def test_a_damaged_manifest_loses_nothing_and_heals(source, folder, damage):
    write(folder / WORKBOOK, "my answers")
    write(folder / MANIFEST, damage)
    copy_course(folder, source)
    write(source / LESSON, "second")
    assert copy_course(folder, source).updated == [LESSON]
    assert (folder / WORKBOOK).read_text() == "my answers"


def test_format_1_is_paths_and_sha256(source, tmp_path):
    abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    write(tmp_path / "old" / LESSON, "abc")
    write(tmp_path / "old" / WORKBOOK, '{"metadata":{"kernelspec":1},"cells":["λ"]}')
    notebook = sha256(rb'{"cells": ["\u03bb"], "metadata": {}}').hexdigest()
    manifest = json.dumps({LESSON: abc, WORKBOOK: notebook})
    write(tmp_path / "old/.smotelab/manifest-v1.json", manifest)
    assert copy_course(tmp_path / "old", source).updated == [WORKBOOK, LESSON]


def test_an_interrupted_update_leaves_whole_files(source, folder, monkeypatch):
    def interrupt(descriptor):
        raise KeyboardInterrupt

    write(source / LESSON, "second")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "fsync", interrupt)
        copy_course(folder, source)
    assert [path.read_text() for path in (folder / "notebooks").iterdir()] == ["first"]
    assert copy_course(folder, source).updated == [LESSON]


def test_an_impossible_folder_gets_one_sentence(new_user, capsys):
    write(Path("taken"), "a file")
    assert main(["start", "taken", "--no-launch"]) == 1
    assert "Cannot set up the course in" in capsys.readouterr().err


def test_start_then_solve_then_progress(new_user, tmp_path, capsys, monkeypatch):
    assert main(["progress"]) == 1
    assert "There is no course" in capsys.readouterr().err

    assert main(["start", "--no-launch"]) == 0
    mine = tmp_path / "smotelab-course"
    assert course.course_files(mine) == course.course_files()

    monkeypatch.chdir(mine / "exercises")
    assert course.default_folder().samefile(mine)  # and not a course within a course
    check("write-interpolate", lambda x, other, lam: x + lam * (other - x))
    monkeypatch.chdir(tmp_path)
    capsys.readouterr()
    assert main(["progress"]) == 0
    assert "\n1 of " in capsys.readouterr().out

    lesson = nbformat.read(mine / "notebooks/03_smote_step_by_step.ipynb", 4)
    notary = NotebookNotary(data_dir=str(tmp_path / "jupyter"))
    with closing(notary.store):
        assert notary.check_signature(lesson)
        lesson.cells[0].source += " altered"
        assert not notary.check_signature(lesson)


def test_jupyterlab_uses_this_python_whatever_is_registered(tmp_path, monkeypatch):
    from smotelab.launch import OwnKernelOnly

    spec = {"argv": ["/other/python"], "display_name": "Other", "language": "python"}
    write(tmp_path / "kernels/python3/kernel.json", json.dumps(spec))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    assert OwnKernelOnly().get_kernel_spec("python3").argv[0] == sys.executable
