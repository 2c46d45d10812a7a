"""Whether two modules are the same but for numbering and duplicates.

It reads spirv-dis's text, so it shares nothing with our reader. An id in code is named by its
position, and a global by a hash of its definition to a fixed depth. A module is then a set of facts.
"""

import re
import subprocess
from collections.abc import Iterator

from lib.workspace import tool

Instruction = list[str]  # the result id or "", the opcode, the operands

TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|\S+', re.DOTALL)
ROUNDS = 8
LINES = ("OpLine", "OpNoLine", "DebugLine", "DebugNoLine")
FRAME = ("OpFunction", "OpFunctionParameter", "OpLabel", "OpFunctionEnd")
SCOPES = ("DebugScope", "DebugNoScope")


def disassemble(binary: bytes) -> list[Instruction]:
    command = [tool("spirv-dis"), "--raw-id", "--no-header", "--no-color", "-"]
    text = subprocess.run(command, input=binary, capture_output=True, check=True).stdout
    instructions: list[Instruction] = []
    result = ""
    for token in TOKEN.findall(text.decode(errors="replace")):
        if token == "=":
            result = instructions[-1].pop()
        elif re.match("Op[A-Z]", token):
            instructions.append([result, token])
            result = ""
        else:
            instructions[-1].append(token)
    return instructions


def without_groups(instructions: list[Instruction]) -> Iterator[Instruction]:
    groups = {inst[0] for inst in instructions if inst[1] == "OpDecorationGroup"}
    members = [inst for inst in instructions if "OpDecorate" in inst[1] and inst[2] in groups]
    for inst in instructions:
        if inst[1] == "OpGroupDecorate":
            for model in (member for member in members if member[2] == inst[2]):
                yield from (["", model[1], target, *model[3:]] for target in inst[3:])
        elif inst[1] == "OpGroupMemberDecorate":
            for model in (member for member in members if member[2] == inst[2]):
                for place in zip(inst[3::2], inst[4::2], strict=True):
                    yield ["", "OpMemberDecorate", *place, *model[3:]]
        elif groups.isdisjoint(inst):
            yield inst


def spell(inst: Instruction, names: dict[str, int]) -> str:
    words = [str(names.get(word, "?")) if word[0] == "%" else word for word in inst[1:]]
    if inst[1] == "OpPhi":
        words[2:] = sorted(map(" ".join, zip(words[2::2], words[3::2], strict=True)))
    if inst[1] == "OpEntryPoint":
        words[4:] = sorted(set(words[4:]))
    return " ".join(words)


def kind_of(inst: Instruction) -> str:
    return inst[4] if inst[1] == "OpExtInst" else inst[1]


def positions_of(instructions: list[Instruction]) -> Iterator[int]:
    """Code counts up from 1, and local variables down, since debug records may stand among them.

    Globals get 0, as does OpUndef, which means the same anywhere.
    """
    code = variables = 0
    for inst in instructions:
        if (not code and inst[1] != "OpFunction") or inst[1] == "OpUndef":
            yield 0
        elif inst[1] == "OpVariable":
            yield (variables := variables - 1)
        else:
            yield (code := code + (kind_of(inst) not in LINES + SCOPES))


def facts_of(binary: bytes) -> dict[tuple[object, ...], Instruction]:
    """Each instruction, with its position and the line and scope that it is under."""
    instructions = list(without_groups(disassemble(binary)))
    placed = list(zip(instructions, positions_of(instructions), strict=True))
    names = {inst[0]: position for inst, position in placed}
    for _ in range(ROUNDS):
        names |= {inst[0]: hash(spell(inst, names)) for inst, at in placed if inst[0] and not at}

    facts: dict[tuple[object, ...], Instruction] = {}
    line = scope = ""
    for inst, position in placed:
        kind, text = kind_of(inst), spell(inst, names)
        if kind in LINES:
            line = "" if "No" in kind else text
        elif kind in SCOPES:
            scope = "" if "No" in kind else text
        elif not position or kind in FRAME:
            facts[position, text] = inst
        else:
            facts[position, text, line, scope] = inst
        if kind == "OpLabel":
            line = scope = ""
    return facts


def difference(before: bytes, after: bytes) -> str:
    """An instruction that one module has and the other lacks; empty if there is none."""
    old, new = facts_of(before), facts_of(after)
    for verb, ours, theirs in (("lost", old, new), ("gained", new, old)):
        for fact, inst in ours.items():
            # Writing types in another order may take one more forward declaration.
            if fact not in theirs and (verb, inst[1]) != ("gained", "OpTypeForwardPointer"):
                return f"{verb} {' '.join(inst).strip()}"
    return ""
