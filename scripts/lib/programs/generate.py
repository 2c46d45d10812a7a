"""Makes the program of a seed, with a few features that go together."""

from .debug_info import DebugInfo
from .invocations import Fragments, Subgroups
from .memory import (
    Halves,
    Images,
    Matrices,
    MemoryModel,
    NarrowIntegers,
    Qualifiers,
    SubgroupScope,
    WorkgroupBlocks,
)
from .program import Feature, Program
from .values import FastMath, SpecConstants

Kinds = list[type[Feature]]

READ_ONLY: Kinds = [Images, SpecConstants, FastMath, DebugInfo]
WRITING: Kinds = [Matrices, NarrowIntegers, Halves, WorkgroupBlocks, SubgroupScope]


def generate(seed: int) -> Program:
    program = Program(seed)
    dice = program.dice
    kinds: Kinds = []
    if program.chance(0.3):
        kinds += [dice.choice((Subgroups, Fragments)), *dice.sample(READ_ONLY, dice.randint(0, 1))]
    else:
        # Vulkan's memory model forbids the decorations.
        coherence: Kinds = [Qualifiers, Qualifiers, MemoryModel]
        kinds += dice.sample(coherence, dice.randint(0, 1))
        kinds += dice.sample(READ_ONLY + WRITING, dice.randint(0, 2))
    program.features = [kind(program) for kind in kinds]
    program.build()
    return program
