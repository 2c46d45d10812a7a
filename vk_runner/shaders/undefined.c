/* Makes a module report when it does something whose result SPIR-V leaves undefined.
 *
 * Seeded data knows nothing of a shader's preconditions. When the original indexes out of bounds,
 * divides what cannot be divided or shifts too far, any rewrite of it is right, so those inputs
 * prove nothing. */
#include "analysis/evaluate/number.h"
#include "analysis/pointers.h"
#include "base/bits.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/traits.h"
#include "rewrite/texel.h"
#include "vk_runner/shaders/shaders.h"

typedef struct {
    Builder b;
    Deeds deeds;
    bool has_missed_an_index;
} Watcher;

static Inst *build_test(Builder *b, SpvOp comparison, Inst *x, Inst *y)
{
    Inst *type = type_vector(b->module, type_bool(b->module), type_lanes(x->type));
    return build2(b, comparison, type, x, y);
}

static Inst *build_test_bits(Builder *b, SpvOp comparison, Inst *x, uint64_t bits)
{
    return build_test(b, comparison, x, const_splat(b->module, x->type, bits));
}

static void report_if(Watcher *w, Inst *happens, Undefined what)
{
    Module *module = w->b.module;
    if (type_lanes(happens->type) > 1)
        happens = build1(&w->b, SpvOpAny, type_bool(module), happens);
    Builder *b = &w->b;
    Inst *u32 = type_u32(module);
    Inst *deed = build_load(b, w->deeds.deed);
    Inst *both[] = {const_u32(module, what), deed};
    Inst *next = what == UNDEFINED_SHIFT ? build_glsl(b, GLSLstd450UMax, u32, both, 2) : both[0];
    build_store(b, w->deeds.deed, build3(b, SpvOpSelect, u32, happens, next, deed));
    Inst *added = build3(b, SpvOpSelect, u32, happens, const_u32(module, 1), const_u32(module, 0));
    build_store(b, w->deeds.count, build2(b, SpvOpIAdd, u32, build_load(b, w->deeds.count), added));
}

static void watch_index(Watcher *w, Inst *index, Inst *length)
{
    uint32_t known_index;
    uint32_t known_length;
    if (const_as_index(index, &known_index) && const_as_index(length, &known_length) &&
        known_index < known_length)
        return;
    Inst *u32 = type_u32(w->b.module);
    if (type_width(index->type) != 32)
        index = build1(&w->b, SpvOpSConvert, u32, index);
    if (type_width(length->type) == 32)
        report_if(w, build_test(&w->b, SpvOpUGreaterThanEqual, index, length), UNDEFINED_INDEX);
    else
        w->has_missed_an_index = true;
}

/* The length of what index `at` of a chain selects from; NULL where it cannot be asked. */
static Inst *build_length(Builder *b, const Inst *chain, uint32_t at, const Inst *container)
{
    if (container->opcode == SpvOpTypeArray)
        return inst_arg(container, 1);
    if (container->opcode != SpvOpTypeRuntimeArray)
        return type_element_count(container) ? const_u32(b->module, type_element_count(container))
                                             : NULL;
    /* The block's member is chosen by the index before, which may end a chain of its own. */
    if (at == 1 && inst_is_access_chain(inst_arg(chain, 0))) {
        chain = inst_arg(chain, 0);
        at = chain->operand_count;
    }
    Inst *base = inst_arg(chain, 0);
    uint32_t member;
    if (at != 2 || type_storage(base->type) == SpvStorageClassPhysicalStorageBuffer ||
        type_storage(base->type) == SpvStorageClassShaderRecordBufferKHR ||
        !const_as_index(inst_arg(chain, 1), &member))
        return NULL;
    return build(b, SpvOpArrayLength, type_u32(b->module), ARGS(ID(base), LIT(member)));
}

static void note_runtime_index(Watcher *w, Inst *index)
{
    Inst *both[] = {build_load(&w->b, w->deeds.largest_index), build_to_u32(&w->b, index)};
    build_store(&w->b, w->deeds.largest_index,
                build_glsl(&w->b, GLSLstd450UMax, both[0]->type, both, 2));
}

static void watch_chain(Watcher *w, const Inst *chain)
{
    const Inst *type = type_pointee(inst_arg(chain, 0)->type);
    for (uint32_t i = 1; type && i < chain->operand_count; i++) {
        Inst *length = type->opcode == SpvOpTypeStruct ? NULL : build_length(&w->b, chain, i, type);
        if (length)
            watch_index(w, inst_arg(chain, i), length);
        else if (type->opcode != SpvOpTypeStruct)
            w->has_missed_an_index = true;
        if (length && type->opcode == SpvOpTypeRuntimeArray)
            note_runtime_index(w, inst_arg(chain, i));
        type = type_element_at(type, inst_arg(chain, i));
    }
}

/* Vulkan defines no remainder of a negative operand without maintenance8, which is not enabled. */
static void watch_division(Watcher *w, SpvOp opcode, Inst *x, Inst *y)
{
    Builder *b = &w->b;
    uint32_t width = type_width(type_scalar(x->type));
    if (opcode == SpvOpSDiv) {
        Inst *is_least = build_test_bits(b, SpvOpIEqual, x, sign_bit(width));
        Inst *negates = build_test_bits(b, SpvOpIEqual, y, low_bits(width));
        report_if(w, build_test(b, SpvOpLogicalAnd, is_least, negates), UNDEFINED_OVERFLOW);
    } else if (opcode == SpvOpSRem || opcode == SpvOpSMod) {
        Inst *either = build2(b, SpvOpBitwiseOr, x->type, x, y);
        report_if(w, build_test_bits(b, SpvOpSLessThan, either, 0), UNDEFINED_REMAINDER);
    }
    report_if(w, build_test_bits(b, SpvOpIEqual, y, 0), UNDEFINED_DIVISION);
}

static void watch_bit_field(Watcher *w, const Inst *inst)
{
    Builder *b = &w->b;
    uint32_t width = type_width(type_scalar(inst->type));
    Inst *offset = inst_arg(inst, inst->operand_count - 2);
    Inst *count = inst_arg(inst, inst->operand_count - 1);
    Inst *end =
        build2(b, SpvOpIAdd, type_u32(b->module), build_to_u32(b, offset), build_to_u32(b, count));
    Inst *numbers[] = {offset, count, end};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        report_if(w, build_test_bits(b, SpvOpUGreaterThan, numbers[i], width), UNDEFINED_BIT_FIELD);
}

/* The comparisons are unordered, so that a NaN counts. */
static void watch_conversion(Watcher *w, const Inst *inst)
{
    Builder *b = &w->b;
    Inst *x = inst_arg(inst, 0);
    if (type_width(type_scalar(x->type)) < 32) /* too narrow to hold the limits */
        x = build1(b, SpvOpFConvert,
                   type_vector(b->module, type_float(b->module, 32), type_lanes(x->type)), x);
    x = build_glsl(b, GLSLstd450Trunc, x->type, &x, 1);
    bool is_signed = inst->opcode == SpvOpConvertFToS;
    size_t bytes = type_width(type_scalar(x->type)) / 8;
    double end = real_scale(1, type_width(type_scalar(inst->type)) - is_signed);
    Inst *is_below =
        build_test_bits(b, SpvOpFUnordLessThan, x, float_to_bits(is_signed ? -end : 0, bytes));
    Inst *is_above = build_test_bits(b, SpvOpFUnordGreaterThanEqual, x, float_to_bits(end, bytes));
    report_if(w, build_test(b, SpvOpLogicalOr, is_below, is_above), UNDEFINED_CONVERSION);
}

static void watch_texel(Watcher *w, const Inst *texel_pointer)
{
    Builder *b = &w->b;
    Inst *coordinate = inst_arg(texel_pointer, 1);
    Inst *extent = build_image_extent(b, build_queried_image(b, texel_pointer), coordinate->type);
    report_if(w, build_test(b, SpvOpUGreaterThanEqual, coordinate, extent), UNDEFINED_INDEX);
}

/* How far past its pointer a cooperative matrix ends, in elements of the array. It lies in lines,
 * which are its rows or its columns. This is worked out apart from --graphics-robust-access, so
 * that one mistake cannot both cause a difference and excuse it. */
static Inst *build_matrix_reach(Builder *b, const Inst *matrix, Inst *element, Inst *layout,
                                Inst *stride)
{
    Module *module = b->module;
    Inst *u32 = type_u32(module);
    Inst *one = const_u32(module, 1);
    Inst *rows = build_to_u32(b, inst_arg(matrix, 2));
    Inst *columns = build_to_u32(b, inst_arg(matrix, 3));
    Inst *by_rows = build_test_bits(b, SpvOpIEqual, layout, SpvCooperativeMatrixLayoutRowMajorKHR);
    Inst *lines = build3(b, SpvOpSelect, u32, by_rows, rows, columns);
    Inst *line_bits = build2(b, SpvOpIMul, u32, build3(b, SpvOpSelect, u32, by_rows, columns, rows),
                             const_u32(module, type_total_width(inst_arg(matrix, 0))));
    Inst *last_line = build2(b, SpvOpIMul, u32, build2(b, SpvOpISub, u32, lines, one), stride);
    Inst *last_in_line = build2(b, SpvOpUDiv, u32, build2(b, SpvOpISub, u32, line_bits, one),
                                const_u32(module, type_total_width(element)));
    return build2(b, SpvOpIAdd, u32, last_line, last_in_line);
}

static void watch_matrix(Watcher *w, const Inst *inst)
{
    Builder *b = &w->b;
    uint32_t layout_at = inst->type ? 1 : 2; /* a store has its matrix after the pointer */
    const Inst *chain = inst_arg(inst, 0);
    if (!inst_is_access_chain(chain) || chain->operand_count < 2 ||
        inst->operand_count < layout_at + 2)
        return;
    uint32_t last = chain->operand_count - 1;
    const Inst *array = chain_container(chain);
    Inst *length = array && type_is_array(array) ? build_length(b, chain, last, array) : NULL;
    if (!length)
        return;
    Inst *stride = build_to_u32(b, inst_arg(inst, layout_at + 1));
    Inst *reach = build_matrix_reach(b, inst->type ? inst->type : inst_arg(inst, 1)->type,
                                     type_pointee(chain->type), inst_arg(inst, layout_at), stride);
    Inst *end = build2(b, SpvOpIAdd, reach->type, build_to_u32(b, inst_arg(chain, last)), reach);
    watch_index(w, stride, length); /* one so large could wrap the reach around */
    watch_index(w, end, length);
    if (array->opcode == SpvOpTypeRuntimeArray)
        note_runtime_index(w, end);
}

static void watch(Watcher *w, const Inst *inst)
{
    Module *module = w->b.module;
    if (inst_is_access_chain(inst)) {
        watch_chain(w, inst);
        return;
    }
    Inst *subject = inst_arg(inst, 0);
    Inst *last = inst_arg(inst, inst->operand_count - 1);
    if (!type_is_scalar(type_scalar(last->type)))
        return;
    if (inst->opcode == SpvOpVectorExtractDynamic || inst->opcode == SpvOpVectorInsertDynamic)
        watch_index(w, last, const_u32(module, type_lanes(subject->type)));
    else if (inst->opcode >= SpvOpShiftRightLogical)
        report_if(w,
                  build_test_bits(&w->b, SpvOpUGreaterThanEqual, last,
                                  type_width(type_scalar(subject->type))),
                  UNDEFINED_SHIFT);
    else
        watch_division(w, inst->opcode, subject, last);
}

static bool can_be_undefined(const Inst *inst)
{
    return inst_is_access_chain(inst) || inst->opcode == SpvOpVectorExtractDynamic ||
           inst->opcode == SpvOpVectorInsertDynamic || opcode_divides_integers(inst->opcode) ||
           opcode_shifts(inst->opcode);
}

static void watch_what_is_left_to_the_device(Watcher *w, const Inst *inst)
{
    bool is_numeric = inst->type && type_is_scalar(type_scalar(inst->type));
    if (is_numeric && opcode_has_bit_field(inst->opcode))
        watch_bit_field(w, inst);
    else if (is_numeric && opcode_converts_to_integer(inst->opcode))
        watch_conversion(w, inst);
    else if (inst->opcode == SpvOpImageTexelPointer)
        watch_texel(w, inst);
    else if (inst->opcode == SpvOpCooperativeMatrixLoadKHR ||
             inst->opcode == SpvOpCooperativeMatrixStoreKHR)
        watch_matrix(w, inst);
}

bool watch_undefined(Inst *inst, Deeds deeds)
{
    Watcher w = {.b = builder_before(inst), .deeds = deeds};
    if (can_be_undefined(inst))
        watch(&w, inst);
    else if (deeds.watches_all)
        watch_what_is_left_to_the_device(&w, inst);
    return !w.has_missed_an_index && !inst_is_pointer_step(inst);
}

bool accesses_by_index(const Inst *inst)
{
    if (inst->opcode != SpvOpLoad && inst->opcode != SpvOpStore && !opcode_is_atomic(inst->opcode))
        return false;
    const Inst *chain = inst_arg(inst, 0);
    while (inst_is_access_chain(chain) && chain_is_static(chain))
        chain = inst_arg(chain, 0);
    return inst_is_access_chain(chain);
}

void watch_access(Inst *inst, Deeds deeds)
{
    Watcher w = {.b = builder_before(inst), .deeds = deeds};
    for (Inst *chain = inst_arg(inst, 0); inst_is_access_chain(chain); chain = inst_arg(chain, 0))
        watch_chain(&w, chain);
}

bool probe_loops(const Interface *interface, uint32_t binding)
{
    Module *module = interface->module;
    Inst *buffer = add_word_buffer(module, binding);
    bool changed = false;
    EACH(Function, function, interface->functions) {
        EACH_BLOCK(block, function) {
            if (!block_is_loop(block))
                continue;
            Builder b = builder_at_start(block);
            Inst *zero = const_u32(module, 0);
            build(&b, SpvOpStore, NULL,
                  ARGS(ID(build_word_pointer(&b, buffer, zero)), ID(zero),
                       LIT(SpvMemoryAccessVolatileMask)));
            changed = true;
        }
    }
    return changed;
}
