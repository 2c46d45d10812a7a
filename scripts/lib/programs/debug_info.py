"""Debug information, which must not change what a program computes or make it invalid."""

from .assembly import UINT, Pointer
from .program import Feature, Program


class DebugInfo(Feature):
    """Lines, scopes and declared variables, in one of the two instruction sets.

    The sets differ little, but the older one takes literals where the newer takes constants, and
    Vulkan drivers need not accept it.
    """

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        out = self.out
        self.is_non_semantic = program.chance(0.5)
        if self.is_non_semantic:
            out.require("SPV_KHR_non_semantic_info")
        program.is_runnable &= self.is_non_semantic
        name = (
            "NonSemantic.Shader.DebugInfo.100" if self.is_non_semantic else "OpenCL.DebugInfo.100"
        )
        out.imports.append(f'%debug = OpExtInstImport "{name}"')
        out.strings += ['%file = OpString "program.hlsl"', '%name = OpString "name"']
        self.line = 1
        self.scope = ""
        self.flags = self.number(3, "FlagIsPublic")
        self.source = self.describe("Source %file")
        versions = f"{self.number(1)} {self.number(4)}"
        self.unit = self.describe(
            f"CompilationUnit {versions} {self.source} {self.number(5, 'HLSL')}"
        )
        basic = f"TypeBasic %name {out.constant(UINT, 32)} {self.number(6, 'Unsigned')}"
        self.word = self.describe(f"{basic} {self.flags}" if self.is_non_semantic else basic)
        self.signature = self.describe(f"TypeFunction {self.flags} %void")
        self.expression = self.describe("Expression")

    def number(self, value: int, name: str = "") -> str:
        return str(self.out.constant(UINT, value) if self.is_non_semantic else name or value)

    def describe(self, text: str) -> str:
        return self.out.declare(f"OpExtInst %void %debug Debug{text}", "debug")

    def note(self, text: str) -> None:
        self.out.code.append(f"{self.out.fresh()} = OpExtInst %void %debug Debug{text}")

    def position(self) -> str:
        self.line += 1
        return f"{self.source} {self.number(self.line)} {self.number(1)}"

    def enter(self, function: str) -> None:
        text = f"Function %name {self.signature} {self.position()} {self.unit} %name {self.flags}"
        definition = "" if self.is_non_semantic else function
        self.scope = self.describe(f"{text} {self.number(self.line)} {definition}")
        self.note(f"Scope {self.scope}")
        if self.is_non_semantic:
            self.note(f"FunctionDefinition {self.scope} {function}")

    def begin_statement(self) -> None:
        self.line += 1
        is_block = self.program.chance(0.3)
        block = self.describe(f"LexicalBlock {self.position()} {self.scope}") if is_block else ""
        self.note(f"Scope {block or self.scope}")
        if self.is_non_semantic:
            self.note(f"Line {self.source} {' '.join([self.number(self.line)] * 4)}")
        else:
            self.out.emit("Line", "%file", self.line, 1)

    def declared(self, variable: Pointer) -> None:
        """Its type is described as a word, whatever it is: no rule ties the two."""
        where = f"{self.position()} {self.scope}"
        local = self.describe(f"LocalVariable %name {self.word} {where} {self.flags}")
        self.note(f"Declare {local} {variable} {self.expression}")
