"""The faults that scripts/mutate plants: each changes one line of a module's assembly."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

DROPPED_STORE = "dropped store"
FLIPPED_BRANCH = "flipped branch"
SWAPPED_LANES = "swapped lanes"
SWAPPED_OPERANDS = "swapped operands"
CHANGED_CONSTANT = "changed constant"
INTEGER_BOUNDARY = "integer boundary"
FLOAT_BOUNDARY = "float boundary"
KINDS = (
    DROPPED_STORE,
    FLIPPED_BRANCH,
    SWAPPED_LANES,
    SWAPPED_OPERANDS,
    CHANGED_CONSTANT,
    INTEGER_BOUNDARY,
    FLOAT_BOUNDARY,
)

ORDERING = re.compile(r"Op(F\w*|[US])(Less|Greater)Than(Equal)?")
ONE_WAY = re.compile(r"Op([IF]Sub|[USF]Div|[USF]Mod|Select)")
ARITHMETIC = re.compile(r"Op([IF](Add|Sub|Mul)|[USF]Div|Bitwise\w+|Shift\w+|VectorTimesScalar)")
NEW_CONSTANT = "%planted"


@dataclass(frozen=True)
class Fault:
    kind: str
    line: int
    words: tuple[str, ...]  # in place of the line's
    constant: str = ""  # the declaration of NEW_CONSTANT

    def planted_in(self, lines: list[str]) -> str:
        mutant = [*lines[: self.line], " ".join(self.words), *lines[self.line + 1 :]]
        if self.constant:
            code = next(at for at, line in enumerate(lines) if " = OpFunction " in line)
            mutant.insert(code, self.constant)
        return "\n".join(mutant) + "\n"


def swapped(words: list[str], first: int, second: int) -> tuple[str, ...]:
    result = list(words)
    result[first], result[second] = words[second], words[first]
    return tuple(result)


def changed_constant(definition: list[str], definitions: dict[str, list[str]]) -> str:
    """An integer with its last bit flipped, or a float half as large again; 0 becomes 1."""
    _, _, _, type_id, text = definition
    if definitions[type_id][2] == "OpTypeInt":
        return f"{NEW_CONSTANT} = OpConstant {type_id} {int(text) ^ 1}"
    if "p+128" in text:  # an infinity or a NaN
        return ""
    value = float.fromhex(text) if "0x" in text else float(text)
    return f"{NEW_CONSTANT} = OpConstant {type_id} {1.5 * value or 1.0}" if abs(value) < 4e4 else ""


def faults_of_value(at: int, words: list[str], definitions: dict[str, list[str]]) -> Iterator[Fault]:
    """`words` are: the result, "=", the opcode, the type and the operands."""
    opcode = words[2]
    ordering = ORDERING.fullmatch(opcode)
    if ordering:
        other = opcode.removesuffix("Equal") if ordering[3] else opcode + "Equal"
        kind = FLOAT_BOUNDARY if opcode.startswith("OpF") else INTEGER_BOUNDARY
        yield Fault(kind, at, (*words[:2], other, *words[3:]))
    if words[-1] != words[-2]:
        if ordering or ONE_WAY.fullmatch(opcode):
            yield Fault(SWAPPED_OPERANDS, at, swapped(words, -1, -2))
        is_vector = words[3] in definitions and definitions[words[3]][2] == "OpTypeVector"
        if is_vector and opcode in ("OpVectorShuffle", "OpCompositeConstruct") and len(words) > 5:
            yield Fault(SWAPPED_LANES, at, swapped(words, -1, -2))
    if ordering or ARITHMETIC.fullmatch(opcode):
        definition = definitions.get(words[-1], [])
        if definition[2:3] == ["OpConstant"]:
            constant = changed_constant(definition, definitions)
            if constant:
                yield Fault(CHANGED_CONSTANT, at, (*words[:-1], NEW_CONSTANT), constant)


def find_faults(lines: list[str]) -> list[Fault]:
    """Every fault that can be planted in the output of `spirv-dis --raw-id`."""
    split = [line.split() for line in lines]
    definitions = {words[0]: words for words in split if words[1:2] == ["="]}
    faults: list[Fault] = []
    for at, words in enumerate(split):
        if words[:1] in (["OpStore"], ["OpImageWrite"]):
            faults.append(Fault(DROPPED_STORE, at, ()))
        elif words[:1] == ["OpBranchConditional"] and words[2] != words[3]:
            faults.append(Fault(FLIPPED_BRANCH, at, swapped(words, 2, 3)))
        elif words[1:2] == ["="] and len(words) > 4:
            faults.extend(faults_of_value(at, words, definitions))
    return faults
