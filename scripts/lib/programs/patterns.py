"""Shapes that the optimizer looks for, and that unrelated random statements would seldom form."""

import random
from collections.abc import Callable

from .assembly import BOOL, INT, UINT, Assembly, Pointer, Type, Value
from .statements import Statements

ORDERS = [
    sign + relation
    for sign in "SU"
    for relation in ("LessThan", "LessThanEqual", "GreaterThan", "GreaterThanEqual")
]


class Patterns(Statements):
    def __init__(self, dice: random.Random, out: Assembly) -> None:
        super().__init__(dice, out)
        self.more_statements |= {
            self.tested_range: 1.5,
            self.counted_range: 1,
            self.twin_selections: 3,
            self.short_circuit: 2,
            self.copy_and_index: 1,
        }

    def small(self, least: int = -4, most: int = 9) -> Value:
        return self.out.constant(INT, self.dice.randint(least, most))

    def compare_with_small(self, value: Value) -> Value:
        sides = self.dice.sample([value, self.small()], 2)
        return self.out.op(self.dice.choice([*ORDERS, "IEqual", "INotEqual"]), BOOL, *sides)

    def probe(self, value: Value) -> None:
        """Observes what a wrong range would fold wrongly."""
        out = self.out
        for _ in range(2):
            moved = out.op(self.dice.choice(("IAdd", "ISub", "IMul")), INT, value, self.small())
            subject = self.dice.choice((value, value, moved))
            if self.chance(0.5):
                self.observe(self.compare_with_small(subject))
            else:
                name = self.dice.choice(("SMin", "SMax", "UMin", "UMax"))
                self.observe(out.glsl(name, INT, subject, self.small()))

    def tested_range(self) -> None:
        out = self.out
        value = out.op("ISub", INT, self.masked(self.any(UINT, 1), 15), self.small(0, 6))
        condition = self.compare_with_small(value)
        if self.chance(0.5):
            join = self.dice.choice(("LogicalAnd", "LogicalOr"))
            condition = out.op(join, BOOL, condition, self.compare_with_small(value))
        with self.only_if(condition):
            self.probe(value)
        self.probe(value)

    def counted_range(self) -> None:
        """A counter with any start, step and test. A second one ends the loop if that does not."""
        out = self.out
        counter, trips = self.local(INT), self.local(INT)
        header, body, step, done = (out.fresh(s) for s in ("header", "body", "step", "done"))
        out.emit("Store", counter, self.small())
        out.emit("Store", trips, out.constant(INT, 0))
        out.end("Branch", header)
        out.begin(header)
        value = out.op("Load", INT, counter)
        opcode = self.dice.choice(("IAdd", "IAdd", "ISub", "IMul", "ShiftRightArithmetic"))
        following = out.op(opcode, INT, value, self.small(-2 if opcode[0] == "I" else 0, 3))
        goes_on = self.compare_with_small(self.dice.choice((value, following)))
        out.emit("LoopMerge", done, step, "None")
        out.end("BranchConditional", goes_on, body, done)
        out.begin(body)
        self.probe(value)
        out.end("Branch", step)
        out.begin(step)
        out.emit("Store", counter, following)
        made = out.op("IAdd", INT, out.op("Load", INT, trips), out.constant(INT, 1))
        out.emit("Store", trips, made)
        is_early = out.op("SLessThan", BOOL, made, out.constant(INT, 6))
        out.end("BranchConditional", is_early, header, done)
        out.begin(done)
        self.probe(value)

    def choose(self, condition: Value, arms: list[Callable[[], Value]], skipped: Value) -> Value:
        """A selection with one or two arms, and the phi of what they give."""
        out, merge = self.out, self.out.fresh("join")
        labels = [out.fresh("arm") for _ in arms]
        out.emit("SelectionMerge", merge, "None")
        header = out.end("BranchConditional", condition, *[*labels, merge][:2])
        incoming: list[object] = [] if len(arms) == 2 else [skipped, header]
        for label, arm in zip(labels, arms, strict=True):
            out.begin(label)
            with self.scope():
                incoming += [arm(), out.end("Branch", merge)]
        out.begin(merge)
        return out.op("Phi", skipped.type, *incoming)

    def twin_selections(self) -> None:
        """Two on one condition. Their arms often compute the same, and sometimes have effects."""
        out, condition, seed = self.out, self.condition(), self.any(UINT, 1)
        divisor = out.op("BitwiseOr", UINT, self.any(UINT, 1), out.constant(UINT, 1))
        latest = seed

        def arm() -> Value:
            value = self.mix(self.dice.choice((seed, seed, seed, latest)), divisor)
            if self.chance(0.3):
                self.assign()
            return out.op("UDiv", UINT, value, divisor) if self.chance(0.8) else value

        for _ in range(self.dice.randint(2, 3)):
            earlier = latest
            latest = self.choose(condition, [arm] * self.dice.randint(1, 2), seed)
            if self.chance(0.3):
                self.observe(latest)
        self.observe(self.mix(earlier, latest))

    def short_circuit(self) -> None:
        condition = self.condition()
        for _ in range(self.dice.randint(1, 2)):
            skipped = condition if self.chance(0.6) else self.constant(BOOL)
            condition = self.choose(condition, [self.condition_with_effect], skipped)
        with self.only_if(condition):
            self.sequence(self.dice.randint(1, 2))
            if self.chance(0.2):
                self.jump()

    def condition_with_effect(self) -> Value:
        self.observe_something()
        return self.condition()

    def copy_and_index(self) -> None:
        """A copy of a buffer's words, which may be overwritten before the copy is read."""
        out = self.out
        buffers = [v for v in self.variables if v.storage == "StorageBuffer"]
        places = [(v, i) for v in buffers for i, part in enumerate(v.type.parts) if part.kind == "array" and part.parts[:2] == (UINT, UINT)]
        if not places:
            return
        root, member = self.dice.choice(places)

        def word(index: int) -> Pointer:
            return out.chain(root, UINT, [out.constant(INT, member), out.constant(INT, index)])

        copy = self.local(Type("array", (UINT, UINT)))
        parts = [out.op("Load", UINT, word(i)) for i in range(len(copy.type.parts))]
        out.emit("Store", copy, out.op("CompositeConstruct", copy.type, *parts))
        if self.chance(0.4):
            out.emit("Store", word(0), self.any(UINT, 1))
        self.observe(out.op("Load", UINT, out.chain(copy, UINT, [self.masked(self.any(UINT, 1), 1)])))
