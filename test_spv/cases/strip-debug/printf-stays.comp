// A printf is not debug information about the source, so it and its format stay.
// compile: -gVS
// flags: --strip-debug
// NOT-JUDGED: no output
// COUNT-1: OpString
// HAS: OpString "%u"
// COUNT-1: OpExtInst
// HAS: OpExtension "SPV_KHR_non_semantic_info"
#version 450
#extension GL_EXT_debug_printf : require
void main() { debugPrintfEXT("%u", gl_LocalInvocationIndex); }
