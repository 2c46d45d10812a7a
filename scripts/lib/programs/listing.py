"""A disassembled module, read just far enough to check its properties."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

BRANCHES = ("OpBranch", "OpBranchConditional", "OpSwitch")


@dataclass(frozen=True)
class Instruction:
    id: str
    opcode: str
    operands: list[str]  # a result's type comes first
    block: str  # empty outside functions


class Listing:
    def __init__(self, text: str) -> None:
        self.definitions: dict[str, Instruction] = {}
        self.by_opcode: defaultdict[str, list[Instruction]] = defaultdict(list)
        self.code: list[Instruction] = []
        self._decorations: defaultdict[tuple[str, int | None], set[str]] = defaultdict(set)
        self._successors: dict[str, list[str]] = {}
        self._entry_of: dict[str, str] = {}
        block = entry = ""
        for line in text.splitlines():
            words = line.partition(";")[0].split()
            if not words:
                continue
            id_, words = (words[0], words[2:]) if words[0][0] == "%" else ("", words)
            if words[0] == "OpLabel":
                block, entry = id_, entry or id_
                self._entry_of[block] = entry
            elif words[0] == "OpFunctionEnd":
                block = entry = ""
            self._add(Instruction(id_, words[0], words[1:], block))

    def _add(self, inst: Instruction) -> None:
        self.definitions[inst.id] = inst
        self.by_opcode[inst.opcode].append(inst)
        operands = inst.operands
        if inst.opcode in BRANCHES:
            targets = operands if inst.opcode == "OpBranch" else operands[1:]
            self._successors[inst.block] = [word for word in targets if word[0] == "%"]
        elif inst.opcode == "OpDecorate":
            self._decorations[operands[0], None].add(" ".join(operands[1:]))
        elif inst.opcode == "OpMemberDecorate":
            self._decorations[operands[0], int(operands[1])].add(" ".join(operands[2:]))
        if inst.block:
            self.code.append(inst)

    def each(self, *opcodes: str) -> Iterator[Instruction]:
        for opcode in opcodes:
            yield from self.by_opcode[opcode]

    def decorations(self, id_: str, member: int | None = None) -> set[str]:
        return self._decorations.get((id_, member), set())

    def number(self, id_: str) -> int | None:
        """The value of an integer constant."""
        inst = self.definitions[id_]
        if inst.opcode == "OpConstant" and inst.operands[1].isdigit():
            return int(inst.operands[1])
        return 0 if inst.opcode == "OpConstantNull" else None

    def type_of(self, id_: str) -> Instruction:
        return self.definitions[self.definitions[id_].operands[0]]

    def pointee(self, pointer: str) -> Instruction:
        return self.definitions[self.type_of(pointer).operands[1]]

    def inherited(self, pointer: str) -> set[str]:
        """The decorations of what a pointer starts from, and of each member on its way."""
        inst = self.definitions[pointer]
        if inst.opcode not in ("OpAccessChain", "OpInBoundsAccessChain", "OpCopyObject"):
            return self.decorations(pointer)
        _, base, *indices = inst.operands
        found, type_ = set(self.inherited(base)), self.pointee(base)
        for index in indices:
            member = 0
            if type_.opcode == "OpTypeStruct":
                member = self.number(index) or 0
                found |= self.decorations(type_.id, member)
            type_ = self.definitions[type_.operands[member]]
        return found

    def _reached(self, start: str, avoiding: str = "") -> set[str]:
        seen: set[str] = set()
        pending = [start]
        while pending:
            block = pending.pop()
            if block not in seen and block != avoiding:
                seen.add(block)
                pending += self._successors.get(block, [])
        return seen

    def dominated_by(self, block: str) -> set[str]:
        return self._reached(block) - self._reached(self._entry_of[block], avoiding=block)
