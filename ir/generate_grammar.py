#!/usr/bin/env python3
"""Write the tables of ir/grammar.h from SPIRV-Headers' JSON grammars.

Usage: generate_grammar.py GRAMMAR_DIR OUT.c
"""

import json
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Spec = tuple[str, str, int]

QUANTIFIERS = {None: "ONE", "?": "OPTIONAL", "*": "ANY"}
CLASSES = {
    "LiteralString": "STRING",
    "LiteralContextDependentNumber": "NUMBER",
    "LiteralExtInstInteger": "EXT_OPCODE",
    "LiteralSpecConstantOpInteger": "SPEC_OPCODE",
    "PairIdRefIdRef": "ID_ID",
    "PairIdRefLiteralInteger": "ID_WORD",
}
CATEGORIES = {"Id": "ID", "ValueEnum": "ENUM", "BitEnum": "MASK"}
FOREIGN = re.compile(r"Op(\w+ContinuedINTEL|Conditional\w+INTEL|Asm\w*INTEL)$")
UNBOUNDED = 0xFFFF
OPERATION_CLASSES = {
    "Arithmetic",
    "Atomic",
    "Bit",
    "Composite",
    "Conversion",
    "Derivative",
    "Image",
    "Memory",
    "Relational_and_Logical",
}


def plain_shape(specs: tuple[Spec, ...]) -> tuple[int, int]:
    """GrammarEntry's `most` and `id_words`: they cover the operands before the first one whose
    length varies. If that one is required, `most` is less than `least`."""
    id_words = 0
    for i, (operand_class, quantifier, _) in enumerate(specs):
        if operand_class not in ("ID", "WORD", "ENUM"):
            return i, id_words
        if operand_class == "ID":
            id_words |= (0xFFFFFFFF if quantifier == "ANY" else 1) << i & 0xFFFFFFFF
        if quantifier == "ANY":
            return UNBOUNDED, id_words
    return len(specs), id_words


class Tables:
    """The generated arrays. Equal names and lists are stored once."""

    def __init__(self, core: Json, set_names: list[str]) -> None:
        self.categories = {k["kind"]: k["category"] for k in core["operand_kinds"]}
        enums = [k for k in core["operand_kinds"] if "enumerants" in k]
        kind_names = ["", *set_names, *(k["kind"] for k in enums)]
        self.kind_numbers = {name: i for i, name in enumerate(kind_names)}
        capabilities = next(k for k in enums if k["kind"] == "Capability")
        self.capabilities = {
            name: e["value"]
            for e in capabilities["enumerants"]
            for name in [e["enumerant"], *e.get("aliases", [])]
        }
        self.names = bytearray(1)
        self.name_offsets = {"": 0}
        self.specs: list[Spec] = []
        self.spec_offsets: dict[tuple[Spec, ...], int] = {}
        self.words: list[int] = []
        self.word_offsets: dict[tuple[int, ...], int] = {}
        self.entries = ["{0}"]
        self.kinds = ["{0}"]

    def name(self, text: str) -> int:
        if text not in self.name_offsets:
            self.name_offsets[text] = len(self.names)
            self.names += text.encode() + b"\0"
        return self.name_offsets[text]

    def word_list(self, words: Iterable[int]) -> int:
        key = tuple(words)
        if key not in self.word_offsets:
            self.word_offsets[key] = len(self.words)
            self.words += [len(key), *key]
        return self.word_offsets[key]

    def spec_list(self, specs: tuple[Spec, ...]) -> int:
        if specs not in self.spec_offsets:
            self.spec_offsets[specs] = len(self.specs)
            self.specs += [*specs, ("END", "ONE", 0)]
        return self.spec_offsets[specs]

    def spec(self, operand: Json) -> Spec:
        """An extended set's own enumerations take no ids, so they are plain words here."""
        kind = operand["kind"]
        by_category = CATEGORIES.get(self.categories.get(kind, ""), "WORD")
        operand_class = CLASSES.get(kind, by_category)
        number = self.kind_numbers[kind] if operand_class in ("ENUM", "MASK") else 0
        if kind == "IdScope":
            number = self.kind_numbers["Scope"]
        return operand_class, QUANTIFIERS[operand.get("quantifier")], number

    def add_entry(self, value: int, item: Json) -> None:
        name: str = item["opname"] if "opname" in item else item["enumerant"]
        operands: list[Json] = item.get("operands", item.get("parameters", []))
        kinds = [operand["kind"] for operand in operands]
        specs = tuple(self.spec(o) for o in operands if not o["kind"].startswith("IdResult"))
        flags = {
            "HAS_TYPE": "IdResultType" in kinds,
            "HAS_RESULT": "IdResult" in kinds,
            "DECLARES_TYPE": name.startswith("OpType") and "IdResult" in kinds,
            "DECLARES_CONSTANT": name.startswith(("OpConstant", "OpSpecConstant")),
            "ONLY_IDS": all(spec[0] == "ID" for spec in specs),
            "FOREIGN": bool(FOREIGN.match(name)),
            "OPERATION": item.get("class") in OPERATION_CLASSES and "Variable" not in name,
        }
        quantifiers = [spec[1] for spec in specs]
        version = item.get("version", "None" if "extensions" in item else "1.0")
        fields = [
            value,
            self.name(name),
            self.spec_list(specs),
            self.word_list(self.capabilities.get(c, 0) for c in item.get("capabilities", [])),
            self.word_list(self.name(e) for e in item.get("extensions", [])),
            "GRAMMAR_NOT_CORE" if version == "None" else version.split(".")[1],
            " | ".join(f"OPCODE_{flag}" for flag, on in flags.items() if on) or 0,
            quantifiers.count("ONE"),
            *plain_shape(specs),
        ]
        self.entries.append("{" + ", ".join(map(str, fields)) + "}")

    def add_run(self, items: list[Json]) -> dict[int, int]:
        """Add entries by value, and return where each went. Older grammars repeat a value for
        each of its aliases; those share one entry, which any of their extensions enables."""
        by_value: dict[int, Json] = {}
        for item in items:
            value = int(str(item.get("opcode", item.get("value"))), 0)
            first = by_value.setdefault(value, item)
            if first is not item and "extensions" in item:
                first["extensions"] = sorted({*first.get("extensions", []), *item["extensions"]})
        places = {}
        for value in sorted(by_value):
            places[value] = len(self.entries)
            self.add_entry(value, by_value[value])
        return places

    def add_kind(self, name: str, items: list[Json]) -> None:
        first = len(self.entries)
        self.kinds.append(f"{{{self.name(name)}, {first}, {len(self.add_run(items))}}}")


def set_name(path: Path) -> str:
    """The import name, but for case and punctuation, which grammar_kind ignores."""
    name = path.name.removeprefix("extinst.").removesuffix(".grammar.json")
    return "opencl.std" if name == "opencl.std.100" else name


def array(declaration: str, items: Iterable[object]) -> str:
    lines = [""]
    for item in items:
        if len(lines[-1]) > 80:
            lines.append("")
        lines[-1] += f"{item},"
    return f"const {declaration} = {{\n" + "\n".join(lines) + "\n};\n"


def notices(grammars: Iterable[Json]) -> str:
    """The grammars' copyright notices, which their licences ask every copy to keep."""
    texts = ("\n * ".join(g["copyright"]) for g in grammars if "copyright" in g)
    return "".join(f"/* {text} */\n" for text in dict.fromkeys(texts))


def main() -> None:
    folder, out = map(Path, sys.argv[1:])
    core = json.loads((folder / "spirv.core.grammar.json").read_bytes())
    sets = {
        set_name(path): json.loads(path.read_bytes())
        for path in sorted(folder.glob("extinst.*.grammar.json"))
    }
    tables = Tables(core, list(sets))
    opcodes = tables.add_run(core["instructions"])
    for name, grammar in sets.items():
        tables.add_kind(name, grammar["instructions"])
    for kind in core["operand_kinds"]:
        if "enumerants" in kind:
            tables.add_kind(kind["kind"], kind["enumerants"])
    parts = [
        '/* Generated by generate_grammar.py. */\n#include "ir/grammar.h"\n',
        notices([core, *sets.values()]),
        array("GrammarEntry grammar_entries[]", tables.entries),
        array(
            "uint16_t grammar_opcode_entries[GRAMMAR_OPCODE_LIMIT]",
            (f"[{opcode}] = {place}" for opcode, place in opcodes.items()),
        ),
        array(
            "OperandSpec grammar_operand_lists[]",
            (f"{{OPERAND_{c}, QUANTIFIER_{q}, {k}}}" for c, q, k in tables.specs),
        ),
        array("GrammarKind grammar_kinds[]", tables.kinds),
        f"const uint32_t grammar_kind_count = {len(tables.kinds)};\n",
        array("uint32_t grammar_word_lists[]", tables.words),
        array("char grammar_names[]", tables.names),
    ]
    out.write_text("".join(parts))


if __name__ == "__main__":
    main()
