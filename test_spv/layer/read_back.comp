// Loads what it has just stored. The call shows whether the module was optimized.
#version 460
layout(set = 0, binding = 0) buffer Data { uint stored; uint loaded; };
void store() { stored = 7; }
void main() { store(); loaded = stored; }
