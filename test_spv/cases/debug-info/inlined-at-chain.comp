// Code from two calls deep names its own function, the call in `outer`, and that one's call in main.
// The module embeds these comments; the braces keep a pattern from matching itself.
// env: vulkan1.2
// compile: -gVS
// flags: -O
// CHECK: [[inner_name]] = Op{{String}} "inner"
// CHECK: [[inner]] = OpExtInst _ _ Debug{{Function}} [[inner_name]]
// CHECK: Debug{{Scope}} [[inner]] [[in_outer]]
// CHECK: Op{{IMul}}
// HAS: [[in_outer]] = OpExtInst _ _ Debug{{InlinedAt}} %uint_11 _ [[in_main]]
// HAS: [[in_main]] = OpExtInst _ _ Debug{{InlinedAt}} %uint_12 _ $
// HAS: Debug{{InlinedAt}} %uint_13 _ $
// WORDS 0:1: 5 10
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
#line 10
uint inner(uint x) { return x * x; }
uint outer(uint x) { return inner(x) + 1; }
void main() { dst[0] = outer(src[2]);
              dst[1] = outer(src[3]); }
