"""Shapes in the manner of generated code. Each would spend a budget, or grow with the square of its
size, if it were charged for code that folds away or given every phi that SSA form calls for."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass

Lines = Iterator[str]

GLSL_HEAD = """#version 460
#extension GL_EXT_control_flow_attributes : enable
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { uint data[]; };"""
GLSL_ENTER = "void main() {\nuint id = gl_GlobalInvocationID.x;\nuint h = data[id];"
HLSL_HEAD = "RWStructuredBuffer<uint> data : register(u0);\nSamplerState sm : register(s1);"
HLSL_ENTER = """[numthreads(8, 1, 1)] void main(uint3 thread : SV_DispatchThreadID) {
uint id = thread.x;
uint h = data[id];"""
LEAVE = "data[id] = h;\n}"

NODE_KINDS = 48
MEMBERS = 64


def odd_word(rng: random.Random) -> str:
    return f"{rng.getrandbits(31) | 1}u"


def hash_of(names: list[str]) -> Lines:
    return (f"h = h * 31u + {name};" for name in names)


def node_cases(vector: str, fract: str, mix: str) -> Lines:
    unary = ["sin", "cos", "exp2", fract, "abs", "floor", "sqrt", "normalize"]
    binary = ["a + c", "a * c", "min(a, c)", "max(a, c)", f"{mix}(a, c, a.w)", "a - c"]
    for i in range(NODE_KINDS):
        value = f"{unary[i % len(unary)]}({binary[i // len(unary)]})"
        yield f"case {i}: {{ {vector} t = {value}; return t * {i + 1}.5 + c.wzyx; }}"


def node_graph(n: int, rng: random.Random) -> Lines:
    """A material graph: one function for all kinds of node, called N times with a constant kind."""
    yield from (GLSL_HEAD, "vec4 node(int kind, vec4 a, vec4 c) {\nswitch (kind) {")
    yield from node_cases("vec4", "fract", "mix")
    yield from ("}\nreturn a;\n}", GLSL_ENTER, "vec4 v0 = vec4(h), v1 = vec4(id);")
    for i in range(2, n + 2):
        yield f"vec4 v{i} = node({rng.randrange(NODE_KINDS)}, v{i - 1}, v{rng.randrange(i)});"
    yield from (f"h = uint(dot(v{n + 1}, v{n + 1}));", LEAVE)


def textured_graph(n: int, rng: random.Random) -> Lines:
    """The same in HLSL, where each node is given a texture."""
    yield from (HLSL_HEAD, "Texture2D image : register(t2);")
    yield "struct Sampled { Texture2D t; SamplerState s; };"
    yield "float4 node(int kind, Sampled x, float4 a, float4 c) {\nswitch (kind) {"
    yield f"case {NODE_KINDS}: return x.t.SampleLevel(x.s, a.xy, 0);"
    yield from node_cases("float4", "frac", "lerp")
    yield from ("}\nreturn a;\n}", HLSL_ENTER)
    yield "Sampled x; x.t = image; x.s = sm; float4 v0 = h, v1 = id;"
    for i in range(2, n + 2):
        kind = NODE_KINDS if i % 10 == 2 else rng.randrange(NODE_KINDS)
        yield f"float4 v{i} = node({kind}, x, v{i - 1}, v{rng.randrange(i)});"
    yield from (f"h = dot(v{n + 1}, v{n + 1});", LEAVE)


def resource_struct(n: int, _: random.Random) -> Lines:
    """A struct of N textures in HLSL, passed by value to N functions that each use one."""
    yield HLSL_HEAD
    yield from (f"Texture2D t{i} : register(t{i + 2});" for i in range(n))
    yield from ("struct Resources {", *(f"Texture2D t{i};" for i in range(n)), "};")
    for i in range(n):
        yield f"float4 f{i}(Resources r, float2 uv) {{ return r.t{i}.SampleLevel(sm, uv, 0); }}"
    yield from (HLSL_ENTER, "Resources r; float4 c = h;")
    yield from (f"r.t{i} = t{i};" for i in range(n))
    yield from (f"c += f{i}(r, c.xy);" for i in range(n))
    yield from ("h = c.x;", LEAVE)


def const_switch(n: int, rng: random.Random) -> Lines:
    """A switch of N cases in a function that is called once for each."""
    yield from (GLSL_HEAD, "uint parameter(uint i) {\nswitch (i) {")
    yield from (f"case {i}u: return data[{i + 9}] * {odd_word(rng)};" for i in range(n))
    yield from ("}\nreturn 0u;\n}", GLSL_ENTER)
    yield from (*hash_of([f"parameter({i}u)" for i in range(n)]), LEAVE)


def case_temps(n: int, _: random.Random) -> Lines:
    """An interpreter whose N handlers declare locals first and fill them afterwards."""
    yield from (GLSL_HEAD, GLSL_ENTER, "vec4 a = vec4(h);")
    yield "for (uint pc = 0; pc < id; pc++) switch (data[pc]) {"
    for i in range(n):
        yield f"case {i}u: {{ vec2 t; t.x = a.x * {i}.5; t.y = a.w + float(data[{i}]);"
        yield "float u; if (t.x > t.y) u = float(data[pc + 1u]); else u = a.y;"
        yield "a = vec4(t, u, a.z); break; }"
    yield from ("}\nh = uint(dot(a, a));", LEAVE)


def conv(n: int, _: random.Random) -> Lines:
    """N products of 8 by 8 matrices in local arrays, all to be unrolled."""

    def unrolled(counter: str, trips: int) -> str:
        return f"[[unroll]] for (int {counter} = 0; {counter} < {trips}; {counter}++)"

    yield from (GLSL_HEAD, GLSL_ENTER, "float a[64], c[64], w[64];")
    yield f"{unrolled('i', 64)} {{ a[i] = float(data[i]); w[i] = float(data[i + 64]); }}"
    for i in range(n):
        source, target = ("c", "a") if i % 2 else ("a", "c")
        yield f"{unrolled('i', 8)} {unrolled('j', 8)} {{\nfloat s = 0.;"
        yield f"{unrolled('k', 8)} s += {source}[i * 8 + k] * w[k * 8 + j];"
        yield f"{target}[i * 8 + j] = s;\n}}"
    yield from (f"{unrolled('i', 64)} data[i] = uint(a[i] + c[i]);", LEAVE)


def array_rw(n: int, rng: random.Random) -> Lines:
    """An array of N words that is filled, copied whole, and changed element by element."""
    yield from (GLSL_HEAD, GLSL_ENTER, f"uint a[{n}], c[{n}];")
    yield from (*(f"a[{i}] = data[{i}];" for i in range(n)), "c = a;")
    yield from (f"c[{i}] += a[{rng.randrange(n)}];" for i in range(n))
    yield from (*hash_of([f"c[{i}]" for i in range(n)]), LEAVE)


def wide_inout(n: int, rng: random.Random) -> Lines:
    """N functions that each take a wide struct `inout`, and change one member."""
    members = [f"s.m{i}" for i in range(MEMBERS)]
    yield from (GLSL_HEAD, "struct State {", *(f"uint m{i};" for i in range(MEMBERS)), "};")
    for i in range(n):
        own, other = members[i % MEMBERS], rng.choice(members)
        yield f"void f{i}(inout State s) {{"
        yield f"if ({own} > {odd_word(rng)}) {own} = {other} * {odd_word(rng)} + data[{i}];\n}}"
    yield from (GLSL_ENTER, "State s;", *(f"{member} = h;" for member in members))
    yield from (*(f"f{i}(s);" for i in range(n)), *hash_of(members), LEAVE)


def elseif_vars(n: int, _: random.Random) -> Lines:
    """A chain of N `else if`, each of which sets a variable of its own."""
    yield from (GLSL_HEAD, GLSL_ENTER, *(f"uint r{i} = 0u;" for i in range(n)))
    yield from (f"if (h == {i}u) r{i} = data[{i}]; else" for i in range(n))
    yield from ("h++;", *hash_of([f"r{i}" for i in range(n)]), LEAVE)


def resume(n: int, _: random.Random) -> Lines:
    """A state machine that resumes at one of N stages, each with a variable of its own."""
    yield from (GLSL_HEAD, GLSL_ENTER, *(f"uint r{i} = 0u;" for i in range(n)), "switch (h) {")
    yield from (f"case {i}u: r{i} = data[{i}];" for i in range(n))
    yield from ("}", *hash_of([f"r{i}" for i in range(n)]), LEAVE)


def deep_loops(n: int, rng: random.Random) -> Lines:
    """N variables that change inside N nested loops."""
    yield from (GLSL_HEAD, GLSL_ENTER, *(f"uint r{i} = data[{i}];" for i in range(n)))
    for i in range(n):
        yield f"for (uint i{i} = 0; i{i} < data[{i}]; i{i}++) {{ if (h == {i}u) return;"
    yield from (f"r{i} += h; h += r{i} * {odd_word(rng)};" for i in range(n))
    yield from ("}" * n, LEAVE)


@dataclass(frozen=True)
class BudgetShape:
    lines: Callable[[int, random.Random], Lines]
    usual: int  # N
    is_hlsl: bool = False

    def source(self, n: int) -> bytes:
        return "\n".join(self.lines(n, random.Random(1))).encode()


BUDGET_SHAPES = {
    "node-graph": BudgetShape(node_graph, 100),
    "textured-graph": BudgetShape(textured_graph, 100, is_hlsl=True),
    "resource-struct": BudgetShape(resource_struct, 100, is_hlsl=True),
    "const-switch": BudgetShape(const_switch, 100),
    "case-temps": BudgetShape(case_temps, 200),
    "conv": BudgetShape(conv, 3),
    "array-rw": BudgetShape(array_rw, 300),
    "wide-inout": BudgetShape(wide_inout, 100),
    "elseif-vars": BudgetShape(elseif_vars, 90),
    "resume": BudgetShape(resume, 300),
    "deep-loops": BudgetShape(deep_loops, 50),
}
