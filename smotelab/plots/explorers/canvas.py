"""A small SVG canvas. matplotlib is too slow to redraw on every move of a slider.

Text and lines use `currentColor`, so they follow the notebook's light or dark theme.
Points are opaque, because transparent colours are not clear on both themes.
"""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

WIDTH = 660
INK = "currentColor"

# The outline of each marker, as an SVG path relative to the point that it marks.
_MARKERS = {
    "o": "m-{r} 0a{r} {r} 0 1 0 {d} 0a{r} {r} 0 1 0 -{d} 0",
    "^": "m0 -{r}l{r} {d}h-{d}z",
    "X": "m-{r} -{r}l{d} {d}m0 -{d}l-{d} {d}",
}


class Canvas:
    """Positions are pixels from the top left; `Frame` converts data to pixels."""

    def __init__(self, height: int) -> None:
        self.height = height
        self._parts: list[str] = []

    def svg(self) -> str:
        box = f"0 0 {WIDTH} {self.height}"
        return f'<svg viewBox="{box}" font-size="13">{"".join(self._parts)}</svg>'

    def _path(self, outline: str, **look: Any) -> None:
        settings = (f'{key.replace("_", "-")}="{value}"' for key, value in look.items())
        self._parts.append(f'<path d="{outline}" {" ".join(settings)}/>')

    def points(
        self,
        positions: ArrayLike,
        kind: Mapping[str, Any],
        radius: float = 5,
        **look: Any,
    ) -> None:
        marker = _MARKERS[kind["marker"]].format(r=radius, d=2 * radius)
        outline = "".join(
            f"M{x:.1f} {y:.1f}{marker}" for x, y in np.reshape(positions, (-1, 2))
        )
        width = radius / 2 if kind["marker"] == "X" else 0
        paint = {"fill": kind["color"], "stroke": kind["color"], "stroke_width": width}
        self._path(outline, **paint | look)

    def rings(self, positions: ArrayLike, radius: float = 11) -> None:
        ring = {"marker": "o", "color": INK}
        self.points(positions, ring, radius, fill="none", stroke_width=1.5)

    def lines(self, starts: ArrayLike, ends: ArrayLike, **look: Any) -> None:
        pairs = np.hstack(np.broadcast_arrays(np.atleast_2d(starts), ends))
        outline = "".join(
            "M{:.1f} {:.1f}L{:.1f} {:.1f}".format(*pair) for pair in pairs
        )
        self._path(outline, **{"stroke": INK} | look)

    def box(self, x: float, y: float, width: float, height: float, **look: Any) -> None:
        self._path(f"M{x:.1f} {y:.1f}h{width:.1f}v{height:.1f}h{-width:.1f}z", **look)

    def text(
        self, x: float, y: float, words: str, anchor: str = "middle", turn: int = 0
    ) -> None:
        self._parts.append(
            f'<text transform="translate({x:.1f} {y:.1f}) rotate({turn})" fill="{INK}" '
            f'text-anchor="{anchor}">{escape(words)}</text>'
        )

    def legend(self, entries: Mapping[str, Mapping[str, Any]]) -> None:
        """A row of markers and their names, along the top."""
        x = 66.0
        for name, kind in entries.items():
            self.points([x, 12], kind, **kind.get("look", {}))
            self.text(x + 12, 17, name, "start")
            x += 36 + 6.8 * len(name)


class Frame:
    """Labelled axes on a canvas, just large enough for `rows`."""

    def __init__(
        self,
        canvas: Canvas,
        rows: ArrayLike,
        names: Sequence[str],
        right: int = WIDTH - 10,
    ) -> None:
        low, high = np.min(rows, axis=0), np.max(rows, axis=0)
        margin = np.where(high > low, 0.07 * (high - low), 1)
        self._low, self._high = low - margin, high + margin
        left, top, bottom = 68, 30, canvas.height - 42
        self._origin, self._span = (
            np.array([left, bottom]),
            [right - left, top - bottom],
        )

        canvas.lines(self._origin, [[right, bottom], [left, top]], opacity=0.5)
        canvas.text((left + right) / 2, bottom + 36, names[0])
        canvas.text(14, (top + bottom) / 2, names[1], turn=-90)
        for tick in self._ticks(0):
            canvas.text(self([tick, 0])[0], bottom + 17, f"{tick:g}")
        for tick in self._ticks(1):
            canvas.text(left - 6, self([0, tick])[1] + 4, f"{tick:g}", "end")

    def _ticks(self, axis: int) -> list[float]:
        low, high = self._low[axis], self._high[axis]
        ticks = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(low, high)
        return [round(tick, 10) + 0 for tick in ticks if low <= tick <= high]

    def __call__(self, rows: ArrayLike) -> np.ndarray:
        """Where `rows` lie on the canvas."""
        share = (np.asarray(rows) - self._low) / (self._high - self._low)
        return self._origin + share * self._span
