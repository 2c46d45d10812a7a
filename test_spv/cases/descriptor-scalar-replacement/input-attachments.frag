// Element i of an array of input attachments reads the attachment i after the array's own.
// flags: --descriptor-scalar-replacement
// DIFFERS: the bindings move
// HAS: OpDecorate %layers_0_ InputAttachmentIndex 1
// HAS: OpDecorate %layers_2_ InputAttachmentIndex 3
#version 450
layout(input_attachment_index = 1, set = 0, binding = 0) uniform subpassInput layers[3];
layout(location = 0) out vec4 color;
void main() { color = subpassLoad(layers[0]) + subpassLoad(layers[2]); }
