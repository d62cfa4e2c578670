"""Change an answer key after the homework was handed out."""

import json
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from hashlib import sha256
from itertools import product

from smotelab.checking import Choice, Exercise, Written
from smotelab.checking.soundness import fault_in
from smotelab.homework.assignment import Assignment
from smotelab.homework.catalogue import private_items
from smotelab.homework.tables import format_points


def adopt_changed_files(
    assignment: Assignment, source: str, *, even_old: bool
) -> list[str]:
    """Update the keys from each private file that was edited. Return the messages."""
    messages = []
    for file, versions in list(assignment.sources.items()):
        path = assignment.path_of(file)
        if not path.is_file():
            continue
        content = path.read_bytes()
        if sha256(content).hexdigest() == versions[-1]:
            continue
        if sha256(content).hexdigest() in versions and not even_old:
            messages.append(
                f"{path} is an earlier version, so it is not used. To go back to it, "
                "add --regrade."
            )
            continue
        names = [
            name
            for name, question in assignment.questions.items()
            if question.get("file") == file
        ]
        known = private_items(path, content)
        if changes := [
            change for name in names if (change := assignment.change_in(name, known))
        ]:
            messages.append(
                f"{path} no longer holds the questions that were set: "
                f"{'; '.join(changes)}. The folder's own copy of it is used."
            )
            continue
        for item in assignment.items:
            if item.name in names:
                _follow_rewording(
                    assignment, source, item.exercise, known[item.name].exercise
                )
        assignment.store_private_file(source, file, content)
        rekey(assignment, source, names)
        messages.append(f"{path} has changed, so its questions are graded again.")
    return messages


def _pairs(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """Match old positions to new ones, pairing the most similar texts first."""

    def likeness(pair: tuple[int, int]) -> float:
        return SequenceMatcher(None, old[pair[0]], new[pair[1]]).ratio()

    pairs: dict[int, int] = {}
    for was, now in sorted(
        product(range(len(old)), range(len(new))), key=likeness, reverse=True
    ):
        if was not in pairs and now not in pairs.values():
            pairs[was] = now
    return pairs


def _follow_rewording(
    assignment: Assignment, source: str, old: Exercise, new: Exercise
) -> None:
    if isinstance(old, Choice) and isinstance(new, Choice):
        _follow_options(assignment, source, old, new)
    elif (
        isinstance(old, Written)
        and isinstance(new, Written)
        and old.rubric != new.rubric
    ):
        _follow_rubric(assignment, source, old, new)


def _follow_options(
    assignment: Assignment, source: str, old: Choice, new: Choice
) -> None:
    """Keep each letter with its option, when options are reworded or reordered."""
    was = [option.text for option in (old.right, *old.wrong)]
    now = [option.text for option in (new.right, *new.wrong)]
    if len(was) != len(now):
        raise ValueError(
            f"Nothing was changed. Exercise {new.name!r} was handed out with "
            f"{len(was)} options, and now has {len(now)}."
        )
    places = _pairs(was, now)
    for student in assignment.everyone.values():
        variant = assignment.variants(student)[new.name]
        order = [places[place] for place in variant["parameters"]["order"]]
        if order != variant["parameters"]["order"]:
            moved = variant | {"parameters": variant["parameters"] | {"order": order}}
            assignment.log(source, "variants", student.id, **{new.name: moved})


def _follow_rubric(
    assignment: Assignment, source: str, old: Written, new: Written
) -> None:
    """Move each mark to the reworded line of the rubric, and rescale it."""
    was, now = list(old.rubric), list(new.rubric)
    new_lines = {was[before]: now[after] for before, after in _pairs(was, now).items()}
    for student_id in assignment.everyone:
        markings = assignment.standings[student_id].markings
        for (name, answer), cells in list(markings.items()):
            if name != new.name:
                continue
            kept = dict.fromkeys(was, "")
            for line, new_line in new_lines.items():
                if cells.get(line):
                    points = (
                        float(cells[line]) * new.rubric[new_line] / old.rubric[line]
                    )
                    kept[new_line] = format_points(points)
            assignment.log(
                source, "marking", student_id, name, answer=answer, cells=kept
            )


def rekey(assignment: Assignment, source: str, names: Iterable[str]) -> None:
    """Recompute the keys from the current solutions. Students keep their numbers."""
    exercises = {item.name: item.exercise for item in assignment.items}
    changed: dict[str, dict] = {student: {} for student in assignment.everyone}
    for name in names:
        exercise, is_tried = exercises[name], False
        for student in assignment.everyone.values():
            variant = assignment.variants(student)[name]
            try:
                key = json.loads(json.dumps(exercise.key(variant["parameters"])))
                fault = None if is_tried else fault_in(exercise, variant["parameters"])
            except Exception as error:
                fault = (
                    f"fails on the numbers handed out: {type(error).__name__}: {error}"
                )
            if fault:
                raise ValueError(f"Nothing was changed. Exercise {name!r} {fault}")
            is_tried = True
            if key != variant["key"]:
                changed[student.id][name] = variant | {"key": key}
        assignment.log(source, "rekey", "", name)
    for student_id, variants in changed.items():
        if variants:
            assignment.log(source, "variants", student_id, **variants)
