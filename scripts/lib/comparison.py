"""spvkiln beside spirv-opt on one set of modules: time, size and validity."""

import re
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from lib.measuring import (
    Results,
    count_instructions,
    is_valid,
    least_in_turns,
    measure,
    process_cost,
    stopwatch_of,
)
from lib.workspace import Module, built, in_parallel, tool

SWEEPS_A_TURN = 4  # ours; the peer has one
TURNS = 6
PROCESS_SAMPLE = 60


@dataclass
class Side:
    seconds: float
    size: int
    instructions: int
    fault: str  # "", "failed", "invalid" or "passed through"


@dataclass
class Row:
    module: Module
    ours: Side
    peer: Side
    older_seconds: float  # another build's, or 0

    @property
    def speedup(self) -> float:
        return self.peer.seconds / self.ours.seconds

    @property
    def trails(self) -> bool:
        return self.ours.instructions > 1.1 * self.peer.instructions + 2


def judge_side(
    name: str, modules: list[Module], results: Results, flags: list[str], judge: bool
) -> list[Side]:
    """A module that fails counts at its input's size, so that failing never looks good."""

    def side_of(module: Module) -> Side:
        source = module.binary.read_bytes()
        if module not in results:
            return Side(0, len(source), count_instructions(source), "failed")
        output = results[module].output
        fault = "invalid" if judge and not is_valid(module, output) else ""
        if name == "ours" and output == source and b"left unchanged" in messages_of(module, flags):
            fault = "passed through"
        return Side(results[module].seconds, len(output), count_instructions(output), fault)

    return in_parallel(side_of, modules)


def messages_of(module: Module, flags: list[str]) -> bytes:
    command = [built("spvkiln"), *flags, str(module.binary), "-o", "-"]
    return subprocess.run(command, capture_output=True, check=False).stderr


def compare(
    modules: list[Module],
    flags: list[str],
    judge: bool = True,
    older: Path | None = None,
    turns: int = TURNS,
) -> list[Row]:
    ours, old, peer = least_in_turns(
        turns,
        lambda: measure("ours", modules, flags, SWEEPS_A_TURN),
        lambda: measure("ours", modules, flags, SWEEPS_A_TURN, stopwatch_of(older)) if older else {},
        lambda: measure("peer", modules, flags, 1),
    )
    columns = (
        judge_side("ours", modules, ours, flags, judge),
        judge_side("peer", modules, peer, flags, judge),
        [old[module].seconds if module in old else 0 for module in modules],
    )
    return [Row(*row) for row in zip(modules, *columns, strict=True)]


def timed(rows: list[Row]) -> list[Row]:
    """Time is compared only where both did the work."""
    return [
        r for r in rows if r.ours.seconds and r.peer.seconds and r.ours.fault != "passed through"
    ]


def print_pair(label: str, ours: float, peer: float, digits: int = 0, faster: bool = False) -> None:
    ratio = f"{peer / ours:.1f}x faster" if faster else f"{ours / peer:.3f}"
    print(f"  {label:28}{ours:12,.{digits}f}{peer:12,.{digits}f}   {ratio}")


def print_process_times(rows: list[Row], flags: list[str]) -> None:
    sample = [row.module for row in timed(rows)[:: 1 + len(rows) // PROCESS_SAMPLE]]

    def mean_ms(*program: str) -> float:
        commands = ([*program, *flags, str(m.binary), "-o", "/dev/null"] for m in sample)
        return 1000 * sum(process_cost(command, 3).cpu for command in commands) / len(sample)

    ours, peer = mean_ms(built("spvkiln")), mean_ms(tool("spirv-opt"), "--skip-validation")
    print_pair(f"CPU a process (ms, of {len(sample)})", ours, peer, 2, faster=True)


def print_summary(title: str, rows: list[Row], flags: list[str]) -> None:
    size = sum(row.module.binary.stat().st_size for row in rows)
    print(f"\n{title}, {' '.join(flags)}: {len(rows)} modules, {size:,} bytes")
    print(f"  {'':28}{'spvkiln':>12}{'spirv-opt':>12}")
    ours_ms, peer_ms = (
        1000 * sum(getattr(row, side).seconds for row in timed(rows)) for side in ("ours", "peer")
    )
    print_pair("CPU in-process (ms)", ours_ms, peer_ms, 2, faster=True)
    if older := [row for row in timed(rows) if row.older_seconds]:
        older_ms = 1000 * sum(row.older_seconds for row in older)
        peer_ms = 1000 * sum(row.peer.seconds for row in older)
        print_pair("the same, the older build", older_ms, peer_ms, 2, faster=True)
    print_process_times(rows, flags)
    ours, peer = [row.ours for row in rows], [row.peer for row in rows]
    print_pair("bytes", sum(s.size for s in ours), sum(s.size for s in peer))
    print_pair("instructions", sum(s.instructions for s in ours), sum(s.instructions for s in peer))
    for fault in ("invalid", "failed", "passed through"):
        counts = (sum(side.fault == fault for side in sides) for sides in (ours, peer))
        print(f"  {fault:28}" + "".join(f"{count:12}" for count in counts))
    trailing = sum(row.trails for row in rows)
    print(
        f"  over 1.1 times the peer's instructions plus two: {trailing} ({trailing / len(rows):.1%})"
    )


def print_stages(rows: list[Row], flags: list[str]) -> None:
    modules = [row.module for row in timed(rows)]
    unoptimized = measure("ours", modules, [], TURNS * SWEEPS_A_TURN)
    floor = sum(result.seconds for result in unoptimized.values())
    ours = sum(row.ours.seconds for row in timed(rows))
    print(f"  {ours / floor:.2f} times the floor ({1000 * floor:.2f} ms to read, verify and write)")

    steps: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for index, module in enumerate(modules):
            Path(scratch, f"{index}.spv").symlink_to(module.binary)
        command = [built("spvkiln"), *flags, "--time-report", "-j1", scratch]
        log = subprocess.run(
            command + ["--out-dir", f"{scratch}/out"], capture_output=True, check=True
        )
    for microseconds, stage in re.findall(r"([\d.]+) us  (.*)", log.stderr.decode()):
        steps[stage] += round(10 * float(microseconds))
    print(
        "  steps: " + ", ".join(f"{s} {time / steps.total():.0%}" for s, time in steps.items())
    )


def print_rows(rows: list[Row], count: int, order: str) -> None:
    keys = {
        "instructions": lambda row: row.peer.instructions - row.ours.instructions,
        "ratio": lambda row: (1.1 * row.peer.instructions + 2) / (row.ours.instructions or 1),
        "bytes": lambda row: row.peer.size - row.ours.size,
        "time": lambda row: row.peer.seconds / 30 - row.ours.seconds,
    }
    faulty = [row for row in rows if row.ours.fault]
    worst = sorted((row for row in rows if not row.ours.fault), key=keys[order])[:count]
    if faulty or worst:
        print(
            f"  {'instructions':>15} {'bytes':>17} {'microseconds':>18}   (ours, then the peer's)"
        )
    for row in faulty + worst:
        ours, peer = row.ours, row.peer
        print(
            f"  {ours.instructions:7} {peer.instructions:7} {ours.size:8} {peer.size:8}"
            f" {1e6 * ours.seconds:8.0f} {1e6 * peer.seconds:9.0f}   {row.module.name} {ours.fault}"
        )
