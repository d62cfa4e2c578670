"""Explorers of where synthetic points come from."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from smotelab.formulas import interpolate
from smotelab.plots.explorers.canvas import Canvas, Frame
from smotelab.plots.explorers.widget import Control, Explorer
from smotelab.plots.marks import spell_row
from smotelab.plots.style import GREEN, MAJORITY, MINORITY, SYNTHETIC
from smotelab.sampling import SMOTE


def walk_lambda(
    x: ArrayLike, neighbour: ArrayLike, names: Sequence[str], start: float = 0.4
) -> Explorer:
    """Slide λ from `x` to `neighbour`. The picture shows the first and last columns."""
    ends = np.array([x, neighbour], dtype=float)
    shown = [0, -1]

    def draw(lam: float) -> tuple[Canvas, str]:
        new = interpolate(ends[0], ends[1], lam)
        canvas = Canvas(290)
        around = ends[:, shown] + 0.15 * (ends - ends[::-1])[:, shown]
        place = Frame(canvas, around, [names[0], names[-1]])
        (first, second), new_position = place(ends[:, shown]), place(new[shown])
        canvas.legend({"real": MINORITY, "synthetic": SYNTHETIC})
        canvas.lines(first, second, stroke_dasharray="5 4", opacity=0.6)
        canvas.lines(first, new_position, stroke=GREEN, stroke_width=3)
        canvas.points([first, second], MINORITY, 8)
        canvas.points(new_position, SYNTHETIC, 7)
        canvas.text(first[0], first[1] - 15, "parent")
        canvas.text(second[0], second[1] + 26, "neighbour")
        sentence = f"{spell_row(ends[0])} + {lam:g} × {spell_row(ends[1] - ends[0])}"
        copy = " That is a copy of a real row." if lam in (0, 1) else ""
        return canvas, f"{sentence} = {spell_row(new)}.{copy}"

    shares = sorted({step / 20 for step in range(21)} | {start})
    control = Control("λ", shares, start, "{:g}".format)
    return Explorer("Walk λ along the arrow", draw, control)


def step_through_smote(X: ArrayLike, y: ArrayLike, names: Sequence[str]) -> Explorer:
    """Make points one at a time, on a two-column table whose rare class is 1."""
    table, rare = np.asarray(X, dtype=float), np.asarray(y) == 1
    n_rare = int(rare.sum())
    percentages = [100, 200, 300, 400, 500]

    def turns(k: int, percentage: int) -> range:
        return range(1, n_rare * percentage // 100 + 1)

    def draw(k: int, percentage: int, turn: int) -> tuple[Canvas, str]:
        sampler = SMOTE(k_neighbors=k, percentage=percentage, random_state=0)
        every_new = sampler.fit_resample(table, rare)[0][len(table) :]
        new = every_new[:turn]
        latest = sampler.origin_.iloc[turn - 1]
        parent, neighbour = table[[int(latest["parent"]), int(latest["neighbour"])]]

        canvas = Canvas(340)
        place = Frame(canvas, table, names)
        canvas.legend({kind["label"]: kind for kind in (MAJORITY, MINORITY, SYNTHETIC)})
        canvas.points(place(table[~rare]), MAJORITY, 3)
        canvas.lines(place(parent), place(neighbour), stroke_width=1.5)
        canvas.points(place(table[rare]), MINORITY, 6)
        canvas.points(place(new[:-1]), SYNTHETIC, 3.5)
        canvas.points(place(new[-1]), SYNTHETIC, 6)
        canvas.rings(place([parent, neighbour]))
        upper, lower = (-16, 25) if parent[1] > neighbour[1] else (25, -16)
        for row, word, shift in (
            (parent, "parent", upper),
            (neighbour, "neighbour", lower),
        ):
            canvas.text(place(row)[0], place(row)[1] + shift, word)
        ending = ""
        if turn == len(every_new):
            ending = " That is the last one."
            if percentage < max(percentages):
                ending += " Raise the percentage for more."
        return canvas, (
            f"{percentage}% of {n_rare} real rows is {len(every_new)} new ones. "
            f"Number {turn} is {latest['lam']:.2f} of the way from its parent to "
            f"a neighbour picked from the nearest {k}.{ending}"
        )

    return Explorer(
        "Step through SMOTE",
        draw,
        Control("k", range(1, min(n_rare, 16)), min(2, n_rare - 1)),
        Control("percentage", percentages, 200),
        Control("new point number", turns, 1),
    )
