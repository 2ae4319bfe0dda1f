"""Tables, for a terminal and for Markdown."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass
class Table:
    """The first `text_columns` columns are aligned left, and the figures after them right."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1

    def plain(self) -> str:
        lines = [self.header, *self.rows]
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
        return "\n".join(f"| {' | '.join(line)} |" for line in [self.header, rule, *self.rows])


def size_text(size: int) -> str:
    for unit, name in (1 << 20, "MiB"), (1 << 10, "KiB"):
        if size % unit == 0:
            return f"{size // unit} {name}"
    return f"{size} B"
