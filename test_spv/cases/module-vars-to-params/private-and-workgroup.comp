// state becomes a local of main and, with total, is passed through middle to leaf; no
// VariablePointers. o[0] = 12, o[1] = 18.
// env: vulkan1.0
// flags: --module-vars-to-params
// ABSENT: Private
// ABSENT: OpCapability VariablePointers
// ABSENT: Aliased
// HAS: %state = OpVariable %_ptr_Function_uint Function
// HAS: OpFunctionCall %void %middle_ %state %total
// COUNT-2: OpFunctionCall %void %leaf_ _ _ $
// COUNT-2: OpFunctionParameter %_ptr_Function_uint
// COUNT-2: OpFunctionParameter %_ptr_Workgroup_uint
// WORDS 0:0: 12 18
// flags: --module-vars-to-params --module-vars-to-params
// SAME-AS: --module-vars-to-params
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0, std430) buffer Out { uint o[]; };
uint state = 3u;
shared uint total;
void leaf() { state *= 2u; atomicAdd(total, state); }
void middle() { leaf(); leaf(); }
void main() { total = 0u; middle(); o[0] = state; o[1] = total; }
