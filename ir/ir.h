/* The instruction graph: a module, its functions, their blocks, and instructions that point at
 * their operands. Anyone reads these fields; only ir/ writes the links.
 *
 * An instruction's operands are its words after the result type and id, except that
 * - branch targets are the block's `succs`, and a merge instruction is fields of its block;
 * - a phi has one operand for each of the block's `preds`, in the same order;
 * - the closing string of OpString, OpSource and their like is `text`.
 * Names, decorations, lines, scopes and debug values are not in the instruction stream. They hang
 * on instructions and keep nothing alive, so they cannot change what a pass does to the code. */
#pragma once

#include <assert.h>

#include "base/context.h"
#include "ir/spirv.h"

typedef struct Annotation Annotation;
typedef struct Block Block;
typedef struct Function Function;
typedef struct Inst Inst;
typedef struct Location Location;
typedef struct Member Member;
typedef struct Module Module;
typedef struct Operand Operand;

typedef VEC(Inst *) InstList;
typedef VEC(Block *) BlockList;
typedef VEC(Function *) FunctionList;

/* An id or one literal word. An id is also a link in its definition's list of uses. */
struct Operand {
    Inst *def; /* NULL for a literal */
    Inst *user;
    union {
        Operand *next_use;
        uint32_t literal;
    };
    Operand **link; /* what points at this use; NULL for a literal or a weak use */
};

enum InstFlag {
    /* Decorations without operands that passes test often. */
    INST_RELAXED_PRECISION = 1 << 0,
    INST_NO_CONTRACTION = 1 << 1,
    INST_NON_UNIFORM = 1 << 2,
    INST_NO_SIGNED_WRAP = 1 << 3,
    INST_NO_UNSIGNED_WRAP = 1 << 4,
    STRUCT_BLOCK = 1 << 5,
    STRUCT_BUFFER_BLOCK = 1 << 6,
    INST_DECORATION_FLAGS = (1 << 7) - 1,

    /* The writer emits the members' offsets, matrix strides and majorness. */
    STRUCT_EXPLICIT_LAYOUT = 1 << 7,
    /* The writer emits the members' offsets alone, for transform feedback. */
    STRUCT_XFB_OFFSETS = 1 << 8,
    /* The same bit on a pointer type: the input had an OpTypeForwardPointer for it. */
    POINTER_DECLARED_FORWARD = 1 << 8,

    /* A global that is written even if nothing refers to it. All that the reader makes are;
     * types and constants that passes make are not. */
    INST_PINNED = 1 << 9,
    INST_INTERNED = 1 << 10,        /* shared, so never edited in place */
    INST_WEAK = 1 << 11,            /* its operands are in no use list: see inst_resolve */
    INST_AFTER_FUNCTIONS = 1 << 12, /* a non-semantic global that may refer to functions */
    INST_ROOM_TO_GROW = 1 << 13,    /* operands are allocated up to the next power of two */
    INST_DEAD = 1 << 14,
    /* A global that the input declared. The writer keeps its forward references as they were. */
    INST_DECLARED_BY_INPUT = 1 << 15,
};

struct Inst {
    uint16_t opcode;
    uint16_t flags;
    uint32_t operand_count;
    Inst *type; /* not a use; may be assigned */
    Operand *operands;
    Operand *uses;
    Inst *prev, *next;
    Block *block;        /* NULL for globals, functions and parameters */
    uint32_t index;      /* unique in the module and the same in every run: for hashes and ties */
    uint32_t walk_stamp; /* these are private to walk.h */
    union {
        void *pointer;
        uint32_t number;
    } walk_note;
#ifndef NDEBUG
    bool *walk_loses_note;
#endif
    const Annotation *annotations;
    const Location *location;
    union {
        Inst *debug_records;   /* in a block: see debug_info.h */
        Member *members;       /* OpTypeStruct */
        uint32_t array_stride; /* array and pointer types; 0 for none */
        uint32_t is_poison;    /* OpUndef, and constants with a poison part: constant.h */
        uint32_t variant;      /* either of the last two: part of an interned global's identity */
        const char *text;      /* strings, sources and imports */
        Function *function;    /* OpFunction and OpFunctionParameter */
        Inst *replacement;     /* dead instructions */
    };
    uint32_t word; /* for diagnostic.c alone: the offset in the input, or 0 */
    union {
        struct {
            uint16_t depth;
            uint16_t contents; /* TypeContents */
        };                     /* types */
        struct {
            uint8_t ext_set;  /* an ExtSet */
            uint8_t ext_kind; /* the grammar's kind for its instructions, or 0 */
        };                    /* OpExtInstImport */
    };
};

/* One end of a control-flow edge. The other end is block->preds (or succs) at `twin`. Two edges
 * may join the same blocks, as switch cases do; each phi then has one value on both. */
typedef struct Edge {
    Block *block;
    uint32_t twin;
} Edge;

typedef VEC(Edge) EdgeList;

struct Block {
    Inst label;
    Function *function;
    Block *prev, *next;     /* the output order, in which definitions come before their uses */
    Inst *first, *last;     /* `last` is the terminator */
    EdgeList succs;         /* true then false; default then cases */
    EdgeList preds;         /* in no order */
    Block *merge;           /* set on headers */
    Block *continue_target; /* set on loop headers */
    Block *merge_of, *continue_of; /* the header that names this block so */
    const uint32_t *control; /* hints: a mask, then its parameters. Shared, so replace it whole */
    uint32_t control_count;  /* 0 stands for None */
    bool is_as_prepared;     /* in a variant: no constant has reached it (optimize/settled.h) */
    Inst *trailing_records;  /* debug records that wait for the next instruction */

    /* Valid after cfg_require (cfg.h). */
    uint32_t order; /* position in function->order, or BLOCK_UNORDERED */
    bool reachable; /* by branches; a block may be ordered only as a merge or continue target */
    bool has_loose_join; /* headers: paths meet inside it at a plain block, as in a fall-through */
    bool in_continue;    /* inside the continue construct of `loop` */
    Block
        *construct; /* the innermost header whose construct holds it; a header is outside its own */
    Block *loop;    /* the same among loop headers */
    uint32_t nesting;                        /* the number of constructs that hold it */
    uint32_t dom_depth, dom_index, dom_size; /* reachable blocks: place in the dominator tree */
    Block *idom, *dom_jump;
};

#define BLOCK_UNORDERED UINT32_MAX

struct Function {
    Inst def; /* OpFunction: control, function type. Its uses are the calls. */
    Module *module;
    Function *prev, *next;
    InstList params;
    Block *first, *last; /* the entry block starts with the variables; NULL for an import */
    uint32_t block_count;
    uint32_t entry_point_count;
    InstList modes; /* OpExecutionMode and OpExecutionModeId, less their first operand */

    bool cfg_valid;
    BlockList order;     /* structured order: forward edges go forward, constructs are contiguous */
    BlockList dom_order; /* reachable blocks in dominator preorder; forward edges go forward */
};

typedef struct EntryPoint {
    SpvExecutionModel model;
    Function *function;
    const char *name;
    InstList interface; /* weak: the writer follows replacements and leaves out deleted variables */
} EntryPoint;

typedef struct InternTable {
    Inst **slots;
    uint32_t count, capacity;
} InternTable;

#define SPIRV_VERSION(major, minor) ((uint32_t)(major) << 16 | (uint32_t)(minor) << 8)

struct Module {
    Context *context;
    Arena *arena, *scratch; /* the context's */
    /* Where blocks, memory accesses and debug instructions go: see module_expect. */
    Arena *block_arena, *access_arena, *weak_arena;
    const uint32_t *input; /* the words that were read, which names and strings point into */
    uint32_t version, generator;
    /* Those that it declares, and those with all that they imply. Only capability.h edits them. */
    WordList capabilities, enabled_capabilities;
    TextList extensions;
    InstList imports;
    SpvAddressingModel addressing_model;
    SpvMemoryModel memory_model;
    VEC(EntryPoint *) entry_points;
    InstList sources;                 /* OpString, the OpSource family and OpModuleProcessed */
    Inst *first_global, *last_global; /* in any order: the writer puts operands first */
    Function *first_function, *last_function;
    /* SPV_ARM_graph's section, in order. No pass edits it, but its operands are uses. */
    InstList tensor_graphs;
    bool has_debug_records;
    bool has_relaxed_precision; /* if not, no instruction has that decoration */
    bool shuns_undef; /* --remove-undef has run, so the optimizer and the writer add no OpUndef */
    InternTable interned;
    uint32_t inst_count; /* ever made */
    uint32_t last_stamp; /* walk.h */
};

/* Walks mostly follow the order in which the graph was allocated, but not evenly enough for the
 * processor to foresee it. This asks for the memory `ahead` records further on. */
static inline void prefetch_records(const void *record, size_t size, int ahead)
{
    uintptr_t start = (uintptr_t)record + size * (size_t)ahead;
    UNROLLED
    for (size_t offset = 0; offset < size; offset += 64)
        PREFETCH((const void *)(start + offset)); /* NOLINT(performance-no-int-to-ptr) */
}

static inline void prefetch_insts(const Inst *inst, int direction)
{
    prefetch_records(inst, sizeof(Inst) + 2 * sizeof(Operand), 16 * direction);
}

static inline void prefetch_blocks(const Block *block, int direction)
{
    prefetch_records(block, sizeof(Block) + 4 * sizeof(Edge), 6 * direction);
}

/* The body may delete the current element, but not the next one. */
#define EACH_LINKED_WITH(T, name, start, field, step) \
    for (T *name = (start), *name##_next; name && (step, name##_next = name->field, true); \
         name = name##_next)
#define EACH_LINKED(T, name, start, field) EACH_LINKED_WITH(T, name, start, field, (void)0)
#define EACH_FUNCTION(name, module) EACH_LINKED(Function, name, (module)->first_function, next)
#define EACH_GLOBAL(name, module) \
    EACH_LINKED_WITH(Inst, name, (module)->first_global, next, prefetch_insts(name, 1))
#define EACH_BLOCK(name, function) \
    EACH_LINKED_WITH(Block, name, (function)->first, next, prefetch_blocks(name, 1))
#define EACH_INST(name, block) \
    EACH_LINKED_WITH(Inst, name, (block)->first, next, prefetch_insts(name, 1))
/* All the instructions in the blocks of a function or module. `break` leaves only the block. */
#define EACH_FUNCTION_INST(name, function) \
    EACH_BLOCK(name##_block, function) \
        EACH_INST(name, name##_block)
#define EACH_MODULE_INST(name, module) \
    EACH_FUNCTION(name##_function, module) \
        EACH_FUNCTION_INST(name, name##_function)
#define EACH_USE(name, inst) EACH_LINKED(Operand, name, (inst)->uses, next_use)
#define EACH_PHI(name, block) \
    for (Inst *name = (block)->first, *name##_next; \
         name && name->opcode == SpvOpPhi && (name##_next = name->next, true); name = name##_next)
/* The body may set operands, but not add or remove any. */
#define EACH_OPERAND(name, inst) \
    for (Operand *name = (inst)->operands, *name##_end = name + (inst)->operand_count; \
         (assert(name##_end == (inst)->operands + (inst)->operand_count), name != name##_end); \
         name++)

/* An operand to be. ARGS(ID(pointer), LIT(3)) expands to an array and its length. */
typedef struct Arg {
    Inst *def;
    uint32_t literal;
} Arg;

#define ID(inst) ((Arg){(inst), 0})
#define LIT(word) ((Arg){NULL, (word)})
#define ARGS(...) (Arg[]){__VA_ARGS__}, (uint32_t)(sizeof((Arg[]){__VA_ARGS__}) / sizeof(Arg))

/* --- Instructions (inst.c) --- */

static inline Inst *inst_arg(const Inst *inst, uint32_t i)
{
    assert(i < inst->operand_count);
    return inst->operands[i].def;
}

static inline uint32_t inst_literal(const Inst *inst, uint32_t i)
{
    assert(i < inst->operand_count && !inst->operands[i].def);
    return inst->operands[i].literal;
}

static inline Arg operand_as_arg(const Operand *operand)
{
    return operand->def ? ID(operand->def) : LIT(operand->literal);
}

static inline uint32_t use_index(const Operand *use)
{
    return (uint32_t)(use - use->user->operands);
}

static inline bool inst_has_one_use(const Inst *inst)
{
    return inst->uses && !inst->uses->next_use;
}

static inline bool inst_is_dead(const Inst *inst)
{
    return inst->flags & INST_DEAD;
}

/* Makes `operand`, which holds no use, a use of `def`. */
static inline void operand_link(Operand *operand, Inst *def)
{
    Operand *next = def->uses;
    operand->def = def;
    operand->next_use = next;
    operand->link = &def->uses;
    if (next)
        next->link = &operand->next_use;
    def->uses = operand;
}

/* A new instruction that is in no list yet. Its operands start as the literal 0. */
Inst *inst_create(Module *module, SpvOp opcode, Inst *type, uint32_t operand_count);
Inst *inst_create_weak(Module *module, SpvOp opcode, Inst *type, uint32_t operand_count);
Inst *inst_create_with(Module *module, SpvOp opcode, Inst *type, const Arg *args, uint32_t count);

void operand_set(Operand *operand, Arg arg);
void inst_set_arg(Inst *inst, uint32_t i, Inst *def);
void inst_add_operand(Module *module, Inst *inst, Arg arg);
void inst_remove_operand(Inst *inst, uint32_t i); /* the later ones move down */
void inst_truncate(Inst *inst, uint32_t operand_count);
/* Gives an instruction another opcode and operands; it keeps its type, uses and decorations. */
void inst_rewrite(Module *module, Inst *inst, SpvOp opcode, const Arg *args, uint32_t count);

/* Puts an instruction into a block, before `before` or else last, taking it from where it was. */
void inst_insert(Block *block, Inst *before, Inst *inst);
void inst_replace_uses(Inst *inst, Inst *replacement);
/* Deletes an instruction or a global. Its users must be gone, or be deleted next. */
void inst_delete(Module *module, Inst *inst);
/* Moves the uses, weak ones too, to `replacement` and deletes `inst`. */
void inst_replace(Module *module, Inst *inst, Inst *replacement);
/* What a weak reference means now: the instruction, what replaced it, or NULL if it is gone. */
Inst *inst_resolve(Inst *inst);

static inline bool inst_is_variable(const Inst *inst)
{
    return inst->opcode == SpvOpVariable || inst->opcode == SpvOpUntypedVariableKHR;
}

/* Whether it belongs to one function. */
static inline bool inst_is_local(const Inst *inst)
{
    return inst->block || inst->opcode == SpvOpFunctionParameter;
}

/* Phis and variables stand before all else in their block. */
static inline bool inst_opens_block(const Inst *inst)
{
    return inst->opcode == SpvOpPhi || inst_is_variable(inst);
}

static inline bool inst_is_ext(const Inst *inst)
{
    return inst->opcode == SpvOpExtInst || inst->opcode == SpvOpExtInstWithForwardRefsKHR;
}

/* --- Modules and functions (module.c) --- */

Module *module_create(Context *context, uint32_t version);
/* Lays out memory for a module that is about to be read from this many words. */
void module_expect(Module *module, size_t word_count);
void module_add_global(Module *module, Inst *inst);
void module_require_version(Module *module, uint32_t version); /* raises it if it is older */
bool module_has_extension(const Module *module, const char *name);
void module_add_extension(Module *module, const char *name);
Inst *module_import(Module *module, const char *name); /* finds or adds the OpExtInstImport */
EntryPoint *module_add_entry_point(Module *module, SpvExecutionModel model, Function *function,
                                   const char *name);
void entry_point_set_function(EntryPoint *entry, Function *function);
/* A variable of any storage class but Function. `initializer` may be NULL. */
Inst *module_add_variable(Module *module, SpvStorageClass storage, Inst *pointee,
                          Inst *initializer);

/* A function with the parameters of `function_type` and no block yet. */
Function *function_create(Module *module, Inst *function_type);
void function_delete(Function *function); /* its calls must be gone, or be deleted next */
Inst *function_add_param(Function *function, Inst *type); /* then call function_update_type */
/* Makes the function's type agree with def.type and its parameters' types. */
void function_update_type(Function *function);
Inst *function_add_variable(Function *function, Inst *pointee, Inst *initializer);
Inst *function_find_mode(const Function *function, SpvExecutionMode mode);

/* Counts of the instructions in blocks, each by a walk. A limit must depend on these and not on
 * Module.inst_count, which includes debug instructions: they must not change the outcome. */
size_t block_size(const Block *block);
size_t function_size(const Function *function);
size_t code_size(const Module *module);

static inline bool function_is_entry_point(const Function *function)
{
    return function->entry_point_count != 0;
}

static inline Function *call_target(const Inst *call)
{
    return inst_arg(call, 0)->function;
}

/* The parameter that receives this argument of a call. */
static inline Inst *call_parameter(const Operand *argument)
{
    return call_target(argument->user)->params.items[use_index(argument) - 1];
}

static inline SpvStorageClass variable_storage(const Inst *variable)
{
    return (SpvStorageClass)inst_literal(variable, 0);
}

static inline Inst *variable_initializer(const Inst *variable)
{
    return variable->operand_count > 1 ? inst_arg(variable, 1) : NULL;
}

static inline bool inst_is_access_chain(const Inst *inst)
{
    return inst->opcode == SpvOpAccessChain || inst->opcode == SpvOpInBoundsAccessChain;
}

static inline bool inst_is_pointer_step(const Inst *inst)
{
    return inst->opcode == SpvOpPtrAccessChain || inst->opcode == SpvOpInBoundsPtrAccessChain;
}

/* The variable, parameter or other origin behind access chains and copies of a pointer. */
Inst *pointer_root(Inst *pointer);

/* --- Messages (diagnostic.c) --- */

/* The id that the input gave the instruction, or 0. */
uint32_t inst_input_id(const Module *module, const Inst *inst);
/* "'name' (%7)", "%7" or, for what a pass made, the opcode's name. */
const char *inst_describe(Module *module, const Inst *inst);
/* Fails with "word 52 (%7 = OpLoad): " and the text. */
PRINTF_LIKE(4)
_Noreturn void inst_fail(Module *module, Failure failure, const Inst *inst, const char *format,
                         ...);
