"""Writes the tables of requirements.h from Vulkan's registry and the SPIR-V grammar.

Usage: requirements.py VK_XML GRAMMAR_JSON OUTPUT_C

The runner asks for Vulkan 1.3, so later core versions are reached through their extensions.
"""

import json
import re
import sys
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

CORE = re.compile(r"VK_VERSION_1_[0-3]\b")
CORE_STRUCT = re.compile(r"VkPhysicalDevice(Vulkan1[1-3])?(Features|Properties)")
EXTENSION = re.compile(r"VK_[A-Z]+_[a-z0-9]\w+")
FEATURES2 = "VkPhysicalDeviceFeatures2"
# Vulkan took this one in, but with other capabilities than its own.
STILL_NEEDED = "VK_EXT_shader_viewport_index_layer"


class Registry:
    """The device extensions and structures of vk.xml."""

    def __init__(self, path: str) -> None:
        self.root = ElementTree.parse(path).getroot()
        self.structs = {
            t.attrib["name"]: t for t in self.root.iterfind("types/type[@category='struct']")
        }
        self.extensions = {
            e.attrib["name"]: e
            for e in self.root.iterfind("extensions/extension[@type='device']")
            if "vulkan" in e.attrib["supported"].split(",")
            and "platform" not in e.attrib
            and (not CORE.match(e.get("promotedto", "")) or e.attrib["name"] == STILL_NEEDED)
        }
        self.index = {name: i for i, name in enumerate(self.extensions)}

    def struct(self, name: str) -> Element:
        struct = self.structs[name]
        return self.struct(struct.attrib["alias"]) if "alias" in struct.attrib else struct

    def structure_type(self, name: str) -> str:
        return self.struct(name).findall("member")[0].attrib["values"]

    def features_of(self, extension: str) -> str | None:
        for entry in self.extensions[extension].iterfind("require/type"):
            name = entry.attrib["name"]
            if name in self.structs and FEATURES2 in self.struct(name).get("structextends", ""):
                return name
        return None

    def dependencies(self, extension: str) -> set[str]:
        entry = self.extensions[extension]
        named = EXTENSION.findall(entry.get("depends", entry.get("requires", "")))
        direct = {name for name in named if name in self.extensions}
        return direct.union(*map(self.dependencies, direct))


def extension_row(registry: Registry, name: str) -> str:
    features = registry.features_of(name)
    struct = f"{registry.structure_type(features)}, sizeof({features})" if features else "0, 0"
    needs = sorted(registry.index[other] for other in registry.dependencies(name))
    return f'{{"{name}", {struct}, {len(needs)}, {{{", ".join(map(str, needs or [0]))}}}}}'


def provider(registry: Registry, enable: Element) -> str | None:
    """The extension column of an <enable>, or None when Vulkan 1.3 cannot use that way."""
    struct = enable.get("struct", enable.get("property", ""))
    source = enable.get("version", enable.get("extension", enable.get("requires", "")))
    if CORE_STRUCT.fullmatch(struct) or (not struct and CORE.match(source)):
        return "NO_EXTENSION"
    usable = [name for name in EXTENSION.findall(source) if name in registry.extensions]
    if not usable or struct.startswith("VkPhysicalDeviceVulkan"):
        return None
    return str(registry.index[usable[0]])


def test_columns(registry: Registry, enable: Element) -> str:
    if "struct" in enable.attrib:
        test, struct, mask = "TEST_FEATURE", enable.attrib["struct"], "VK_TRUE"
        member = enable.attrib["feature"]
    elif "property" in enable.attrib:
        test, struct, mask = "TEST_PROPERTY", enable.attrib["property"], enable.attrib["value"]
        member = enable.attrib["member"]
    else:
        return "TEST_NOTHING, 0, 0, 0, 0"
    if struct == "VkPhysicalDeviceFeatures":
        struct, member = FEATURES2, f"features.{member}"
    layout = f"sizeof({struct}), offsetof({struct}, {member})"
    return f"{test}, {registry.structure_type(struct)}, {layout}, {mask}"


def requirement_rows(registry: Registry, capabilities: dict[str, int]) -> list[str]:
    rows = []
    for tag in ("spirvcapabilities/spirvcapability", "spirvextensions/spirvextension"):
        for entry in registry.root.iterfind(tag):
            name = entry.attrib["name"]
            capability = "NO_CAPABILITY" if name.startswith("SPV_") else capabilities.get(name)
            for enable in entry.iterfind("enable"):
                extension = provider(registry, enable)
                if capability is not None and extension is not None:
                    test = test_columns(registry, enable)
                    rows.append(f'{{"{name}", {capability}, {extension}, {test}}}')
    return rows


def read_capabilities(path: str) -> dict[str, int]:
    kinds = json.loads(Path(path).read_bytes())["operand_kinds"]
    enumerants = next(kind for kind in kinds if kind["kind"] == "Capability")["enumerants"]
    return {
        name: entry["value"]
        for entry in enumerants
        for name in (entry["enumerant"], *entry.get("aliases", ()))
    }


def table(declaration: str, count: str, rows: list[str]) -> str:
    body = "".join(f"    {row},\n" for row in rows)
    return f"const {declaration}[] = {{\n{body}}};\nconst size_t {count} = {len(rows)};\n"


def main(vk_xml: str, grammar: str, output: str) -> None:
    registry = Registry(vk_xml)
    extensions = [extension_row(registry, name) for name in registry.extensions]
    requirements = requirement_rows(registry, read_capabilities(grammar))
    Path(output).write_text(
        '#include "vk_runner/device/requirements.h"\n'
        + table("VulkanExtension vulkan_extensions", "vulkan_extension_count", extensions)
        + table("Requirement spirv_requirements", "spirv_requirement_count", requirements),
        encoding="utf-8",
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
