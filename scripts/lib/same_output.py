"""Fails unless another platform's cooker gives the bytes, messages and reports of this one's.

python3 -m lib.same_output [--sample] COMMAND...

The inputs are the tests' assembly cases and, if they are there, corpus/ and engines/ in ../shared or
in $SPVKILN_INPUTS. --sample takes every tenth of the corpus and every fourth engine shader.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from lib.workspace import ROOT, built, load_corpus

SHARED = Path(os.environ.get("SPVKILN_INPUTS", ROOT.parent / "shared"))
PIPELINES = ("-O", "-Os", "--legalize-vulkan", "--legalize-metal")


def gather_inputs(folder: Path, is_sample: bool) -> None:
    """As binaries in one folder, since the other platforms have no assembler."""
    cases = folder.with_name("cases")
    # Some cases are malformed on purpose, and are left out.
    assemble = [built("spvkiln"), "--out-dir", str(cases), str(ROOT / "test_spv/cases")]
    subprocess.run(assemble, capture_output=True, check=False)
    sets = {"cases": {str(path.relative_to(cases)): path for path in cases.rglob("*.spv")}}
    if not sets["cases"]:
        sys.exit("no case could be assembled")
    for name, step in (("corpus", 10), ("engines", 4)):
        if (SHARED / name).is_dir():
            modules = load_corpus(SHARED / name)[:: step if is_sample else 1]
            sets[name] = {module.name: module.binary for module in modules}
        else:
            print(f"skipped: the {name}, not at {SHARED / name}")
    folder.mkdir()
    for name, paths in sets.items():
        for number, (relative, path) in enumerate(paths.items()):
            shutil.copyfile(path, folder / f"{name}-{number}-{Path(relative).stem}.spv")
    print("inputs:", ", ".join(f"{len(paths)} {name}" for name, paths in sets.items()))


def cook(command: list[str], flag: str, work: Path) -> dict[str, tuple[object, bytes | None]]:
    """For each input, its entry in the report and its output."""
    report = work / "report.json"
    arguments = [flag, "--out-dir", "out", "--report", report.name, "in"]
    run = subprocess.run([*command, *arguments], cwd=work, capture_output=True, check=False)
    if not report.exists():
        sys.exit(f"{command[-1]} {flag} wrote no report:\n{run.stderr.decode(errors='replace')}")
    outcomes = {
        entry["input"]: (entry, (work / entry["output"]).read_bytes() if entry["ok"] else None)
        for entry in json.loads(report.read_bytes())["modules"]
    }
    report.unlink()
    shutil.rmtree(work / "out")
    return dict(outcomes)


def agrees(command: list[str], flag: str, work: Path) -> bool:
    ours, theirs = cook([built("spvkiln")], flag, work), cook(command, flag, work)
    differing = sorted(name for name in ours | theirs if ours.get(name) != theirs.get(name))
    cooked = sum(output is not None for _, output in ours.values())
    print(f"{flag}: {cooked} cooked, {len(ours) - cooked} refused, {len(differing)} differ")
    for name in differing[:10]:
        print(f"  {name}")
    return cooked > 0 and not differing


def main() -> int:
    is_sample = sys.argv[1] == "--sample"
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        gather_inputs(work / "in", is_sample)
        results = [agrees(sys.argv[1 + is_sample :], flag, work) for flag in PIPELINES]
    return not all(results)


if __name__ == "__main__":
    sys.exit(main())
