"""Takes modules through SPIRV-Cross to other languages, and has glslang compile the texts."""

import hashlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from lib.measuring import instructions_of
from lib.workspace import BUILD, in_parallel, tool

SECONDS_PER_RUN = 120
TEXTS_PER_RUN = 100
OP_ENTRY_POINT = 15
# glslang's names for the execution models.
STAGES = {
    **dict(enumerate(("vert", "tesc", "tese", "geom", "frag", "comp"))),
    **dict(enumerate(("rgen", "rint", "rahit", "rchit", "rmiss", "rcall"), 5313)),
    5267: "task",
    5268: "mesh",
    5364: "task",
    5365: "mesh",
}


@dataclass(frozen=True)
class Language:
    translator_flags: str
    compiler_flags: str = ""
    stages: tuple[str, ...] = tuple(STAGES.values())


RASTER = ("vert", "frag")
LANGUAGES = {
    "vulkan-glsl": Language("-V --no-es --version 460", "-V --target-env vulkan1.3"),
    "glsl-450": Language("--no-es --version 450"),
    "glsl-330": Language("--no-es --version 330", stages=RASTER),
    "glsl-120": Language("--no-es --version 120", stages=RASTER),
    "essl-310": Language("--es --version 310"),
    "essl-300": Language("--es --version 300", stages=RASTER),
    "essl-100": Language("--es --version 100", stages=RASTER),
    "hlsl": Language("--hlsl --shader-model 60", "-V --target-env vulkan1.3 -D -Od -e main"),
}


@dataclass(frozen=True)
class Translation:
    text: str = ""
    error: str = ""


def stage_of(binary: bytes) -> str | None:
    """The stage of the first entry point, which is the one that SPIRV-Cross translates."""
    models = (words[0] for opcode, words in instructions_of(binary) if opcode == OP_ENTRY_POINT)
    return STAGES.get(next(models, -1))


def translate(binary: bytes, flags: str) -> Translation:
    command = ["spirv-cross", "-", *flags.split()]
    try:
        run = subprocess.run(
            command, input=binary, capture_output=True, timeout=SECONDS_PER_RUN, check=False
        )
    except subprocess.TimeoutExpired:
        return Translation(error=f"spirv-cross: no end after {SECONDS_PER_RUN} s")
    if run.returncode == 0:
        return Translation(run.stdout.decode(errors="replace"))
    message = run.stderr.decode(errors="replace").strip().rpartition("exception: ")[2]
    return Translation(error=f"spirv-cross: {message[:200] or f'exit {run.returncode}'}")


def first_error(log: str, text: str) -> str:
    """The first error of one file's log, with the line of the text that it is about."""
    found = re.search(r"^ERROR: (?:[^:\s]+:(\d+): )?(.*)", log, re.MULTILINE)
    if not found:
        return ""
    lines = text.splitlines()
    line = lines[min(int(found[1]), len(lines)) - 1] if found[1] else ""
    return f"glslang: {found[2].strip()} @ {line.strip()[:300]}"


def compile_texts(texts: list[tuple[str, str]], language: Language) -> list[str]:
    """Each (stage, text)'s error, or "". After a crash, each half runs alone.

    glslang spends most of a run on its built-in functions, so one run takes many texts. It prints
    each one's name and then its errors. With -V it goes on to link them, which means nothing here.
    """
    names = [f"{index}.{stage}" for index, (stage, _) in enumerate(texts)]
    with tempfile.TemporaryDirectory() as scratch:
        for name, (_, text) in zip(names, texts, strict=True):
            Path(scratch, name).write_text(text)
        command = [tool("glslang"), *language.compiler_flags.split(), *names]
        run = subprocess.run(
            command, cwd=scratch, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False
        )
    output = re.split(r"(?m)^(?:ERROR|WARNING): Linking", run.stdout.decode(errors="replace"))[0]
    _, *parts = re.split(r"(?m)^(\d+\.[a-z]+)$", output)
    logs = dict(zip(parts[::2], parts[1::2], strict=True))
    if len(names) == 1 and run.returncode == 0:  # a lone file without errors may go unnamed
        return [""]
    if run.returncode >= 0 and set(logs) == set(names):
        return [first_error(logs[name], text) for name, (_, text) in zip(names, texts, strict=True)]
    if len(texts) == 1:
        return [f"glslang: exit {run.returncode}"]
    half = len(texts) // 2
    return compile_texts(texts[:half], language) + compile_texts(texts[half:], language)


class Judge:
    """Says why modules do not compile in one language. Its verdicts are kept in the build folder,
    by the hash of the module and of the text, for as long as the tools and this file stay."""

    def __init__(self, language: Language) -> None:
        self.language = language
        tools = [Path(path) for path in (translator(), tool("glslang"))]
        setup = repr([language, *((path, path.stat().st_mtime) for path in tools)]).encode()
        self.path = BUILD / "translated" / f"{digest(setup + Path(__file__).read_bytes())}.json"
        self.known: dict[str, str] = json.loads(self.path.read_text()) if self.path.exists() else {}

    def errors(self, binaries: list[bytes]) -> dict[bytes, str]:
        """For each module, the first error of either tool, or "" if its translation compiles."""
        fresh = list(dict.fromkeys(one for one in binaries if digest(one) not in self.known))
        translations = in_parallel(self.translate, fresh)
        sources = {
            binary: (stage_of(binary) or "", translation.text)
            for binary, translation in zip(fresh, translations, strict=True)
            if not translation.error
        }
        self.compile(list(dict.fromkeys(sources.values())))
        for binary, translation in zip(fresh, translations, strict=True):
            self.known[digest(binary)] = translation.error or self.known[key_of(sources[binary])]
        self.path.parent.mkdir(exist_ok=True)
        self.path.write_text(json.dumps(self.known))
        return {binary: self.known[digest(binary)] for binary in binaries}

    def translate(self, binary: bytes) -> Translation:
        if stage_of(binary) not in self.language.stages:
            return Translation(error="the language lacks this stage")
        return translate(binary, self.language.translator_flags)

    def compile(self, sources: list[tuple[str, str]]) -> None:
        fresh = [source for source in sources if key_of(source) not in self.known]
        runs = [fresh[at : at + TEXTS_PER_RUN] for at in range(0, len(fresh), TEXTS_PER_RUN)]
        results = in_parallel(lambda run: compile_texts(run, self.language), runs)
        for run, errors in zip(runs, results, strict=True):
            self.known.update(zip(map(key_of, run), errors, strict=True))


def translator() -> str:
    return shutil.which("spirv-cross") or sys.exit("spirv-cross is not on the PATH")


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


def key_of(source: tuple[str, str]) -> str:
    return digest("\n".join(source).encode())
