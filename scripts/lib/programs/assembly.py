"""Types, values, and the text of a module under construction."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

PHYSICAL = "PhysicalStorageBuffer"
SCALARS = {  # the declaration, and the size in bytes
    "bool": ("Bool", 4),
    "uint": ("Int 32 0", 4),
    "int": ("Int 32 1", 4),
    "float": ("Float 32", 4),
    "uchar": ("Int 8 0", 1),
    "ushort": ("Int 16 0", 2),
    "half": ("Float 16", 2),
}


@dataclass(frozen=True)
class Type:
    kind: str  # one of SCALARS, or vector, matrix, array, struct or address
    parts: tuple[Type, ...] = ()
    laid_out: bool = False  # an aggregate with explicit offsets, for a buffer
    decorations: tuple[str, ...] = ()  # of each member of such a struct

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.kind, self.parts, self.laid_out, self.decorations))

    @cached_property
    def _inner_types(self) -> frozenset[Type]:
        return frozenset([self]).union(*(part._inner_types for part in self.parts))

    @property
    def scalar(self) -> Type:
        return self.parts[0] if self.kind == "vector" else self

    @property
    def lanes(self) -> int:
        return len(self.parts) if self.kind == "vector" else 1

    @property
    def size(self) -> int:
        if self.kind == "address":
            return 8
        return sum(part.size for part in self.parts) or SCALARS[self.kind][1]

    def of(self, scalar: Type) -> Type:
        """The scalar or vector of as many lanes."""
        return vector(scalar, self.lanes)

    def holds(self, wanted: Type) -> bool:
        return wanted in self._inner_types


BOOL, UINT, INT, FLOAT = Type("bool"), Type("uint"), Type("int"), Type("float")


def vector(scalar: Type, lanes: int) -> Type:
    return scalar if lanes == 1 else Type("vector", (scalar,) * lanes)


def matrix(columns: int, rows: int) -> Type:
    return Type("matrix", (vector(FLOAT, rows),) * columns)


def buffer_of(element: Type, count: int, *decorations: str) -> Type:
    """A block whose one member is an array."""
    array = Type("array", (element,) * count, laid_out=True)
    return Type("struct", (array,), laid_out=True, decorations=decorations)


WORDS = buffer_of(UINT, 16)
RECORD = Type("struct", (vector(INT, 2), UINT, INT), laid_out=True)
VIEWS = (WORDS, buffer_of(vector(UINT, 4), 4), buffer_of(RECORD, 4))  # of the same 64 bytes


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


def words_of(opcode: str, operands: tuple[object, ...]) -> list[str]:
    """Adds the alignment that an access through a buffer address must state."""
    words = list(map(str, operands))
    if opcode in ("Load", "Store"):
        pointer = operands[0]
        if isinstance(pointer, Pointer) and pointer.storage == PHYSICAL:
            words.append(f"Aligned {min(pointer.type.size, 4)}")
    return words


class Assembly:
    def __init__(self) -> None:
        self.version = 3  # the minor one
        self.capabilities = {"Shader"}
        self.extensions: set[str] = set()
        self.imports = ['%glsl = OpExtInstImport "GLSL.std.450"']
        self.addressing, self.memory_model, self.stage = "Logical", "GLSL450", "GLCompute"
        self.interface: list[Pointer] = []  # every global variable
        self.local_size = 1
        self.modes: list[str] = []
        self.strings: list[str] = []
        self.decorations: list[str] = []
        self.globals = ["%void = OpTypeVoid"]
        self.code: list[str] = []
        self.block: str | None = None  # the open block's label
        self._ids = 0
        self._declared: dict[object, str] = {}

    def require(self, *names: str) -> None:
        """Declares capabilities and extensions."""
        for name in names:
            (self.extensions if name.startswith("SPV_") else self.capabilities).add(name)

    def decorate(self, target: Value | str, *decorations: str) -> None:
        lines = [f"OpDecorate {target} {decoration}" for decoration in decorations]
        self.decorations += [line for line in lines if line not in self.decorations]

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
        if type_.kind == "address":
            return self.pointer_type(type_.parts[0], PHYSICAL)
        parts = [self.type(part) for part in type_.parts]
        if type_.kind == "struct":
            definition = f"Struct {' '.join(parts)}"
        elif type_.kind == "array":
            definition = f"Array {parts[0]} {self.constant(UINT, len(parts))}"
        elif parts:
            definition = f"{type_.kind.title()} {parts[0]} {len(parts)}"
        else:
            definition = SCALARS[type_.kind][0]
        name = self.declare(f"OpType{definition}", type_.kind, type_)
        if type_.laid_out:
            self._lay_out(name, type_)
        return name

    def opaque(self, definition: str) -> Type:
        """A type that has no parts and no size."""
        type_ = Type(definition)
        self.declare(definition, "opaque", type_)
        return type_

    def _lay_out(self, name: str, type_: Type) -> None:
        if type_.kind == "array":
            self.decorations.append(f"OpDecorate {name} ArrayStride {type_.parts[0].size}")
            return
        for i in range(len(type_.parts)):
            offset = sum(part.size for part in type_.parts[:i])
            for decoration in (f"Offset {offset}", *type_.decorations):
                self.decorations.append(f"OpMemberDecorate {name} {i} {decoration}")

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
        self.code.append(" ".join([f"Op{opcode}", *words_of(opcode, operands)]))

    def op(self, opcode: str, type_: Type, *operands: object) -> Value:
        result = Value(self.fresh(), type_)
        self.code.append(
            " ".join([f"{result} = Op{opcode}", self.type(type_), *words_of(opcode, operands)])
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

    def text(self) -> str:
        listed = [
            v for v in self.interface if self.version >= 4 or v.storage in ("Input", "Output")
        ]
        is_compute = self.stage == "GLCompute"
        mode = f"LocalSize {self.local_size} 1 1" if is_compute else "OriginUpperLeft"
        header = [
            "; SPIR-V",
            f"; Version: 1.{self.version}",
            *(f"OpCapability {name}" for name in sorted(self.capabilities)),
            *(f'OpExtension "{name}"' for name in sorted(self.extensions)),
            *self.imports,
            f"OpMemoryModel {self.addressing} {self.memory_model}",
            f'OpEntryPoint {self.stage} %main "main" {" ".join(map(str, listed))}',
            f"OpExecutionMode %main {mode}",
        ]
        sections = (header, self.modes, self.strings, self.decorations, self.globals, self.code)
        return "".join(line + "\n" for section in sections for line in section)
