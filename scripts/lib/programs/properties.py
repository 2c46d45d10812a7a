"""What must hold of a rewritten program, where neither a device nor the validator would notice.

The rules come from the specifications and from what the generator knows of its own programs. They
share nothing with spvkiln's tables.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from .listing import Instruction, Listing

QUALIFIERS = {"Volatile", "Coherent"}
SUBGROUP_SCOPE = 3


@dataclass(frozen=True)
class Claim:
    """Something that a block of the program does, and that no rewrite may drop.

    The block may prove to be dead, or be copied. So it also computes a result from `mark`, a
    constant that occurs nowhere else, and the claim holds as often as the output uses the mark.
    """

    mark: int
    what: str  # a key of `census`
    count: int  # for each use of the mark; 0 if one in the whole module will do


def shared_cases(module: Listing) -> set[str]:
    """The blocks of cases with several labels, where invocations may stay apart."""
    blocks: set[str] = set()
    for merge, switch in pairwise(module.code):
        if switch.opcode == "OpSwitch" and merge.opcode == "OpSelectionMerge":
            after = merge.operands[0]
            for target, labels in Counter(switch.operands[1::2]).items():
                if labels > 1 and target != after:
                    blocks |= module.dominated_by(target) - module.dominated_by(after)
    return blocks


def census(module: Listing) -> Counter[str]:
    """Counts keys such as "Volatile OpLoad" and "converged OpDPdxFine"."""
    apart = shared_cases(module)
    found = Counter(f"converged {inst.opcode}" for inst in module.code if inst.block not in apart)
    for inst in module.each("OpLoad", "OpStore"):
        pointer = inst.operands[inst.opcode == "OpLoad"]
        memory_operands = "".join(inst.operands[2:3]).split("|")
        qualities = module.inherited(pointer).union(memory_operands)
        if qualities & {"MakePointerAvailable", "MakePointerVisible"}:
            qualities |= {"Coherent"}  # as the Vulkan memory model spells it
        found.update(f"{quality} {inst.opcode}" for quality in qualities)
    return found


def broken_claims(module: Listing, claims: list[Claim]) -> Iterator[str]:
    if not claims:
        return
    constants = {module.number(inst.id): inst.id for inst in module.each("OpConstant")}
    uses = Counter(operand for inst in module.code for operand in inst.operands)
    owed: Counter[str] = Counter()
    for claim in claims:
        if times := uses[constants.get(claim.mark, "")]:
            owed[claim.what] = max(1, owed[claim.what] + times * claim.count)
    found = census(module)
    for what, count in owed.items():
        if found[what] < count:
            yield f"too few of {what}: {found[what]}, where {count} must remain"


def merged_addresses(module: Listing) -> Iterator[str]:
    """A member's layout and qualifiers are not in a pointer's type, so a phi or select loses them."""
    for inst in module.each("OpPhi", "OpSelect"):
        if module.type_of(inst.id).operands[:1] != ["PhysicalStorageBuffer"]:
            continue
        pointee = module.pointee(inst.id).opcode
        matters = set(QUALIFIERS)
        if pointee != "OpTypeFloat":
            matters.add("RowMajor")
        if pointee not in ("OpTypeFloat", "OpTypeVector"):
            matters.add("ColMajor")
        for lost in sorted({d for arm in arms(inst) for d in module.inherited(arm)} & matters):
            yield f"an address loses {lost}: {inst.id} is an {inst.opcode}"


def arms(inst: Instruction) -> list[str]:
    return inst.operands[1::2] if inst.opcode == "OpPhi" else inst.operands[2:]


def unguarded_uniforms(module: Listing) -> Iterator[str]:
    """The generator's Uniform values are so only under a guard, whose block has an atomic."""
    guarded = {inst.block for inst in module.each("OpAtomicIAdd")}
    for inst in module.code:
        if "Uniform" in module.decorations(inst.id) and inst.block not in guarded:
            yield f"a Uniform value left its guard: {inst.id}"


def fast_nans(module: Listing) -> Iterator[str]:
    """Every instruction between a NaN's bits and the test for it opts out of fast math."""
    pending = [inst.id for inst in module.each("OpIsNan")]
    seen = set(pending)
    while pending:
        inst = module.definitions[pending.pop()]
        if "FPFastMathMode None" not in module.decorations(inst.id):
            yield f"a NaN passes through fast math: {inst.id}, an {inst.opcode}"
        elif inst.opcode != "OpBitcast":
            sources = arms(inst) if inst.opcode in ("OpPhi", "OpSelect") else inst.operands[1:]
            computed = {id_ for id_ in sources if module.definitions[id_].block} - seen
            seen |= computed
            pending += sorted(computed)


def scopes_without_capability(module: Listing) -> Iterator[str]:
    """VUID-StandaloneSpirv-SubgroupVoteKHR-07951"""
    if any(i.operands[0].startswith("GroupNonUniform") for i in module.each("OpCapability")):
        return
    for inst in module.each("OpAtomicIAdd", "OpAtomicExchange", "OpAtomicXor"):
        if module.number(inst.operands[2]) == SUBGROUP_SCOPE:
            yield f"Subgroup scope lacks its capability: {inst.id}"


def violations(text: str, claims: list[Claim]) -> list[str]:
    """Each is a kind of fault, a colon, and the details."""
    module = Listing(text)
    return [
        *broken_claims(module, claims),
        *merged_addresses(module),
        *unguarded_uniforms(module),
        *fast_nans(module),
        *scopes_without_capability(module),
    ]
