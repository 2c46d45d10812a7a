"""The check of MSL must be able to fail, and no exception may excuse more than its cause.

cd scripts && python3 -m unittest lib.translations_test
"""

import subprocess
import unittest

from .msl import loss
from .untranslatable import CAUSES, known_cause
from .workspace import tool

MSL = """
void paint(texture2d<uint, access::write> image, device atomic_uint* image_atomic, threadgroup short& done)
{
}

kernel void main0(texture2d<uint, access::write> image [[texture(0)]], device atomic_uint* image_atomic [[buffer(0)]])
{
    threadgroup short done;
    paint(image, image_atomic, done);
}
"""

MODULE = """
OpCapability Shader
OpCapability Float16
OpDecorate %helper BuiltIn HelperInvocation
OpDecorate %vertex BuiltIn VertexIndex
OpDecorate %Table Restrict
%int = OpTypeInt 32 1
%0 = OpConstant %int 0
%1 = OpConstant %int 1
%2 = OpConstant %int 2
%3 = OpConstant %int 3
%minus = OpConstant %int -1
%pair = OpTypeVector %int 2
%three = OpTypeArray %pair %3
%many = OpTypeRuntimeArray %pair
%Table = OpTypeStruct %three %many
%to_table = OpTypePointer PhysicalStorageBuffer %Table
%to_int = OpTypePointer PhysicalStorageBuffer %int
%table = OpFunctionParameter %to_table
%any = OpFunctionParameter %int
%element = OpAccessChain %to_int %table %0 %3 %1
OpDemoteToHelperInvocation
"""

# For each cause: a run and an error that it excuses, and an edit that takes it out of the module.
EXCUSED = (
    ("hlsl after -Os", "array index out of range '3'", "%3 %1", "%2 %1"),
    ("vulkan-glsl after -O", "unexpected LEFT_BRACE", "Restrict", "Block"),
    (
        "essl-100 after --legalize-vulkan",
        "Unsigned integers are not supported",
        "VertexIndex",
        "Position",
    ),
    ("glsl-330 after -O", "cannot convert from 'float' to 'float16_t'", "Float16", "Int16"),
    ("msl after --legalize-metal", "spirv-cross: nullptr", "OpDemoteToHelperInvocation", ""),
)


def assemble(text: str) -> bytes:
    return subprocess.check_output([tool("spirv-as"), "-", "-o", "-"], input=text.encode())


class Msl(unittest.TestCase):
    def test_the_same_text_loses_nothing(self) -> None:
        self.assertEqual(loss(MSL, MSL), "")

    def test_each_fault_is_found(self) -> None:
        for old, new, message in (
            ("kernel ", "", "no entry point"),
            ("write> image [[", "read> image [[", "loses texture2d<uint, access::write>"),
            (", device atomic_uint* image_atomic [[buffer(0)]]", "", "loses atomic buffer"),
            ("image_atomic, done)", "done)", "has 2 of the 3 arguments"),
            ("write> image,", "read> image,", "as the texture2d<uint, access::read>"),
            ("(image, image_atomic", "(image, other_atomic", "the undeclared other_atomic"),
            ("short& done", "bool& done", "a threadgroup short as the bool"),
        ):
            with self.subTest(message):
                self.assertIn(message, loss(MSL, MSL.replace(old, new)))

    def test_a_fault_that_was_there_is_no_loss(self) -> None:
        faulty = MSL.replace("image_atomic, done)", "done)")
        self.assertEqual(loss(faulty, faulty.replace("paint", "draw")), "")


class Exceptions(unittest.TestCase):
    def test_each_needs_its_run_its_error_and_its_module(self) -> None:
        module = assemble(MODULE)
        for cause, (run, error, old, new) in zip(CAUSES, EXCUSED, strict=True):
            with self.subTest(cause.summary):
                without = assemble(MODULE.replace(old, new))
                self.assertEqual(known_cause(run, error, module, module), cause.summary)
                self.assertIsNone(known_cause(run, error, without, without))
                self.assertIsNone(known_cause(run, "syntax error", module, module))
                self.assertIsNone(known_cause("hlsl after --strip-debug", error, module, module))

    def test_only_a_constant_beyond_its_range_in_the_output_excuses(self) -> None:
        before = assemble(MODULE)
        for indices, is_excused in (
            ("%0 %any %any", False),
            ("%1 %3 %1", False),
            ("%0 %any %2", True),
            ("%1 %minus %0", True),
        ):
            with self.subTest(indices):
                after = assemble(MODULE.replace("%0 %3 %1", indices))
                cause = known_cause("hlsl after -O", "index out of range", before, after)
                self.assertEqual(cause is not None, is_excused)


if __name__ == "__main__":
    unittest.main()
