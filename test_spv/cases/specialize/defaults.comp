// Each value is read as its constant's type, and the constants stay open.
// flags: --set-spec-const-default-value=0:-128,1:0xFFFFFFFF,2:0.1,3:-2.5e300,4:0x1p-24,5:1,6:18446744073709551615
// DIFFERS: the values change by design
// COUNT-7: SpecId
// HAS: OpSpecConstant %char -128
// HAS: OpSpecConstant %int -1
// HAS: OpSpecConstant %float 0.100000001
// HAS: OpSpecConstant %double {{-2.5.*e.300}}
// HAS: OpSpecConstant %half 0x1p-24
// HAS: OpSpecConstantTrue
// HAS: OpSpecConstant %ulong 18446744073709551615
//
// flags: --set-spec-const-default-value=0:128,1:4294967294,2:0x3FC00000,3:-inf,4:inf,6:-1
// DIFFERS: the values change by design
// HAS: OpSpecConstant %char -128
// HAS: OpSpecConstant %int -2
// HAS: OpSpecConstant %float 1.5
// HAS: OpSpecConstant %double -0x1p+1024
// HAS: OpSpecConstant %half 0x1p+16
// HAS: OpSpecConstant %ulong 18446744073709551615
//
// flags: --set-spec-const-default-value=0:256
// flags: --set-spec-const-default-value=0:-129
// flags: --set-spec-const-default-value=0:1.5
// REFUSED: SpecId 0 takes a signed integer of 8 bits
//
// flags: --set-spec-const-default-value=2:1e39
// flags: --set-spec-const-default-value=2:0x3F80
// flags: --set-spec-const-default-value=2:nan
// flags: --set-spec-const-default-value=2:1.0f
// REFUSED: SpecId 2 takes a float of 32 bits
//
// flags: --set-spec-const-default-value=5:yes
// REFUSED: SpecId 5 takes true or false, not 'yes'
//
// flags: --set-spec-const-default-value=6:-9223372036854775809
// flags: --set-spec-const-default-value=6:18446744073709551616
// REFUSED: SpecId 6 takes an unsigned integer of 64 bits
//
// flags: --specialize=0
// flags: --specialize=0:
// flags: --specialize=x:1
// flags: --specialize=4294967296:1
// REFUSED: --specialize
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(set = 0, binding = 1) buffer Dst { double dst[]; };
layout(constant_id = 0) const int8_t BYTE = int8_t(0);
layout(constant_id = 1) const int WORD = 0;
layout(constant_id = 2) const float SINGLE = 0.0;
layout(constant_id = 3) const double DOUBLE = 0.0;
layout(constant_id = 4) const float16_t HALF = 0.0hf;
layout(constant_id = 5) const bool FLAG = false;
layout(constant_id = 6) const uint64_t LONG = 0ul;
void main() {
    dst[0] = double(BYTE) + double(WORD) + SINGLE + DOUBLE + HALF + double(FLAG) + double(LONG);
}
