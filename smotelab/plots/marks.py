"""Marks that many figures share. Each draws on axes from `style.drawing`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap
from numpy.typing import ArrayLike

from smotelab.plots.style import GREY, INK, MAJORITY, MINORITY, SYNTHETIC


def points(ax: Axes, rows: ArrayLike, kind: Mapping[str, Any], **options: Any) -> None:
    """Scatter two-column rows as `MAJORITY`, `MINORITY` or `SYNTHETIC`."""
    table = np.atleast_2d(np.asarray(rows, dtype=float))
    size = float(np.clip(400 / np.sqrt(max(len(table), 1)), 8, 90))
    look = {"s": size, "linewidths": 0, "zorder": 4 if kind is MINORITY else 3}
    if kind is MAJORITY:
        look |= {"s": size / 2, "alpha": 0.45, "zorder": 2}
    ax.scatter(table[:, 0], table[:, 1], **{**kind, **look, **options})


def classes(
    ax: Axes,
    X: ArrayLike,
    y: ArrayLike,
    synthetic: ArrayLike | None = None,
    names: Sequence[str] = ("majority", "minority"),
) -> None:
    """Scatter a two-column table whose rare class is 1, and any synthetic rows."""
    table, rare = np.asarray(X), np.asarray(y) == 1
    points(ax, table[~rare], MAJORITY, label=names[0])
    points(ax, table[rare], MINORITY, label=names[1])
    if synthetic is not None:
        points(ax, synthetic, SYNTHETIC)


def segments(ax: Axes, starts: ArrayLike, ends: ArrayLike, **options: Any) -> None:
    pairs = np.stack(np.broadcast_arrays(np.atleast_2d(starts), ends), axis=1)
    look = {"color": GREY, "linewidth": 1, "zorder": 1, **options}
    ax.add_collection(LineCollection(list(pairs), **look))


def arrow(ax: Axes, start: Any, end: Any, colour: str = INK) -> None:
    look = {"arrowstyle": "-|>", "color": colour, "lw": 2, "mutation_scale": 18}
    look |= {"shrinkA": 0, "shrinkB": 0}  # leave no space at the ends
    ax.annotate("", tuple(end), tuple(start), arrowprops=look, zorder=5)


def label(
    ax: Axes,
    point: Any,
    text: str,
    offset: tuple[float, float] = (7, 7),
    **options: Any,
) -> None:
    """Write `text` beside `point`. `offset` is in typographic points (1/72 inch)."""
    ax.annotate(text, tuple(point), offset, textcoords="offset points", **options)


def spell_row(row: np.ndarray) -> str:
    """A row as the worked examples write it: [2.58, 0.808, 0.592]."""
    return "[" + ", ".join(f"{value + 0:g}" for value in row.round(4)) + "]"


def flagged_region(ax: Axes, model: Any) -> None:
    """Shade where a fitted two-column model predicts 1, within the present limits."""
    across, up = np.meshgrid(
        np.linspace(*ax.get_xlim(), 250), np.linspace(*ax.get_ylim(), 250)
    )
    flagged = model.predict(np.column_stack([across.ravel(), up.ravel()]))
    ax.imshow(
        flagged.reshape(across.shape),
        extent=(*ax.get_xlim(), *ax.get_ylim()),
        cmap=ListedColormap(["white", "#F8DCC6"]),
        vmin=0,
        vmax=1,
        origin="lower",
        aspect=ax.get_aspect(),
        interpolation="nearest",
    )


def bars(
    ax: Axes, values: Mapping[str, float], form: str = "{:,.0f}", colours: Any = GREY
) -> None:
    """Horizontal bars, top to bottom, each with its value written at its end."""
    drawn = ax.barh(list(values), list(values.values()), color=colours, height=0.6)
    ax.bar_label(drawn, fmt=form, padding=4)
    ax.margins(x=0.14)
    ax.yaxis.set_inverted(True)


def strips(ax: Axes, runs: Mapping[str, ArrayLike], form: str = "{:.2f}") -> None:
    """A line of dots for each name, with a dot for each run, and the mean marked."""
    for row, name in enumerate(runs):
        values = np.asarray(runs[name], dtype=float)
        spread = np.linspace(-0.12, 0.12, len(values))
        ax.scatter(values, row + spread, s=18, color=GREY, alpha=0.6, linewidths=0)
        ax.vlines(values.mean(), row - 0.22, row + 0.22, color=INK, linewidth=2.5)
        ax.text(values.mean(), row - 0.27, form.format(values.mean()), ha="center")
    ax.set_yticks(range(len(list(runs))), list(runs))
    ax.set_ylim(len(list(runs)) - 0.5, -0.7)
    ax.grid(axis="x")


def legend(ax: Axes, columns: int = 4) -> None:
    """One legend under the whole figure, where it can cover no data."""
    entries: dict[str, Artist] = {}
    for panel in ax.figure.axes:
        handles, names = panel.get_legend_handles_labels()
        entries.update(zip(names, handles, strict=True))
    box = ax.figure.legend(
        handles=entries.values(), loc="outside lower center", ncols=columns
    )
    for handle in box.legend_handles:
        if handle is not None and hasattr(handle, "set_sizes"):
            handle.set_sizes([60])
