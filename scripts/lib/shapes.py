"""The benchmark's own inputs: the realistic shaders, and shapes that can be had at any size.

scripts/big-shader has twelve shapes in GLSL, and budget_shapes.py those of generated code. Those
here are assembly, because they strain what no compiler would emit: each is quadratic for some
obvious way of writing an optimizer.
"""

import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import cache

from lib.budget_shapes import BUDGET_SHAPES
from lib.workspace import ROOT, Module, make_once, tool

ENV = "vulkan1.1"
HLSL_OPTIONS = ("-D", "-Od", "-e", "main")
Lines = Iterator[str]

PREAMBLE = "OpCapability Shader\nOpMemoryModel Logical GLSL450"
ENTRY = 'OpEntryPoint GLCompute %main "main"\nOpExecutionMode %main LocalSize 1 1 1'
DECORATIONS = """OpDecorate %words ArrayStride 4
OpDecorate %Buffer Block
OpMemberDecorate %Buffer 0 Offset 0
OpDecorate %buffer DescriptorSet 0
OpDecorate %buffer Binding 0"""
TYPES = """%void = OpTypeVoid
%function = OpTypeFunction %void
%uint = OpTypeInt 32 0
%zero = OpConstant %uint 0
%words = OpTypeRuntimeArray %uint
%Buffer = OpTypeStruct %words
%BufferPointer = OpTypePointer StorageBuffer %Buffer
%WordPointer = OpTypePointer StorageBuffer %uint
%buffer = OpVariable %BufferPointer StorageBuffer"""
ENTER = """%main = OpFunction %void None %function
%entry = OpLabel
%slot = OpAccessChain %WordPointer %buffer %zero %zero
%h0 = OpLoad %uint %slot"""
LEAVE = "OpReturn\nOpFunctionEnd"


def constants(count: int, step: int = 1) -> Lines:
    return (f"%c{i} = OpConstant %uint {(i + 1) * step}" for i in range(count))


def entry_points(n: int) -> Lines:
    """N entry points that share one buffer."""
    yield PREAMBLE
    yield from (f'OpEntryPoint GLCompute %f{i} "f{i}"' for i in range(n))
    yield from (f"OpExecutionMode %f{i} LocalSize 1 1 1" for i in range(n))
    yield from (DECORATIONS, TYPES, *constants(n))
    for i in range(n):
        yield f"%f{i} = OpFunction %void None %function\n%l{i} = OpLabel"
        yield f"%p{i} = OpAccessChain %WordPointer %buffer %zero %c{i}\nOpStore %p{i} %c{i}\n{LEAVE}"


def shared_code(n: int) -> Lines:
    """N entry points that call one function of 8 N instructions."""
    yield PREAMBLE
    yield from (f'OpEntryPoint GLCompute %f{i} "f{i}"' for i in range(n))
    yield from (f"OpExecutionMode %f{i} LocalSize 1 1 1" for i in range(n))
    yield from (DECORATIONS, TYPES, ENTER.replace("None", "DontInline"))
    yield from (f"%h{i + 1} = OpIMul %uint %h{i} %h0" for i in range(8 * n))
    yield from (f"OpStore %slot %h{8 * n}", LEAVE)
    for i in range(n):
        yield f"%f{i} = OpFunction %void None %function\n%l{i} = OpLabel"
        yield f"%r{i} = OpFunctionCall %void %main\n{LEAVE}"


def pointer_walk(n: int) -> Lines:
    """A pointer that steps N times, and is read and written at each."""
    yield from ("OpCapability VariablePointersStorageBuffer", PREAMBLE, ENTRY, DECORATIONS)
    yield from ("OpDecorate %WordPointer ArrayStride 4", TYPES, *constants(1), ENTER)
    yield "%p0 = OpCopyObject %WordPointer %slot"
    for i in range(n):
        yield f"%p{i + 1} = OpPtrAccessChain %WordPointer %p{i} %c0"
        yield f"%h{i + 1} = OpLoad %uint %p{i + 1}\nOpStore %p{i} %h{i + 1}"
    yield LEAVE


def use_lists(n: int) -> Lines:
    """One value with N users, which is then replaced N times over through a chain of copies."""
    yield from (PREAMBLE, ENTRY, DECORATIONS, TYPES, ENTER, "%k0 = OpCopyObject %uint %h0")
    yield from (f"%k{i + 1} = OpIAdd %uint %k{i} %zero" for i in range(n))
    for i in range(n):
        yield f"%h{i + 1} = {'OpIMul' if i % 2 else 'OpIAdd'} %uint %h{i} %k{n}"
    yield from (f"OpStore %slot %h{n}", LEAVE)


def wide_phi(n: int) -> Lines:
    """A switch of N cases that meet in one phi."""
    yield from (PREAMBLE, ENTRY, DECORATIONS, TYPES, *constants(n), ENTER)
    yield "OpSelectionMerge %end None\nOpSwitch %h0 %end"
    yield from (f"{i} %case{i}" for i in range(n))
    for i in range(n):
        yield f"%case{i} = OpLabel\n%v{i} = OpIMul %uint %h0 %c{i}\nOpBranch %end"
    yield "%end = OpLabel\n%result = OpPhi %uint %h0 %entry"
    yield from (f"%v{i} %case{i}" for i in range(n))
    yield from ("OpStore %slot %result", LEAVE)


def decorations(n: int) -> Lines:
    """N buffers with names and decorations, each written once."""
    yield from (PREAMBLE, ENTRY)
    yield from (f'OpName %b{i} "buffer{i}"' for i in range(n))
    yield DECORATIONS
    for i in range(n):
        yield f"OpDecorate %b{i} DescriptorSet 1\nOpDecorate %b{i} Binding {i}"
        yield f"OpDecorate %b{i} Restrict\nOpDecorate %h{i + 1} RelaxedPrecision"
    yield TYPES
    yield from (f"%b{i} = OpVariable %BufferPointer StorageBuffer" for i in range(n))
    yield ENTER
    for i in range(n):
        yield f"%h{i + 1} = OpIMul %uint %h{i} %h0"
        yield f"%p{i} = OpAccessChain %WordPointer %b{i} %zero %zero\nOpStore %p{i} %h{i + 1}"
    yield LEAVE


def collisions(n: int) -> Lines:
    """N constants that agree in their low 17 bits, and N stores that they index."""
    yield from (PREAMBLE, ENTRY, DECORATIONS, TYPES, *constants(n, 1 << 17), ENTER)
    for i in range(n):
        yield f"%x{i} = OpBitwiseXor %uint %h0 %c{i}"
        yield f"%p{i} = OpAccessChain %WordPointer %buffer %zero %x{i}\nOpStore %p{i} %c{i}"
    yield LEAVE


OWN_SHAPES: dict[str, tuple[Callable[[int], Lines], int]] = {
    "entry-points": (entry_points, 800),
    "shared-code": (shared_code, 500),
    "pointer-walk": (pointer_walk, 2500),
    "use-lists": (use_lists, 3000),
    "wide-phi": (wide_phi, 1500),
    "decorations": (decorations, 800),
    "collisions": (collisions, 1500),
}


def big_shader(*arguments: str) -> bytes:
    return subprocess.check_output([sys.executable, str(ROOT / "scripts/big-shader"), *arguments])


@cache
def glsl_shapes() -> dict[str, int]:
    """Each shape's usual N."""
    rows = (line.split("\t") for line in big_shader("--list").decode().splitlines())
    return {row[0]: int(row[1]) for row in rows}


def made(name: str, source: bytes, command: list[str]) -> Module:
    binary = make_once(source, command)
    if not binary:
        sys.exit(f"cannot build {name} with {command[0]}")
    return Module(name, binary, ENV)


def glslang(*options: str) -> list[str]:
    return [tool("glslang"), "-V", "--target-env", ENV, *options]


def shape(name: str, scale: float = 1, debug_info: bool = False) -> Module:
    """A shape at `scale` times its usual N."""
    if name in OWN_SHAPES:
        lines, usual = OWN_SHAPES[name]
        text = "\n".join(lines(round(usual * scale)))
        return made(name, text.encode(), [tool("spirv-as"), "--target-env", ENV, "-"])
    options = ["-gVS"] * debug_info
    if name in BUDGET_SHAPES:
        chosen = BUDGET_SHAPES[name]
        source = chosen.source(round(chosen.usual * scale))
        options += HLSL_OPTIONS * chosen.is_hlsl
    else:
        source = big_shader(name, str(round(glsl_shapes()[name] * scale)))
    return made(name, source, glslang(*options, "--stdin", "-S", "comp"))


def realistic_shaders() -> list[Module]:
    examples = ROOT / "examples"
    # Only a key for the cache: glslang reads the files itself.
    everything = b"".join(path.read_bytes() for path in sorted(examples.glob("*sl/**/*.*")))
    languages: dict[str, tuple[str, ...]] = {"glsl": (), "hlsl": HLSL_OPTIONS}
    return [
        made(path.name, everything, glslang(*options, str(path)))
        for language, options in languages.items()
        for path in sorted((examples / language).glob("*.*"))
    ]
