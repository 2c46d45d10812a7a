// An output that no code names goes only when that is asked for. One that is written or captured stays.
// flags: --eliminate-dead-code-aggressive=remove-outputs
// ABSENT: %unused = OpVariable
// HAS: %written = OpVariable
// HAS: %captured = OpVariable
// flags: --eliminate-dead-code-aggressive
// flags: --eliminate-dead-code-aggressive=remove-outputs --preserve-interface
// HAS: %unused = OpVariable
// flags: --eliminate-dead-code-aggressive=outputs
// REFUSED: takes remove-outputs
#version 450
layout(location = 0) out float written;
layout(location = 1) out float unused;
layout(location = 2, xfb_buffer = 0, xfb_offset = 0) out float captured;
void main() { written = 1.0; gl_Position = vec4(0, 0, 0, 1); }
