// A DebugGlobalVariable may not name an untyped variable.
// compile: -gV
// older-tools: untyped pointers are too new
// flags: --convert-to-untyped
// CHECK: [[none]] = OpExtInst %void _ DebugInfoNone
// CHECK: DebugGlobalVariable ... [[none]]
// HAS: OpUntypedVariableKHR
// WORDS 0:1: 7
#version 450
layout(set = 0, binding = 1) buffer Dst { uint result; };
void main() { result = 7u; }
