"""Stand in for the made-up class: python pretend_students.py DIR SUBMISSIONS"""

import json
import sys
from pathlib import Path

from smotelab.checking import Calculation, Choice
from smotelab.homework.assignment import Assignment

folder, submissions = map(Path, sys.argv[1:])
assignment = Assignment.load(folder)
ada, ben, cy, dee, eli = assignment.students[:5]


def right(exercise, variant):
    return exercise.solution_code(variant["parameters"])


def mistaken(exercise, variant):
    if isinstance(exercise, Calculation):
        slip = next(iter(variant["key"]["mistakes"].values()))
        return f"{exercise.variable} = {slip}"
    if isinstance(exercise, Choice):
        options = exercise.options(variant["parameters"])
        letter = next(at for at in options if options[at] == exercise.wrong[0])
        return f"{exercise.variable} = {letter!r}"
    return right(exercise, variant)


def first_one_broken(exercise, variant):
    return right(exercise, variant) + ")" * (exercise is assignment.items[0].exercise)


def hand_in(name, student, answer):
    handout = folder / "handouts" / f"{student.file_stem}.ipynb"
    notebook, variants = json.loads(handout.read_bytes()), assignment.variants(student)
    for item, cell in zip(assignment.items, notebook["cells"][3::2], strict=True):
        cell["source"] = answer(item.exercise, variants[item.name])
    (submissions / name).write_text(json.dumps(notebook), encoding="utf-8")


submissions.mkdir(exist_ok=True)
hand_in(f"{ada.id}.ipynb", ada, right)
hand_in("homework (1).ipynb", ben, mistaken)
hand_in("final FINAL.ipynb", cy, first_one_broken)
hand_in(f"{dee.id}.ipynb", ada, right)  # Ada's work, under Dee's id
(submissions / f"{eli.id}.pdf").write_bytes(b"%PDF-1.7\n")
