"""The widget behind every explorer: some controls, a picture and a sentence."""

from collections.abc import Callable, Sequence
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

import anywidget
import traitlets
from IPython.display import display

from smotelab.plots.explorers.canvas import Canvas

# A saved notebook refers to its widget, but the widget is lost when the kernel stops.
# JupyterLab then shows "model not found", and adds the class `jupyter-widgets` to the
# output. Our JavaScript does not run there, so this CSS hides that message and shows
# our notice. An untrusted notebook shows neither widgets nor CSS, only the widget's
# fallback text.
_WHEN_NOT_FOUND = """<style>
.jp-OutputArea-child:has(> .jp-OutputArea-output.jupyter-widgets):has(
  + * .smotelab-not-running) { display: none; }
.jp-OutputArea-child:has(> .jp-OutputArea-output.jupyter-widgets)
  + * .smotelab-not-running { display: block !important; }
</style>"""


class Control(NamedTuple):
    """A choice among `options`: a slider for numbers, radio buttons for words.

    `options` may be a function of the values of the controls above this one.
    `spell` writes an option as the learner reads it.
    """

    label: str
    options: Sequence[Any] | Callable[..., Sequence[Any]]
    start: Any
    spell: Callable[[Any], str] = str


def _nearest(options: list[Any], wanted: Any) -> Any:
    if wanted in options:
        return options[options.index(wanted)]  # the browser sends 1.0 back as 1
    return min(options, key=lambda option: abs(option - wanted))


class Explorer(anywidget.AnyWidget):
    """Calls `draw` with one value for each control whenever a control moves.

    The browser sets `wanted`, and Python answers with a `scene`. That holds the
    controls as well as the picture and the sentence, so the three cannot disagree.
    """

    _esm = Path(__file__).with_name("widget.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("widget.css").read_text(encoding="utf-8")

    title = traitlets.Unicode().tag(sync=True)
    wanted: Any = traitlets.List().tag(sync=True)
    scene: Any = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        title: str,
        draw: Callable[..., tuple[Canvas, str]],
        *controls: Control,
    ) -> None:
        self._draw, self._controls = draw, controls
        super().__init__(title=title, wanted=[control.start for control in controls])

    @traitlets.observe("wanted")
    def _redraw(self, _: Any) -> None:
        values: list[Any] = []
        shown = []
        for control, wanted in zip(self._controls, self.wanted, strict=True):
            offered = control.options
            options = list(offered(*values) if callable(offered) else offered)
            values.append(_nearest(options, wanted))
            shown.append(
                {
                    "label": control.label,
                    "options": options,
                    "readings": [control.spell(option) for option in options],
                    "place": options.index(values[-1]),
                }
            )
        canvas, sentence = self._draw(*values)
        self.scene = {
            "wanted": self.wanted,
            "controls": shown,
            "svg": canvas.svg(),
            "sentence": sentence,
        }

    def __repr__(self) -> str:
        return (
            f'The explorer "{self.title}" is not running. To start it, run this cell '
            "in JupyterLab: click the code, then press Shift+Enter."
        )

    def _ipython_display_(self) -> None:
        notice = escape(repr(self), quote=False)
        forms, metadata = self._repr_mimebundle_() or ({}, {})
        fallback = {"text/plain": repr(self), "text/html": f"<p>{notice}</p>"}
        display(forms | fallback, metadata=metadata, raw=True)
        hidden = f'<p class="smotelab-not-running" style="display:none">{notice}</p>'
        display({"text/html": _WHEN_NOT_FOUND + hidden}, raw=True)
