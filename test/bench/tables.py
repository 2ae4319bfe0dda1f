"""Tables, for a terminal and for Markdown, and the line of progress between them."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Optional, TextIO, Union

from interval import Interval

Cell = Union[str, Interval]


def progress(text: str) -> None:
    """On a terminal, each text replaces the last, and an empty one clears the line."""
    if sys.stderr.isatty():
        print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)
    elif text:
        print(text, file=sys.stderr, flush=True)


@dataclass
class Table:
    """The first `text_columns` columns are aligned left, and the figures after them right."""

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    text_columns: int = 1

    def lines(self) -> list[list[str]]:
        return [list(map(str, line)) for line in [self.header, *self.rows]]

    def show(self, caption: str = "", file: Optional[TextIO] = None) -> None:
        widths = [max(map(len, column)) for column in zip(*self.lines())]
        formats = [f"{'<' if i < self.text_columns else '>'}{n}" for i, n in enumerate(widths)]
        lines = ["  ".join(map(format, line, formats)).rstrip() for line in self.lines()]
        progress("")
        print("", *filter(None, [caption]), *lines, sep="\n", file=file, flush=True)

    def markdown(self) -> str:
        rule = ["---" if i < self.text_columns else "--:" for i in range(len(self.header))]
        header, *rows = self.lines()
        return "\n".join(f"| {' | '.join(line)} |" for line in [header, rule, *rows])


def size_text(size: int) -> str:
    for unit, name in (1 << 20, "MiB"), (1 << 10, "KiB"):
        if size >= unit and size % unit == 0:
            return f"{size // unit} {name}"
    return f"{size} B"
