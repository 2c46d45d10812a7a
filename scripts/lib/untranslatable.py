"""The exceptions of docs/translators.md. Each is known by its error and by what the module holds."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from lib.measuring import instructions_of

OP_CAPABILITY, OP_TYPE_ARRAY, OP_TYPE_STRUCT, OP_TYPE_POINTER = 17, 28, 30, 32
OP_CONSTANT, OP_LOAD, OP_ACCESS_CHAIN, OP_DECORATE, OP_DEMOTE = 43, 61, 65, 71, 5380
FLOAT16, PHYSICAL_STORAGE_BUFFER, BLOCK, BUILTIN = 9, 5349, 2, 11
HELPER_INVOCATION = 23
# PrimitiveId, SampleId, SampleMask, VertexIndex and InstanceIndex.
INTEGER_BUILTINS = {7, 18, 20, 42, 43}


def operands(binary: bytes, wanted: int) -> list[tuple[int, ...]]:
    return [words for opcode, words in instructions_of(binary) if opcode == wanted]


def builtins(binary: bytes) -> set[int]:
    return {words[2] for words in operands(binary, OP_DECORATE) if words[1] == BUILTIN}


def points_to_plain_struct(binary: bytes) -> bool:
    plain = {words[0] for words in operands(binary, OP_TYPE_STRUCT)}
    plain -= {words[0] for words in operands(binary, OP_DECORATE) if words[1] == BLOCK}
    pointers = operands(binary, OP_TYPE_POINTER)
    return any(storage == PHYSICAL_STORAGE_BUFFER and to in plain for _, storage, to in pointers)


def loads_array(binary: bytes) -> bool:
    arrays = {words[0] for words in operands(binary, OP_TYPE_ARRAY)}
    return any(words[0] in arrays for words in operands(binary, OP_LOAD))


def has_dynamic_index(binary: bytes) -> bool:
    constants = {words[1] for words in operands(binary, OP_CONSTANT)}
    return any(set(words[3:]) - constants for words in operands(binary, OP_ACCESS_CHAIN))


@dataclass(frozen=True)
class Cause:
    summary: str
    run: str  # a pattern for "LANGUAGE after PIPELINE"
    error: str  # a pattern
    is_in: Callable[[bytes], bool]  # the input


CAUSES = (
    Cause(
        "an index out of range that becomes a constant",
        "-O",
        "index out of range",
        has_dynamic_index,
    ),
    Cause(
        "a physical pointer to a struct that is no Block",
        "^vulkan-glsl ",
        "unexpected LEFT_BRACE",
        points_to_plain_struct,
    ),
    Cause("a changed copy of a whole array", "^essl-100 ", "arrayed constructor", loads_array),
    Cause(
        "an unused integer builtin that becomes unsigned",
        "^(essl-100|glsl-120) .*--legalize-vulkan",
        "Unsigned integers are not supported",
        lambda binary: bool(builtins(binary) & INTEGER_BUILTINS),
    ),
    Cause(
        "a function of 16-bit floats before GLSL 4.50",
        "^glsl-(330|120) ",
        "cannot convert from .*float' to .*float16_t'",
        lambda binary: (FLOAT16,) in operands(binary, OP_CAPABILITY),
    ),
    Cause(
        "a demote beside HelperInvocation",
        "^msl .*--legalize-metal",
        "spirv-cross: nullptr",
        lambda binary: HELPER_INVOCATION in builtins(binary) and bool(operands(binary, OP_DEMOTE)),
    ),
)


def known_cause(run: str, error: str, binary: bytes) -> str | None:
    for cause in CAUSES:
        if re.search(cause.run, run) and re.search(cause.error, error) and cause.is_in(binary):
            return cause.summary
    return None
