"""A whole random program: one invocation, whose inputs are at 0:0 and whose results are at 0:1.

Three variables of different types alias the buffer at 0:2.
"""

import random

from .assembly import BOOL, FLOAT, INT, UINT, Assembly, Pointer, Type, Value, matrix, vector
from .statements import Callee, Statements


def buffer_of(element: Type, count: int) -> Type:
    return Type("struct", (Type("array", (element,) * count, laid_out=True),), laid_out=True)


WORDS = buffer_of(UINT, 16)
RECORD = Type("struct", (vector(INT, 2), UINT, INT), laid_out=True)
ALIASES = (WORDS, buffer_of(vector(UINT, 4), 4), buffer_of(RECORD, 4))


class Program(Statements):
    def __init__(self, seed: int) -> None:
        super().__init__(random.Random(seed), Assembly())
        self.version = self.dice.choice((3, 3, 4, 5))
        self.size = self.dice.choice((40, 80, 120, 200))
        self.types = [self.random_type(2) for _ in range(3)] + [UINT, UINT, INT]
        self.interface: list[Pointer] = []
        self.shared: list[Pointer] = []  # the globals that every function may write
        self.uninitialized: list[Pointer] = []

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
        self.interface.append(variable)
        return variable

    def add_buffer(self, type_: Type, binding: int, *decorations: str) -> Pointer:
        variable = self.add_global(type_, "StorageBuffer")
        for decoration in ("DescriptorSet 0", f"Binding {binding}", *decorations):
            self.out.decorations.append(f"OpDecorate {variable} {decoration}")
        return variable

    def add_globals(self) -> None:
        out = self.out
        out.decorations += [f"OpDecorate {out.type(block)} Block" for block in ALIASES]
        self.inputs.append(self.add_buffer(WORDS, 0, "NonWritable"))
        self.results.append(self.add_buffer(WORDS, 1))
        for type_ in self.dice.sample(ALIASES, self.dice.choice((1, 2, 2, 3))):
            self.shared.append(self.add_buffer(type_, 2, "Aliased"))
        for type_ in self.dice.choices(self.types, k=self.dice.randint(0, 3)):
            if self.chance(0.9):
                self.shared.append(self.add_global(type_, "Private", self.constant(type_)))
            else:
                self.shared.append(
                    self.add_global(type_, self.dice.choice(("Private", "Workgroup")))
                )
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

    def open_function(self, name: str, control: str, parameters: list[Value]) -> None:
        out = self.out
        result = out.type(self.result_type) if self.result_type else "%void"
        types = [
            out.pointer_type(p.type, "Function") if isinstance(p, Pointer) else out.type(p.type)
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
        self.variables = self.shared + [p for p in parameters if isinstance(p, Pointer)]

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
        self.open_function(name, "DontInline" if self.chance(0.15) else "None", parameters)
        entry, allowance = len(out.code), self.dice.randint(self.size // 4, self.size)
        self.budget = allowance
        self.add_locals()
        self.sequence(99)
        self.close_function(entry)
        self.callees.append(Callee(name, self.result_type, parameters, allowance - self.budget))

    def add_main(self) -> None:
        self.result_type = None
        self.open_function("%main", "None", [])
        entry = len(self.out.code)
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

    def text(self) -> str:
        self.add_globals()
        for _ in range(self.dice.randint(0, 3)):
            self.add_function()
        self.add_main()
        interface = " ".join(map(str, self.interface)) if self.version >= 4 else ""
        header = [
            "; SPIR-V",
            f"; Version: 1.{self.version}",
            "OpCapability Shader",
            '%glsl = OpExtInstImport "GLSL.std.450"',
            "OpMemoryModel Logical GLSL450",
            f'OpEntryPoint GLCompute %main "main" {interface}',
            "OpExecutionMode %main LocalSize 1 1 1",
        ]
        out = self.out
        return "\n".join(
            [*header, *out.decorations, "%void = OpTypeVoid", *out.globals, *out.code, ""]
        )


def generate(seed: int) -> str:
    return Program(seed).text()
