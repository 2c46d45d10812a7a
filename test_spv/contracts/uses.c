#include "test_spv/contracts/uses.h"

#include "ir/type.h"
#include "ir/walk.h"
#include "spv_io/printer.h"
#include "spv_io/reader.h"
#include "spv_io/writer.h"

bool assertions_are_on(void)
{
#ifdef NDEBUG
    return false;
#else
    return true;
#endif
}

static Context *fresh_context(void)
{
    static Context context;
    context_destroy(&context);
    context_init(&context);
    return &context;
}

bool overlap_two_walks(bool on_one_instruction)
{
    Module *module = module_create(fresh_context(), SPIRV_VERSION(1, 0));
    Walk first = walk_begin(module), second = walk_begin(module);
    walk_mark(first, type_bool(module));
    walk_mark(second, on_one_instruction ? type_bool(module) : type_u32(module));
    return walk_has(first, type_bool(module));
}

void close_two_scopes(bool outer_first)
{
    Arena *scratch = &fresh_context()->scratch;
    ArenaScope outer = arena_open_scope(scratch);
    arena_alloc(scratch, 8);
    ArenaScope inner = arena_open_scope(scratch);
    arena_close_scope(outer_first ? outer : inner);
    arena_close_scope(outer_first ? inner : outer);
}

TwoWrites write_twice(const uint32_t *words, size_t count)
{
    Module *module = read_module(fresh_context(), words, count);
    const char *before = print_module(module);
    uint32_t inst_count = module->inst_count;
    WordList first = write_module(module), second = write_module(module);
    bool agree = first.count == second.count &&
                 memcmp(first.items, second.items, first.count * sizeof *words) == 0;
    return (TwoWrites){before, print_module(module), module->inst_count - inst_count, agree};
}
