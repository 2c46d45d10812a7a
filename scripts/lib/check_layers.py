"""Fails if a folder includes from one that it may not use. docs/architecture.md says why."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
GRAPH = {"base", "ir", "analysis"}
CORE = GRAPH | {"rewrite", "spv_io", "validate", "passes"}
MAY_USE: dict[str, set[str]] = {
    "include": set(),
    "base": set(),
    "ir": {"base"},
    "analysis": {"base", "ir"},
    "rewrite": GRAPH,
    "spv_io": GRAPH,
    "validate": GRAPH,
    "passes": GRAPH | {"rewrite"},
    "plugin": CORE,
    "vk_runner": CORE | {"plugin"},
}


def main() -> int:
    faults = [
        f"{path.relative_to(ROOT)}: {folder}/ may not use {used}/"
        for folder, allowed in MAY_USE.items()
        for path in sorted((ROOT / folder).rglob("*"))
        if path.suffix in (".c", ".h", ".hpp")
        for used in re.findall(r'#include "([^"/]+)/', path.read_text())
        if used != folder and used not in allowed
    ]
    print(*faults or ["the folders' dependencies hold"], sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
