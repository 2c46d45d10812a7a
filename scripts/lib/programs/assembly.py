"""Types, values, and the text of a module under construction."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Type:
    kind: str  # bool, uint, int, float, vector, matrix, array or struct
    parts: tuple[Type, ...] = ()
    laid_out: bool = False  # an aggregate with explicit offsets, for a buffer

    @property
    def scalar(self) -> Type:
        return self.parts[0] if self.kind == "vector" else self

    @property
    def lanes(self) -> int:
        return len(self.parts) if self.kind == "vector" else 1

    @property
    def size(self) -> int:
        return sum(part.size for part in self.parts) or 4

    def of(self, scalar: Type) -> Type:
        """The scalar or vector of as many lanes."""
        return vector(scalar, self.lanes)

    def holds(self, wanted: Type) -> bool:
        return self == wanted or any(part.holds(wanted) for part in set(self.parts))


BOOL, UINT, INT, FLOAT = Type("bool"), Type("uint"), Type("int"), Type("float")


def vector(scalar: Type, lanes: int) -> Type:
    return scalar if lanes == 1 else Type("vector", (scalar,) * lanes)


def matrix(columns: int, rows: int) -> Type:
    return Type("matrix", (vector(FLOAT, rows),) * columns)


@dataclass(frozen=True)
class Value:
    id: str
    type: Type

    def __str__(self) -> str:
        return self.id


@dataclass(frozen=True)
class Pointer(Value):
    """`type` is what it points at."""

    storage: str = "Function"


class Assembly:
    def __init__(self) -> None:
        self.decorations: list[str] = []
        self.globals: list[str] = []
        self.code: list[str] = []
        self.block: str | None = None  # the open block's label
        self._ids = 0
        self._declared: dict[object, str] = {}

    def fresh(self, stem: str = "v") -> str:
        self._ids += 1
        return f"%{stem}{self._ids}"

    def declare(self, definition: str, stem: str, key: object = None) -> str:
        """A global that exists once for each key, which by default is its text."""
        key = key or definition
        if key not in self._declared:
            self._declared[key] = self.fresh(stem)
            self.globals.append(f"{self._declared[key]} = {definition}")
        return self._declared[key]

    def type(self, type_: Type) -> str:
        if type_ in self._declared:
            return self._declared[type_]
        parts = [self.type(part) for part in type_.parts]
        scalars = {"bool": "Bool", "uint": "Int 32 0", "int": "Int 32 1", "float": "Float 32"}
        if type_.kind == "struct":
            definition = f"Struct {' '.join(parts)}"
        elif type_.kind == "array":
            definition = f"Array {parts[0]} {self.constant(UINT, len(parts))}"
        elif parts:
            definition = f"{type_.kind.title()} {parts[0]} {len(parts)}"
        else:
            definition = scalars[type_.kind]
        name = self.declare(f"OpType{definition}", type_.kind, type_)
        if type_.laid_out:
            self._lay_out(name, type_)
        return name

    def _lay_out(self, name: str, type_: Type) -> None:
        if type_.kind == "array":
            self.decorations.append(f"OpDecorate {name} ArrayStride {type_.parts[0].size}")
            return
        for i in range(len(type_.parts)):
            offset = sum(part.size for part in type_.parts[:i])
            self.decorations.append(f"OpMemberDecorate {name} {i} Offset {offset}")

    def pointer_type(self, type_: Type, storage: str) -> str:
        return self.declare(f"OpTypePointer {storage} {self.type(type_)}", "pointer")

    def composite(self, type_: Type, parts: list[Value]) -> Value:
        ids = " ".join(map(str, parts))
        return Value(self.declare(f"OpConstantComposite {self.type(type_)} {ids}", "c"), type_)

    def constant(self, type_: Type, number: int) -> Value:
        """The number in every scalar of the type."""
        if type_.parts:
            return self.composite(type_, [self.constant(part, number) for part in type_.parts])
        if type_ == BOOL:
            definition = f"OpConstant{bool(number)} {self.type(BOOL)}"
        else:
            wrapped = number % 2**32 if type_ == UINT else (number + 2**31) % 2**32 - 2**31
            definition = f"OpConstant {self.type(type_)} {wrapped}"
        return Value(self.declare(definition, "c"), type_)

    def emit(self, opcode: str, *operands: object) -> None:
        self.code.append(" ".join([f"Op{opcode}", *map(str, operands)]))

    def op(self, opcode: str, type_: Type, *operands: object) -> Value:
        result = Value(self.fresh(), type_)
        self.code.append(
            " ".join([f"{result} = Op{opcode}", self.type(type_), *map(str, operands)])
        )
        return result

    def glsl(self, name: str, type_: Type, *operands: Value) -> Value:
        return self.op("ExtInst", type_, "%glsl", name, *operands)

    def chain(self, base: Pointer, type_: Type, indices: list[Value]) -> Pointer:
        if not indices:
            return base
        result = Pointer(self.fresh("p"), type_, base.storage)
        pointer_type = self.pointer_type(type_, base.storage)
        operands = " ".join(map(str, [pointer_type, base, *indices]))
        self.code.append(f"{result} = OpAccessChain {operands}")
        return result

    def begin(self, label: str) -> None:
        self.code.append(f"{label} = OpLabel")
        self.block = label

    def end(self, opcode: str, *operands: object) -> str | None:
        """Terminates the open block, if there is one, and returns its label."""
        label, self.block = self.block, None
        if label:
            self.emit(opcode, *operands)
        return label
