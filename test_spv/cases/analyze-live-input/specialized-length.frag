// An array that specialization sizes may reach any later location.
// flags: --analyze-live-input
// REPORT: "live_inputs": {"locations": [2, 3, 4, 5, 6,
// REPORT: 4094, 4095], "builtins"
#version 450
layout(constant_id = 0) const int count = 2;
layout(location = 2) in vec4 row[count];
layout(location = 0) out vec4 color;
void main() { color = row[count - 1]; }
