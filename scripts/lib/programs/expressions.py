"""Random expressions with no undefined behavior.

Indices, divisors and shifts are forced into range. Every float is an integer of at most
FLOAT_LIMIT, so arithmetic on a few of them is exact in any order, and a float is only observed
through a comparison or a conversion, which hide the sign of zero.
"""

import random
from collections.abc import Callable

from .assembly import BOOL, FLOAT, INT, UINT, Assembly, Pointer, Type, Value, matrix, vector

FLOAT_LIMIT = 12
EDGES = (0, 0, 1, 1, -1, 2, 3, 4, 7, 8, 16, 31, 32, 255, 65535, 2**31 - 1, 2**31, -2, -8)
INTEGER_ORDERS = ("IEqual", "INotEqual") + tuple(
    f"{sign}{order}Than{equal}"
    for sign in "US"
    for order in ("Less", "Greater")
    for equal in ("", "Equal")
)
FLOAT_ORDERS = ("FOrdEqual", "FUnordNotEqual", "FOrdLessThan", "FOrdGreaterThanEqual")


class Expressions:
    def __init__(self, dice: random.Random, out: Assembly) -> None:
        self.dice = dice
        self.out = out
        self.variables: list[Pointer] = []  # readable and writable here
        self.tables: list[Pointer] = []  # only readable
        self.values: list[Value] = []  # those that dominate the open block
        self.inputs: list[Pointer] = []
        self.sources: list[Callable[[], Value]] = []  # other ways to come by a uint
        self.skew: Value | None = None  # makes each invocation read other inputs

    def chance(self, probability: float) -> bool:
        return self.dice.random() < probability

    def constant(self, type_: Type) -> Value:
        if type_.parts and self.chance(0.15):
            return Value(self.out.declare(f"OpConstantNull {self.out.type(type_)}", "c"), type_)
        if type_.parts and self.chance(0.8):
            return self.out.composite(type_, [self.constant(part) for part in type_.parts])
        if type_.holds(FLOAT) or type_.holds(BOOL):
            return self.out.constant(type_, self.dice.choice((0, 0, 1, 1, -1, 2, 3, -4)))
        number = self.dice.choice(EDGES) if self.chance(0.8) else self.dice.getrandbits(32)
        return self.out.constant(type_, number)

    def index(self, count: int) -> Value:
        if self.chance(0.7):
            return self.out.constant(self.dice.choice((UINT, INT)), self.dice.randrange(count))
        if self.chance(0.7):
            return self.out.op("UMod", UINT, self.any(UINT, 0), self.out.constant(UINT, count))
        return self.out.glsl("UMin", UINT, self.any(UINT, 0), self.out.constant(UINT, count - 1))

    def path(self, outer: Type, wanted: Type) -> list[int]:
        steps = []
        while outer != wanted:
            steps.append(
                self.dice.choice([i for i, p in enumerate(outer.parts) if p.holds(wanted)])
            )
            outer = outer.parts[steps[-1]]
        return steps

    def part_type(self, type_: Type) -> Type:
        while type_.parts and (type_.laid_out or self.chance(0.65)):
            type_ = self.dice.choice(type_.parts)
        return type_

    def place(self, root: Pointer, wanted: Type) -> Pointer:
        """A pointer into `root`, through one access chain or several."""
        type_ = root.type
        indices: list[Value] = []
        for step in self.path(type_, wanted):
            is_member = type_.kind == "struct"
            indices.append(
                self.out.constant(INT, step) if is_member else self.index(len(type_.parts))
            )
            type_ = type_.parts[step]
            if self.chance(0.2):
                root, indices = self.out.chain(root, type_, indices), []
        return self.out.chain(root, type_, indices)

    def load(self, type_: Type) -> Value | None:
        roots = [root for root in self.variables + self.tables if root.type.holds(type_)]
        if not roots:
            return None
        root = self.dice.choice(roots)
        if root.type == type_ or root.type.size > 64 or self.chance(0.8):
            return self.out.op("Load", type_, self.place(root, type_))
        return self.extract(self.out.op("Load", root.type, root), type_)

    def extract(self, composite: Value, type_: Type) -> Value:
        steps = self.path(composite.type, type_)
        return self.out.op("CompositeExtract", type_, composite, *steps) if steps else composite

    def element(self, buffer: Pointer, index: Value) -> Pointer:
        """A pointer into the array that is a block's one member."""
        type_ = buffer.type.parts[0].parts[0]
        return self.out.chain(buffer, type_, [self.out.constant(INT, 0), index])

    def input_word(self) -> Value:
        slot = self.out.constant(UINT, self.dice.randrange(16))
        if self.skew:
            slot = self.out.op("BitwiseXor", UINT, slot, self.skew)
        return self.out.op("Load", UINT, self.element(self.inputs[0], slot))

    def leaf(self, type_: Type) -> Value:
        known = [value for value in self.values[-24:] if value.type.holds(type_)]
        if known and self.chance(0.35):
            return self.extract(self.dice.choice(known), type_)
        if type_ == UINT and self.chance(0.2):
            return self.input_word()
        if type_ == UINT and self.sources and self.chance(0.25):
            return self.dice.choice(self.sources)()
        return (self.chance(0.8) and self.load(type_)) or self.constant(type_)

    def any(self, type_: Type, depth: int = 2) -> Value:
        if depth <= 0 or self.chance(0.15):
            return self.leaf(type_)
        if type_.parts and (type_.kind != "vector" or self.chance(0.4)):
            value = self.composite(type_, depth - 1)
        elif self.chance(0.1):
            value = self.select(type_, depth - 1)
        elif type_.scalar == BOOL:
            value = self.boolean(type_, depth - 1)
        elif type_.scalar == FLOAT:
            value = self.bounded(self.real(type_, depth - 1))
        else:
            value = self.integer(type_, depth - 1)
        self.values.append(value)
        return value

    def operand(self, type_: Type, depth: int, first: Value) -> Value:
        """A second operand: often a constant or the first again, which is what rules look for."""
        if self.chance(0.1):
            return first
        return self.constant(type_) if self.chance(0.35) else self.any(type_, depth)

    def select(self, type_: Type, depth: int) -> Value:
        condition = self.any(type_.of(BOOL), depth)
        first = self.any(type_, depth)
        return self.out.op("Select", type_, condition, first, self.operand(type_, depth, first))

    def composite(self, type_: Type, depth: int) -> Value:
        out, form = self.out, self.dice.randrange(4)
        if form == 0 and type_.kind == "vector":
            sides = [self.any(vector(type_.scalar, self.dice.randint(2, 4)), depth) for _ in "ab"]
            lanes = self.dice.choices(range(sum(s.type.lanes for s in sides)), k=type_.lanes)
            return out.op("VectorShuffle", type_, *sides, *lanes)
        if form == 1 and type_.kind == "vector":
            whole, lane = self.any(type_, depth), self.any(type_.scalar, depth)
            return out.op("VectorInsertDynamic", type_, whole, lane, self.index(type_.lanes))
        if form <= 1 and type_.kind == "matrix":
            return self.matrix_product(type_)
        if form <= 2:
            inner = self.part_type(self.dice.choice(type_.parts))
            part, whole = self.any(inner, depth), self.any(type_, depth)
            return out.op("CompositeInsert", type_, part, whole, *self.path(type_, inner))
        return out.op("CompositeConstruct", type_, *[self.any(p, depth - 1) for p in type_.parts])

    def matrix_product(self, type_: Type) -> Value:
        out, columns, column = self.out, len(type_.parts), type_.parts[0]
        form = self.dice.randrange(4)
        if form == 0:
            return out.op("Transpose", type_, self.leaf(matrix(column.lanes, columns)))
        if form == 1:
            product = out.op("MatrixTimesScalar", type_, self.leaf(type_), self.leaf(FLOAT))
        elif form == 2:
            product = out.op(
                "OuterProduct", type_, self.leaf(column), self.leaf(vector(FLOAT, columns))
            )
        else:
            product = out.op(
                "MatrixTimesMatrix", type_, self.leaf(type_), self.leaf(matrix(columns, columns))
            )
        parts = [
            self.bounded(out.op("CompositeExtract", column, product, i)) for i in range(columns)
        ]
        return out.op("CompositeConstruct", type_, *parts)

    def boolean(self, type_: Type, depth: int) -> Value:
        out, form = self.out, self.dice.randrange(8)
        if form == 0:
            return out.op("LogicalNot", type_, self.any(type_, depth))
        if form == 1 and type_ == BOOL:
            return out.op(
                self.dice.choice(("Any", "All")), BOOL, self.any(vector(BOOL, 3), depth + 1)
            )
        if form <= 2:
            compared, opcode = (
                type_,
                "Logical" + self.dice.choice(("And", "Or", "Equal", "NotEqual")),
            )
        elif form == 3:
            compared, opcode = type_.of(FLOAT), self.dice.choice(FLOAT_ORDERS)
        else:
            compared, opcode = (
                type_.of(self.dice.choice((UINT, INT))),
                self.dice.choice(INTEGER_ORDERS),
            )
        first = self.any(compared, depth)
        return out.op(opcode, type_, first, self.operand(compared, depth, first))

    def masked(self, value: Value, mask: int) -> Value:
        return self.out.op("BitwiseAnd", value.type, value, self.out.constant(value.type, mask))

    def division(self, dividend: Value, depth: int) -> Value:
        out, type_ = self.out, dividend.type
        if self.chance(0.6):
            divisor = out.constant(type_, self.dice.choice((1, 2, 3, 4, 7, 8, 10, 256)))
        else:
            divisor = out.op(
                "IAdd", type_, self.masked(self.any(type_, depth), 15), out.constant(type_, 1)
            )
        opcodes = ("UDiv", "UMod") if type_.scalar == UINT else ("SDiv", "SDiv", "SRem", "SMod")
        opcode = self.dice.choice(opcodes)
        if opcode in ("SRem", "SMod"):  # Vulkan leaves these undefined for negative operands.
            dividend = self.masked(dividend, 2**31 - 1)
        return out.op(opcode, type_, dividend, divisor)

    def conversion(self, type_: Type, depth: int) -> Value:
        out, form = self.out, self.dice.randrange(4)
        if form == 0 and type_.lanes == 1:
            lanes = self.dice.randint(2, 4)
            return out.op(
                "VectorExtractDynamic",
                type_,
                self.any(vector(type_, lanes), depth),
                self.index(lanes),
            )
        if form == 1:
            return out.op("ConvertFToS", type_, self.any(type_.of(FLOAT), depth + 1))
        return out.op(
            "Bitcast", type_, self.any(type_.of(INT if type_.scalar == UINT else UINT), depth)
        )

    def integer(self, type_: Type, depth: int) -> Value:
        out, pick, form = self.out, self.dice.choice, self.dice.randrange(14)
        if form < 2:
            return self.conversion(type_, depth)
        x = self.any(type_, depth)
        if form == 2:
            return out.op(pick(("Not", "SNegate", "BitCount", "BitReverse")), type_, x)
        if form == 3:
            return out.glsl(pick(("SAbs", "SSign", "FindUMsb", "FindSMsb", "FindILsb")), type_, x)
        if form == 4:
            return self.division(x, depth)
        if form == 5:
            offset, count = (out.constant(UINT, self.dice.randrange(17)) for _ in "ab")
            return out.op(pick(("BitFieldUExtract", "BitFieldSExtract")), type_, x, offset, count)
        if form == 6:
            known = out.constant(type_, pick((0, 1, 4, 8, 16, 24, 31)))
            bits = known if self.chance(0.7) else self.masked(self.any(type_, depth), 31)
            return out.op(
                "Shift" + pick(("LeftLogical", "RightLogical", "RightArithmetic")), type_, x, bits
            )
        operands = [x, self.operand(type_, depth, x)]
        self.dice.shuffle(operands)
        if form == 7:
            return out.glsl(pick(("UMin", "UMax", "SMin", "SMax")), type_, *operands)
        opcode = pick(("IAdd", "IAdd", "ISub", "IMul", "BitwiseXor", "BitwiseAnd", "BitwiseOr"))
        return out.op(opcode, type_, *operands)

    def bounded(self, value: Value) -> Value:
        out, type_ = self.out, value.type
        if self.chance(0.6):
            limits = (out.constant(type_, sign * FLOAT_LIMIT) for sign in (-1, 1))
            return out.glsl("FClamp", type_, value, *limits)
        low_bits = self.masked(out.op("ConvertFToS", type_.of(INT), value), 7)
        return out.op("ConvertSToF", type_, low_bits)

    def real(self, type_: Type, depth: int) -> Value:
        """Two levels of operations on bounded floats stay far below 2**24."""
        out, pick, form = self.out, self.dice.choice, self.dice.randrange(10)
        if form == 0:
            return out.op("ConvertUToF", type_, self.masked(self.any(type_.of(UINT), depth), 255))
        if form == 1 and type_.lanes == 1:
            side = vector(FLOAT, self.dice.randint(2, 4))
            return out.op("Dot", FLOAT, self.any(side, depth), self.any(side, depth))
        x = self.real(type_, 0) if depth == 1 and self.chance(0.6) else self.any(type_, depth)
        if form == 1:
            square = self.any(matrix(type_.lanes, type_.lanes), depth)
            if self.chance(0.5):
                return out.op("MatrixTimesVector", type_, square, x)
            return out.op("VectorTimesMatrix", type_, x, square)
        if form == 2 and type_.lanes > 1:
            return out.op("VectorTimesScalar", type_, x, self.any(FLOAT, depth))
        if form <= 3:
            return out.op("FNegate", type_, x) if self.chance(0.6) else out.glsl("FAbs", type_, x)
        y = self.operand(type_, depth, x)
        if form == 4:
            return out.glsl(pick(("FMin", "FMax", "Step")), type_, x, y)
        if form == 5:
            return out.glsl(pick(("Fma", "FMix")), type_, x, y, self.leaf(type_))
        return out.op(pick(("FAdd", "FSub", "FMul")), type_, *self.dice.sample([x, y], 2))

    def digest(self, value: Value) -> Value:
        """A word that depends on the scalars of a value; of a large one, on some."""
        out, type_ = self.out, value.type
        if type_ == BOOL:
            return out.op("Select", UINT, value, out.constant(UINT, 5), out.constant(UINT, 3))
        if type_ == FLOAT:
            value = out.op("ConvertFToS", INT, value)
        if not type_.parts:
            return value if type_ == UINT else out.op("Bitcast", UINT, value)
        word = out.constant(UINT, 1)
        for i in self.dice.sample(
            range(len(type_.parts)), min(len(type_.parts), 2 + self.chance(0.5))
        ):
            word = self.mix(word, self.digest(out.op("CompositeExtract", type_.parts[i], value, i)))
        return word

    def mix(self, hashed: Value, word: Value) -> Value:
        scaled = self.out.op("IMul", UINT, hashed, self.out.constant(UINT, 0x01000193))
        return self.out.op("IAdd", UINT, scaled, word)
