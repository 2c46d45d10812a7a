"""What --legalize-untrusted adds to -O: in spvkiln's time, and in AMD's machine code."""

from statistics import geometric_mean

from lib import machine
from lib.measuring import measure
from lib.workspace import Module

PLAIN, SAFE = ["-O"], ["--legalize-untrusted", "-O"]
SWEEPS = 10
FIELDS = {"instructions": "machine instructions", "cycles": "estimated cycles"}


def print_machine_code(outputs: dict[str, tuple[bytes, bytes]], verbose: bool) -> None:
    machine.update_records([binary for pair in outputs.values() for binary in pair], fresh=False)
    codes = {name: [machine.look_up(binary) for binary in pair] for name, pair in outputs.items()}
    compiled = {name: pair for name, pair in codes.items() if not any(c.fault for c in pair)}
    print(f"  compiled for {machine.CHIP} both ways: {len(compiled)}")
    if not compiled:
        return
    for field, label in FIELDS.items():
        ratios = {name: machine.ratio(pair, 1, field) for name, pair in compiled.items()}
        worst = max(ratios, key=ratios.__getitem__)
        mean = geometric_mean(ratios.values())
        print(f"  {label}: {mean:.3f} (geometric mean); {ratios[worst]:.3f} for {worst}")
    for name, (plain, safe) in compiled.items():
        if verbose or safe.occupancy < plain.occupancy or safe.scratch > plain.scratch:
            print(
                f"    {name}: instructions {plain.instructions} to {safe.instructions}, occupancy"
                f" {plain.occupancy} to {safe.occupancy}, scratch {plain.scratch} to {safe.scratch}"
            )


def report(modules: list[Module], verbose: bool) -> None:
    plain, safe = (measure("ours", modules, flags, SWEEPS) for flags in (PLAIN, SAFE))
    taken = [module for module in plain if module in safe]
    print(f"\n{' '.join(SAFE)} over -O: {len(taken)} modules, {len(modules) - len(taken)} refused")
    if not taken:
        return
    seconds = [sum(side[module].seconds for module in taken) for side in (plain, safe)]
    print(f"  CPU time, with reading and writing: {seconds[1] / seconds[0]:.2f}")
    print_machine_code({m.name: (plain[m].output, safe[m].output) for m in taken}, verbose)
