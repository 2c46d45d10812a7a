// The next stage may declare an output that is never written. An unused input goes.
// flags: -O
// flags: -Os
// HAS: OpEntryPoint ... %unwritten
// ABSENT: %unread
#version 460
layout(location = 0) in vec4 unread;
layout(location = 0) out vec4 unwritten;
void main() { gl_Position = vec4(1); }
