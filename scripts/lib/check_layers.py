"""Fails on an include that goes against the table in docs/architecture.md.

check_layers.py [ROOT]

An include is judged where the two paths part. From passes/legalize/hlsl/ to passes/module/, that
is between the siblings passes/legalize/ and passes/module/. A folder needs no leave to use the
headers of the folders around it or inside it, unless those are private.
"""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path, PurePosixPath

GRAPH = "base ir analysis"
CORE = GRAPH + " rewrite spv_io validate passes"

# The siblings that each folder may use. One that is not listed may use none.
MAY_USE = {
    "include": "",
    "base": "",
    "ir": "base",
    "analysis": "base ir",
    "rewrite": GRAPH,
    "spv_io": GRAPH,
    "validate": GRAPH,
    "passes": GRAPH + " rewrite",
    "passes/optimize": "module",
    "passes/legalize": "module optimize",
    "passes/legalize/hlsl": "layout pointers resources variables",
    "passes/legalize/stages": "safety",
    "passes/link": "optimize",
    "passes/spec_constants": "optimize",
    "plugin": CORE,
    "plugin/library": "files",
    "plugin/cli": "files library",
    "plugin/layer": "files library",
    "plugin/compat": "files library",
    "vk_runner": CORE + " plugin",
    "vk_runner/shaders": "reflect",
    "vk_runner/device": "shaders",
    "vk_runner/judge": "device reflect shaders",
}

# Headers that only their own folder and its subfolders may include: the first match decides.
IS_PRIVATE = {
    r"passes/pass\.h": False,
    r"passes/.*_passes\.h": False,
    r"passes/legalize/safety/loop_end\.h": False,
    r"passes/optimize/optimize\.h": False,
    r"passes/optimize/fold/fold\.h": False,
    r"passes/spec_constants/settings\.h": False,
    r"passes/spec_constants/variant\.h": False,
    r"passes/.*": True,
    r"analysis/evaluate/operation\.h": True,
    r"rewrite/retype/.*": True,
    r"spv_io/.*_state\.h": True,
    r"validate/verifier\.h": True,
    r"vk_runner/device/worker\.h": False,
    r"vk_runner/(cli|device|judge)/.*": True,
}


def is_private(header: PurePosixPath) -> bool:
    return next(
        (answer for rule, answer in IS_PRIVATE.items() if re.fullmatch(rule, str(header))), False
    )


def include_faults(folder: PurePosixPath, header: PurePosixPath) -> Iterator[str]:
    for depth, (ours, theirs) in enumerate(zip(folder.parts, header.parent.parts)):
        if ours != theirs:
            user = "/".join(folder.parts[: depth + 1])
            if theirs not in MAY_USE.get(user, "").split():
                yield f"{user}/ may not use {PurePosixPath(user).with_name(theirs)}/"
            break
    if is_private(header) and not folder.is_relative_to(header.parent):
        yield f"{header} is private to {header.parent}/"


def file_faults(path: PurePosixPath, text: str) -> Iterator[str]:
    for header in re.findall(r'#include "([^"]+)"', text):
        if ".." in header:
            yield f"name {header} from the root"
        else:
            yield from include_faults(path.parent, PurePosixPath(header))
    if str(path) not in ("ir/ir.h", "ir/walk.h") and re.search(
        r"\bwalk_(stamp|note|loses_note)\b", text
    ):
        yield "only ir/walk.h may touch an instruction's stamp and note"


def table_faults(table: dict[str, str]) -> Iterator[str]:
    """Every include follows the table, so the folders form no cycle if the table has none."""
    uses = {
        user: [str(PurePosixPath(user).with_name(name)) for name in table[user].split()]
        for user in table
    }
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        yield "the table allows a cycle: " + ", ".join(error.args[1])


def main() -> int:
    root = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parents[2]
    sources = [
        PurePosixPath(path.relative_to(root))
        for folder in MAY_USE
        if "/" not in folder
        for path in sorted((root / folder).rglob("*"))
        if path.suffix in (".c", ".h", ".cpp", ".hpp")
    ]
    faults = list(table_faults(MAY_USE))
    faults += [
        f"{path}: {fault}"
        for path in sources
        for fault in file_faults(path, (root / path).read_text())
    ]
    print(*faults or ["the folders' dependencies hold"], sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
