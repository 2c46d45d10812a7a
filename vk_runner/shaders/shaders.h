/* Shaders that the runner makes, and the edits with which it probes a module. */
#pragma once

#include "ir/builder.h"
#include "vk_runner/reflect/interface.h"

/* --- parts.c --- */

/* A new module with an empty entry point "main"; the builder stands before its return. */
Builder begin_shader(Context *context, SpvExecutionModel model);
void add_mode(const Builder *b, SpvExecutionMode mode, const uint32_t *literals, uint32_t count);
Spirv finish_shader(Module *module);
void keep_only_entry_point(EntryPoint *entry);
/* After it, the invocations of a tessellation control shader see each other's outputs. */
void build_patch_barrier(Builder *b);
void build_workgroup_barrier(Builder *b);
/* The instructions of the call tree that `wanted` accepts. */
InstList collect_instructions(const Interface *interface, bool (*wanted)(const Inst *inst));

/* A storage buffer of 32-bit words in set 0. */
Inst *add_word_buffer(Module *module, uint32_t binding);
Inst *build_word_pointer(Builder *b, Inst *buffer, Inst *index);
Inst *build_atomic(Builder *b, SpvOp opcode, Inst *pointer, Inst *value);
Inst *add_builtin(Module *module, SpvStorageClass storage, SpvBuiltIn builtin, Inst *type);
/* Declares an input builtin of so many 32-bit unsigned lanes, and loads it. */
Inst *build_load_builtin(Builder *b, SpvBuiltIn builtin, uint32_t lanes);
Inst *const_vec3(Module *module, float x, float y, float z);
Inst *build_multiply_add(Builder *b, Inst *x, Inst *factor, Inst *addend);

/* The instructions of the call tree that `wanted` accepts, but for those where the block cannot be
 * split to put a selection. */
InstList collect_branchable(const Interface *interface, bool (*wanted)(const Inst *inst));

/* --- partner.c --- */

/* The geometry shader that stores a vertex shader's outputs in the buffer at `binding`, or the
 * vertex shader that takes another stage's inputs from there. */
Spirv partner_shader(const Interface *interface, uint32_t binding);

/* --- tessellation.c --- */

/* The other tessellation stage. A control shader takes its outputs from the buffer at `binding`. */
Spirv tessellation_partner(const Interface *interface, const Primitives *patches, uint32_t binding);

/* --- capture.c --- */

/* An evaluation shader's vertices are filed by their first two coordinates, in a square this wide.
 */
enum {
    TESSELLATION_GRID = 17
};
/* Makes a tessellation or geometry shader store its own outputs in the buffer at `binding`. It
 * comes after any probe, so that they do not see its code. */
void capture_own_outputs(const Interface *interface, const Primitives *primitives,
                         uint32_t binding);

/* --- mesh.c --- */

/* A workgroup's outputs start with the counts that it sets or emits. */
enum {
    MESH_HEADER_BYTES = 16
};
/* Makes a compute shader of a mesh or task shader. A workgroup's outputs take `stride` bytes in the
 * second buffer, and a mesh shader's payload comes from the first. It comes after any probe. */
void recast_as_compute(const Interface *interface, uint32_t input_binding, uint32_t output_binding,
                       const uint32_t groups[3], uint32_t stride);

/* --- sample_copy.c --- */

/* Copies between the multisampled array image at binding 0 and the buffer at binding 1. */
Spirv sample_copy_shader(Context *context, Numeric numeric, bool to_image);

/* --- Probes. Each edits the interface's module and returns whether it found anything to do. --- */

/* poison.c: variables without an initializer, and undefined values, start as `word`. */
bool probe_poison(const Interface *interface, uint32_t word);
/* Each write to a buffer, an incoming payload or the sample mask is followed by one of poison. */
bool probe_stores(const Interface *interface);
bool zero_workgroup_memory(const Interface *interface);
bool is_poison(const Shape *scalar, uint64_t bits);

/* reverse.c: the invocations of a dispatch trade places, first with last. */
bool probe_reverse(const Interface *interface, const uint32_t groups[3]);

/* free_constants.c: adds to the set, under itself and each id, the specialization constants that
 * must stay constant. */
void find_bound_constants(Module *module, Map *ids);
/* The constant with the nth id, which has 32 bits or is a boolean, becomes word n of the buffer. */
void probe_constants(const Interface *interface, const WordList *ids, uint32_t binding);

/* stand_ins.c: word 0 of the buffer at `binding` stands in for the result of a shift by too many
 * bits, or of a float division by zero that may be assumed not to happen. */
bool probe_shifts(const Interface *interface, uint32_t binding);
bool probe_quotients(const Interface *interface, uint32_t binding, bool strict_float);

/* undefined.c */
typedef enum {
    UNDEFINED_NOTHING,
    UNDEFINED_SHIFT, /* spoils only its own result, so any other deed outranks it */
    UNDEFINED_INDEX,
    UNDEFINED_DIVISION,
    UNDEFINED_OVERFLOW,
    UNDEFINED_REMAINDER,
    UNDEFINED_BIT_FIELD,
    UNDEFINED_CONVERSION
} Undefined;
/* Private variables that watch_undefined keeps up to date. */
typedef struct {
    Inst *deed, *count;  /* the latest Undefined, and how many there were */
    Inst *largest_index; /* into a runtime array */
    /* Bit fields, conversions to integers, image atomics and cooperative loads and stores too. The
     * optimizer leaves those that are out of range to the device, so inputs that cause them can
     * usually still show a difference. */
    bool watches_all;
} Deeds;
/* False if the instruction has an index whose bound cannot be asked. */
bool watch_undefined(Inst *inst, Deeds deeds);
/* Whether it loads, stores or is atomic through an index that is not known to be in bounds. */
bool accesses_by_index(const Inst *inst);
/* Watches those indices at the access. A rewrite may work out a pointer that it then does not use.
 */
void watch_access(Inst *inst, Deeds deeds);
/* Makes every loop store to word 0 of the buffer at `binding`, since a driver may delete an endless
 * loop with no effect. */
bool probe_loops(const Interface *interface, uint32_t binding);

/* coverage.c: that buffer is a ProbeReport. */
enum {
    MAX_MARKS = 1 << 16
};

/* What the host puts at the start of that buffer. Other probes read only the first word. */
typedef struct {
    uint32_t limit;        /* the steps after which an invocation leaves loops */
    uint32_t spare_rounds; /* of a loop, that the driver must still allow when it ends */
} ProbeRequest;

typedef struct {
    ProbeRequest request;
    uint32_t denied_rounds;     /* of the spare ones */
    uint32_t steps, most_steps; /* of all invocations, and of one */
    uint32_t deed, deed_count;  /* an Undefined, and how often one happened */
    uint32_t largest_index;     /* into a runtime array */
    uint32_t marks[MAX_MARKS / 32];
} ProbeReport;

typedef struct {
    const Block *block;
    uint32_t mark;
} MarkedBlock;

/* What the marks stand for. */
typedef struct {
    uint32_t mark_count; /* those from MAX_MARKS on are never set */
    VEC(MarkedBlock) blocks;
    WordList directions; /* of branches */
    bool has_unwatched_index;
} CoverageMap;

/* If not, every input runs all the code. */
static inline bool map_has_choices(const CoverageMap *map)
{
    return map->directions.count || map->mark_count > map->blocks.count;
}

CoverageMap *probe_coverage(const Interface *interface, uint32_t binding, bool watches_all);
/* Reports only a `deed`, and only for an access to memory that is out of bounds. */
bool probe_bounds(const Interface *interface, uint32_t binding);

static inline bool opcode_compares_numbers(SpvOp opcode)
{
    return opcode >= SpvOpIEqual && opcode <= SpvOpFUnordGreaterThanEqual;
}

/* writers.c: only invocations whose number is below word 0 of that buffer store to resources. They
 * are numbered by GlobalInvocationId, x first, within `extent`. */
bool probe_writers(const Interface *interface, const uint32_t extent[3], uint32_t binding);

/* --- descriptor_heap.c --- */

/* Returns whether the variable is a descriptor heap. */
bool bind_descriptor_heap(Module *module, Inst *variable);

/* --- adapt.c --- */

/* Returns whether the module needed an edit. */
bool adapt_interface(Module *module);
/* Likewise. It comes after any probe, which must still see an index that is out of bounds. */
bool wrap_descriptor_indices(const Interface *interface);
