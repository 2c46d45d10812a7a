"""Each property must be able to fail.

cd scripts && python3 -m unittest lib.programs.properties_test
"""

import unittest

from .generate import generate
from .properties import Claim, violations

MODULE = """
OpCapability GroupNonUniform
OpMemberDecorate %Block 0 Volatile
OpMemberDecorate %Block 1 RowMajor
OpDecorate %own Uniform
OpDecorate %nan FPFastMathMode None
OpDecorate %sum FPFastMathMode None
OpDecorate %test FPFastMathMode None
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%column = OpTypeVector %float 2
%matrix = OpTypeMatrix %column 2
%Block = OpTypeStruct %uint %matrix
%to_block = OpTypePointer PhysicalStorageBuffer %Block
%to_word = OpTypePointer PhysicalStorageBuffer %uint
%to_column = OpTypePointer PhysicalStorageBuffer %column
%0 = OpConstant %uint 0
%1 = OpConstant %uint 1
%3 = OpConstant %uint 3
%mark = OpConstant %uint 77
%block = OpFunctionParameter %to_block
%entry = OpLabel
%port = OpAccessChain %to_word %block %0
%first = OpAccessChain %to_column %block %1 %0
%word = OpLoad %uint %port
%marked = OpIAdd %uint %word %mark
%nan = OpBitcast %float %word
%sum = OpFAdd %float %nan %nan
%test = OpIsNan %bool %sum
OpSelectionMerge %merge None
OpSwitch %word %merge 0 %case 1 %case
%case = OpLabel
%own = OpIAdd %uint %word %1
%old = OpAtomicIAdd %uint %port %3 %0 %own
OpBranch %merge
%merge = OpLabel
%slope = OpDPdx %float %sum
OpReturn
"""
CLAIMS = [Claim(77, "Volatile OpLoad", 1), Claim(77, "converged OpDPdx", 0)]


def without(start: str) -> str:
    return "\n".join(line for line in MODULE.splitlines() if not line.startswith(start))


def moved(id_: str, block: str) -> str:
    line = next(line for line in MODULE.splitlines() if line.startswith(f"{id_} ="))
    return without(line).replace(f"{block} = OpLabel", f"{block} = OpLabel\n{line}")


def chosen(type_: str, pointer: str) -> str:
    return MODULE.replace("OpReturn", f"%either = OpSelect {type_} %test {pointer} {pointer}")


class Properties(unittest.TestCase):
    def test_untouched_modules_have_them(self) -> None:
        self.assertEqual(violations(MODULE, CLAIMS), [])
        for program in map(generate, range(100)):
            self.assertEqual(violations(program.out.text(), program.claims), [])

    def test_a_claim_goes_with_its_mark(self) -> None:
        self.assertEqual(violations(without("%marked").replace("Volatile", "Flat"), CLAIMS), [])

    def test_each_notices_its_damage(self) -> None:
        damaged = {
            "too few of Volatile OpLoad": without("OpMemberDecorate %Block 0"),
            "too few of converged OpDPdx": moved("%slope", "%case"),
            "an address loses Volatile": chosen("%to_word", "%port"),
            "an address loses RowMajor": chosen("%to_column", "%first"),
            "a Uniform value left its guard": moved("%own", "%entry"),
            "a NaN passes through fast math": without("OpDecorate %sum"),
            "Subgroup scope lacks its capability": without("OpCapability"),
        }
        for kind, text in damaged.items():
            with self.subTest(kind):
                self.assertEqual([v.partition(":")[0] for v in violations(text, CLAIMS)], [kind])
