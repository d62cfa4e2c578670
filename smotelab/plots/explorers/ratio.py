"""An explorer of what undersampling keeps and loses."""

import numpy as np

from smotelab.formulas import keep_count, undersampling_loss
from smotelab.plots.explorers.canvas import Canvas
from smotelab.plots.explorers.widget import Control, Explorer
from smotelab.plots.style import GREY, MAJORITY, MINORITY

_MOST_MARKS = 1000
_MARKS_A_LINE = 55
_MARK_SPACING = 11.8
_HOLLOW = {"fill": "none", "stroke_width": 1.2}
_DISCARDED = {"marker": "o", "color": GREY, "look": _HOLLOW}


def _grid(n_marks: int, top: float) -> np.ndarray:
    line, column = np.divmod(np.arange(n_marks), _MARKS_A_LINE)
    return np.column_stack([12 + column * _MARK_SPACING, top + line * _MARK_SPACING])


def slide_ratio(n_majority: int, n_minority: int, start: int = 3) -> Explorer:
    """Slide r, the majority rows kept for each minority row."""
    rows_per_mark = -(-n_majority // _MOST_MARKS)
    rare = _grid(max(1, round(n_minority / rows_per_mark)), top=42)
    common = _grid(round(n_majority / rows_per_mark), top=rare[-1, 1] + 20)

    def draw(ratio: int) -> tuple[Canvas, str]:
        kept = keep_count(n_majority, n_minority, ratio)
        canvas = Canvas(int(common[-1, 1]) + 32)
        canvas.legend(
            {"minority": MINORITY, "majority, kept": MAJORITY, "discarded": _DISCARDED}
        )
        canvas.points(rare, MINORITY, 4.5)
        kept_marks, lost_marks = np.split(common, [round(kept / rows_per_mark)])
        canvas.points(kept_marks, MAJORITY, 4.5)
        canvas.points(lost_marks, _DISCARDED, 3.6, **_HOLLOW)
        scale = f"Each mark stands for {rows_per_mark:,} of the rows."
        canvas.text(8, canvas.height - 6, scale, "start")
        loss = undersampling_loss(n_majority, n_minority, ratio)
        return canvas, (
            f"At {ratio}:1, keep {ratio} × {n_minority:,} = {kept:,} majority rows and "
            f"discard {n_majority - kept:,}: an undersampling loss of {loss:.2%}."
        )

    ratios = range(1, min(n_majority // n_minority, 1000) + 1)
    return Explorer("Slide r: what is kept and lost", draw, Control("r", ratios, start))
