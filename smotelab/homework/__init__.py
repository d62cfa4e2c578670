"""Homework for a class: `assigning.assign` hands it out and `grading.grade` marks it.

Each command adds events to the folder's database (`record.py`). `assignment.py` replays
them to get the current state, and `publishing.py` writes the files from that.

Students' processes import this package, so it must not load any solution.
"""

from smotelab.checking.form import check_form
from smotelab.homework.class_file import open_handout

__all__ = ["check_form", "open_handout"]
