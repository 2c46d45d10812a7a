"""A whole random program, whose inputs are at 0:0 and whose results are at 0:1.

By itself it is one invocation of a compute shader, in which up to three variables of different
types alias the buffer at 0:2. Features add to that.
"""

from __future__ import annotations

import random
from collections.abc import Callable

from .assembly import (
    BOOL,
    FLOAT,
    INT,
    PHYSICAL,
    UINT,
    VIEWS,
    WORDS,
    Assembly,
    Pointer,
    Type,
    Value,
    matrix,
    vector,
)
from .patterns import Patterns
from .properties import Claim
from .statements import Callee


class Feature:
    """A part of SPIR-V that only some programs use.

    It declares its globals and offers its statements when it is made. The program then calls the
    methods below as it grows.
    """

    def __init__(self, program: Program) -> None:
        self.program, self.out, self.dice = program, program.out, program.dice

    def parameters(self) -> list[Value]:
        """What a new function takes, besides the usual."""
        return []

    def enter(self, function: str) -> None:
        """The function's first block is open."""

    def begin_statement(self) -> None:
        """A statement follows."""

    def declared(self, variable: Pointer) -> None:
        """A local variable comes into scope."""


class Program(Patterns):
    def __init__(self, seed: int) -> None:
        super().__init__(random.Random(seed), Assembly())
        self.out.version = self.dice.choice((3, 3, 4, 5))
        self.size = self.dice.choice((30, 40, 60, 120))
        self.types = [self.random_type(2) for _ in range(3)] + [UINT, UINT, INT]
        self.shared: list[Pointer] = []  # the globals that every function may write
        self.uninitialized: list[Pointer] = []
        self.features: list[Feature] = []
        self.claims: list[Claim] = []
        self.is_alone = True  # no other invocation runs, so shared memory can be written
        self.is_runnable = True  # on a Vulkan device
        self.may_add_workgroup_variables = True
        self._bindings = 2

    def claim(self, what: str, count: int = 0, value: Value | None = None) -> None:
        """Observes a mark, mixed with `value`. See `Claim`."""
        mark = self.dice.randrange(2**28, 2**31)
        self.claims.append(Claim(mark, what, count))
        word = self.out.constant(UINT, mark)
        self.observe(self.mix(self.digest(value), word) if value else word)

    def begin_statement(self) -> None:
        for feature in self.features:
            feature.begin_statement()

    def local(self, type_: Type, initializer: Value | None = None) -> Pointer:
        variable = super().local(type_, initializer)
        for feature in self.features:
            feature.declared(variable)
        return variable

    def random_type(self, depth: int) -> Type:
        form = self.dice.randrange(7 if depth else 4)
        scalar = self.dice.choice((UINT, UINT, INT, FLOAT, FLOAT, BOOL))
        if form < 3:
            return vector(scalar, self.dice.randint(1, 4))
        if form == 3:
            return (
                matrix(self.dice.randint(2, 3), self.dice.randint(2, 3))
                if scalar == FLOAT
                else scalar
            )
        if form == 4:
            return Type("array", (self.random_type(depth - 1),) * self.dice.randint(1, 4))
        return Type(
            "struct", tuple(self.random_type(depth - 1) for _ in range(self.dice.randint(1, 3)))
        )

    def add_global(self, type_: Type, storage: str, initializer: Value | None = None) -> Pointer:
        variable = Pointer(self.out.fresh(storage.lower()), type_, storage)
        pointer_type = self.out.pointer_type(type_, storage)
        self.out.globals.append(
            f"{variable} = OpVariable {pointer_type} {storage} {initializer or ''}"
        )
        self.out.interface.append(variable)
        return variable

    def new_binding(self) -> int:
        self._bindings += 1
        return self._bindings

    def add_buffer(self, type_: Type, binding: int, *decorations: str) -> Pointer:
        variable = self.add_global(type_, "StorageBuffer")
        self.out.decorate(self.out.type(type_), "Block")
        self.out.decorate(variable, "DescriptorSet 0", f"Binding {binding}", *decorations)
        return variable

    def address_type(self, block: Type, declared_ahead: bool) -> Type:
        """A buffer address, which may be declared ahead of its block, as glslang does.

        Without that, the validator forbids casting one whose block holds 8- or 16-bit numbers.
        """
        out, address = self.out, Type("address", (block,))
        out.require("PhysicalStorageBufferAddresses", "SPV_KHR_physical_storage_buffer")
        out.addressing = "PhysicalStorageBuffer64"
        position = len(out.globals)
        name = out.type(address)
        out.decorate(out.type(block), "Block")
        if declared_ahead or self.chance(0.5):
            out.globals.insert(position, f"OpTypeForwardPointer {name} {PHYSICAL}")
        return address

    def add_address(self, block: Type, declared_ahead: bool = False) -> Callable[[], Pointer]:
        """A buffer that holds the address of such a block. Returns a function that loads it."""
        out, address = self.out, self.address_type(block, declared_ahead)
        holder = Type("struct", (address,), laid_out=True)
        buffer = self.add_buffer(holder, self.new_binding(), "NonWritable")

        def load() -> Pointer:
            loaded = out.op("Load", address, out.chain(buffer, address, [out.constant(INT, 0)]))
            return Pointer(loaded.id, block, PHYSICAL)

        return load

    def add_globals(self) -> None:
        self.inputs.append(self.add_buffer(WORDS, 0, "NonWritable"))
        if self.out.stage == "GLCompute":
            self.results.append(self.add_buffer(WORDS, 1))
        if self.is_alone:
            for type_ in self.dice.sample(VIEWS, self.dice.choice((1, 2, 2, 3))):
                self.shared.append(self.add_buffer(type_, 2, "Aliased"))
        for type_ in self.dice.choices(self.types, k=self.dice.randint(0, 3)):
            if self.chance(0.9):
                self.shared.append(self.add_global(type_, "Private", self.constant(type_)))
            else:
                is_shared = self.is_alone and self.may_add_workgroup_variables and self.chance(0.5)
                self.shared.append(self.add_global(type_, "Workgroup" if is_shared else "Private"))
                self.uninitialized.append(self.shared[-1])
        table = Type("array", (self.dice.choice(self.types),) * 3)
        self.tables.append(self.add_global(table, "Private", self.constant(table)))

    def add_locals(self) -> None:
        for type_ in self.dice.choices(self.types, k=self.dice.randint(1, 4)):
            if self.chance(0.4):
                self.variables.append(self.local(type_, self.constant(type_)))
            else:
                value = self.any(type_, 1)
                self.variables.append(self.local(type_))
                self.out.emit("Store", self.variables[-1], value)

    def open_function(self, name: str, control: str, parameters: list[Value]) -> int:
        """Returns the place in the code where its variables belong."""
        out = self.out
        result = out.type(self.result_type) if self.result_type else "%void"
        types = [
            out.pointer_type(p.type, p.storage) if isinstance(p, Pointer) else out.type(p.type)
            for p in parameters
        ]
        signature = out.declare(f"OpTypeFunction {result} {' '.join(types)}", "signature")
        out.code.append(f"{name} = OpFunction {result} {control} {signature}")
        out.code += [
            f"{p} = OpFunctionParameter {t}" for p, t in zip(parameters, types, strict=True)
        ]
        out.begin(out.fresh("entry"))
        self.declarations = []
        self.values = [p for p in parameters if not isinstance(p, Pointer)]
        pointers = [p for p in parameters if isinstance(p, Pointer) and p.storage == "Function"]
        self.variables, self.searched, self.converges = self.shared + pointers, [], False
        entry = len(out.code)
        for feature in self.features:
            feature.enter(name)
        return entry

    def close_function(self, entry: int) -> None:
        if self.out.block:
            self.leave()
        self.out.emit("FunctionEnd")
        self.out.code[entry:entry] = self.declarations

    def add_function(self) -> None:
        out, name = self.out, self.out.fresh("function")
        self.result_type = self.dice.choice(self.types) if self.chance(0.7) else None
        parameters = [
            (Pointer if self.chance(0.6) else Value)(out.fresh("parameter"), type_)
            for type_ in self.dice.choices(self.types, k=self.dice.randint(0, 3))
        ]
        parameters += [p for feature in self.features for p in feature.parameters()]
        entry = self.open_function(name, "DontInline" if self.chance(0.15) else "None", parameters)
        allowance = self.dice.randint(self.size // 4, self.size)
        self.budget = allowance
        self.add_locals()
        self.sequence(99)
        self.close_function(entry)
        size = allowance - self.budget
        self.callees.append(Callee(name, self.result_type, parameters, size, self.converges))

    def add_main(self) -> None:
        self.result_type = None
        entry = self.open_function("%main", "None", [])
        for variable in self.uninitialized:
            self.out.emit("Store", variable, self.constant(variable.type))
        self.add_locals()
        self.observe_something()
        self.budget = self.size
        # Repetition takes the same code down more paths than the runner's few inputs would.
        if self.chance(0.4):
            self.loop(self.out.constant(UINT, 6))
        else:
            self.sequence(99)
        if self.out.block:
            if self.callees:
                self.call(self.callees[-1])
            for variable in self.variables:
                if not variable.type.laid_out and self.chance(0.7):
                    self.observe(self.out.op("Load", variable.type, variable))
        self.close_function(entry)

    def build(self) -> None:
        self.add_globals()
        for _ in range(self.dice.randint(1 if self.features else 0, 2)):
            self.add_function()
        self.add_main()
