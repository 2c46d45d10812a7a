// A gap that starts between words begins with the element's own 16-bit type.
// flags: --pad-array-elements
// HAS: %padded_element = OpTypeStruct %half %half %uint %uint %uint $
#version 450
#extension GL_EXT_shader_16bit_storage : require
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(set = 0, binding = 0, std140) buffer Src { float16_t halves[2]; };
void main() { dst[0] = uint(float(halves[1])); }
