// Names, the source text and lines go. Decorations and the code stay.
// compile: -g
// flags: --strip-debug
// ABSENT: {{OpName|OpMemberName|OpSource|OpString|OpLine|OpModuleProcessed}}
// HAS: OpDecorate _ Binding 1
// WORDS 0:1: 7
#version 450
layout(binding = 1) buffer Dst { uint dst[]; };
uint seven(uint three) { return three + 4; }
void main() { dst[0] = seven(3); }
