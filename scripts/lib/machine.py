"""What AMD's compiler makes of each input, and of spirv-opt's and spvkiln's outputs.

The driver takes most of the time, so what it says of a module is kept in the build folder, under a
hash of the module's bytes. A run then compiles only the outputs that it has never seen.
"""

import hashlib
import json
import os
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import asdict, dataclass
from operator import attrgetter
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from lib.workspace import BUILD, Module, built, in_parallel, make_once, tool

CHIP = "navi21"
SIDES = ("input", "spirv-opt", "spvkiln")
INPUT, PEER, OURS = range(3)
TIMED_ROUNDS = 3


@dataclass
class Code:
    """One module's machine code. Entry points add up, or the worst stands for all."""

    fault: str = ""  # why there is none
    invalid: bool = False
    compile_ms: float = 0
    instructions: int = 0
    cycles: int = 0
    registers: int = 0
    occupancy: int = 0
    scratch: int = 0


Shaders = dict[str, list[Code]]  # by name; a Code for each of SIDES


def code_of(row: dict[str, Any]) -> Code:
    invalid = "the original is invalid" in row["detail"]
    if row["verdict"] != "compiled":
        return Code(f"{row['reason']}: {row['detail']}", invalid)
    entries = [entry["original"] for entry in row["entry_points"]]

    def values(name: str) -> list[int]:
        return [entry["statistics"][name] for entry in entries]

    return Code(
        invalid=invalid,
        compile_ms=sum(entry["compile_ms"] for entry in entries),
        instructions=sum(values("Instructions")),
        cycles=sum(values("Inverse Throughput")),
        registers=max(values("VGPRs")),
        occupancy=min(values("Subgroups per SIMD")),
        scratch=max(values("Scratch size")),
    )


def compile_all(binaries: list[bytes]) -> list[Code]:
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch, f"{index}.spv") for index in range(len(binaries))]
        for file, binary in zip(files, binaries, strict=True):
            file.write_bytes(binary)
        # The first compilation also pays for loading the compiler, so it is not counted.
        warm_up = min(files, key=lambda file: file.stat().st_size)
        command = [built("spvkiln-run"), "stats", f"--amd={CHIP}", "--json=-"]
        run = subprocess.run([*command, warm_up, *files], capture_output=True, check=False)
    found = json.loads(run.stdout or "{}")
    if not found.get("device"):
        raise SystemExit(run.stderr.decode(errors="replace")[:1000])
    return [code_of(row) for row in found["modules"][1:]]


def record_of(binary: bytes) -> Path:
    return BUILD / "compiled" / f"{hashlib.sha256(binary).hexdigest()[:24]}.{CHIP}.json"


def update_records(binaries: list[bytes], fresh: bool) -> None:
    wanted = [b for b in dict.fromkeys(binaries) if fresh or not record_of(b).exists()]
    if not wanted:
        return
    rounds = [compile_all(wanted) for _ in range(TIMED_ROUNDS if fresh else 1)]
    for binary, *codes in zip(wanted, *rounds, strict=True):
        quickest: Code = min(codes, key=attrgetter("compile_ms"))
        record = record_of(binary)
        record.parent.mkdir(exist_ok=True)
        partial = record.with_suffix(f".{os.getpid()}")
        partial.write_text(json.dumps(asdict(quickest)))
        partial.rename(record)


def look_up(binary: bytes) -> Code:
    return Code(**json.loads(record_of(binary).read_text())) if binary else Code("it failed")


def binaries_of(module: Module, flags: list[str]) -> list[bytes]:
    """One for each of SIDES; empty where the tool failed."""
    source = module.binary.read_bytes()
    arguments = [*module.options, *flags, "-"]
    peer = make_once(source, [tool("spirv-opt"), "--skip-validation", *arguments])
    command = [built("spvkiln"), *arguments, "-o", "-"]
    ours = subprocess.run(command, input=source, capture_output=True, check=False)
    return [source, peer.read_bytes() if peer else b"", b"" if ours.returncode else ours.stdout]


def measure(modules: list[Module], flags: list[str], fresh: bool) -> Shaders:
    triples = in_parallel(lambda module: binaries_of(module, flags), modules)
    update_records([binary for triple in triples for binary in triple if binary], fresh)
    return {m.name: list(map(look_up, t)) for m, t in zip(modules, triples, strict=True)}


def ratio(codes: list[Code], side: int, field: str) -> float:
    """To the input's. An empty shader may have a figure of 0."""
    return float((getattr(codes[side], field) or 1) / (getattr(codes[INPUT], field) or 1))


def loses_occupancy(codes: list[Code], side: int) -> bool:
    return codes[side].occupancy < codes[INPUT].occupancy


def gains_scratch(codes: list[Code], side: int) -> bool:
    return codes[side].scratch > codes[INPUT].scratch


def print_summary(shaders: Shaders) -> None:
    def line(label: str, cell: Callable[[int], str]) -> None:
        print(f"  {label:40}" + "".join(f"{cell(side):>12}" for side in (INPUT, PEER, OURS)))

    def mean(side: int, field: str) -> float:
        return geometric_mean(ratio(codes, side, field) for codes in shaders.values())

    def worst(side: int) -> str:
        return max(shaders, key=lambda name: ratio(shaders[name], side, "cycles"))

    def count(label: str, holds: Callable[[list[Code], int], bool]) -> None:
        line(label, lambda side: str(sum(holds(codes, side) for codes in shaders.values())))

    line("", lambda side: SIDES[side])
    line("compile time (geometric mean)", lambda side: f"{mean(side, 'compile_ms'):.3f}")
    line("machine instructions (geometric mean)", lambda side: f"{mean(side, 'instructions'):.3f}")
    line("estimated cycles (geometric mean)", lambda side: f"{mean(side, 'cycles'):.3f}")
    line("worst shader's cycles", lambda side: f"{ratio(shaders[worst(side)], side, 'cycles'):.3f}")
    count("shaders over 1.05 in cycles", lambda codes, side: ratio(codes, side, "cycles") > 1.05)
    count("shaders that lose occupancy", loses_occupancy)
    count(
        "  and whose cycles do not fall",
        lambda codes, side: loses_occupancy(codes, side) and ratio(codes, side, "cycles") >= 1,
    )
    count("shaders that gain scratch", gains_scratch)
    against_peer = mean(OURS, "compile_ms") / mean(PEER, "compile_ms")
    print(f"  compile time after spvkiln is {against_peer:.3f} of that after spirv-opt")
    for side in (PEER, OURS):
        print(f"  {SIDES[side]}: the worst in cycles is {worst(side)}")
        print_harm(shaders, side)


def print_harm(shaders: Shaders, side: int) -> None:
    for name, codes in shaders.items():
        old, new = codes[INPUT], codes[side]
        if loses_occupancy(codes, side):
            print(
                f"    {name}: occupancy {old.occupancy} to {new.occupancy}, registers"
                f" {old.registers} to {new.registers}, cycles {ratio(codes, side, 'cycles'):.3f}"
            )
        if gains_scratch(codes, side):
            print(f"    {name}: scratch {old.scratch} to {new.scratch} bytes")


def print_rows(shaders: Shaders) -> None:
    ratios = ("cycles", "instructions", "compile_ms")
    counts = ("registers", "occupancy", "scratch")
    titles = [f"{field:>22}" for field in ratios] + [f"{field:>18}" for field in counts]
    print(f"  Each column has {', '.join(SIDES)}; decimals are ratios to the input.")
    print("  " + " |".join(titles))
    for name, codes in sorted(shaders.items(), key=lambda item: -ratio(item[1], OURS, "cycles")):
        cells = [
            f"{getattr(codes[INPUT], field):10.0f}"
            + "".join(f" {ratio(codes, side, field):5.3f}" for side in (PEER, OURS))
            for field in ratios
        ]
        cells += ["".join(f"{getattr(code, field):6}" for code in codes) for field in counts]
        print("  " + " |".join(cells) + f" | {name}")


def faults_of(codes: list[Code]) -> list[str]:
    if codes[INPUT].fault:
        return [f"input: {codes[INPUT].fault}"]
    return [f"{SIDES[side]}: {fault}" for side in (PEER, OURS) if (fault := harm_of(codes, side))]


def harm_of(codes: list[Code], side: int) -> str:
    is_broken = codes[side].invalid and not codes[INPUT].invalid
    return codes[side].fault or ("invalid, but it compiles" if is_broken else "")


def report(sets: dict[str, list[Module]], flags: list[str], verbose: bool, fresh: bool) -> bool:
    """False if spvkiln spoiled a shader that the driver could compile."""
    ok = True
    for title, modules in sets.items():
        if not modules:
            continue
        shaders = measure(modules, flags, fresh)
        # An output that does not compile counts as its input, which is what a user would ship.
        compiled = {
            name: [codes[INPUT] if code.fault else code for code in codes]
            for name, codes in shaders.items()
            if not codes[INPUT].fault
        }
        print(f"\n{title}, {' '.join(flags)}, on {CHIP}: {len(compiled)} shaders")
        if compiled:
            print_summary(compiled)
        if compiled and verbose:
            print_rows(compiled)
        print(f"  left out, as the driver cannot compile the input: {len(shaders) - len(compiled)}")
        for name, codes in shaders.items():
            for fault in faults_of(codes):
                print(f"  {name}, {fault[:160]}")
        ok &= not any(harm_of(shaders[name], OURS) for name in compiled)
    return ok
