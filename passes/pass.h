/* What a pass is given, and the table from which flags, --help and the docs come. */
#pragma once

#include "ir/annotation.h"

/* Stops the optimizer after some of its steps, so that a fault can be bisected. A run writes to it,
 * so it serves one run at a time. */
typedef struct StepLimit {
    uint32_t allowed, taken;
    char last_step[160]; /* names step number `allowed`, and its function */
} StepLimit;

/* Flags that apply wherever they stand. All zeros is the default. */
typedef struct Options {
    bool strict_float, robust_buffers;
    bool preserve_bindings, preserve_interface, preserve_spec_constants;
    bool has_fixed_sample_mask;
    uint32_t fixed_sample_mask;
    bool emit_vertex_point_size;
    bool disable_workgroup_init;
    bool uniform_buffer_standard_layout, scalar_block_layout;
    const char *const *external_textures; /* the arguments of each --external-texture= */
    uint32_t external_texture_count;
    TextList kept_entry_points; /* the arguments of each --keep-entry-point= */
    const uint32_t *next_stage; /* the module of --next-stage= */
    size_t next_stage_word_count;
    /* Called, if set, after each pass and each step inside one, with the function that the step
     * worked on or NULL for the whole module. It may fail, but changes nothing. */
    void (*after_step)(Module *module, Function *function, const char *step);
    StepLimit *step_limit; /* or NULL */
} Options;

/* Slots first to first + count - 1 of the size buffer hold the byte sizes of a binding's buffers.
 */
typedef struct SizeSlot {
    Binding buffer;
    uint32_t first, count;
} SizeSlot;

typedef struct ExternalTexture {
    Binding plane0, plane1, params;
} ExternalTexture;

typedef struct BindingMove {
    Binding from, to;
} BindingMove;

typedef VEC(BindingMove) BindingMoves;

/* What the host must know and cannot see by comparing the modules. It lives in the main arena. */
typedef struct Report {
    bool needs_storage_buffer_sizes;
    Binding size_buffer;
    VEC(SizeSlot) size_slots;
    VEC(ExternalTexture) external_textures;
    bool has_moved_bindings;     /* --remap-bindings ran */
    BindingMoves moved_bindings; /* from where its first run found them; some may have stayed */
    bool has_live_inputs;        /* --analyze-live-input ran, and filled these in rising order */
    WordList live_locations, live_builtins;
    WordList open_spec_ids; /* those that no pass froze, even if the output has no use for them */
    bool canonical_ids;     /* --canonicalize-ids ran: write with `id_order` */
    InstList id_order;
} Report;

/* Every binding of the output that the report names, for a pass that moves bindings to correct. */
typedef VEC(Binding *) BindingRefs;
BindingRefs reported_bindings(Module *module, Report *report);

typedef struct Mechanisms Mechanisms;
typedef struct OptimizePlan OptimizePlan;
typedef struct Pass Pass;

/* A pass may assume what the verifier establishes, and must leave that true. It refuses with
 * FAILURE_REFUSED. What it puts in the scratch arena is freed after it. */
typedef struct PassRun {
    Module *module;
    const Options *options;
    Report *report;
    const Pass *pass;
    const char *argument; /* what follows "=", or NULL */
    Module *next_stage;   /* the options' own, read and verified; or NULL */
} PassRun;

typedef enum PassProperty {
    PASS_OPTIONAL =
        1 << 0, /* only improves: skipped, with a warning, on words outside the grammar */
    PASS_REPAIRS = 1 << 1,       /* takes input that Khronos' validator rejects */
    PASS_ADDS_BINDINGS = 1 << 2, /* or moves them: the host must change with it */
    /* Changes specialization constants, varyings, offsets, descriptor types or needed features. */
    PASS_CHANGES_INTERFACE = 1 << 3,
    PASS_NEEDS_ARGUMENT = 1 << 4,
    PASS_NEVER_GROWS = 1 << 5,        /* if it would, and runs alone, its input is kept instead */
    PASS_DROPS_ILLEGAL_CODE = 1 << 6, /* the input's dead code need not pass the verifier */
    PASS_COMMUTES = 1 << 7, /* the code is the same whether it runs before the optimizer or after */
    PASS_ARGUMENT_CHANGES_INTERFACE = 1 << 8, /* PASS_CHANGES_INTERFACE, if it is given one */
} PassProperty;

struct Pass {
    const char *flag;     /* "--fork-explicit-layout" */
    const char *argument; /* its syntax, for --help; NULL if it takes none */
    const char *help;     /* one line */
    void (*run)(const PassRun *run);
    bool (*accepts)(const char *argument); /* asked when the flag is added, if it has an argument */
    /* A preset has no `run`. It gives the flags that it stands for, arguments included. */
    TextList (*expand)(const PassRun *run);
    uint32_t properties;
    const Mechanisms *mechanisms; /* for a flag that selects some of the optimizer's */
    /* What such a flag's argument, which may be NULL, does to them. */
    void (*adjust)(OptimizePlan *plan, const char *argument);
    uint32_t variant; /* tells apart the flags that share a `run` */
};

typedef struct PassGroup {
    const char *title;
    const Pass *passes;
    uint32_t count;
} PassGroup;

extern const PassGroup *const pass_groups[];
extern const uint32_t pass_group_count;

/* Finds the pass of "--flag" or "--flag=argument"; NULL if there is none. */
const Pass *pass_find(const char *flag, const char **argument);

/* What may stand around the items of a list in a flag's argument. */
#define BLANKS " \t\n\v\f\r"
const char *skip_blanks(const char *text); /* NULL stays NULL */

/* Each reads the start of a flag's argument, and returns what follows or, on a mismatch, NULL. */
const char *parse_decimal(const char *text, uint32_t *value);
const char *parse_binding(const char *text, Binding *binding); /* "SET:BINDING" */
bool accepts_binding(const char *argument); /* for Pass.accepts: "SET:BINDING" and no more */
