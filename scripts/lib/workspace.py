"""Where the scripts find the build, its tools and a corpus of modules."""

import csv
import hashlib
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SPVKILN_BUILD", ROOT / "build")).resolve()

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(work, items))


def built(name: str) -> str:
    if not (BUILD / name).exists():
        sys.exit(f"{BUILD / name} is missing; run scripts/build, or set SPVKILN_BUILD")
    return str(BUILD / name)


@cache
def tool(name: str) -> str:
    """The program that CMake chose: glslang, spirv-as, spirv-dis, spirv-opt or spirv-val."""
    key = f"SPVKILN_{name.upper().replace('-', '_')}:FILEPATH="
    lines = Path(built("CMakeCache.txt")).read_text().splitlines()
    return next(line.removeprefix(key) for line in lines if line.startswith(key))


def make_once(source: bytes, command: list[str]) -> Path | None:
    """The output of `command -o FILE`, kept in the build folder; None if the command fails."""
    digest = hashlib.sha256(source + repr(command).encode()).hexdigest()[:24]
    path = BUILD / "compiled" / f"{digest}.spv"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        fresh = path.with_suffix(f".{threading.get_native_id()}")
        command = [*command, "-o", str(fresh)]
        if subprocess.run(command, input=source, capture_output=True, check=False).returncode:
            return None
        fresh.rename(path)
    return path


@dataclass(frozen=True)
class Module:
    name: str
    binary: Path
    env: str = "vulkan1.3"
    validator_flags: tuple[str, ...] = ()
    state: str = "valid"

    @property
    def options(self) -> tuple[str, ...]:
        return (f"--target-env={self.env}", *self.validator_flags)


def module_of(folder: Path, row: dict[str, str]) -> Module | None:
    source = folder / row["file"]
    binary: Path | None = source
    if source.suffix == ".spvasm":
        assemble = [tool("spirv-as"), "--target-env", row["version"], "-"]
        binary = make_once(source.read_bytes(), assemble)
    flags = tuple(flag for flag in row["val_flags"].split() if flag != "-")
    return Module(row["file"], binary, row["env"], flags, row["state"]) if binary else None


def load_corpus(folder: Path, pattern: str = "") -> list[Module]:
    """The modules of folder/manifest.tsv, or else every .spv file, whose names hold `pattern`."""
    if not folder.is_dir():
        sys.exit(f"{folder} is not a folder")
    if not (folder / "manifest.tsv").exists():
        paths = sorted(path for path in folder.rglob("*.spv") if pattern in str(path))
        return [Module(str(path.relative_to(folder)), path.resolve()) for path in paths]
    with (folder / "manifest.tsv").open() as manifest:
        rows = [row for row in csv.DictReader(manifest, delimiter="\t") if pattern in row["file"]]
    modules = in_parallel(lambda row: module_of(folder.resolve(), row), rows)
    if None in modules:
        print(f"skipped: {modules.count(None)} modules that this spirv-as cannot assemble")
    return [module for module in modules if module]
