// A patch's invocations share these outputs, so one's zeros could overwrite another's values.
// flags: --remove-undef
// UNCHANGED
#version 450
layout(vertices = 3) out;
layout(location = 0) patch out float level;
void main() {
    if (gl_InvocationID == 0)
        level = 1.0;
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
}
