"""Fails on code in the library that needs one system or compiler, or whose result depends on them.

check_portability.py [ROOT]
"""

import re
import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "plugin/amalgamation"))

from c_source import Source, Token, parse

LIBRARY = "base ir analysis rewrite spv_io validate passes plugin/library"

# Without those that a compiler may lack: complex.h, stdatomic.h and threads.h.
STANDARD_HEADERS = (
    "(assert|ctype|errno|fenv|float|inttypes|limits|math|setjmp|stdarg|stdbool|stddef|stdint"
    r"|stdio|stdlib|string|time)\.h|spirv/.*|spvkiln/.*"
)
USE_THE_SYSTEM = [
    "base/compiler.h",
    "base/heap.c",
    "plugin/library/open_file.c",
    "validate/load_bridge.c",
]

# A pattern of names, the files that may use them, and what the others use.
RESERVED: list[tuple[str, list[str], str]] = [
    (r"__(?!VA_ARGS__)\w+|_Pragma|_MSC_VER|_WIN32|_GNU_SOURCE", USE_THE_SYSTEM, "base/compiler.h"),
    ("malloc|calloc|realloc|aligned_alloc|free", ["base/heap.c"], "an arena, or base/heap.h"),
    ("qsort", [], "base/sort.h"),
    ("strto(f|d|ld)|atof|sscanf", ["base/float_text.c"], "base/float_text.h"),
    ("strtou?l|atol", [], "strtoull, since a long may have 32 bits"),
    (
        "(a?(sin|cos|tan)h?|atan2|exp2?|expm1|log(2|10|1p)?|pow|cbrt|hypot)f?",
        [],
        "analysis/evaluate/number.h, since each libm rounds in its own way",
    ),
]

# Each gives an instruction or a block its place, so the order of their calls shows in the output.
PLACERS = {"inst_insert", "block_create", "function_create"}


def name_faults(source: Source) -> Iterator[str]:
    code = [token for token in source.tokens if not token.is_blank]
    for token, after in pairwise(code):
        if not token.is_name or token.is_member or (token.text[0] != "_" and after.text != "("):
            continue
        for pattern, users, remedy in RESERVED:
            if re.fullmatch(pattern, token.text) and source.name not in users:
                yield f"for {token.text}, use {remedy}"
    if source.name in USE_THE_SYSTEM:
        return
    text = source.text()
    for header in re.findall(r"#include <(.*)>", text):
        if not re.fullmatch(STANDARD_HEADERS, header):
            yield f"{header} is not in every C17 library"
    if re.search(r"#pragma (?!once)", text):
        yield "for a #pragma, use base/compiler.h"


def calls_in(tokens: list[Token]) -> set[str]:
    return {
        token.text
        for token, after in pairwise(tokens)
        if token.is_name and not token.is_member and after.text == "("
    }


def find_placers(sources: list[Source]) -> dict[str, set[str]]:
    """For each file, the functions that it can call which place code, however indirectly."""
    functions = [
        (source.name, name, declaration.has("static") and source.name.endswith(".c"), calls)
        for source in sources
        for declaration in source.declarations
        if declaration.tokens[-1].text == "}"
        for name in declaration.names()
        for calls in [calls_in(declaration.tokens)]
    ]
    shared = set(PLACERS)
    own: dict[str, set[str]] = {source.name: set() for source in sources}
    is_growing = True
    while is_growing:
        is_growing = False
        for file, name, is_own, calls in functions:
            found = own[file] if is_own else shared
            if name not in found and (calls & shared or calls & own[file]):
                found.add(name)
                is_growing = True
    return {file: names | shared for file, names in own.items()}


def order_faults(source: Source, placers: set[str]) -> Iterator[str]:
    """C leaves the order of a call's arguments, and of an initializer's items, to the compiler: in
    `add(load(x), load(y))`, GCC places the load of y first, and Clang that of x."""
    for declaration in source.declarations:
        tokens = declaration.tokens
        # For each open bracket, which of its items so far place code.
        lists: list[list[bool]] = [[False]]
        for token, after in pairwise(tokens):
            if token.text in ("(", "[", "{"):
                lists.append([False])
            elif token.text == ",":
                lists[-1].append(False)
            elif token.text == ";":
                lists[-1] = [False]
            elif token.text in (")", "]", "}"):
                items = lists.pop()
                lists[-1][-1] |= any(items)
                if sum(items) > 1:
                    yield f"in {next(declaration.names())}, two arguments place code; name one first"
            elif token.text in placers and not token.is_member and after.text == "(":
                lists[-1][-1] = True


def main() -> int:
    root = Path(sys.argv[1]) if sys.argv[1:] else ROOT
    sources = [
        parse(path.relative_to(root).as_posix(), path, path.read_text(encoding="utf-8"))
        for folder in LIBRARY.split()
        for path in sorted((root / folder).rglob("*.[ch]"))
    ]
    placers = find_placers(sources)
    faults = [
        f"{source.name}: {fault}"
        for source in sources
        for fault in (*name_faults(source), *order_faults(source, placers[source.name]))
    ]
    print(*faults or ["the library is portable"], sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
