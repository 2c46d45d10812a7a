// From SPIR-V 1.4 a resource is part of the interface, so either option keeps it listed.
// env: vulkan1.2
// flags: -O --preserve-interface
// flags: -O --preserve-bindings
// HAS: OpEntryPoint ... %params
// HAS: OpDecorate %params Binding 2
#version 460
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(set = 0, binding = 2) uniform Params { uint level; } params;
void main() { uint unused = params.level; dst[0] = 1; }
