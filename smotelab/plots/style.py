"""One look for every figure, and one way to show it."""

import base64
import html
import io
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

import matplotlib.style
from IPython.display import display
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN = "#0072B2", "#D55E00", "#009E73"
PURPLE, AMBER, SKY = "#CC79A7", "#E69F00", "#56B4E9"
INK, GREY, PALE = "#222222", "#767676", "#D4D4D4"

# Keyword arguments for `scatter`. A kind of row keeps its colour and its marker.
MAJORITY: dict[str, Any] = {"color": BLUE, "marker": "o", "label": "majority"}
MINORITY: dict[str, Any] = {"color": ORANGE, "marker": "^", "label": "minority"}
SYNTHETIC: dict[str, Any] = {"color": GREEN, "marker": "X", "label": "synthetic"}

# Series that are not kinds of row (models, remedies) avoid the three colours above.
SERIES = [INK, PURPLE, AMBER, SKY, GREY]

# Each remedy also has a fixed colour and marker. The markers all differ, so the
# remedies can be told apart without colour.
REMEDIES = {
    "nothing": (INK, "s"),
    "plain": (INK, "s"),
    "tuned threshold": (INK, "*"),
    "moved threshold": (INK, "*"),
    "class weights": (PURPLE, "D"),
    "undersampling": (AMBER, "v"),
    "oversampling": (GREY, "P"),
    "SMOTE": (SKY, "p"),
    "SMOTE + undersampling": (SKY, "<"),
}

_DOTS_PER_INCH = 100
_STYLE: dict[Any, Any] = {
    "font.size": 11,
    "figure.titlesize": 13,
    "figure.titleweight": "bold",
    "figure.facecolor": "white",  # opaque, so that dark text shows on a dark theme
    "axes.titlesize": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=SERIES),
    "grid.color": "#EAEAEA",
    "legend.frameon": False,
    "lines.linewidth": 2,
}


class Picture(NamedTuple):
    png: str  # in base 64
    alt: str


_collector: ContextVar[list[Picture] | None] = ContextVar("collector", default=None)


@contextmanager
def collected() -> Iterator[list[Picture]]:
    """Collect the figures drawn in this `with` block, instead of showing them."""
    pictures: list[Picture] = []
    token = _collector.set(pictures)
    try:
        yield pictures
    finally:
        _collector.reset(token)


@contextmanager
def drawing(
    title: str,
    alt: str,
    *,
    rows: int = 1,
    columns: int = 1,
    size: tuple[float, float] = (7, 4.2),
    **subplot_options: Any,
) -> Iterator[Any]:
    """Yield axes in the course's style, then show the figure.

    `title` states the figure's one message. `alt` describes it for a reader who
    cannot see it.
    """
    with matplotlib.style.context(["default", _STYLE]):
        figure = Figure(figsize=size, layout="constrained")
        figure.suptitle(title, wrap=True)
        yield figure.subplots(rows, columns, **subplot_options)
        picture = io.BytesIO()
        figure.savefig(picture, dpi=_DOTS_PER_INCH, metadata={"Software": None})
    png = base64.b64encode(picture.getvalue()).decode()
    if (pictures := _collector.get()) is not None:
        pictures.append(Picture(png, alt))
        return
    display(
        {"image/png": png, "text/plain": alt},
        metadata={"image/png": {"alt": alt}},
        raw=True,
    )
    # JupyterLab ignores an image's alt metadata, so give screen readers the text too.
    hidden = f'<span class="sr-only visually-hidden">Figure: {html.escape(alt)}</span>'
    display({"text/html": hidden}, raw=True)
