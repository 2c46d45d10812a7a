"""Runs the command on many modules, and survives those that crash it."""

import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from lib.workspace import Module, built, tool

SECONDS_PER_BATCH = 120
SECONDS_PER_MODULE = 20


@dataclass
class Cooked:
    module: Module
    verdict: str  # valid, unchanged (with a warning), refused, invalid or crashed
    messages: str = ""
    output: bytes = b""


def verdict_of(ok: bool, messages: str) -> str:
    if ok:
        return "unchanged" if "the module is left unchanged" in messages else "valid"
    if "the output is invalid" in messages or "this pass broke" in messages:
        return "invalid"
    return "refused" if "error: -" in messages else "unread"


def cook_batch(modules: list[Module], flags: list[str]) -> list[Cooked]:
    """One process for modules that share their options. After a crash, each half runs alone."""
    with tempfile.TemporaryDirectory() as scratch:
        (Path(scratch) / "in").mkdir()
        for index, module in enumerate(modules):
            Path(scratch, f"in/{index:06}.spv").symlink_to(module.binary)
        command = [built("spvkiln"), *flags, *modules[0].options, "--validate", "--report=-"]
        command += ["--out-dir", f"{scratch}/out", f"{scratch}/in"]
        limit = SECONDS_PER_BATCH if len(modules) > 50 else SECONDS_PER_MODULE
        try:
            run = subprocess.run(command, capture_output=True, timeout=limit, check=False)
            entries = json.loads(run.stdout)["modules"]
            return [
                Cooked(
                    module,
                    verdict_of(entry["ok"], entry["messages"]),
                    entry["messages"].strip(),
                    Path(entry["output"]).read_bytes() if entry["ok"] else b"",
                )
                for module, entry in zip(modules, entries, strict=True)
            ]
        except subprocess.TimeoutExpired:
            cause = f"no end after {limit} s"
        except json.JSONDecodeError:
            cause = f"exit {run.returncode}: {run.stderr.decode(errors='replace')[:400]}"
            if run.stderr.startswith(b"spvkiln: error: "):
                raise SystemExit(run.stderr.decode()) from None
    if len(modules) == 1:
        return [Cooked(modules[0], "crashed", cause.strip())]
    half = len(modules) // 2
    return cook_batch(modules[:half], flags) + cook_batch(modules[half:], flags)


def by_options(modules: list[Module]) -> list[list[Module]]:
    """Groups that can each share a command line."""
    groups: dict[tuple[str, ...], list[Module]] = {}
    for module in modules:
        groups.setdefault(module.options, []).append(module)
    return list(groups.values())


def cook(modules: list[Module], flags: list[str]) -> list[Cooked]:
    return [cooked for group in by_options(modules) for cooked in cook_batch(group, flags)]


def within_reach(modules: list[Module]) -> list[Module]:
    """With tools older than 2026, leaves out the modules that they or their grammar reject."""
    version = subprocess.check_output([tool("spirv-val"), "--version"], text=True)
    if version.split()[1].lstrip("v") >= "2026":
        return modules
    too_new = {
        cooked.module
        for cooked in cook(modules, [])
        if cooked.verdict == "unchanged" or "the input is invalid" in cooked.messages
    }
    print(f"skipped: {len(too_new)} modules that are too new for these tools")
    return [module for module in modules if module not in too_new]
