#!/usr/bin/env python3
"""Join the library's sources into one C file that needs only spvkiln.h beside it.

Headers come first, each after those that it includes, and then the sources. Files were written to
be compiled apart, so two may each have a `static void grow`, or a type `Place`. Such a name gets
its file's as a suffix: `grow__base_map`. All functions and tables but the API's become static, so
that a program's linker sees none of them.

With --keep-private-names they stay external, for the command and the tests, which use them.
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from c_source import INCLUDE, Source, parse

PUBLIC_HEADER = "spvkiln/spvkiln.h"
SYSTEM_HEADER = re.compile(r"windows\.h|unistd\.h|sys/")

OPENING = """\
/* spvkiln {version}: a SPIR-V optimizer and legalizer, as one file of C17. It is generated.
 *
 * Compile it with spvkiln.h beside it; NDEBUG removes its assertions. Khronos' enumerants and
 * grammar are inside, each under its own notice. All else is under this one:
 *
{licence} */

#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE
#endif
#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN 1
#define NOGDI 1
#define NOUSER 1
#endif
#ifdef __GNUC__ /* what joining the files brings about */
#pragma GCC diagnostic ignored "-Wredundant-decls"
#pragma GCC diagnostic ignored "-Wshadow"
#pragma GCC diagnostic ignored "-Wunused-const-variable"
#pragma GCC diagnostic ignored "-Wunused-function"
#endif
#define SPVKILN_VERSION "{version}"

#include {header}
"""


class Library:
    """The files, in an order in which they can be joined."""

    def __init__(self, root: Path, khronos: Path) -> None:
        self.root = root
        self.khronos = khronos
        self.files: dict[str, Source] = {}
        self.visible: dict[str, set[str]] = {}  # each file, and all that it includes
        self.khronos_headers: list[str] = []

    def is_joined(self, header: str) -> bool:
        is_ours = (self.root / header).is_file() or header == PUBLIC_HEADER
        return is_ours or header.startswith("spirv/")

    def add(self, name: str, path: Path) -> None:
        if name in self.files:
            return
        text = path.read_text(encoding="utf-8").replace("#pragma once\n", "\n")
        text = INCLUDE.sub(lambda line: "\n" if self.is_joined(line[1]) else line[0], text)
        source = parse(name, path, text)
        self.visible[name] = {name}
        for header in source.includes:
            if (self.root / header).is_file():
                self.add(header, self.root / header)
                self.visible[name] |= self.visible[header]
            elif header.startswith("spirv/") and header not in self.khronos_headers:
                self.khronos_headers.append(header)
        self.files[name] = source

    def in_order(self) -> list[Source]:
        """The system's headers define many macros, so the files that need them come last."""

        def rank(source: Source) -> tuple[bool, bool]:
            return source.name.endswith(".c"), any(map(SYSTEM_HEADER.match, source.includes))

        return sorted(self.files.values(), key=rank)


def find_owners(library: Library) -> dict[str, list[set[str]]]:
    """For each name, the things that bear it, each as the files that declare it. Two declarations
    are of one thing if both are external, or if some file sees both."""
    declarers: dict[str, set[str]] = defaultdict(set)
    external: dict[str, set[str]] = defaultdict(set)
    for source in library.files.values():
        for name in source.macros:
            if not name.startswith("_"):  # those are the system's
                declarers[name].add(source.name)
        for declaration in source.declarations:
            for name in [*declaration.names(), *declaration.tags_and_enumerators()]:
                declarers[name].add(source.name)
            for name in declaration.names() if declaration.is_external() else ():
                external[name].add(source.name)

    owners = {}
    macros = {name for source in library.files.values() for name in source.macros}
    for name, files in declarers.items():
        things: list[set[str]] = []
        seen = [files & view for view in library.visible.values()] if len(files) > 1 else [files]
        for together in filter(None, [*seen, external[name]]):
            same = [thing for thing in things if thing & together]
            things = [thing for thing in things if thing not in same] + [together.union(*same)]
        # A plain word, such as `link`, `remainder` or `BOOL`, may also be one of the system's.
        is_plain_word = re.fullmatch("[a-z0-9]+|[A-Z0-9]+", name) and name not in macros
        if len(things) > 1 or is_plain_word:
            owners[name] = [thing for thing in things if not thing & external[name]]
    return owners


def rename_collisions(library: Library) -> None:
    owners = find_owners(library)
    for source in library.files.values():
        for token in source.tokens:
            if token.is_name and not token.is_member:
                for thing in owners.get(token.text, []):
                    if thing & library.visible[source.name]:
                        suffix = re.sub(r"\W", "_", min(thing).rpartition(".")[0])
                        token.spelling = f"{token.text}__{suffix}"


def hide_private_names(library: Library) -> None:
    """`extern const T table[];` becomes `static const T table[12];`, since C has no static
    declaration of an array without a length."""
    declarations = [
        declaration
        for source in library.files.values()
        for declaration in source.declarations
        if declaration.is_external() and not next(declaration.names()).startswith("spvkiln_")
    ]
    definitions = {next(d.names()): d for d in declarations if d.has("=")}
    for declaration in declarations:
        tokens = declaration.tokens
        first = tokens[0]
        if first.text != "extern":
            first.spelling = f"static {first.spelling or first.text}"
            continue
        first.spelling = "static"
        for name, bracket, after in zip(tokens, tokens[1:], tokens[2:]):
            if (bracket.text, after.text) == ("[", "]") and bracket.depth == 0:
                bracket.spelling = f"[{definitions[name.text].item_count()}"


def joined_parts(library: Library, with_lines: bool) -> Iterator[str]:
    for header in library.khronos_headers:
        text = (library.khronos / header).read_text(encoding="utf-8")
        yield re.sub(r"(?s)#ifdef SPV_ENABLE_UTILITY_CODE.*UTILITY_CODE \*/\n", "", text)
    for source in library.in_order():
        if with_lines:
            yield f'#line 1 "{source.path.as_posix()}"\n{source.text()}'
        else:
            yield f"/* ---- {source.name} ---- */\n" + re.sub(r"\n{3,}", "\n\n", source.text())
        if source.name.endswith(".c"):
            yield "".join(f"#undef {name}\n" for name in source.macros if name[0] != "_")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, fromfile_prefix_chars="@")
    parser.add_argument("--version", required=True)
    parser.add_argument("--spirv-headers", type=Path, required=True)
    parser.add_argument("--tables", type=Path, required=True, help="from generate_grammar.py")
    parser.add_argument("--keep-private-names", action="store_true")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("sources", nargs="+", help="from the project's root")
    arguments = parser.parse_args()

    root = Path(__file__).resolve().parents[2]
    library = Library(root, arguments.spirv_headers)
    for name in ["base/compiler.h", *arguments.sources]:  # its pragmas come before all code
        library.add(name, root / name)
    library.add(arguments.tables.name, arguments.tables)
    rename_collisions(library)
    if not arguments.keep_private_names:
        hide_private_names(library)

    licence = (root / "LICENSE").read_text(encoding="utf-8").splitlines()
    opening = OPENING.format(
        version=arguments.version,
        licence="\n".join(f" * {line}".rstrip() for line in licence),
        header=f"<{PUBLIC_HEADER}>" if arguments.keep_private_names else '"spvkiln.h"',
    )
    parts = [opening, *joined_parts(library, arguments.keep_private_names)]
    arguments.out.write_bytes("\n".join(filter(None, parts)).encode())


if __name__ == "__main__":
    main()
