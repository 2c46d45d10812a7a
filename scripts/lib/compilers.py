"""What optimizing costs inside a compiler, with Khronos' library and with the stand-in."""

import statistics
import subprocess
import tempfile
from pathlib import Path

from lib.measuring import process_cost
from lib.shapes import big_shader, glsl_shapes, glslang
from lib.workspace import built, tool

TURNS = 3


def glslang_seconds(source: Path) -> list[float]:
    """Unoptimized, stock and on the stand-in. They take turns, and each counts at its least."""
    preloads = ["", "", built("compat/libSPIRV-Tools-opt.so")]
    files = ["--quiet", str(source), "-o", "/dev/null"]
    commands = [
        ["/usr/bin/env", f"LD_PRELOAD={preload}", *glslang(level, *files)]
        for preload, level in zip(preloads, ("-Od", "-Os", "-Os"), strict=True)
    ]
    # glslang exits with 0 after its optimizer has failed, which would look very fast.
    if complaint := subprocess.run(commands[-1], capture_output=True, check=True).stderr:
        raise SystemExit(f"{source.name} fails on the stand-in: {complaint.decode()}")
    turns = [[process_cost(command, 1).cpu for command in commands] for _ in range(TURNS)]
    return [min(costs) for costs in zip(*turns, strict=True)]


def report_glslang(only: str) -> None:
    libraries = subprocess.run(["ldd", tool("glslang")], capture_output=True, check=False).stdout
    if b"libSPIRV-Tools-opt" not in libraries:
        print("\nskipped: the stand-in, since this glslang has its optimizer built in")
        return
    print("\nglslang on the shapes at their usual N: seconds of CPU, and times those of -Od")
    print(f"  {'':10}{'-Od':>8}{'-Os, stock':>18}{'-Os, stand-in':>18}")
    ratios: list[tuple[float, float]] = []
    with tempfile.TemporaryDirectory() as scratch:
        for name in (name for name in glsl_shapes() if only in name):
            source = Path(scratch, f"{name}.comp")
            source.write_bytes(big_shader(name, str(glsl_shapes()[name])))
            plain, stock, ours = glslang_seconds(source)
            ratios.append((stock / plain, ours / plain))
            cells = "".join(f"{cost:10.3f}{cost / plain:7.2f}x" for cost in (stock, ours))
            print(f"  {name:10}{plain:8.3f}{cells}", flush=True)
    for title, column in zip(("stock", "stand-in"), zip(*ratios, strict=True), strict=False):
        mean = statistics.geometric_mean(column)
        print(f"  {title}: geometric mean {mean:.2f}x, most {max(column):.2f}x")
