"""Figures for lesson 10: synthetic rows vary less than real ones."""

from collections.abc import Sequence

import numpy as np
from matplotlib.path import Path
from scipy.spatial import ConvexHull

from smotelab.plots import marks
from smotelab.plots.style import GREY, INK, MINORITY, SYNTHETIC, drawing


def fence(real: np.ndarray, synthetic: np.ndarray, more_real: np.ndarray) -> None:
    """The convex hull of the real rows, with synthetic rows and with new real rows."""
    corners = real[ConvexHull(real).vertices]
    hull = np.vstack([corners, corners[0]])
    # The small radius makes a row on the hull itself count as inside.
    outside = [
        np.mean(~Path(hull).contains_points(rows, radius=1e-9))
        for rows in (synthetic, more_real)
    ]
    title = "Synthetic rows stay inside the convex hull; new real rows can be outside"
    alt = (
        f"Two panels, each with the convex hull of {len(real)} real rows. Of the "
        f"synthetic rows {outside[0]:.0%} lie outside it, and of as many new real "
        f"rows {outside[1]:.0%} do."
    )
    options = {"sharex": True, "sharey": True}
    with drawing(title, alt, columns=2, size=(7.8, 5), **options) as panels:
        marks.points(panels[0], synthetic, SYNTHETIC)
        look = {"label": "new real rows", "alpha": 0.4, "zorder": 2}
        marks.points(panels[1], more_real, MINORITY, **look)
        for ax, name, share in zip(
            panels, ("synthetic", "new real"), outside, strict=True
        ):
            look = {"edgecolors": INK, "linewidths": 0.6, "s": 40}
            marks.points(ax, real, MINORITY, label=f"the {len(real)} real rows", **look)
            ax.plot(*hull.T, color=INK, linewidth=1.2, label="convex hull")
            ax.set(title=f"{name} rows: {share:.0%} outside", aspect="equal")
            ax.set_xlabel("first feature")
        panels[0].set_ylabel("second feature")
        marks.legend(panels[0])


def variance_by_lambda(lams: np.ndarray, measured: Sequence[float]) -> None:
    alt = (
        "Variance ratio against λ. The formula's curve dips from 1 at both ends to a "
        f"half in the middle. {len(lams)} measured points follow it, the lowest at "
        f"{min(measured):.2f}."
    )
    with drawing(
        "The variance is lowest at λ = 0.5, where rows are least like copies", alt
    ) as ax:
        every = np.linspace(0, 1, 101)
        ax.plot(every, (1 - every) ** 2 + every**2, label="(1 − λ)² + λ²")
        ax.axhline(2 / 3, color=GREY, ls="--", lw=1.2, label="its average, 2/3")
        bands = np.column_stack([lams, measured])
        marks.points(ax, bands, SYNTHETIC, label="measured")
        marks.label(ax, (0, 1), "copy of the parent", (4, 6))
        marks.label(ax, (1, 1), "copy of the neighbour", (-4, 6), ha="right")
        ax.set(xlabel="λ", ylabel="synthetic variance ÷ real variance", ylim=(0, 1.12))
        marks.legend(ax)
