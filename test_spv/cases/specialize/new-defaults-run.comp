// A pipeline that specializes nothing computes with the new defaults, also in derived constants.
// flags: --set-spec-const-default-value=0:-7,1:0.25,2:true
// flags: --set-spec-const-default-value=0:-7,1:0.25,2:true -O
// flags: --set-spec-const-default-value=0:-7,1:0.25,2:true --freeze-spec-const -O
// DIFFERS: the values change by design
// WORDS 0:1: -7 -20 0.25 1 9
#version 450
layout(set = 0, binding = 1) buffer Dst { int count; int derived; float scale; uint flag; uint kept; };
layout(constant_id = 0) const int COUNT = 2;
layout(constant_id = 1) const float SCALE = 3.0;
layout(constant_id = 2) const bool FLAG = false;
layout(constant_id = 3) const uint KEPT = 9;
const int DERIVED = COUNT * 3 + 1;
void main() { count = COUNT; derived = DERIVED; scale = SCALE; flag = FLAG ? 1 : 0; kept = KEPT; }
