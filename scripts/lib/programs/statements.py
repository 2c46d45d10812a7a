"""Random statements and structured control flow. Every loop has a small bound."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from .assembly import BOOL, INT, PHYSICAL, UINT, Assembly, Pointer, Type, Value
from .expressions import Expressions

MAX_NESTING = 4
Weights = dict[Callable[[], None], float]


@dataclass(frozen=True)
class Callee:
    id: str
    result: Type | None
    parameters: list[Value]
    inlined_size: int
    converges: bool


class Statements(Expressions):
    def __init__(self, dice: random.Random, out: Assembly) -> None:
        super().__init__(dice, out)
        self.results: list[Pointer] = []
        self.callees: list[Callee] = []
        self.result_type: Type | None = None
        self.declarations: list[str] = []  # of the current function's variables
        self.exits: list[str] = []  # the labels that a break or continue may name
        self.budget = 0  # instructions, counting what calls will inline
        self.nesting = 0
        self.switches = 0  # how many are around the open block
        self.converges = False  # the current function has code that must not run in a switch
        self.more_statements: Weights = {}
        self.searched: list[Pointer] = []  # for `search`, besides the variables
        self.fixed_arguments: dict[Value, Value] = {}  # by parameter
        self.atomic_scope = 2  # Workgroup
        self.result_slot: Callable[[], Pointer] = lambda: self.element(
            self.results[0], out.constant(UINT, dice.randrange(16))
        )

    def begin_statement(self) -> None:
        """A place for debug information."""

    def local(self, type_: Type, initializer: Value | None = None) -> Pointer:
        variable = Pointer(self.out.fresh("local"), type_)
        pointer_type = self.out.pointer_type(type_, "Function")
        self.declarations.append(
            f"{variable} = OpVariable {pointer_type} Function {initializer or ''}"
        )
        return variable

    @contextmanager
    def scope(self, exits: list[str] | None = None) -> Iterator[None]:
        """Forgets what a nested region defines, since it need not dominate what follows."""
        saved = self.values, self.variables, self.exits
        self.values, self.variables = list(self.values), list(self.variables)
        self.exits = self.exits if exits is None else exits
        self.nesting += 1
        yield
        self.nesting -= 1
        self.values, self.variables, self.exits = saved

    @contextmanager
    def only_if(self, condition: Value) -> Iterator[tuple[str | None, str]]:
        """A selection with no else. Yields the labels of its header and of its body."""
        out = self.out
        then, merge = out.fresh("then"), out.fresh("merge")
        out.emit("SelectionMerge", merge, "None")
        header = out.end("BranchConditional", condition, then, merge)
        out.begin(then)
        with self.scope():
            yield header, then
        out.end("Branch", merge)
        out.begin(merge)

    def observe(self, value: Value) -> None:
        slot = self.result_slot()
        word = self.digest(value)
        self.out.emit("Store", slot, self.mix(self.out.op("Load", UINT, slot), word))

    def some_type(self) -> Type:
        return self.part_type(self.dice.choice(self.variables).type)

    def observe_something(self) -> None:
        self.observe(self.any(self.some_type(), 1))

    def assign(self) -> None:
        root = self.dice.choice(self.variables)
        type_ = self.part_type(root.type)
        others = [other for other in self.variables if other != root and other.type.holds(type_)]
        others = [other for other in others if PHYSICAL not in (other.storage, root.storage)]
        if others and self.chance(0.1):
            source = self.place(self.dice.choice(others), type_)
            self.out.emit("CopyMemory", self.place(root, type_), source)
        else:
            self.out.emit(
                "Store", self.place(root, type_), self.any(type_, self.dice.randint(1, 3))
            )

    def declare(self) -> None:
        """A variable that is assigned where it comes into scope, as in a loop's body."""
        value = self.any(self.some_type(), 1)
        self.variables.append(self.local(value.type))
        self.out.emit("Store", self.variables[-1], value)

    def synchronize(self) -> None:
        out = self.out
        shared = [
            v
            for v in self.variables
            if v.storage in ("StorageBuffer", "Workgroup") and v.type.holds(UINT)
        ]
        workgroup, relaxed = out.constant(UINT, 2), out.constant(UINT, 0)
        if out.stage == "GLCompute" and self.chance(0.3):
            out.emit("MemoryBarrier", workgroup, out.constant(UINT, 0x148))
        elif shared:
            place = self.place(self.dice.choice(shared), UINT)
            opcode = self.dice.choice(("AtomicIAdd", "AtomicExchange", "AtomicXor"))
            scope = out.constant(UINT, self.atomic_scope)
            self.values.append(out.op(opcode, UINT, place, scope, relaxed, self.any(UINT, 1)))

    def argument(self, parameter: Value, taken: list[Value]) -> Value:
        """Pointer arguments are distinct whole variables, so they do not alias."""
        if parameter in self.fixed_arguments:
            return self.fixed_arguments[parameter]
        if not isinstance(parameter, Pointer):
            return self.any(parameter.type, 1)
        fitting = [
            v
            for v in self.variables
            if v.storage == "Function" and v.type == parameter.type and v not in taken
        ]
        if fitting and self.chance(0.7):
            return self.dice.choice(fitting)
        value = self.any(parameter.type, 1)
        self.variables.append(self.local(parameter.type))
        self.out.emit("Store", self.variables[-1], value)
        return self.variables[-1]

    def call(self, callee: Callee | None = None) -> None:
        allowed = [callee for callee in self.callees if not (callee.converges and self.switches)]
        affordable = [callee for callee in allowed if callee.inlined_size <= 2 * self.budget]
        if not callee and not affordable:
            return
        callee = callee or self.dice.choice(affordable)
        self.budget -= callee.inlined_size // 2
        self.converges |= callee.converges
        arguments: list[Value] = []
        for parameter in callee.parameters:
            arguments.append(self.argument(parameter, arguments))
        if callee.result:
            self.values.append(self.out.op("FunctionCall", callee.result, callee.id, *arguments))
            if self.chance(0.6):
                self.observe(self.values[-1])
        else:
            call = " ".join(map(str, [callee.id, *arguments]))
            self.out.code.append(f"{self.out.fresh()} = OpFunctionCall %void {call}")

    def leave(self) -> None:
        if self.result_type:
            self.out.end("ReturnValue", self.any(self.result_type, 1))
        else:
            self.out.end("Return")

    def jump(self) -> None:
        if not self.out.block:
            return
        if self.exits and self.chance(0.7):
            self.out.end("Branch", self.dice.choice(self.exits))
        else:
            self.leave()

    def condition(self) -> Value:
        """Mostly one that goes both ways."""
        if self.chance(0.4):
            return self.any(BOOL)
        bits = self.masked(self.any(UINT, 1), self.dice.choice((1, 2, 3)))
        return self.out.op("IEqual", BOOL, bits, self.out.constant(UINT, 0))

    def region(self, label: str, next_label: str, yields: Type | None = None) -> list[object]:
        """Statements that may end in a jump. Returns the operands for a phi at `next_label`."""
        self.out.begin(label)
        with self.scope():
            self.sequence(self.dice.randint(0, 3))
            if self.chance(0.25):
                self.jump()
            value = self.any(yields, 1) if yields and self.out.block else None
            last = self.out.end("Branch", next_label)
        return [value, last] if last else []

    def selection(self) -> None:
        out = self.out
        then, otherwise, merge = out.fresh("then"), out.fresh("else"), out.fresh("merge")
        yields = self.some_type() if self.chance(0.3) else None
        condition, has_else = self.condition(), self.chance(0.5)
        skipped = self.any(yields, 1) if yields and not has_else else None
        out.emit(
            "SelectionMerge", merge, self.dice.choice(("None", "None", "Flatten", "DontFlatten"))
        )
        header = out.end("BranchConditional", condition, then, otherwise if has_else else merge)
        incoming = self.region(then, merge, yields)
        incoming += self.region(otherwise, merge, yields) if has_else else [skipped, header]
        out.begin(merge)
        if not incoming:
            out.end("Unreachable")
        elif yields:
            self.observe(out.op("Phi", yields, *incoming))

    def guarded_variable(self) -> None:
        """A variable that is undefined on a path where it is not read."""
        out, condition, variable = self.out, self.condition(), self.local(self.some_type())
        for is_read in (False, True):
            with self.only_if(condition):
                if is_read:
                    self.observe(out.op("Load", variable.type, variable))
                else:
                    out.emit("Store", variable, self.any(variable.type, 1))

    def switch(self) -> None:
        out, merge = self.out, self.out.fresh("merge")
        labels = [out.fresh("case") for _ in range(self.dice.randint(1, 4))]
        default = labels[-1] if self.chance(0.6) else merge
        selector = self.masked(self.any(UINT, 1), 7) if self.chance(0.9) else self.index(8)
        numbers = self.dice.sample(range(8), 8)
        cases = [
            f"{numbers.pop()} {label}" for label in labels for _ in range(1 + self.chance(0.4))
        ]
        out.emit("SelectionMerge", merge, "None")
        out.end("Switch", selector, default, *cases)
        loop_exits = [label for label in self.exits if not label.startswith("%merge")]
        self.switches += 1
        with self.scope([*loop_exits, merge]):
            for label, following in zip(labels, [*labels[1:], merge], strict=True):
                self.region(label, following if self.chance(0.3) else merge)
        self.switches -= 1
        out.begin(merge)

    def filter(self) -> None:
        """A switch whose one case has most of the labels, and whose default returns."""
        out = self.out
        case, default, merge = out.fresh("case"), out.fresh("default"), out.fresh("merge")
        selector = self.masked(self.any(UINT, 1), 7)
        numbers = self.dice.sample(range(8), self.dice.randint(6, 8))
        out.emit("SelectionMerge", merge, "None")
        out.end("Switch", selector, default, *(f"{number} {case}" for number in numbers))
        self.switches += 1
        with self.scope([merge]):
            self.region(case, merge)
        out.begin(default)
        with self.scope():
            self.leave()
        self.switches -= 1
        out.begin(merge)

    def search(self) -> None:
        """Looks for an element, returns if there is none, and goes on to use the one it found."""
        out, root = self.out, self.dice.choice(self.variables + 4 * self.searched)
        counter, following = Value(out.fresh(), UINT), out.fresh()
        type_, length = root.type, 0
        indices: list[Value] = []
        while type_.parts and (type_.laid_out or not length or self.chance(0.6)):
            step = self.dice.randrange(len(type_.parts))
            if length or type_.kind == "struct":
                indices.append(out.constant(INT, step))
            else:
                indices.append(counter)
                length = len(type_.parts)
            type_ = type_.parts[step]
        if not length:
            return
        key, zero = self.any(UINT, 1), out.constant(UINT, 0)
        header, test, missed, body, onward, done = (
            out.fresh(stem) for stem in ("header", "test", "missed", "body", "step", "done")
        )
        entry = out.end("Branch", header)
        out.begin(header)
        out.code.append(f"{counter} = OpPhi {out.type(UINT)} {zero} {entry} {following} {onward}")
        out.emit("LoopMerge", done, onward, self.dice.choice(("None", "DontUnroll")))
        out.end("Branch", test)

        out.begin(test)
        is_at_end = out.op("IEqual", BOOL, counter, out.constant(UINT, length))
        out.emit("SelectionMerge", body, "None")
        out.end("BranchConditional", is_at_end, missed, body)
        out.begin(missed)
        with self.scope():
            self.leave()

        out.begin(body)
        place = out.chain(root, type_, indices)
        hashed = self.mix(key, self.digest(out.op("Load", type_, place)))
        is_found = out.op("INotEqual", BOOL, self.masked(hashed, 3), zero)
        out.end("BranchConditional", is_found, done, onward)
        out.begin(onward)
        out.code.append(f"{following} = OpIAdd {out.type(UINT)} {counter} {out.constant(UINT, 1)}")
        out.end("Branch", header)

        out.begin(done)
        place = place if self.chance(0.5) else out.chain(root, type_, indices)
        out.emit("Store", place, self.any(type_, 1))
        self.observe(counter)

    def loop(self, trips: Value | None = None) -> None:
        """Counts in a phi or a variable, and tests in the header, the body or the continue block."""
        out = self.out
        header, body, step, done = (out.fresh(s) for s in ("header", "body", "step", "done"))
        is_given, one = trips is not None, out.constant(UINT, 1)
        if not trips:
            known = out.constant(UINT, self.dice.choice((0, 1, 1, 2, 3, 4)))
            trips = known if self.chance(0.6) else self.masked(self.any(UINT, 1), 3)
        variable = self.local(UINT) if self.chance(0.6) else None
        tests_in = self.dice.choice((header, body, step))
        if variable:
            out.emit("Store", variable, out.constant(UINT, 0))
        entry, following = out.end("Branch", header), out.fresh()

        out.begin(header)
        if variable:
            counter = out.op("Load", UINT, variable)
        else:
            counter = out.op("Phi", UINT, out.constant(UINT, 0), entry, following, step)
        self.values.append(counter)
        goes_on = out.op("ULessThan", BOOL, counter, trips)
        out.emit("LoopMerge", done, step, self.dice.choice(("None", "Unroll", "DontUnroll")))
        if tests_in == body:
            out.end("Branch", body)
            out.begin(body)
            body = out.fresh("body")
        if tests_in == step:
            out.end("Branch", body)
        else:
            out.end("BranchConditional", goes_on, body, done)

        out.begin(body)
        with self.scope([done, step]):
            self.sequence(99 if is_given else self.dice.randint(1, 4))
            if not is_given and self.chance(0.1):
                self.jump()
        out.end("Branch", step)

        out.begin(step)
        with self.scope():
            if self.chance(0.3):
                self.assign()
        out.code.append(f"{following} = OpIAdd {out.type(UINT)} {counter} {one}")
        if variable:
            out.emit("Store", variable, following)
        if tests_in == step:
            out.end("BranchConditional", out.op("ULessThan", BOOL, following, trips), header, done)
        else:
            out.end("Branch", header)
        out.begin(done)

    def sequence(self, count: int) -> None:
        simple: Weights = {
            self.assign: 12,
            self.observe_something: 5,
            self.declare: 2,
            self.call: 5,
            self.synchronize: 1,
        }
        nested: Weights = {
            self.selection: 6,
            self.loop: 3,
            self.switch: 2,
            self.filter: 0.5,
            self.search: 8 if self.searched else 1,
            self.guarded_variable: 0.15,
        }
        weights = {**simple, **nested, **self.more_statements}
        if self.nesting >= MAX_NESTING:
            weights = simple
        for _ in range(count):
            if self.budget <= 0 or not self.out.block:
                return
            budget, start = self.budget, len(self.out.code)
            self.begin_statement()
            self.dice.choices(list(weights), list(weights.values()))[0]()
            self.budget = min(self.budget, budget - (len(self.out.code) - start))
