"""Whether two modules are the same but for numbering and duplicates.

It reads spirv-dis's text, so it shares nothing with our reader. Each id is named by a hash of its
definition, refined a few times so that loops settle; a module is then a set of facts.
"""

import re
import subprocess
from collections.abc import Iterator

from lib.workspace import tool

Instruction = list[str]  # the result id or "", the opcode, the operands

TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|\S+', re.DOTALL)
ROUNDS = 3
LINES = ("OpLine", "OpNoLine", "DebugLine", "DebugNoLine")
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


def facts_of(binary: bytes) -> dict[tuple[object, ...], Instruction]:
    """Each instruction, with its place in its function and the line and scope that it is under."""
    instructions = list(without_groups(disassemble(binary)))
    names: dict[str, int] = {}
    facts: dict[tuple[object, ...], Instruction] = {}
    for _ in range(ROUNDS):
        facts = {}
        function, position, line, scope = 0, 0, "", ""
        for inst in instructions:
            kind = inst[4] if inst[1] == "OpExtInst" else inst[1]
            text = spell(inst, names)
            if kind in LINES:
                line = "" if "No" in kind else text
            elif kind in SCOPES:
                scope = "" if "No" in kind else text
            else:
                function += kind == "OpFunction"
                position += function > 0
                if kind in ("OpLabel", "OpFunctionEnd"):
                    line = scope = ""
                is_code = position and kind not in ("OpFunction", "OpFunctionParameter")
                fact = (position, text, line if is_code else "", scope)
                facts[fact] = inst
                names[inst[0]] = hash(fact[:2]) if not position else position
    return facts


def difference(before: bytes, after: bytes) -> str:
    """An instruction that one module has and the other lacks; empty if there is none."""
    old, new = facts_of(before), facts_of(after)
    for verb, ours, theirs in (("lost", old, new), ("gained", new, old)):
        for fact, inst in ours.items():
            if fact not in theirs:
                return f"{verb} {' '.join(inst).strip()}"
    return ""
