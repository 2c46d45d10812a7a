"""Variants of prepared modules: how fast they are made, and whether they compute the right thing."""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from lib.measuring import is_valid, least_in_turns, measure, stopwatch_of
from lib.runner import QUICK_LAVAPIPE, Verdict
from lib.workspace import Module, built

SWEEPS = 20
TURNS = 5


def constants_of(file: Path) -> dict[int, str]:
    """The type of each specialization constant, by its id."""
    run = subprocess.run([built("spvkiln"), "--report=-", file], capture_output=True, check=False)
    constants = json.loads(run.stdout)["spec_constants"] if run.returncode == 0 else None
    return {constant["id"]: constant["type"] for constant in constants or []}


def check_variant(file: Path, dice: random.Random, on_device: bool) -> tuple[str, Verdict]:
    """Freezes some constants at random, and compares that with the driver's specialization."""
    values = {
        id: dice.randrange(2 if kind == "bool" else dice.choice((2, 4, 100)))
        for id, kind in constants_of(file).items()
    }
    frozen = ",".join(f"{id}:{value}" for id, value in values.items() if dice.random() < 0.8)
    with tempfile.TemporaryDirectory() as folder:
        listing, report = Path(folder, "list"), Path(folder, "report.json")
        listing.write_text(f"variant {frozen}\n", encoding="utf-8")
        command = [built("spvkiln"), "-O", "--target-env=vulkan1.3", "--validate", str(file)]
        command += [f"--variants={listing}", f"--out-dir={folder}"]
        made = subprocess.run(command, capture_output=True, text=True, check=False)
        if made.returncode:
            return frozen, Verdict("error", "no valid variant", made.stderr[:300])
        if not on_device:
            return frozen, Verdict("sound", "", "")
        command = [built("spvkiln-run"), "diff", f"--json={report}"]
        command += [f"--spec={id}={value}" for id, value in values.items()]
        command += [str(file), f"{folder}/variant.spv"]
        settings = {**QUICK_LAVAPIPE, **os.environ}
        run = subprocess.run(command, capture_output=True, text=True, env=settings, check=False)
        if not report.exists():
            return frozen, Verdict("error", f"exit {run.returncode}", run.stderr[-300:])
        row = json.loads(report.read_bytes())["modules"][0]
    return frozen, Verdict(row["verdict"], row["reason"], row["detail"])


def report_variants(modules: list[Module], older: Path) -> bool:
    """One variant of each, at its defaults, beside a whole run of another build."""
    stopwatch = stopwatch_of(older)
    modules = [module for module in modules if constants_of(module.binary)]
    if not modules:
        sys.exit("no module has specialization constants")
    with tempfile.TemporaryDirectory() as scratch:
        optimized: dict[Module, Module] = {}
        for module, done in measure("ours", modules, ["-O"], 1, stopwatch).items():
            optimized[module] = Module(module.name, Path(scratch, str(len(optimized))), module.env)
            optimized[module].binary.write_bytes(done.output)
        flags = ["--freeze-spec-const", "-O"]
        whole, ours = least_in_turns(
            TURNS,
            lambda: measure("ours", list(optimized.values()), flags, SWEEPS, stopwatch),
            lambda: measure("variants", modules, ["-O"], SWEEPS),
        )

    print(f"\nOne variant of a prepared module, beside --freeze-spec-const -O of {older}")
    print(f"{'':40}{'us':>9}{'whole':>9}{'speed':>8}{'bytes':>10}{'whole':>10}{'ratio':>8}")
    rows, ok = [], True
    for module in modules:
        if module not in optimized or optimized[module] not in whole:
            print(f"{module.name}: skipped, since the whole run fails")
        elif module not in ours or not is_valid(module, ours[module].output):
            print(f"{module.name}: no valid variant")
            ok = False
        else:
            new, old = ours[module], whole[optimized[module]]
            rows.append((new.seconds, old.seconds, len(new.output), len(old.output)))
            print_row(module.name, *rows[-1])
    if rows:
        print_row("total", *map(sum, zip(*rows, strict=True)))
    return ok


def print_row(name: str, seconds: float, old_seconds: float, size: float, old_size: float) -> None:
    print(
        f"{name[-39:]:40}{1e6 * seconds:9.0f}{1e6 * old_seconds:9.0f}{old_seconds / seconds:7.2f}x"
        f"{size:10,}{old_size:10,}{size / old_size:8.3f}"
    )
