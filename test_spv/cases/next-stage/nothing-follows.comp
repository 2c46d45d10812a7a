// No stage follows a compute shader.
// flags: --next-stage=@_uv.frag
// REFUSED: no entry point of the next stage can follow
#version 450
void main() {}
