// Each option keeps one kind of unused declaration, and leaves the others to go.
// flags: -O
// ABSENT: %{{unread|picture|LEVEL|push}}
// flags: -O --preserve-bindings
// HAS: OpDecorate %picture Binding 3
// ABSENT: %{{unread|LEVEL}}
// flags: -O --preserve-interface
// HAS: OpEntryPoint ... %unread
// ABSENT: %{{picture|LEVEL}}
// flags: -O --preserve-spec-constants
// HAS: OpDecorate %LEVEL SpecId 5
// ABSENT: %{{unread|picture}}
#version 460
layout(location = 0) in vec4 unread;
layout(set = 0, binding = 3) uniform sampler2D picture;
layout(push_constant) uniform Push { float scale; } push;
layout(constant_id = 5) const float LEVEL = 1.0;
void main() { vec4 unused = textureLod(picture, unread.xy, LEVEL) * push.scale; gl_Position = vec4(1); }
