// glslang gives no offset to a counter that is passed to a function.
// compile: --auto-map-bindings
// input: invalid
// flags: --legalize-hlsl
// ABSENT: OpFunctionCall
// COUNT-2: OpAtomicIAdd
AppendStructuredBuffer<uint> alive : register(u1);
ConsumeStructuredBuffer<uint> waiting : register(u2);
void move(AppendStructuredBuffer<uint> to, ConsumeStructuredBuffer<uint> from) { to.Append(from.Consume()); }
[numthreads(1, 1, 1)]
void main() { move(alive, waiting); }
