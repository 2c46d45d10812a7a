// The struct takes the null initializer, which a buffer's address cannot have.
// env: vulkan1.3
// flags: --pack-workgroup-vars
// HAS: %WorkgroupVars = OpTypeStruct %uint $
// HAS: %address = OpVariable _ Workgroup $
#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_null_initializer : require
layout(buffer_reference) buffer Cell { uint value; };
layout(set = 0, binding = 0) buffer Src { Cell given; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
shared uint count = {};
shared Cell address;
void main() { address = given; dst[0] = count + address.value; }
