"""How cost grows with size, and what a process, a batch and a second thread cost."""

import statistics
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from lib.budget_shapes import BUDGET_SHAPES
from lib.comparison import compare, timed
from lib.measuring import executed_instructions, measure, process_cost, thread_speedup
from lib.shapes import OWN_SHAPES, glsl_shapes, shape
from lib.workspace import Module, built, in_parallel, tool

PIPELINES = ("-O", "-Os", "--legalize-vulkan", "--legalize-metal")
BUDGET_PIPELINES = ("-O", "-Os", "--legalize-hlsl")  # those that have a budget to spend
COLUMNS = tuple(dict.fromkeys(PIPELINES + BUDGET_PIPELINES))
MOST_GROWTH = 13  # for ten times the size
MIB = 1 << 20


def size_of(module: Module) -> int:
    return module.binary.stat().st_size


def cook_command(flag: str, module: Module) -> list[str]:
    return [built("spvkiln"), flag, str(module.binary), "-o", "/dev/null"]


def our_seconds(module: Module, flags: list[str], sweeps: int = 5) -> float:
    results = measure("ours", [module], flags, sweeps)
    if module not in results:
        raise SystemExit(f"{module.name} ({module.binary}) fails under {' '.join(flags)}")
    return results[module].seconds


def output_size(flag: str, module: Module) -> int:
    command = [built("spvkiln"), flag, str(module.binary), "-o", "-"]
    return len(subprocess.run(command, capture_output=True, check=True).stdout)


def pipelines_for(name: str) -> tuple[str, ...]:
    return BUDGET_PIPELINES if name in BUDGET_SHAPES else PIPELINES


def variants(only: str) -> list[tuple[str, bool]]:
    """Each shape's name, and whether with debug information."""
    plain = [(name, False) for name in (*glsl_shapes(), *OWN_SHAPES, *BUDGET_SHAPES)]
    debug = [(name, True) for name in (*glsl_shapes(), "const-switch", "wide-inout")]
    return [each for each in plain + debug if only in each[0]]


def label(name: str, debug_info: bool) -> str:
    return name + " -gVS" * debug_info


def print_heading(title: str) -> None:
    print(f"\n{title}\n  {'':18}" + "".join(f"{flag:>19}" for flag in COLUMNS))


def print_growth(name: str, debug_info: bool, growths: list[float]) -> None:
    cells = {
        flag: f"{growth:17.1f}{' !' * (growth > MOST_GROWTH)}"
        for flag, growth in zip(pipelines_for(name), growths, strict=True)
    }
    row = "".join(f"{cells.get(flag, ''):19}" for flag in COLUMNS)
    print(f"  {label(name, debug_info):18}{row.rstrip()}", flush=True)


def report_shapes(only: str) -> None:
    print("\nShapes at their usual N, -O: milliseconds and instructions, ours then the peer's")
    rows = compare([shape(name) for name in glsl_shapes() if only in name], ["-O"], turns=2)
    for row in rows:
        speedup = f"{row.speedup:7.1f}x" if row in timed(rows) else ""
        print(
            f"  {row.module.name:10}{1000 * row.ours.seconds:8.2f}{1000 * row.peer.seconds:9.1f}"
            f"{speedup}{row.ours.instructions:8}{row.peer.instructions:8} {row.ours.fault}"
        )
    speedups = [row.speedup for row in timed(rows)]
    print(
        f"  geometric mean {statistics.geometric_mean(speedups):.1f}x, least {min(speedups):.1f}x"
    )


def growth_of(seconds: Callable[[Module], float], sizes: list[Module]) -> float:
    """The two sizes take turns, and each counts at its least."""
    turns = [[seconds(module) for module in sizes] for _ in range(3)]
    small, large = (min(turn[size] for turn in turns) for size in (0, 1))
    return large / small


def process_seconds(module: Module, flag: str) -> float:
    return process_cost(cook_command(flag, module), 1).cpu


def library_seconds(module: Module, flag: str) -> float:
    return our_seconds(module, [flag], 3)


def report_growth(only: str) -> None:
    """A library's caller reuses the memory of a small run, where a process never does."""
    for title, seconds in (("in-process", library_seconds), ("of a process", process_seconds)):
        print_heading(f"CPU {title} at ten times N over that at N")
        table: list[float] = []
        for name, debug_info in variants(only):
            sizes = [shape(name, scale, debug_info) for scale in (1, 10)]
            growths = [growth_of(partial(seconds, flag=flag), sizes) for flag in pipelines_for(name)]
            print_growth(name, debug_info, growths)
            table += growths
        over = sum(growth > MOST_GROWTH for growth in table)
        print(
            f"  geometric mean {statistics.geometric_mean(table):.1f}, most {max(table):.1f};"
            f" {over} of {len(table)} are over {MOST_GROWTH}"
        )


def report_memory(only: str) -> None:
    print("\nPeak memory at ten times N under those pipelines, and its greatest share of")
    print("16 MiB + 24 for each byte of the input or the output, whichever is larger")
    for name, debug_info in variants(only):
        large = shape(name, 10, debug_info)
        peak = share = 0.0
        for flag in pipelines_for(name):
            used = process_cost(cook_command(flag, large), 1).peak_bytes
            bound = 16 * MIB + 24 * max(size_of(large), output_size(flag, large))
            peak, share = max(peak, used), max(share, used / bound)
        print(f"  {label(name, debug_info):18}{peak / MIB:5.0f} MiB  {share:.2f}{' !' * (share > 1)}")


def guard_growth(only: str) -> bool:
    """As report_growth, by executed instructions and at a smaller N: for CI."""
    print_heading("Executed instructions at 3 N over those at 0.3 N")
    start_up = executed_instructions([built("spvkiln"), "--version"])

    def growths_of(variant: tuple[str, bool]) -> list[float]:
        sizes = [shape(variant[0], scale, variant[1]) for scale in (0.3, 3)]
        work = (
            [executed_instructions(cook_command(flag, module)) - start_up for module in sizes]
            for flag in pipelines_for(variant[0])
        )
        return [large / small for small, large in work]

    table = in_parallel(growths_of, variants(only))
    for variant, growths in zip(variants(only), table, strict=True):
        print_growth(*variant, growths)
    return all(growth <= MOST_GROWTH for growths in table for growth in growths)


def report_huge() -> None:
    usual, huge = shape("uber"), shape("uber", 200)
    rates = [size_of(module) / our_seconds(module, ["-O"], 3) / 1e6 for module in (usual, huge)]
    peak = process_cost(cook_command("-O", huge), 1).peak_bytes
    print(
        f"\nuber at {size_of(huge) / 1e6:.1f} MB, -O: {rates[1]:.1f} MB/s, {rates[1] / rates[0]:.2f}"
        f" of its usual {rates[0]:.1f} MB/s; peak {peak / MIB:.0f} MiB"
    )


def report_specialization() -> None:
    """Every other feature is switched off."""
    module = shape("spec")
    values = [f"{i}:{'true' if i % 2 else 'false'}" for i in range(glsl_shapes()["spec"])]
    ours = our_seconds(module, [f"--specialize={','.join(values)}", "-O"])
    flags = [f"--set-spec-const-default-value={' '.join(values)}", "--freeze-spec-const", "-O"]
    peer = measure("peer", [module], flags, 2)[module].seconds
    print(
        f"\nSpecializing spec, then -O: {1000 * ours:.2f} ms against {1000 * peer:.1f}: {peer / ours:.1f}x"
    )


def small_shader() -> Module:
    return shape("straight", 1 / glsl_shapes()["straight"])


def report_process() -> None:
    module = small_shader()
    with tempfile.TemporaryDirectory(dir="/dev/shm") as scratch:
        ours = [built("spvkiln"), "-O", str(module.binary), "-o", f"{scratch}/out.spv"]
        rounds = [
            [process_cost(c, 100).cpu for c in (ours, [built("spvkiln-empty")])] for _ in range(15)
        ]
    cost, empty = (min(costs[side] for costs in rounds) for side in (0, 1))
    print(
        f"\nOne process on {size_of(module):,} bytes, -O: {1e6 * cost:.0f} us of CPU,"
        f" {cost / empty:.2f} times an empty C program's {1e6 * empty:.0f} us"
    )


def report_threads(modules: list[Module]) -> None:
    sweeps = 1 + 8 * MIB // sum(map(size_of, modules))
    speedup = max(thread_speedup(modules, ["-O"], sweeps) for _ in range(3))
    print(f"\nTwo threads on one pipeline, -O: {speedup:.2f} times one thread's throughput")


def report_batch(modules: list[Module], count: int = 20_000) -> None:
    """The peer's figure is the mean over the distinct modules, a process each, as builds run it."""
    with tempfile.TemporaryDirectory(dir="/dev/shm") as scratch:

        def peer_seconds(module: Module) -> float | None:
            command = [tool("spirv-opt"), "-O", *module.options, str(module.binary)]
            try:
                return process_cost([*command, "-o", f"{scratch}/peer"], 1).wall
            except subprocess.CalledProcessError:
                return None

        peer = {module: seconds for module in modules if (seconds := peer_seconds(module))}
        contents = [module.binary.read_bytes() for module in peer]
        for index in range(count):
            path = Path(scratch, f"in/{index // 1000}/{index}.spv")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(contents[index % len(contents)])
        command = [built("spvkiln"), "-O", "-j1", "--out-dir"]
        few = process_cost([*command, f"{scratch}/few", f"{scratch}/in/0"], 1)
        ours = process_cost([*command, f"{scratch}/out", f"{scratch}/in"], 1)
    peer_wall = statistics.mean(peer.values()) * count
    print(
        f"\nCooking {count:,} modules on one core and tmpfs: {ours.wall:.2f} s against {peer_wall:.0f} s"
        f" at a spirv-opt process each: {peer_wall / ours.wall:.0f}x;"
        f" peak {ours.peak_bytes / MIB:.1f} MiB, and {few.peak_bytes / MIB:.1f} MiB for 1,000"
    )
