"""The feedback page and the class report. They run no script and load nothing."""

from collections import Counter
from collections.abc import Sequence
from html import escape
from statistics import median

from smotelab.checking import Choice
from smotelab.checking.verdict import panel
from smotelab.homework.assignment import Assignment
from smotelab.homework.catalogue import Item
from smotelab.homework.gradebook import TOTAL, Grade
from smotelab.homework.tables import spell_points

_GREEN, _ORANGE, _RED = "#009E73", "#E69F00", "#D55E00"
_GREY, _BLUE = "#8A8A8A", "#56B4E9"
_HEADINGS = {
    "correct": ("Correct", _GREEN),
    "incorrect": ("Not right", _ORANGE),
    "crashed": ("Your code failed", _RED),
    "unattempted": ("No answer", _GREY),
}
_MOST_MISTAKES = 15
_STYLE = """
:root { color-scheme: light dark; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 54em; margin: 2em auto;
  padding: 0 1em; overflow-wrap: anywhere; }
h1 { margin-bottom: 0; line-height: 1.2; }
h2 { font-size: 1.15em; margin: 1.8em 0 0.4em; display: flex; gap: 1em;
  justify-content: space-between; }
h2 span, .number { white-space: nowrap; font-variant-numeric: tabular-nums; }
p { margin: 0.5em 0; }
table { border-collapse: collapse; width: 100%; }
th, td { text-align: left; vertical-align: top; padding: 0.3em 1.2em 0.3em 0;
  border-bottom: 1px solid #8884; overflow-wrap: break-word; }
td:last-child { overflow-wrap: anywhere; }
.number { text-align: right; }
.total { font-size: 1.4em; }
.aside { opacity: 0.75; }
.bar { display: inline-block; height: 0.8em; margin-right: 0.5em; background: #56B4E9; }
"""


def _page(title: str, body: Sequence[str]) -> bytes:
    policy = "default-src 'none'; style-src 'unsafe-inline'"
    lines = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(title)}</title>\n<style>{_STYLE}</style>",
        f"<h1>{escape(title)}</h1>",
        *body,
        "</html>\n",
    ]
    return "\n".join(lines).encode(errors="replace")


def _lesson(item: Item) -> str:
    book = item.workbook
    return f"lesson {book.number}, {book.title}" if book else ""


def feedback(assignment: Assignment, grade: Grade) -> bytes:
    result = grade.result
    total = f"{spell_points(grade.total)} of {spell_points(assignment.out_of)}"
    body = [
        f'<p class="aside">Feedback for {escape(grade.student.label)}'
        f"{escape(f', on {result.file}') if result.file else ''}</p>",
        f'<p class="total"><strong>{"Not graded" if grade.total is None else total}'
        "</strong></p>",
        _override(grade, TOTAL),
    ]
    if result.status == "missing":
        body.append("<p>No file from you was found.</p>")
    if not result.verdicts:
        body += [panel("Problem", note, _RED) for note in result.notes]
    for number, item in enumerate(assignment.items, start=1):
        verdict = result.verdicts.get(item.name)
        if verdict is None and item.name not in grade.overrides:
            continue
        points = spell_points(grade.points[item.name]) or "0"
        body.append(
            f"<h2>{number}. {escape(item.exercise.title)} "
            f"<span>{points} of {spell_points(item.points)}</span></h2>"
        )
        if item.name in result.answers:
            body.append(f"<p>Your answer: {escape(result.answers[item.name])}</p>")
        if verdict is not None:
            heading, colour = _HEADINGS[verdict.status]
            if verdict.status == "incorrect" and verdict.score:
                heading = "Partly right"
            if verdict.mistake and not isinstance(item.exercise, Choice):
                heading += f" ({verdict.mistake})"
            body.append(panel(heading, verdict.message, colour))
            if not verdict and item.workbook:
                file = escape(f"notebooks/{item.workbook.lesson}.ipynb")
                body.append(
                    f"<p>Reread {escape(_lesson(item))}: <code>{file}</code></p>"
                )
        body.append(_override(grade, item.name))
    if result.verdicts and result.notes:
        body.append("<h2>Other errors in your notebook</h2>")
        body.append("<p>Each ended only its own cell. Text cells are counted too.</p>")
        body += [panel("Error", note, _RED) + "<p></p>" for note in result.notes]
    return _page(assignment.title, body)


def _override(grade: Grade, part: str) -> str:
    if part not in grade.overrides:
        return ""
    what = "total" if part == TOTAL else "mark"
    return panel(f"Your instructor set this {what}", grade.overrides[part].note, _BLUE)


def _table(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Cells are HTML. A header that starts with # is over numbers."""
    kinds = [' class="number"' * header.startswith("#") for header in headers]
    lines = [
        "".join(
            f"<{tag}{kind}>{text}</{tag}>"
            for kind, text in zip(kinds, row, strict=True)
        )
        for tag, row in [
            ("th", [at.lstrip("#") for at in headers]),
            *(("td", at) for at in rows),
        ]
    ]
    return "<table>\n" + "".join(f"<tr>{line}</tr>\n" for line in lines) + "</table>"


def _link(grade: Grade) -> str:
    target = escape(f"feedback/{grade.student.file_stem}.html".replace("%", "%25"))
    return f'<a href="{target}">{escape(grade.student.label)}</a>'


def tally(grades: Sequence[Grade]) -> str:
    counts = Counter(grade.status for grade in grades).most_common()
    words = {"review": "to review"}
    return ", ".join(f"{n:,} {words.get(status, status)}" for status, n in counts)


def class_report(
    assignment: Assignment, grades: Sequence[Grade], strays: Sequence[str]
) -> bytes:
    summary = f"{len(grades):,} students: {tally(grades)}."
    if totals := sorted(at.total for at in grades if at.total is not None):
        summary += (
            f" Totals run from {spell_points(totals[0])} to {spell_points(totals[-1])} "
            f"of {spell_points(assignment.out_of)}, with a median of "
            f"{spell_points(median(totals))}."
        )
    body = [
        f'<p class="aside">{escape(assignment.title)}</p>',
        f"<p>{summary}</p>",
        "<h2>For a person to look at</h2>",
    ]
    flagged = [
        [
            _link(grade),
            grade.status,
            spell_points(grade.total),
            "<br>".join(map(escape, grade.result.flags)),
        ]
        for grade in grades
        if grade.result.flags
    ]
    if flagged:
        body.append(_table(["Student", "Status", "#Total", "Why"], flagged))
    body += [f"<p>{escape(stray)}</p>" for stray in strays]
    if not flagged and not strays:
        body.append("<p>Nothing.</p>")
    if missing := [_link(grade) for grade in grades if grade.status == "missing"]:
        body += ["<h2>Nothing handed in</h2>", f"<p>{', '.join(missing)}</p>"]
    if marked := [grade.result.verdicts for grade in grades if grade.result.verdicts]:
        body += ["<h2>Commonest mistakes</h2>", _mistakes(assignment, marked)]
        body += [
            "<h2>Each exercise, before overrides</h2>",
            _exercises(assignment, marked),
        ]
    return _page("Class report", body)


def _mistakes(assignment: Assignment, marked: Sequence[dict]) -> str:
    items = {item.name: item for item in assignment.items}
    counts = Counter(
        (name, verdict.mistake)
        for verdicts in marked
        for name, verdict in verdicts.items()
        if verdict.mistake
    )
    rows = [
        [f"{n:,}", escape(mistake), escape(name), escape(_lesson(items[name]))]
        for (name, mistake), n in counts.most_common(_MOST_MISTAKES)
    ]
    if not rows:
        return "<p>Nobody made a known mistake.</p>"
    return _table(["#Students", "Mistake", "Exercise", "To go over"], rows)


def _exercises(assignment: Assignment, marked: Sequence[dict]) -> str:
    rows = []
    for item in assignment.items:
        verdicts = [at[item.name] for at in marked]
        counts = Counter(verdict.status for verdict in verdicts)
        mean = sum(verdict.score for verdict in verdicts) / len(verdicts)
        bar = f'<span class="bar" style="width:{6 * mean:.2f}em"></span>{mean:.0%}'
        rows.append([escape(item.name), *(f"{counts[at]:,}" for at in _HEADINGS), bar])
    headers = ["Exercise", "#Right", "#Wrong", "#Failed", "#Blank", "Mean score"]
    return _table(headers, rows)
