// Constant indices select locations. A variable index reaches all of the array that it indexes.
// flags: --analyze-live-input
// UNCHANGED
// REPORT: "live_inputs": {"locations": [2, 7, 8, 9, 12, 15, 21, 30], "builtins": [1, 3, 4]}
#version 450
layout(location = 0) in vec4 unread;
layout(location = 1) in vec4 row[3];
layout(location = 4) in float grid[2][3];
layout(location = 10) in mat3 basis;
layout(location = 13) in Packed { vec4 a; vec2 b[2]; float c; } packed;
in Placed { layout(location = 25) vec4 a; layout(location = 20) vec2 b[2]; } placed;
layout(location = 30) flat in int index;
layout(location = 0) out vec4 color;
void main() {
    color = row[1] + grid[1][uint(index) % 3] + basis[2].x + packed.b[1].x + placed.b[1].y;
}
