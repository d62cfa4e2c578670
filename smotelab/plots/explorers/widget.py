"""The widget behind every explorer: some controls, a picture and a sentence."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import anywidget
import traitlets

from smotelab.plots.explorers.canvas import Canvas


class Control(NamedTuple):
    """A choice among `options`: a slider for numbers, radio buttons for words."""

    label: str
    options: Sequence[Any]
    start: Any


class Explorer(anywidget.AnyWidget):
    """Calls `draw` with one value for each control whenever a control moves."""

    _esm = Path(__file__).with_name("widget.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("widget.css").read_text(encoding="utf-8")

    title = traitlets.Unicode().tag(sync=True)
    controls: Any = traitlets.List().tag(sync=True)
    positions: Any = traitlets.List().tag(sync=True)
    scene: Any = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        title: str,
        draw: Callable[..., tuple[Canvas, str]],
        *controls: Control,
    ) -> None:
        self._draw = draw
        super().__init__(
            title=title,
            controls=[
                {"label": control.label, "options": list(control.options)}
                for control in controls
            ],
            positions=[control.options.index(control.start) for control in controls],
        )

    @traitlets.observe("positions")
    def _redraw(self, _: Any) -> None:
        chosen = zip(self.controls, self.positions, strict=True)
        canvas, sentence = self._draw(
            *(control["options"][at] for control, at in chosen)
        )
        self.scene = {"svg": canvas.svg(), "sentence": sentence}

    def __repr__(self) -> str:
        return f"Explorer: {self.title}. Run this cell in JupyterLab to use it."
