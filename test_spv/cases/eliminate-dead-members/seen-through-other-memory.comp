// Workgroup Blocks overlay each other, and anyone may hold a buffer's address.
// env: vulkan1.3
// flags: --eliminate-dead-members
// UNCHANGED
#version 460
#extension GL_EXT_shared_memory_block : require
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Cell { uint unread; uint value; };
layout(set = 0, binding = 0) buffer Src { Cell cell; };
shared Written { uint unread; uint value; } written;
shared Read { uint unread; uint value; } read;
void main() { written.value = 1; barrier(); cell.value = read.value; }
