"""Shapes that the optimizer looks for, and that unrelated random statements would seldom form."""

import random

from .assembly import BOOL, INT, UINT, Assembly, Value
from .statements import Statements

ORDERS = [
    sign + relation
    for sign in "SU"
    for relation in ("LessThan", "LessThanEqual", "GreaterThan", "GreaterThanEqual")
]


class Patterns(Statements):
    def __init__(self, dice: random.Random, out: Assembly) -> None:
        super().__init__(dice, out)
        self.more_statements |= {self.tested_range: 1.5, self.counted_range: 1}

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
