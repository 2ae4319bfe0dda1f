"""The two SVG charts of docs/performance.md."""

from collections.abc import Mapping, Sequence
from math import ceil, floor, log2
from xml.sax.saxutils import escape

from tables import size_text

WIDTH = 800
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555", "#999999"]
GRID = "#dddddd"


def text(x: float, y: float, content: str, anchor: str = "start", colour: str = "#222222") -> str:
    place = f'x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}"'
    return f'<text {place} fill="{colour}">{escape(content)}</text>'


def line(points: Sequence[tuple[float, float]], colour: str, style: str = "") -> str:
    joined = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{joined}" fill="none" stroke="{colour}" {style}/>'


def document(title: str, height: int, elements: Sequence[str]) -> str:
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" '
            f'width="{WIDTH}" font-family="sans-serif" font-size="13">',
            f"<title>{escape(title)}</title>",
            f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
            f'<g font-size="16">{text(16, 26, title)}</g>',
            *elements,
            "</svg>\n",
        ]
    )


def speed_by_size(
    title: str, series: Mapping[str, Mapping[int, float]], peers: Sequence[str]
) -> str:
    """Both axes are logarithmic. The peers' lines are dashed."""
    left, right, top, bottom = 64, WIDTH - 230, 50, 390
    sizes = sorted({size for speeds in series.values() for size in speeds})
    speeds = [speed for speeds in series.values() for speed in speeds.values()]
    lowest, highest = floor(log2(min(speeds) / 1000)), ceil(log2(max(speeds) / 1000))

    def x(size: int) -> float:
        return left + (right - left) * log2(size / sizes[0]) / log2(sizes[-1] / sizes[0])

    def y(speed: float) -> float:
        return bottom - (bottom - top) * (log2(speed / 1000) - lowest) / (highest - lowest)

    elements = []
    for speed in (1000 * 2.0**power for power in range(lowest, highest + 1)):
        elements += [line([(left, y(speed)), (right, y(speed))], GRID)]
        elements += [text(left - 8, y(speed) + 4, f"{speed:.0f}", "end")]
    for size in (1 << power for power in range(4, sizes[-1].bit_length(), 4)):
        elements += [line([(x(size), top), (x(size), bottom)], GRID)]
        elements += [text(x(size), bottom + 20, size_text(size), "middle")]
    for i, name in enumerate(sorted(series, key=lambda name: -max(series[name].values()))):
        colour = COLOURS[list(series).index(name) % len(COLOURS)]
        style = 'stroke-width="2" ' + ('stroke-dasharray="6 4"' if name in peers else "")
        points = [(x(size), y(speed)) for size, speed in sorted(series[name].items())]
        key = top + 10 + 22 * i
        elements += [line(points, colour, style), text(right + 50, key + 4, name)]
        elements += [line([(right + 16, key), (right + 44, key)], colour, style)]
    return document(title, bottom + 36, elements)


def speed_by_standing(title: str, groups: Mapping[str, Mapping[str, float]]) -> str:
    """A bar for each digest, fastest first within each group."""
    left, right, row = 310, WIDTH - 60, 18
    fastest = max(speed for speeds in groups.values() for speed in speeds.values())
    elements = []
    y = 50
    for colour, (group, speeds) in zip(COLOURS, groups.items()):
        elements += [line([(16, y - 5), (WIDTH - 16, y - 5)], GRID)]
        elements += [text(16, y + 12, group, colour=colour)]
        for name, speed in sorted(speeds.items(), key=lambda item: -item[1]):
            width = (right - left) * speed / fastest
            elements += [
                text(left - 8, y + 12, name, "end"),
                f'<rect x="{left}" y="{y}" width="{width:.1f}" height="14" fill="{colour}"/>',
                text(left + width + 6, y + 12, f"{speed:.0f}"),
            ]
            y += row
        y += 8
    return document(title, y, elements)
