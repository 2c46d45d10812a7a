"""Features about values: those that are not known until later, and those that may be NaN."""

from .assembly import BOOL, FLOAT, UINT, Value, vector
from .program import Feature, Program


class SpecConstants(Feature):
    """Specialization constants and expressions of them. The runner tries other values too."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        out, pick = self.out, self.dice.choice
        flag = Value(
            out.declare(f"OpSpecConstant{pick((True, False))} {out.type(BOOL)}", "s"), BOOL
        )
        out.decorate(flag, "SpecId 0")
        words = []
        for number in (1, 2):  # Their defaults are often equal, and they are not.
            words.append(
                out.declare(f"OpSpecConstant {out.type(UINT)} {pick((0, 1))}", "s", number)
            )
            out.decorate(words[-1], f"SpecId {number}")
        pair = out.declare(
            f"OpSpecConstantComposite {out.type(vector(UINT, 2))} {' '.join(words)}", "s"
        )
        for _ in range(3):
            a, b = pick(words), pick([*words, str(program.constant(UINT))])
            arithmetic = pick(("IAdd", "ISub", "IMul", "BitwiseAnd", "BitwiseXor"))
            forms = (
                f"{arithmetic} {a} {b}",
                f"Select {flag} {a} {b}",
                f"CompositeExtract {pair} 1",
            )
            words.append(out.declare(f"OpSpecConstantOp {out.type(UINT)} {pick(forms)}", "s"))
        program.sources.append(lambda: Value(pick(words), UINT))


class FastMath(Feature):
    """A module that promises to have no NaN, but for the instructions that opt out."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        out = self.out
        out.require("FloatControls2", "SPV_KHR_float_controls2")
        every_flag = out.constant(UINT, 0x7000F)
        out.modes.append(
            f"OpExecutionModeId %main FPFastMathDefault {out.type(FLOAT)} {every_flag}"
        )
        program.more_statements[self.test_for_nan] = 8

    def strict(self, value: Value) -> Value:
        self.out.decorate(value, "FPFastMathMode None")
        return value

    def test_for_nan(self) -> None:
        program, out = self.program, self.out
        # The bits of 1.5 if the word is even, and of a NaN if it is odd.
        odd = program.masked(program.input_word(), 1)
        top = out.op("ShiftLeftLogical", UINT, odd, out.constant(UINT, 30))
        bits = out.op("BitwiseOr", UINT, top, out.constant(UINT, 0x3FC00000))
        value = self.strict(out.op("Bitcast", FLOAT, bits))
        for _ in range(self.dice.randint(1, 2)):
            value = self.dice.choice((self.compute, self.choose, self.compute_in_branch))(value)
        program.observe(self.strict(out.op("IsNan", BOOL, value)))

    def compute(self, value: Value) -> Value:
        opcode = self.dice.choice(("FAdd", "FSub", "FMul"))
        operands = [value, self.dice.choice((value, self.program.constant(FLOAT)))]
        return self.strict(self.out.op(opcode, FLOAT, *operands))

    def choose(self, value: Value) -> Value:
        other = self.program.constant(FLOAT)
        return self.strict(self.out.op("Select", FLOAT, self.program.condition(), value, other))

    def compute_in_branch(self, value: Value) -> Value:
        with self.program.only_if(self.program.condition()) as (header, then):
            changed = self.compute(value)
        return self.strict(self.out.op("Phi", FLOAT, changed, then, value, header))
