"""The benchmark's instruments: clocks, the instruction count and the validator."""

import struct
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from lib.workspace import Module, built, tool

SECONDS_PER_MEASUREMENT = 600

OP_EXT_INST_IMPORT, OP_EXT_INST, OP_FUNCTION, OP_FUNCTION_END = 11, 12, 54, 56
# OpLine, the function's frame, the merges, OpLabel and OpNoLine.
NOT_COUNTED = {8, OP_FUNCTION, 55, OP_FUNCTION_END, 246, 247, 248, 317}
DEBUG_LINE, DEBUG_NO_LINE = 103, 104


@dataclass
class Measured:
    seconds: float
    output: bytes


@dataclass
class Cost:
    cpu: float
    wall: float
    peak_bytes: float


Results = dict[Module, Measured]


def instructions_of(binary: bytes) -> Iterator[tuple[int, tuple[int, ...]]]:
    words = struct.unpack(f"<{len(binary) // 4}I", binary)
    at = 5
    while at < len(words) and words[at] >> 16:
        yield words[at] & 0xFFFF, words[at + 1 : at + (words[at] >> 16)]
        at += words[at] >> 16


def count_instructions(binary: bytes) -> int:
    """Those in function bodies, less labels, merges, debug lines and the function's frame."""
    count, in_function, debug_sets = 0, False, set()
    for opcode, operands in instructions_of(binary):
        if opcode == OP_EXT_INST_IMPORT:
            if b"Shader.DebugInfo" in struct.pack(f"<{len(operands)}I", *operands):
                debug_sets.add(operands[0])
        elif opcode in (OP_FUNCTION, OP_FUNCTION_END):
            in_function = opcode == OP_FUNCTION
        elif opcode == OP_EXT_INST and operands[2] in debug_sets:
            count += in_function and operands[3] not in (DEBUG_LINE, DEBUG_NO_LINE)
        else:
            count += in_function and opcode not in NOT_COUNTED
    return count


def is_valid(module: Module, binary: bytes) -> bool:
    command = [tool("spirv-val"), "--target-env", module.env, *module.validator_flags, "-"]
    return subprocess.run(command, input=binary, capture_output=True, check=False).returncode == 0


def run_stopwatch(
    arguments: list[str], modules: list[Module], program: Path | None = None
) -> subprocess.CompletedProcess[str]:
    listing = "".join(f"{module.env} {module.binary}\n" for module in modules)
    stopwatch = str(program or built("spvkiln-measure"))
    command = ["timeout", str(SECONDS_PER_MEASUREMENT), stopwatch, *arguments]
    run = subprocess.run(command, input=listing, capture_output=True, text=True, check=False)
    if run.returncode == 2:
        raise SystemExit(run.stderr)
    return run


def measure(
    side: str, modules: list[Module], flags: list[str], sweeps: int, program: Path | None = None
) -> Results:
    """Each module's least CPU time in any sweep. One that fails or crashes has no entry."""
    results: Results = {}
    with tempfile.TemporaryDirectory() as scratch:
        run = run_stopwatch([side, str(sweeps), scratch, *flags], modules, program)
        lines = run.stdout.splitlines()
        if run.returncode:
            culprit = len(lines) % len(modules)
            rest = modules[:culprit] + modules[culprit + 1 :]
            return measure(side, rest, flags, sweeps, program) if rest else {}
        for index, module in enumerate(modules):
            seconds = min(float(line.split()[1]) for line in lines[index :: len(modules)])
            if seconds >= 0:
                results[module] = Measured(seconds, Path(scratch, str(index)).read_bytes())
    return results


def least_in_turns(turns: int, *contenders: Callable[[], Results]) -> list[Results]:
    """Each one's best time for each module. They take turns, so that a slow spell of the machine
    does not fall on one alone."""
    least: list[Results] = [{} for _ in contenders]
    for _ in range(turns):
        for best, contender in zip(least, contenders, strict=True):
            for module, result in contender().items():
                if result.seconds < best.setdefault(module, result).seconds:
                    best[module] = result
    return least


def stopwatch_of(build: Path) -> Path:
    stopwatch = build / "spvkiln-measure"
    if not stopwatch.exists():
        raise SystemExit(f"{stopwatch} is missing")
    return stopwatch


def thread_speedup(modules: list[Module], flags: list[str], sweeps: int) -> float:
    one, two = map(
        float, run_stopwatch(["threads", str(sweeps), "", *flags], modules).stdout.split()
    )
    return 2 * one / two


def process_cost(command: list[str], runs: int) -> Cost:
    spawn = [built("spvkiln-spawn"), str(runs), *command]
    return Cost(*map(float, subprocess.check_output(spawn, stderr=subprocess.DEVNULL).split()))


def executed_instructions(command: list[str]) -> int:
    """The processor's instructions, by valgrind: the same on any run, however loaded the machine."""
    with tempfile.NamedTemporaryFile("r") as counts:
        valgrind = ["valgrind", "-q", "--tool=cachegrind", "--cache-sim=no"]
        valgrind += [f"--cachegrind-out-file={counts.name}"]
        subprocess.run(valgrind + command, capture_output=True, check=True)
        return int(counts.read().rsplit("summary:", 1)[1])
