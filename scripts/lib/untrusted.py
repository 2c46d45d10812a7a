"""What --legalize-untrusted adds to -O: in spvkiln's time, and in AMD's machine code."""

from statistics import median

from lib import machine
from lib.measuring import least_in_turns, measure
from lib.workspace import Module

PLAIN, SAFE = ["-O"], ["--legalize-untrusted", "-O"]
TURNS = 40  # a turn is short, and a slow spell of the machine can last for many
FIELDS = {"instructions": "machine instructions", "cycles": "estimated cycles"}


def print_machine_code(outputs: dict[str, tuple[bytes, bytes]], verbose: bool) -> None:
    machine.update_records([binary for pair in outputs.values() for binary in pair], fresh=False)
    codes = {name: [machine.look_up(binary) for binary in pair] for name, pair in outputs.items()}
    compiled = {name: pair for name, pair in codes.items() if not any(c.fault for c in pair)}
    print(f"  compiled for {machine.CHIP} both ways: {len(compiled)}")
    if not compiled:
        return
    for field, label in FIELDS.items():
        ratios = [machine.ratio(pair, 1, field) for pair in compiled.values()]
        plain_sum, safe_sum = (sum(getattr(p[i], field) for p in compiled.values()) for i in (0, 1))
        print(
            f"  {label}: {plain_sum} to {safe_sum} in all, {safe_sum / (plain_sum or 1):.3f};"
            f" the median shader {median(ratios):.3f}"
        )
    for name, (plain, safe) in compiled.items():
        if verbose or safe.occupancy < plain.occupancy or safe.scratch > plain.scratch:
            print(
                f"    {name}: instructions {plain.instructions} to {safe.instructions}, occupancy"
                f" {plain.occupancy} to {safe.occupancy}, scratch {plain.scratch} to {safe.scratch}"
            )


def report(modules: list[Module], verbose: bool) -> None:
    plain, safe = least_in_turns(
        TURNS, lambda: measure("ours", modules, PLAIN, 2), lambda: measure("ours", modules, SAFE, 2)
    )
    taken = [module for module in plain if module in safe]
    print(f"\n{' '.join(SAFE)} over -O: {len(taken)} modules, {len(modules) - len(taken)} refused")
    if not taken:
        return
    seconds = [sum(side[module].seconds for module in taken) for side in (plain, safe)]
    print(f"  CPU time, with reading and writing: {seconds[1] / seconds[0]:.2f}")
    print_machine_code({m.name: (plain[m].output, safe[m].output) for m in taken}, verbose)
