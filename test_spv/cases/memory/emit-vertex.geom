// Each EmitVertex reads the outputs and leaves them undefined, so even an equal store is needed.
// flags: -O
// COUNT-2: OpStore %shade
#version 460
layout(points) in;
layout(points, max_vertices = 2) out;
layout(location = 0) out float shade;
void main() { shade = 1.0; EmitVertex(); shade = 1.0; EmitVertex(); }
