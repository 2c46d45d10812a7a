/* A module's own lists, and its functions and variables. */
#include "ir/allocate.h"
#include "ir/cfg.h"
#include "ir/grammar.h"
#include "ir/ir.h"
#include "ir/type.h"

enum {
    LARGE_MODULE_WORDS = 16 * 1024
};

Module *module_create(Context *context, uint32_t version)
{
    Module *module = NEW(&context->arena, Module);
    module->context = context;
    module->arena = &context->arena;
    module->block_arena = module->access_arena = module->weak_arena = module->arena;
    module->scratch = &context->scratch;
    module->version = version;
    module->addressing_model = SpvAddressingModelLogical;
    module->memory_model = SpvMemoryModelGLSL450;
    return module;
}

/* A walk over a graph that the caches cannot hold is fast only if what it visits lies in a row. So
 * blocks lie apart, as do debug instructions, which most walks skip, and memory accesses, most of
 * which are soon deleted. */
void module_expect(Module *module, size_t word_count)
{
    if (word_count < LARGE_MODULE_WORDS)
        return;
    module->block_arena = arena_create_inside(module->arena);
    module->access_arena = arena_create_inside(module->arena);
    module->weak_arena = arena_create_inside(module->arena);
}

void module_add_global(Module *module, Inst *inst)
{
    inst->prev = module->last_global;
    inst->next = NULL;
    *(inst->prev ? &inst->prev->next : &module->first_global) = inst;
    module->last_global = inst;
}

void module_require_version(Module *module, uint32_t version)
{
    if (module->version < version)
        module->version = version;
}

bool module_has_extension(const Module *module, const char *name)
{
    return text_list_has(&module->extensions, name);
}

void module_add_extension(Module *module, const char *name)
{
    if (!module_has_extension(module, name))
        VEC_PUSH(module->arena, module->extensions, name);
}

Inst *module_import(Module *module, const char *name)
{
    EACH(Inst, import, module->imports) {
        if (!inst_is_dead(import) && strcmp(import->text, name) == 0)
            return import;
    }
    Inst *import = inst_create(module, SpvOpExtInstImport, NULL, 0);
    import->text = name;
    import->ext_set = ext_set_from_name(name);
    VEC_PUSH(module->arena, module->imports, import);
    return import;
}

EntryPoint *module_add_entry_point(Module *module, SpvExecutionModel model, Function *function,
                                   const char *name)
{
    EntryPoint *entry = NEW(module->arena, EntryPoint);
    *entry = (EntryPoint){.model = model, .function = function, .name = name};
    function->entry_point_count++;
    VEC_PUSH(module->arena, module->entry_points, entry);
    return entry;
}

void entry_point_set_function(EntryPoint *entry, Function *function)
{
    entry->function->entry_point_count--;
    entry->function = function;
    function->entry_point_count++;
}

static Inst *create_variable(Module *module, SpvStorageClass storage, Inst *pointee,
                             Inst *initializer)
{
    Arg args[] = {LIT(storage), ID(initializer)};
    return inst_create_with(module, SpvOpVariable, type_pointer(module, storage, pointee), args,
                            initializer ? 2 : 1);
}

Inst *module_add_variable(Module *module, SpvStorageClass storage, Inst *pointee, Inst *initializer)
{
    Inst *variable = create_variable(module, storage, pointee, initializer);
    variable->flags |= INST_PINNED;
    module_add_global(module, variable);
    return variable;
}

Function *function_create(Module *module, Inst *function_type)
{
    Function *function = NEW(module->arena, Function);
    function->module = module;
    inst_init(module, &function->def, SpvOpFunction);
    function->def.function = function;
    function->def.type = inst_arg(function_type, 0);
    inst_add_operand(module, &function->def, LIT(SpvFunctionControlMaskNone));
    inst_add_operand(module, &function->def, ID(function_type));
    for (uint32_t i = 1; i < function_type->operand_count; i++)
        function_add_param(function, inst_arg(function_type, i));

    function->prev = module->last_function;
    *(function->prev ? &function->prev->next : &module->first_function) = function;
    module->last_function = function;
    return function;
}

void function_delete(Function *function)
{
    Module *module = function->module;
    EACH_BLOCK(block, function)
        block_delete(block);
    EACH(Inst, param, function->params) {
        if (!inst_is_dead(param))
            inst_delete(module, param);
    }
    EACH(Inst, mode, function->modes)
        inst_truncate(mode, 0);
    inst_delete(module, &function->def);
    *(function->prev ? &function->prev->next : &module->first_function) = function->next;
    *(function->next ? &function->next->prev : &module->last_function) = function->prev;
}

Inst *function_add_param(Function *function, Inst *type)
{
    Inst *param = inst_create(function->module, SpvOpFunctionParameter, type, 0);
    param->function = function;
    VEC_PUSH(function->module->arena, function->params, param);
    return param;
}

void function_update_type(Function *function)
{
    Module *module = function->module;
    uint32_t count = function->params.count;
    Inst **types = NEW_ARRAY(module->scratch, Inst *, count);
    for (uint32_t i = 0; i < count; i++)
        types[i] = function->params.items[i]->type;
    inst_set_arg(&function->def, 1, type_function(module, function->def.type, types, count));
}

Inst *function_add_variable(Function *function, Inst *pointee, Inst *initializer)
{
    Inst *variable =
        create_variable(function->module, SpvStorageClassFunction, pointee, initializer);
    inst_insert(function->first, function->first->first, variable);
    return variable;
}

Inst *function_find_mode(const Function *function, SpvExecutionMode mode)
{
    EACH(Inst, inst, function->modes) {
        if (inst_literal(inst, 0) == (uint32_t)mode)
            return inst;
    }
    return NULL;
}

size_t block_size(const Block *block)
{
    size_t size = 0;
    EACH_INST(inst, block)
        size++;
    return size;
}

size_t function_size(const Function *function)
{
    size_t size = 0;
    EACH_BLOCK(block, function)
        size += block_size(block);
    return size;
}

size_t code_size(const Module *module)
{
    size_t size = 0;
    EACH_FUNCTION(function, module)
        size += function_size(function);
    return size;
}

Inst *pointer_root(Inst *pointer)
{
    while (inst_is_access_chain(pointer) || pointer->opcode == SpvOpCopyObject ||
           inst_is_pointer_step(pointer))
        pointer = inst_arg(pointer, 0);
    return pointer;
}
