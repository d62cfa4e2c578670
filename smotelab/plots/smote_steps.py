"""Figures for lesson 03: SMOTE on four gearbox failures, a picture a step."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import combinations
from string import ascii_uppercase

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, Rectangle

from smotelab.plots import marks
from smotelab.plots.style import GREEN, GREY, MAJORITY, MINORITY, SYNTHETIC, drawing

_CLOSE_UP = {"xlim": (3, 7.4), "ylim": (2.4, 4.7)}
_WHOLE = {"xlim": (0, 11), "ylim": (0, 8)}
_FAILURES_ONLY = {"xlim": (3, 11), "ylim": (2.3, 8.2)}
_LINE_COUNTS = {
    1: "one straight line",
    2: "two straight lines",
    3: "three straight lines",
    4: "four straight lines",
    5: "five straight lines",
    6: "six straight lines",
}


def _spell(point: np.ndarray) -> str:
    return f"({point[0]:g}, {point[1]:g})".replace("-", "−")


def _set_stage(ax: Axes, failures: np.ndarray, view: dict) -> None:
    marks.points(ax, failures, MINORITY, label="failed", s=130)
    for letter, failure in zip(ascii_uppercase, failures, strict=False):
        side = (-17, 6) if failure[0] < failures[0, 0] else (8, -13)
        marks.label(ax, failure, letter, side, weight="bold")
    ax.set(xlabel="front vibration (mm/s)", ylabel="rear vibration (mm/s)", **view)
    ax.set_aspect("equal")


@contextmanager
def _stage(title: str, alt: str, failures: np.ndarray, view: dict) -> Iterator[Axes]:
    with drawing(title, alt, size=(6.6, 3.7 if view is _CLOSE_UP else 4.6)) as ax:
        _set_stage(ax, failures, view)
        yield ax
        if len(ax.get_legend_handles_labels()[1]) > 1:
            marks.legend(ax)


def gearboxes(healthy: np.ndarray, failures: np.ndarray) -> None:
    alt = (
        f"Scatter plot of front against rear vibration. {len(healthy)} healthy "
        "gearboxes are at the lower left. Four failures, A to D, lie far apart at "
        "higher readings."
    )
    with _stage("The minority class has only four rows", alt, failures, _WHOLE) as ax:
        marks.points(ax, healthy, MAJORITY, label="healthy")


def neighbours(failures: np.ndarray, distances: np.ndarray, near: np.ndarray) -> None:
    names = " and ".join(ascii_uppercase[row] for row in near)
    alt = (
        "Lines run from A to the three other failures, each marked with its length. "
        f"A circle around A contains {names}."
    )
    view = {"xlim": (1.5, 11), "ylim": (0.5, 8)}
    with _stage(
        f"Step 1: A's nearest neighbours are {names}", alt, failures, view
    ) as ax:
        reach = distances[near].max()
        ax.add_patch(Circle(tuple(failures[0]), reach, color="#F1F1F1", zorder=0))
        for row in range(1, len(failures)):
            look = {"linewidth": 2} if row in near else {"linestyle": ":"}
            marks.segments(ax, failures[0], failures[row], **look)
            middle = (failures[0] + failures[row]) / 2
            side = (-22, 8) if row == 1 else (3, 8)
            marks.label(ax, middle, f"{distances[row]:.2f}", side)


def pick(failures: np.ndarray, near: np.ndarray, neighbour: np.ndarray) -> None:
    alt = (
        f"Each line from A to a neighbour is marked 1 chance in {len(near)}. "
        f"The neighbour at {_spell(neighbour)} is ringed as the one picked."
    )
    title = "Step 2: each neighbour has the same chance"
    with _stage(title, alt, failures, _FAILURES_ONLY) as ax:
        marks.segments(ax, failures[0], failures[near], linewidth=2)
        for middle in (failures[0] + failures[near]) / 2:
            side = (6, 4) if middle[1] > failures[0, 1] else (0, -16)
            marks.label(ax, middle, f"1 in {len(near)}", side)
        ax.add_patch(Circle(tuple(neighbour), 0.24, fill=False, color=GREY, lw=2))
        marks.label(ax, neighbour, "picked", (-18, -26))


def direction(x: np.ndarray, neighbour: np.ndarray) -> None:
    across, up = neighbour - x
    alt = f"An arrow from A to B, which goes {across:g} across and {up:g} up."
    title = "Step 3: the difference is the arrow from A to B"
    with _stage(title, alt, np.array([x, neighbour]), _CLOSE_UP) as ax:
        corner = np.array([neighbour[0], x[1]])
        marks.segments(ax, corner, [x, neighbour], linestyle="--")
        marks.label(
            ax,
            (x + corner) / 2,
            f"{across:g} at the front".replace("-", "−"),
            (0, 6),
            ha="center",
        )
        marks.label(
            ax,
            (neighbour + corner) / 2,
            f"{up:g} at\nthe rear".replace("-", "−"),
            (-6, 0),
            ha="right",
        )
        marks.arrow(ax, x, neighbour)
        marks.label(
            ax, (x + neighbour) / 2, f"direction {_spell(neighbour - x)}", (6, -16)
        )


def step(x: np.ndarray, neighbour: np.ndarray, lam: float) -> None:
    alt = f"A shorter arrow from A points at B and covers {lam:.0%} of the way."
    title = "Step 4: λ shortens the arrow without turning it"
    with _stage(title, alt, np.array([x, neighbour]), _CLOSE_UP) as ax:
        shortened = lam * (neighbour - x)
        marks.segments(ax, x, neighbour, linestyle="--")
        marks.arrow(ax, x, x + shortened, GREEN)
        text = f"{lam:g} × direction = {_spell(shortened)}"
        marks.label(ax, x + shortened / 2, text, (0, -22))


def new_point(x: np.ndarray, neighbour: np.ndarray, new: np.ndarray) -> None:
    alt = f"A synthetic point at {_spell(new)} lies on the line between A and B."
    title = "Step 5: the new point is where the arrow ends"
    with _stage(title, alt, np.array([x, neighbour]), _CLOSE_UP) as ax:
        marks.segments(ax, x, neighbour, linestyle="--")
        marks.points(ax, new, SYNTHETIC, s=150)
        marks.label(ax, new, _spell(new), (6, -18))


def _on_each_segment(failures: np.ndarray, points: np.ndarray) -> np.ndarray:
    """A row for each pair of failures: which points lie between the two."""
    rows = []
    for start, end in combinations(failures, 2):
        to_start = np.linalg.norm(points - start, axis=1)
        to_end = np.linalg.norm(points - end, axis=1)
        detour = to_start + to_end - np.linalg.norm(end - start)
        rows.append(detour < 1e-12)
    return np.array(rows)


def few_and_many(failures: np.ndarray, few: np.ndarray, many: np.ndarray) -> None:
    on_segment = _on_each_segment(failures, many)
    n_lines = int(on_segment.any(axis=1).sum())
    n_off_the_lines = np.sum(~on_segment.any(axis=0))
    alt = (
        f"Two panels. {len(few)} synthetic points look scattered among the four "
        "failures. "
    )
    if n_off_the_lines:  # the learner has changed the formula
        title = "Some of these points are off the lines between the failures"
        alt += f"Of {len(many)}, {n_off_the_lines} lie on no line between two failures."
    else:
        title = "SMOTE's new points lie on lines between neighbours"
        lines = _LINE_COUNTS.get(n_lines, f"{n_lines} straight lines")
        alt += (
            f"{len(many)} form {lines} between them, and the space between the "
            "lines is empty."
        )
    with drawing(title, alt, columns=2, size=(8.6, 4.1)) as panels:
        for ax, new in zip(panels, (few, many), strict=True):
            _set_stage(ax, failures, _FAILURES_ONLY)
            marks.points(ax, new, SYNTHETIC)
            ax.set_title(f"{len(new)} new points")
        marks.legend(panels[0])


def two_slips(
    x: np.ndarray, neighbour: np.ndarray, added: np.ndarray, boxed: np.ndarray
) -> None:
    """The points from two mistakes: adding λ, and drawing a λ for each feature."""
    alt = (
        "Two panels. With λ added, points run diagonally away from A and never "
        "approach B. With a λ for each feature, they fill the rectangle that has "
        "A and B at opposite corners."
    )
    view = {"xlim": (3.4, 7.3), "ylim": (2.6, 5.2)}
    title = "Both mistakes put the new points off the segment"
    with drawing(title, alt, columns=2, size=(8.6, 3.9)) as panels:
        names = ("x + λ", "a different λ for each feature")
        for ax, new, name in zip(panels, (added, boxed), names, strict=True):
            _set_stage(ax, np.array([x, neighbour]), view)
            marks.segments(ax, x, neighbour, linestyle="--", linewidth=2, zorder=4)
            marks.points(ax, new, SYNTHETIC)
            ax.set_title(name)
        box = Rectangle(tuple(neighbour), *(x - neighbour), color="#F1F1F1", zorder=0)
        panels[1].add_patch(box)
        marks.legend(panels[0])
