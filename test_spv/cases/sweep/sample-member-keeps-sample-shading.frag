// A block's member asks for sample shading just as a variable does.
// flags: -O
// HAS: OpMemberDecorate %Varyings 0 Sample
// COUNT-1: OpLoad
#version 450
layout(location = 0) in Varyings { sample vec4 position; } varyings;
layout(location = 0) out vec4 color;
void main()
{
    vec4 unused = varyings.position;
    color = vec4(1);
}
