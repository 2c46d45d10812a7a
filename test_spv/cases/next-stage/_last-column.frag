#version 450
layout(location = 2) in vec4 columns[3];
layout(location = 0) out vec4 color;
void main() { color = interpolateAtCentroid(columns[2]); }
