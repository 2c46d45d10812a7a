"""Programs that do what SPIR-V leaves undefined, for --legalize-untrusted to define."""

from .assembly import FLOAT, INT, UINT, Type, Value, vector
from .program import Feature, Program
from .values import FastMath, SpecConstants

SHIFTS = ("ShiftLeftLogical", "ShiftRightLogical", "ShiftRightArithmetic")
UNDEFINED_LANE = 0xFFFFFFFF


class Reckless(Program):
    """Indices, divisors, shifts and bit fields are left unchecked, and variables unset."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.more_statements[self.unset_variable] = 4
        self.more_statements[self.observe_arithmetic] = 8
        kinds: list[type[Feature]] = [SpecConstants, FastMath]
        self.features = [kind(self) for kind in self.dice.sample(kinds, self.dice.randint(0, 1))]

    def around(self, type_: Type, count: int) -> Value:
        """A number that is sometimes within 0 to `count`, and often just outside."""
        if self.chance(0.3):  # The validator rejects a constant index that is negative.
            return self.out.op("CopyObject", type_, self.any(type_, 0))
        near = self.masked(self.any(type_, 0), 2 ** (2 * count).bit_length() - 1)
        return self.out.op("ISub", type_, near, self.out.constant(type_, count // 2))

    def index(self, count: int) -> Value:
        if self.chance(0.6):
            return super().index(count)
        return self.around(self.dice.choice((UINT, INT)), count)

    def leaf(self, type_: Type) -> Value:
        if self.chance(0.04):
            return Value(self.out.declare(f"OpUndef {self.out.type(type_)}", "undef"), type_)
        return super().leaf(type_)

    def composite(self, type_: Type, depth: int) -> Value:
        if type_.kind != "vector" or self.chance(0.8):
            return super().composite(type_, depth)
        side = self.any(type_, depth)
        lanes = self.dice.choices([*range(type_.lanes), UNDEFINED_LANE], k=type_.lanes)
        return self.out.op("VectorShuffle", type_, side, side, *lanes)

    def division(self, dividend: Value, depth: int) -> Value:
        type_ = dividend.type
        opcodes = ("UDiv", "UMod") if type_.scalar == UINT else ("SDiv", "SRem", "SMod")
        if self.chance(0.3):  # 0 or the least integer
            dividend = self.out.op(SHIFTS[0], type_, dividend, self.out.constant(type_, 31))
        return self.out.op(self.dice.choice(opcodes), type_, dividend, self.around(type_, 2))

    def integer(self, type_: Type, depth: int) -> Value:
        return self.unchecked(type_, depth) if self.chance(0.3) else super().integer(type_, depth)

    def unchecked(self, type_: Type, depth: int) -> Value:
        out, pick, form = self.out, self.dice.choice, self.dice.randrange(6)
        if form == 0:  # A power of two keeps the product exact.
            scale = out.constant(type_.of(FLOAT), 2 ** pick((0, 28, 29, 30)))
            large = out.op("FMul", scale.type, self.any(scale.type, depth), scale)
            return out.op("ConvertFToU" if type_.scalar == UINT else "ConvertFToS", type_, large)
        x = self.any(type_, depth)
        if form == 1:
            return out.op(pick(SHIFTS), type_, x, self.around(type_, 32))
        if form == 2:
            field = [self.around(UINT, 16) for _ in "ab"]
            if self.chance(0.4):
                return out.op("BitFieldInsert", type_, x, self.any(type_, depth), *field)
            return out.op(pick(("BitFieldUExtract", "BitFieldSExtract")), type_, x, *field)
        if form == 3:
            return out.glsl(pick(("UClamp", "SClamp")), type_, x, *(self.leaf(type_) for _ in "ab"))
        return self.division(x, depth)

    def observe_arithmetic(self) -> None:
        scalar = self.dice.choice((UINT, INT))
        self.observe(self.unchecked(vector(scalar, self.dice.choice((1, 1, 2, 3))), 1))

    def unset_variable(self) -> None:
        variable = self.local(self.some_type())
        self.variables.append(variable)
        with self.only_if(self.condition()):
            self.out.emit("Store", variable, self.any(variable.type, 1))
        self.observe(self.out.op("Load", variable.type, variable))

    def add_main(self) -> None:
        self.uninitialized.clear()  # which it would set
        super().add_main()


def generate_reckless(seed: int) -> Program:
    program = Reckless(seed)
    program.build()
    return program
