// Without Float16 and Int16 there can be no constants of those types, so the conversions stay.
// flags: -O
// HAS: OpFConvert %half %float_1_5
// HAS: OpUConvert %ushort %uint_7
#version 450
#extension GL_EXT_shader_16bit_storage : require
layout(set = 0, binding = 1) buffer Dst { float16_t narrow; uint16_t small; };
void main() {
    float x = 1.5;
    uint n = 7u;
    narrow = float16_t(x);
    small = uint16_t(n);
}
