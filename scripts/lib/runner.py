"""Runs `spvkiln-run check` and reads its verdicts."""

import json
import os
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from lib.cooking import by_options
from lib.workspace import Module, built

# Without LLVM's optimizer, lavapipe compiles sooner and has less room for faults of its own.
QUICK_LAVAPIPE = {"GALLIVM_PERF": "nopt"}


@dataclass(frozen=True)
class Verdict:
    outcome: str  # same, different, not judged or error
    reason: str
    detail: str

    @property
    def kind(self) -> str:
        return f"{self.outcome} ({self.reason})" if self.reason else self.outcome

    def __str__(self) -> str:
        return f"{self.kind}: {self.detail}" if self.detail else self.kind


def check(
    files: Sequence[Path], arguments: Sequence[str], settings: Mapping[str, str] | None = None
) -> list[Verdict]:
    """One verdict for each file. If the runner itself fails, each is that error."""
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.json")
        command = [built("spvkiln-run"), "check", f"--json={report}", *arguments, *map(str, files)]
        environment = {**QUICK_LAVAPIPE, **os.environ, **(settings or {})}
        run = subprocess.run(command, capture_output=True, env=environment, check=False)
        if not report.exists():
            said = run.stderr.decode(errors="replace")[-300:]
            return [Verdict("error", f"exit {run.returncode}", said)] * len(files)
        rows = json.loads(report.read_bytes())["modules"]
    return [Verdict(row["verdict"], row["reason"], row["detail"]) for row in rows]


def check_modules(modules: list[Module], flags: Sequence[str]) -> dict[Module, Verdict]:
    verdicts: dict[Module, Verdict] = {}
    for group in by_options(modules):
        found = check([module.binary for module in group], [*flags, *group[0].options])
        verdicts.update(zip(group, found, strict=True))
    return verdicts
