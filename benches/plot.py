"""A plot of NashConv against time, both on log scales, as SVG."""

import math
from collections.abc import Mapping, Sequence
from html import escape

LEFT, TOP, WIDTH, HEIGHT, LEGEND = 64, 36, 520, 280, 190
STROKES = [
    ("#0072b2", "none"),
    ("#56b4e9", "none"),
    ("#d55e00", "7 3"),
    ("#009e73", "2 3"),
    ("#cc79a7", "9 3 2 3"),
    ("#555555", "4 2"),
]


def convergence(title: str, curves: Mapping[str, Sequence[tuple[float, float]]]) -> str:
    """Each curve is a list of seconds and NashConv."""
    points = [point for curve in curves.values() for point in curve]
    xs, ys = (decades([point[axis] for point in points]) for axis in (0, 1))

    def x(power: float) -> float:
        return round(LEFT + WIDTH * (power - xs[0]) / (len(xs) - 1), 1)

    def y(power: float) -> float:
        return round(TOP + HEIGHT * (ys[-1] - power) / (len(ys) - 1), 1)

    parts = [text(LEFT, 20, title, "start")]
    for power in xs:
        parts.append(f'<path d="M{x(power)} {TOP}v{HEIGHT}" stroke="#ddd"/>')
        parts.append(text(x(power), TOP + HEIGHT + 18, f"{10.0**power:g} s", "middle"))
    for power in ys:
        parts.append(f'<path d="M{LEFT} {y(power)}h{WIDTH}" stroke="#ddd"/>')
        parts.append(text(LEFT - 8, y(power) + 4, f"1e{power}", "end"))
    for index, (name, curve) in enumerate(curves.items()):
        colour, dashes = STROKES[index % len(STROKES)]
        pen = f'fill="none" stroke="{colour}" stroke-width="2.5" stroke-dasharray="{dashes}"'
        line = " ".join(f"{x(math.log10(t))},{y(math.log10(error))}" for t, error in curve)
        row = TOP + 12 + 24 * index
        parts.append(f'<polyline points="{line}" {pen}/>')
        parts.append(f'<path d="M{LEFT + WIDTH + 16} {row}h30" {pen}/>')
        parts.append(text(LEFT + WIDTH + 52, row + 4, name, "start"))
    box = f"0 0 {LEFT + WIDTH + LEGEND} {TOP + HEIGHT + 32}"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}" font-family="sans-serif" '
        'font-size="13">\n<rect width="100%" height="100%" fill="white"/>\n'
        + "\n".join(parts)
        + "\n</svg>\n"
    )


def decades(values: Sequence[float]) -> range:
    return range(math.floor(math.log10(min(values))), math.floor(math.log10(max(values))) + 2)


def text(x: float, y: float, words: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'
