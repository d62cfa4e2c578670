"""The route in lesson 00 agrees with the lessons and workbooks that it lists."""

import re

from smotelab.workbook import WORKBOOKS
from tests.course.reading import prose
from tools.workbooks import ROOT, lessons


def test_the_route_gives_each_lessons_title_link_and_minutes():
    start = lessons()[0]
    workbook_minutes = {book.lesson: book.minutes for book in WORKBOOKS}
    expected = []
    for path in lessons():
        text = prose(path)
        title = text.splitlines()[0].removeprefix("# ")
        entry = f"{title} (this page)" if path == start else f"[{title}]({path.name})"
        minutes = re.search(r"\*Estimated time: (\d+) minutes", text)[1]
        practice = workbook_minutes.get(path.stem, "none")
        expected.append(f"| {entry} | {minutes} | {practice} |")
    assert re.findall(r"^\| \[?\d\d\. .*", prose(start), re.MULTILINE) == expected


def test_the_readme_counts_the_exercises_and_lists_every_lesson():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert f" {sum(len(book.exercises) for book in WORKBOOKS)} checked" in readme
    for path in lessons():
        title = prose(path).splitlines()[0].removeprefix("# ")
        assert f"[{title}](notebooks/{path.name})" in readme
