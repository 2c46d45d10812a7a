"""Draws CPU time against size for both tools, as SVG with logarithmic axes."""

from collections.abc import Iterator
from math import log10
from pathlib import Path

from lib.measuring import measure
from lib.shapes import glsl_shapes, shape

SCALES = (0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10)
PEER_PATIENCE = 1.0  # seconds, past which it is not given the next size
COLOURS = {"ours": "#0b6fb8", "peer": "#c4501b"}
NAMES = {"ours": "spvkiln", "peer": "spirv-opt"}
SIZE_TICKS = {1e4: "10 KB", 1e5: "100 KB", 1e6: "1 MB"}
TIME_TICKS = {1e-4: "0.1 ms", 1e-3: "1 ms", 1e-2: "10 ms", 0.1: "100 ms", 1: "1 s", 10: "10 s"}
LEFT, RIGHT, TOP, BOTTOM = 70, 700, 40, 400


def x_of(size: float) -> float:
    return round(LEFT + (RIGHT - LEFT) * log10(size / 4e3) / log10(2e6 / 4e3), 1)


def y_of(seconds: float) -> float:
    return round(BOTTOM - (BOTTOM - TOP) * log10(seconds / 3e-5) / log10(40 / 3e-5), 1)


def curve(side: str, name: str) -> Iterator[str]:
    for scale in SCALES:
        module = shape(name, scale)
        result = measure(side, [module], ["-O"], 5 if side == "ours" else 1).get(module)
        if result:
            yield f"{x_of(module.binary.stat().st_size)},{y_of(result.seconds)}"
        if not result or result.seconds > PEER_PATIENCE:
            return


def elements() -> Iterator[str]:
    yield '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 450" font-family="sans-serif" font-size="13">'
    yield '<rect width="720" height="450" fill="white"/>'
    yield f'<text x="{LEFT}" y="24" font-size="15">CPU time of -O against input size, a line for each shape</text>'
    for size, label in SIZE_TICKS.items():
        yield f'<path d="M{x_of(size)} {TOP}V{BOTTOM}" stroke="#ddd"/>'
        yield f'<text x="{x_of(size)}" y="{BOTTOM + 20}" text-anchor="middle">{label}</text>'
    for seconds, label in TIME_TICKS.items():
        yield f'<path d="M{LEFT} {y_of(seconds)}H{RIGHT}" stroke="#ddd"/>'
        yield f'<text x="{LEFT - 8}" y="{y_of(seconds) + 4:.1f}" text-anchor="end">{label}</text>'
    for row, side in enumerate(("peer", "ours")):
        for name in glsl_shapes():
            points = " ".join(curve(side, name))
            yield f'<polyline points="{points}" fill="none" stroke="{COLOURS[side]}" opacity=".7"/>'
        yield f'<text x="{LEFT + 12}" y="{TOP + 32 + 18 * row}" fill="{COLOURS[side]}">{NAMES[side]}</text>'
    yield "</svg>\n"


def draw(path: Path) -> None:
    path.write_text("\n".join(elements()))
    print(f"\nDrew {path}")
