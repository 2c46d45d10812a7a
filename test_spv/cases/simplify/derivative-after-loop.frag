// A derivative may stand in for a later one, but not from inside a loop that the quad left unevenly.
// flags: -O
// COUNT-1: OpDPdx
// COUNT-2: OpDPdy
// DIFFERS: the derivative in the loop is undefined once a neighbour has left
#version 460
layout(location = 0) out float shade;
void main() {
    float x = gl_FragCoord.x, sum = dFdx(x);
    do sum += dFdy(x) + 1.0; while (sum < x);
    shade = sum * dFdy(x) + dFdx(x);
}
