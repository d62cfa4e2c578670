"""An explorer of thresholds and costs."""

import numpy as np
from numpy.typing import ArrayLike

from smotelab.formulas import cost_threshold
from smotelab.plots.explorers.canvas import Canvas, Frame
from smotelab.plots.explorers.widget import Control, Explorer
from smotelab.plots.style import AMBER, GREY, MAJORITY, MINORITY

_THRESHOLDS = [step / 100 for step in range(101)]
_COSTS = [1, 2, 3, 5, 10, 20, 50]


def _draw_matrix(canvas: Canvas, counts: np.ndarray) -> None:
    words = [["left alone", "false alarms"], ["missed", "caught"]]
    left, top, side = 474, 66, 90
    for place, heading in enumerate(("not flagged", "flagged")):
        canvas.text(left + side * (place + 0.5), top - 8, heading)
    for truth, kind in enumerate((MAJORITY, MINORITY)):
        middle = top + side * (truth + 0.5)
        canvas.text(left - 8, middle, kind["label"], turn=-90)
        for flagged in (0, 1):
            x, fill = left + side * flagged, GREY if truth == flagged else AMBER
            canvas.box(
                x, top + side * truth, side - 3, side - 3, fill=fill, opacity=0.25
            )
            canvas.text(x + side / 2, middle - 5, f"{counts[truth, flagged]:,}")
            canvas.text(x + side / 2, middle + 13, words[truth][flagged])


def move_threshold(y: ArrayLike, risk: ArrayLike) -> Explorer:
    """Flag the rows whose predicted `risk` is above a threshold, and count the cost."""
    rare, risks = np.asarray(y) == 1, np.asarray(risk)
    # Each row's cell of the confusion matrix, numbered from 0 to 3.
    cells = (2 * rare + (risks > at) for at in _THRESHOLDS)
    matrices = np.array([np.bincount(at, minlength=4).reshape(2, 2) for at in cells])

    def draw(threshold: float, miss: int, alarm: int) -> tuple[Canvas, str]:
        costs = miss * matrices[:, 1, 0] + alarm * matrices[:, 0, 1]
        now, formula = _THRESHOLDS.index(threshold), cost_threshold(alarm, miss)
        canvas = Canvas(300)
        corners = [[0, 0], [1, costs.max()]]
        place = Frame(canvas, corners, ("threshold", "total cost"), right=430)
        curve = place(np.column_stack([_THRESHOLDS, costs]))
        canvas.lines(curve[:-1], curve[1:], stroke_width=2, stroke_linecap="round")
        foot, head = place([[formula, 0], [formula, costs.max()]])
        canvas.lines(foot, head, stroke_dasharray="5 4", opacity=0.6)
        canvas.text(head[0], head[1] - 8, f"formula: {formula:.2f}")
        canvas.points(curve[now], {"marker": "o", "color": AMBER}, 7)
        _draw_matrix(canvas, matrices[now])
        return canvas, (
            f"Flagging above {threshold:g}: {matrices[now, 1, 0]:,} missed × {miss} + "
            f"{matrices[now, 0, 1]:,} false alarms × {alarm} = {costs[now]:,}. "
            f"For these costs the formula gives a threshold of {formula:.2f}."
        )

    return Explorer(
        "Move the threshold and the costs",
        draw,
        Control("threshold", _THRESHOLDS, 0.5),
        Control("cost of a miss", _COSTS, 5),
        Control("cost of a false alarm", _COSTS, 1),
    )
