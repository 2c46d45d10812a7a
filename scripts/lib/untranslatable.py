"""The exceptions of docs/translators.md. Each is known by its error and by what the module holds."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from lib.measuring import instructions_of

OP_CAPABILITY, OP_TYPE_ARRAY, OP_TYPE_STRUCT, OP_TYPE_POINTER = 17, 28, 30, 32
OP_TYPE_VECTOR, OP_TYPE_MATRIX, OP_TYPE_RUNTIME_ARRAY = 23, 24, 29
OP_CONSTANT, OP_DECORATE, OP_DEMOTE = 43, 71, 5380
ACCESS_CHAINS = {65, 66}
# OpFunctionParameter, OpVariable, OpLoad, OpCopyObject, OpConvertUToPtr and OpBitcast.
MAKE_POINTERS = {55, 59, 61, 83, 120, 124, *ACCESS_CHAINS}
MAX_LENGTH = 2**31  # a negative index is read as a number from here on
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


def has_index_out_of_range(binary: bytes) -> bool:
    """Whether a constant index of an access chain lies beyond its array, matrix or vector."""
    constants = {words[1]: words[2] for words in operands(binary, OP_CONSTANT)}
    parts: dict[int, tuple[int, ...]] = {}
    lengths: dict[int, int] = {}
    pointees: dict[int, int] = {}  # of pointer types and of pointers
    for opcode, words in instructions_of(binary):
        if opcode in (OP_TYPE_VECTOR, OP_TYPE_MATRIX):
            parts[words[0]], lengths[words[0]] = words[1:2], words[2]
        elif opcode in (OP_TYPE_ARRAY, OP_TYPE_RUNTIME_ARRAY):
            parts[words[0]] = words[1:2]
            lengths[words[0]] = constants.get(words[-1], MAX_LENGTH)
        elif opcode == OP_TYPE_STRUCT:
            parts[words[0]] = words[1:]
        elif opcode == OP_TYPE_POINTER:
            pointees[words[0]] = words[2]
        elif opcode in MAKE_POINTERS and words[0] in pointees:
            pointees[words[1]] = pointees[words[0]]
        if opcode not in ACCESS_CHAINS or words[2] not in pointees:
            continue
        held = pointees[words[2]]
        for index in (constants.get(one, 0) for one in words[3:]):
            if index >= lengths.get(held, MAX_LENGTH):
                return True
            held = parts[held][0 if held in lengths else index] if held in parts else 0
    return False


@dataclass(frozen=True)
class Cause:
    summary: str
    run: str  # a pattern for "LANGUAGE after PIPELINE"
    error: str  # a pattern
    is_in: Callable[[bytes], bool]
    shows_in_output: bool = False  # else in the input


CAUSES = (
    Cause(
        "an index out of range that becomes a constant",
        "-O",
        "index out of range|made the literal negative",
        has_index_out_of_range,
        shows_in_output=True,
    ),
    Cause(
        "a physical pointer to a struct that is no Block",
        "^vulkan-glsl ",
        "unexpected LEFT_BRACE",
        points_to_plain_struct,
    ),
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


def known_cause(run: str, error: str, before: bytes, after: bytes) -> str | None:
    for cause in CAUSES:
        matches = re.search(cause.run, run) and re.search(cause.error, error)
        if matches and cause.is_in(after if cause.shows_in_output else before):
            return cause.summary
    return None
