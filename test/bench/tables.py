"""Tables, for a terminal and for Markdown."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Union

from interval import Interval

Cell = Union[str, Interval]


@dataclass
class Table:
    """The first `text_columns` columns are aligned left, and the figures after them right."""

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    text_columns: int = 1

    def lines(self) -> list[list[str]]:
        return [list(map(str, line)) for line in [self.header, *self.rows]]

    def plain(self) -> str:
        lines = self.lines()
        widths = [max(map(len, column)) for column in zip(*lines)]
        return "\n".join(
            "  ".join(
                cell.ljust(width) if i < self.text_columns else cell.rjust(width)
                for i, (cell, width) in enumerate(zip(line, widths))
            ).rstrip()
            for line in lines
        )

    def markdown(self) -> str:
        rule = ["---" if i < self.text_columns else "--:" for i in range(len(self.header))]
        header, *rows = self.lines()
        return "\n".join(f"| {' | '.join(line)} |" for line in [header, rule, *rows])


def size_text(size: int) -> str:
    for unit, name in (1 << 20, "MiB"), (1 << 10, "KiB"):
        if size % unit == 0:
            return f"{size // unit} {name}"
    return f"{size} B"
