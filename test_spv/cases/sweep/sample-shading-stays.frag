// Reading gl_SampleID or a sample input turns sample shading on, whatever becomes of the value.
// flags: -O
// HAS: OpLoad %int %gl_SampleID
// HAS: OpLoad %float %each
#version 460
layout(location = 0) sample in float each;
layout(location = 0) out vec4 color;
void main() { float unused = each + gl_SampleID; color = vec4(1); }
