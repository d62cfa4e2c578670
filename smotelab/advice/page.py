"""Show one report as plain text and as HTML."""

import textwrap
from dataclasses import dataclass
from html import escape

WIDTH = 88


@dataclass(frozen=True)
class Paragraph:
    words: str
    bold: bool = False

    def text(self) -> str:
        return _wrap(self.words)

    def html(self) -> str:
        words = escape(self.words)
        return f"<p><strong>{words}</strong></p>" if self.bold else f"<p>{words}</p>"


@dataclass(frozen=True)
class Bullets:
    items: list[str]

    def text(self) -> str:
        return "\n".join(_wrap(item, "- ", "  ") for item in self.items)

    def html(self) -> str:
        items = "".join(f"<li>{escape(item)}</li>" for item in self.items)
        return f"<ul>{items}</ul>" if items else ""


@dataclass(frozen=True)
class ReportTable:
    header: list[str]
    rows: list[list[str]]  # each starts with its name
    bold_row: str | None = None  # the name of the row to show in bold

    def text(self) -> str:
        lines = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join(
            "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
            for name, *cells in lines
        )

    def html(self) -> str:
        body = "\n".join(self._row(row, "td") for row in self.rows)
        head = self._row(self.header, "th")
        return f"<table>\n<thead>{head}</thead>\n<tbody>\n{body}\n</tbody>\n</table>"

    def _row(self, row: list[str], tag: str) -> str:
        sides = ["left"] + ["right"] * (len(row) - 1)
        cells = "".join(
            f'<{tag} style="text-align:{side}">{escape(cell)}</{tag}>'
            for side, cell in zip(sides, row, strict=True)
        )
        style = ' style="font-weight:bold"' if row[0] == self.bold_row else ""
        return f"<tr{style}>{cells}</tr>"


@dataclass(frozen=True)
class Code:
    source: str

    def text(self) -> str:
        return self.source

    def html(self) -> str:
        return f"<pre><code>{escape(self.source)}</code></pre>"


Block = Paragraph | Bullets | ReportTable | Code


def as_text(blocks: list[Block]) -> str:
    return "\n\n".join(filter(None, (block.text() for block in blocks)))


def as_html(blocks: list[Block]) -> str:
    # No colours are set, so the notebook's theme chooses them. The classes stop MathJax
    # from reading two dollar signs in column names as a formula.
    inner = "\n".join(filter(None, (block.html() for block in blocks)))
    return (
        '<div class="tex2jax_ignore mathjax_ignore" style="max-width:60em">\n'
        f"{inner}\n</div>"
    )


def _wrap(words: str, first: str = "", later: str = "") -> str:
    return textwrap.fill(
        words,
        WIDTH,
        initial_indent=first,
        subsequent_indent=later,
        break_on_hyphens=False,
    )
