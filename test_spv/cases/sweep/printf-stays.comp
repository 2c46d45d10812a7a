// A non-semantic instruction that is not debug information is there to be run.
// flags: -O
// HAS: OpExtInst %void
// HAS: OpLoad
// DIFFERS: it only prints
#version 460
#extension GL_EXT_debug_printf : require
layout(set = 0, binding = 0) buffer Src { uint src[]; };
void main() { debugPrintfEXT("%u", src[1]); }
