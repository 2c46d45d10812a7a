// The extension needs SPIR-V 1.3, so the version is raised, if the target allows that.
// env: vulkan1.0
// flags: --upgrade-memory-model --target-env=vulkan1.0
// REFUSED: it needs SPIR-V 1.3, which is too new for vulkan1.0
#version 450
void main() {}
