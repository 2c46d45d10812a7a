"""Reads the signatures in SPIRV-Cross's MSL. There is no Metal compiler outside macOS, so they stand
in for one: they show an image's access, its atomic buffer, and whether calls fit their functions."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

# A definition starts in the first column, has its parameters on one line, and ends with the first
# brace in that column.
FUNCTION = re.compile(
    r"^((?:\[\[.*\]\] )?\w[^\n(=]*?) (\w+)\((.*)\)\n\{\n((?s:.*?))^\}", re.MULTILINE
)
TEXTURE = re.compile(r"(?:texture|depth)\w*<[^<>]*>")
ATOMIC_BUFFER = re.compile(r"atomic_\w+\* \w+_atomic\b")

THREADGROUP = re.compile(r"\bthreadgroup (?:const )?(\w+)&? \(?&?(\w+)")


@dataclass
class Function:
    name: str
    is_entry_point: bool
    parameters: list[str]
    body: str


def split_list(text: str, start: int = 0, brackets: str = "([{)]}") -> list[str]:
    """The items between commas, from `start` to the bracket that closes the list."""
    opening, closing = brackets[: len(brackets) // 2], brackets[len(brackets) // 2 :]
    items, depth = [""], 0
    for at in range(start, len(text)):
        depth += (text[at] in opening) - (text[at] in closing)
        if depth < 0:
            break
        if text[at] == "," and depth == 0:
            items.append("")
        else:
            items[-1] += text[at]
    return [item.strip() for item in items if item.strip()]


def functions_of(text: str) -> list[Function]:
    """The shader's own functions. SPIRV-Cross's helpers are templates and overloads."""
    # A comma between a template's arguments separates no arguments of a call.
    text = re.sub(r"spvUnsafeArray<[\w<>, ]*>", lambda found: found[0].replace(",", ";"), text)
    return [
        Function(
            name,
            bool(re.search(r"\b(kernel|vertex|fragment) ", result)),
            split_list(parameters, brackets="([<)]>"),
            body,
        )
        for result, name, parameters, body in FUNCTION.findall(text)
        if not name.startswith("spv")
    ]


def texture_type(parameter: str) -> str | None:
    found = TEXTURE.search(parameter)
    return found[0] if found else None


def images_of(functions: list[Function]) -> Counter[str]:
    """The types of the entry point's textures and atomic buffers. Their names hold ids, which change."""
    parameters = [one for each in functions if each.is_entry_point for one in each.parameters]
    images = Counter(filter(None, map(texture_type, parameters)))
    images["atomic buffer"] = sum(bool(ATOMIC_BUFFER.search(one)) for one in parameters)
    return images


def misfits(caller: Function, arguments: list[str], callee: Function) -> str:
    if len(arguments) != len(callee.parameters):
        return f"a call has {len(arguments)} of the {len(callee.parameters)} arguments of {callee.name}"
    declared = {re.sub(r" \[\[.*", "", one).split()[-1]: one for one in caller.parameters}
    shared = {name: held for held, name in THREADGROUP.findall(caller.body)}
    for argument, parameter in zip(arguments, callee.parameters, strict=True):
        name = argument.partition("[")[0]
        given = texture_type(declared.get(name, ""))
        if given and texture_type(parameter) not in (None, given):
            return f"a call passes {given} as the {texture_type(parameter)} of {callee.name}"
        wanted = THREADGROUP.search(parameter)
        if wanted and shared.get(argument, wanted[1]) != wanted[1]:
            return f"a call passes a threadgroup {shared[argument]} as the {wanted[1]} of {callee.name}"
        if ATOMIC_BUFFER.search(parameter) and name not in declared:
            return f"a call passes the undeclared {name} to {callee.name}"
    return ""


def bad_calls(functions: list[Function]) -> Iterator[str]:
    overloads: dict[str, list[Function]] = {}
    for function in functions:
        overloads.setdefault(function.name, []).append(function)
    for caller in functions:
        for call in re.finditer(r"(?<![\w.:])(\w+)\(", caller.body):
            if call[1] in overloads:
                arguments = split_list(caller.body, call.end())
                faults = [misfits(caller, arguments, callee) for callee in overloads[call[1]]]
                if all(faults):
                    yield faults[0]


def has_entry_point(text: str) -> bool:
    return any(function.is_entry_point for function in functions_of(text))


def loss(before: str, after: str) -> str:
    """What is wrong with the MSL `after` that was right `before`, or ""."""
    if not has_entry_point(after):
        return "no entry point is found"
    old, new = functions_of(before), functions_of(after)
    if lost := images_of(old) - images_of(new):
        gained = images_of(new) - images_of(old)
        return f"the entry point loses {', '.join(lost)} and gains {', '.join(gained) or 'nothing'}"
    # The messages hold names, which may change. So faults that were there are only counted.
    old_faults, new_faults = set(bad_calls(old)), set(bad_calls(new))
    return min(new_faults - old_faults) if len(new_faults) > len(old_faults) else ""
