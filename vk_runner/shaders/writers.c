/* Lets the host silence the stores of all but the first invocations of a dispatch. Bisecting on
 * how many may store finds the invocation that wrote a given word. */
#include "ir/constant.h"
#include "rewrite/interface.h"
#include "vk_runner/shaders/shaders.h"

static bool stores_to_resource(const Inst *inst)
{
    if (inst->opcode != SpvOpStore && inst->opcode != SpvOpCopyMemory)
        return inst->opcode == SpvOpImageWrite;
    SpvStorageClass storage = type_storage(inst_arg(inst, 0)->type);
    return storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassUniform ||
           storage == SpvStorageClassPhysicalStorageBuffer;
}

static Inst *build_invocation_number(Builder *b, Builtin builtin, const uint32_t extent[3])
{
    Inst *id = build_load(b, build_part_pointer(b, builtin));
    Inst *number = const_u32(b->module, 0);
    for (uint32_t axis = 3; axis-- > 0;)
        number = build_multiply_add(b, number, const_u32(b->module, extent[axis]),
                                    build_extract(b, id, axis));
    return number;
}

bool probe_writers(const Interface *interface, const uint32_t extent[3], uint32_t binding)
{
    Module *module = interface->module;
    InstList stores = collect_branchable(interface, stores_to_resource);
    Builtin id =
        require_builtin(interface->entry, SpvStorageClassInput, SpvBuiltInGlobalInvocationId,
                        type_vector(module, type_u32(module), 3));
    Inst *limits = add_word_buffer(module, binding);
    EACH(Inst, store, stores) {
        Builder b = builder_before(store);
        Inst *limit = build_load(&b, build_word_pointer(&b, limits, const_u32(module, 0)));
        Inst *number = build_invocation_number(&b, id, extent);
        Block *merge =
            build_if_begin(&b, build2(&b, SpvOpULessThan, type_bool(module), number, limit));
        inst_insert(b.block, b.before, store);
        b = builder_after(store);
        build_if_end(&b, merge);
    }
    return stores.count != 0;
}
