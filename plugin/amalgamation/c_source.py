"""Reads as much of a C file as joining it to others takes: its tokens, its includes, and the names
that it declares at file scope. It expands no macro, and reads both arms of an #if."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

TOKEN = re.compile(
    r"""(?P<blank>/\*.*?\*/|//[^\n]*|\\\n|[^\S\n]+)
      | (?P<text>L?"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\.?\d(?:[eEpP][+-]|[\w.])*)
      | (?P<name>\w+) | ->|\.\.\.|.""",
    re.VERBOSE | re.DOTALL,
)
INCLUDE = re.compile(r'^#include [<"](.*?)[>"].*\n', re.MULTILINE)
OPENERS, CLOSERS = ("(", "[", "{"), (")", "]", "}")
TAGS = ("struct", "union", "enum")


@dataclass
class Token:
    text: str
    is_name: bool = False
    is_blank: bool = False
    is_member: bool = False  # of a struct or a union, whose names never collide
    depth: int = 0  # the brackets around it; a bracket is outside itself
    spelling: str | None = None  # what to write in its place


@dataclass
class Declaration:
    """All up to a `;` or the end of a function, at file scope."""

    tokens: list[Token]

    def has(self, word: str) -> bool:
        return any(token.text == word and token.depth == 0 for token in self.tokens)

    def names(self) -> Iterator[str]:
        """The functions, objects or typedefs that it declares."""
        wants_name = True
        for i, (token, after) in enumerate(pairwise(self.tokens)):
            if token.depth:
                continue
            if token.text == ",":
                wants_name = True
            elif wants_name and (token.text, after.text) == ("(", "*"):
                yield next(t.text for t in self.tokens[i:] if t.is_name and t.text != "const")
                wants_name = False
            elif wants_name and self.is_declarator(i):
                yield token.text
                wants_name = False

    def is_declarator(self, i: int) -> bool:
        token, after = self.tokens[i : i + 2]
        if not token.is_name or i == 0 or self.tokens[i - 1].text in TAGS:
            return False
        if after.text == "(":
            is_macro = token.text.isupper() or token.text.startswith("_")
            return not is_macro and self.tokens[i + 2].text != "*"
        return after.text in ("[", "=", ",", ";")

    def tags_and_enumerators(self) -> Iterator[str]:
        if self.tokens[-1].text != ";":  # those in a function's body are its own
            return
        enum_depth = None
        for before, token, after in zip(self.tokens, self.tokens[1:], self.tokens[2:]):
            if before.text in TAGS and token.is_name and after.text in ("{", ";"):
                yield token.text
            if before.text == "enum" and "{" in (token.text, after.text):
                enum_depth = before.depth + 1
            elif token.text == "}":
                enum_depth = None
            elif token.depth == enum_depth and before.text in ("{", ","):
                yield token.text

    def is_external(self) -> bool:
        return not self.has("static") and not self.has("typedef") and any(self.names())

    def item_count(self) -> int:
        """The length of the array that it defines."""
        start = next(i for i, token in enumerate(self.tokens) if token.text == "=")
        items = [
            token.text
            for before, token in pairwise(self.tokens[start:])
            if token.depth == 1 and before.depth <= 1 and before.text in ("{", ",")
        ]
        if "[" in items or not items:
            raise ValueError(f"give {next(self.names())}[] a length in its header")
        return len(items)


@dataclass
class Source:
    name: str  # as an #include spells it
    path: Path
    includes: list[str]
    tokens: list[Token] = field(default_factory=list)
    macros: list[str] = field(default_factory=list)
    declarations: list[Declaration] = field(default_factory=list)

    def text(self) -> str:
        return "".join(t.text if t.spelling is None else t.spelling for t in self.tokens)


def mark_members(code: list[Token]) -> None:
    """Marks the names that a struct's or a union's body declares."""
    bodies: list[int] = []  # the depth inside each open one
    for i, (token, after) in enumerate(pairwise(code)):
        before = [t.text for t in code[max(i - 2, 0) : i]]
        if token.text == "{" and ("struct" in before or "union" in before):
            bodies.append(token.depth + 1)
        elif bodies and token.depth < bodies[-1]:
            bodies.pop()
        elif bodies and token.is_name:
            is_plain = token.depth == bodies[-1] and after.text in (";", ",", "[", ":")
            token.is_member |= is_plain or before == ["(", "*"]


def split_declarations(code: list[Token]) -> Iterator[Declaration]:
    start = 0
    is_function = False
    for i, token in enumerate(code):
        if token.depth:
            continue
        if token.text == "{":
            is_function = code[i - 1].text == ")" and not Declaration(code[start:i]).has("=")
        if token.text == ";" or (token.text == "}" and is_function):
            yield Declaration(code[start : i + 1])
            start = i + 1


def parse(name: str, path: Path, text: str) -> Source:
    source = Source(name, path, INCLUDE.findall(path.read_text(encoding="utf-8")))
    code: list[Token] = []
    directive: list[str] = []
    depth = 0
    previous = ""
    for match in TOKEN.finditer(text):
        token = Token(match[0], bool(match["name"]), bool(match["blank"]) or match[0] == "\n")
        source.tokens.append(token)
        if token.text == "\n":
            if directive[:2] == ["#", "define"]:
                source.macros.append(directive[2])
            directive = []
        if token.is_blank:
            continue
        token.is_member = previous in (".", "->")
        previous = token.text
        if directive or token.text == "#":
            token.is_name &= directive[1:2] not in ([], ["include"], ["pragma"], ["error"])
            directive.append(token.text)
        else:
            depth -= token.text in CLOSERS
            token.depth = depth
            depth += token.text in OPENERS
            code.append(token)
    mark_members(code)
    source.declarations = list(split_declarations(code))
    return source
