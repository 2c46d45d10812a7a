// Debug information goes with its import, its extension and the constants that only it used.
// compile: -gVS
// flags: --strip-debug
// ABSENT: {{OpExtInst|OpExtension|OpString|OpName|"NonSemantic.*}}
// ABSENT: OpConstant _ 32
// WORDS 0:1: 7
// flags: --strip-nonsemantic
// ABSENT: {{OpExtInst|OpExtension|"NonSemantic.*}}
// HAS: OpName _ "main"
#version 450
layout(binding = 1) buffer Dst { uint dst[]; };
uint seven(uint three) { uint sum = three + 4; return sum; }
void main() { dst[0] = seven(3); }
