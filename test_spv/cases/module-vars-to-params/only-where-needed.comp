// A function gains only what it or its callees use. Buffers stay global, and chains into a Private
// variable change storage class.
// compile: -gV
// flags: --module-vars-to-params
// HAS: OpFunctionCall %void %fill_ %table $
// HAS: OpFunctionCall %uint %seven_ $
// HAS: OpAccessChain %_ptr_Function_uint
// ABSENT: OpVariable _ Private
// WORDS 0:1: 7 1
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 1, std430) buffer Out { uint o[]; };
uint table[2];
uint unused;
uint seven() { o[1] = 1u; return 7u; }
void fill() { table[1] = seven(); }
void main() { fill(); o[0] = table[1]; }
