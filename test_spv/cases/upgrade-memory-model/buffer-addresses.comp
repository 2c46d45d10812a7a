// Only the Logical addressing model is upgraded, as in spirv-opt.
// flags: --upgrade-memory-model
// WARNING: not upgraded
// UNCHANGED
// DIFFERS: nothing changes
#version 450
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) coherent buffer Cell { uint value; };
layout(push_constant) uniform Push { Cell cell; };
void main() { cell.value = 1; }
