"""Features that run several invocations, each of which writes only results of its own.

What an operation across invocations yields depends on which of them execute it together. So either
all take the same path, or the module asks for maximal reconvergence. Even then, invocations may
stay apart within a case of a switch that has several labels.
"""

from .assembly import BOOL, FLOAT, UINT, Pointer, Value, vector
from .program import Feature, Program

LANES = 8
SUBGROUP = 3  # the scope
REDUCTIONS = ("IAdd", "IMul", "UMin", "UMax", "BitwiseAnd", "BitwiseOr", "BitwiseXor")
DERIVATIVES = ("DPdxFine", "DPdyFine", "DPdxCoarse", "DPdyCoarse", "FwidthFine")


class Invocations(Feature):
    def __init__(self, program: Program, is_maximal: bool) -> None:
        super().__init__(program)
        program.is_alone = False
        mode, extension = (
            ("MaximallyReconverges", "maximal_reconvergence")
            if is_maximal
            else ("SubgroupUniformControlFlow", "subgroup_uniform_control_flow")
        )
        self.out.require(f"SPV_KHR_{extension}")
        self.out.modes.append(f"OpExecutionMode %main {mode}KHR")
        program.more_statements[program.filter] = 8

    def observe_together(self, opcode: str, value: Value) -> None:
        """Outside a switch, the operation that made `value` must stay outside."""
        if self.program.switches:
            self.program.observe(value)
        else:
            self.program.converges = True
            self.program.claim(f"converged Op{opcode}", value=value)


class Subgroups(Invocations):
    """Subgroup operations, and values that are uniform only under their guard."""

    def __init__(self, program: Program) -> None:
        self.diverges = program.chance(0.5)
        super().__init__(program, is_maximal=self.diverges)
        self.out.require("GroupNonUniformArithmetic", "GroupNonUniformBallot")
        self.out.local_size = LANES
        self.index = program.add_global(UINT, "Input")
        self.out.decorate(self.index, "BuiltIn LocalInvocationIndex")
        self.lane: Value = self.index  # loaded by each function
        self.reductions = self.dice.sample(REDUCTIONS, 2)
        program.result_slot = self.result_slot
        program.more_statements.update({self.reduce: 14, self.single_out: 5})

    def enter(self, function: str) -> None:
        self.lane = self.out.op("Load", UINT, self.index)
        if self.diverges:
            self.program.skew = self.lane

    def result_slot(self) -> Pointer:
        row = self.out.constant(UINT, self.dice.choice((0, LANES)))
        slot = self.out.op("IAdd", UINT, self.lane, row)
        return self.program.element(self.program.results[0], slot)

    def reduce(self) -> None:
        program, out = self.program, self.out
        if self.diverges and program.switches:
            return
        word = self.lane if program.chance(0.5) else program.mix(program.any(UINT, 1), self.lane)
        opcode = "GroupNonUniform" + self.dice.choice(self.reductions)
        operation = self.dice.choice(("Reduce", "Reduce", "InclusiveScan", "ExclusiveScan"))
        result = out.op(opcode, UINT, out.constant(UINT, SUBGROUP), operation, word)
        self.observe_together(opcode, result)

    def single_out(self) -> None:
        """Whatever one invocation computes by itself is uniform. The atomic marks the guard."""
        program, out = self.program, self.out
        opcode, number = self.dice.choice(("IAdd", "IMul")), self.dice.randint(9, 12)
        if program.chance(0.3):
            program.observe(out.op(opcode, UINT, self.lane, out.constant(UINT, number)))
        chosen = program.masked(program.any(UINT, 0), LANES - 1) if not self.diverges else None
        chosen = chosen or out.constant(UINT, self.dice.randrange(LANES))
        with program.only_if(out.op("IEqual", BOOL, self.lane, chosen)):
            value = out.op(opcode, UINT, self.lane, out.constant(UINT, number))
            out.decorate(value, "Uniform")
            workgroup, relaxed = out.constant(UINT, 2), out.constant(UINT, 0)
            out.op("AtomicIAdd", UINT, self.result_slot(), workgroup, relaxed, value)


class Fragments(Invocations):
    """A fragment shader with derivatives, whose only branches that diverge demote or add to a sum.

    That sum is what helper invocations contribute to their neighbours' derivatives.
    """

    def __init__(self, program: Program) -> None:
        super().__init__(program, is_maximal=True)
        out = self.out
        out.stage = "Fragment"
        out.require("DerivativeControl", "DemoteToHelperInvocation")
        out.require("SPV_EXT_demote_to_helper_invocation")
        self.position = program.add_global(vector(FLOAT, 4), "Input")
        out.decorate(self.position, "BuiltIn FragCoord")
        self.color = program.add_global(vector(UINT, 4), "Output")
        out.decorate(self.color, "Location 0")
        self.sum = program.add_global(FLOAT, "Private", out.constant(FLOAT, 0))
        self.derivatives = self.dice.sample(DERIVATIVES, 2)
        self.pixel: list[Value] = []  # x and y, loaded by each function
        program.result_slot = lambda: out.chain(
            self.color, UINT, [out.constant(UINT, self.dice.randrange(4))]
        )
        program.more_statements.update({self.differentiate: 16, self.add: 4, self.demote: 3})

    def enter(self, function: str) -> None:
        out = self.out
        position = out.op("Load", self.position.type, self.position)
        axes = [out.op("CompositeExtract", FLOAT, position, axis) for axis in range(2)]
        self.pixel = [out.glsl("Floor", FLOAT, axis) for axis in axes]
        if function == "%main":
            out.emit("Store", self.color, out.constant(self.color.type, 1))

    def differentiate(self) -> None:
        program, out = self.program, self.out
        operand = out.op("FMul", FLOAT, *self.pixel)
        if program.chance(0.3):
            operand = out.op("FAdd", FLOAT, operand, out.op("Load", FLOAT, self.sum))
        opcode = self.dice.choice(self.derivatives)
        self.observe_together(opcode, out.op(opcode, FLOAT, operand))

    def at_some_pixels(self) -> Value:
        """At a quarter of the rows or columns; never at the first, so that some pixel is shaded."""
        out = self.out
        axis = out.op("ConvertFToU", UINT, self.dice.choice(self.pixel))
        wanted = out.constant(UINT, self.dice.randint(1, 3))
        return out.op("IEqual", BOOL, self.program.masked(axis, 3), wanted)

    def add(self) -> None:
        program, out = self.program, self.out
        term = program.any(FLOAT, 1)
        is_helper = program.chance(0.5)
        with program.only_if(
            out.op("IsHelperInvocationEXT", BOOL) if is_helper else self.at_some_pixels()
        ):
            total = out.op("FAdd", FLOAT, out.op("Load", FLOAT, self.sum), term)
            out.emit("Store", self.sum, program.bounded(total))

    def demote(self) -> None:
        with self.program.only_if(self.at_some_pixels()):
            self.out.emit("DemoteToHelperInvocation")
