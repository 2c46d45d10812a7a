/* A rig is the set of resources that the modules of one comparison run against. A trial is one set
 * of values in them.
 *
 * The rig is the union of what the modules use. A value depends only on the seed, the trial and its
 * place (set, binding, element and byte offset), and takes its type from the original's layout, so
 * a rewrite may drop bindings or reshape types and still see the same data. */
#pragma once

#include "passes/legalize/stages/stages_passes.h"
#include "vk_runner/shaders/rays.h"

enum {
    ORIGINAL,
    REWRITTEN
};

/* What a pipeline's passes expect of the host, and what they change by design. */
typedef struct {
    const Report *report; /* may be NULL */
    bool has_sample_mask;
    uint32_t sample_mask;
    bool emits_point_size;
    bool prunes_outputs;          /* those that the next stage does not read may hold anything */
    const char *live_outputs;     /* as --eliminate-dead-output-stores lists them; NULL: all */
    bool zeroes_workgroup_memory; /* so the original is given zeros too */
    bool defines_results;         /* of what is out of range, so those may change: see Deeds */
    bool strict_float;            /* so infinities and NaNs must be kept */
    bool changes_interface;       /* outputs may go, and specialization constants freeze */
    bool flips_y;
    bool clamps_depth;
    DepthRange depth_range;
    BindingMoves moves;         /* which the original is given too */
    TextList kept_entry_points; /* if there are any, the others are not run */
    bool spares_uninitialized;  /* an output that poison changes may hold anything */
} Contract;

typedef enum {
    CONTENTS_SEEDED,
    CONTENTS_GIVEN,     /* by the user */
    CONTENTS_VERTICES,  /* seeded records, placed so that two triangles cover the target */
    CONTENTS_CAPTURED,  /* a stage's outputs */
    CONTENTS_CONSTANTS, /* the values of the free specialization constants */
    CONTENTS_PROBE,     /* how the host and a probe talk; no result */
} Contents;

/* The host's view of a Resource. */
typedef struct {
    const char *label;
    const char *file_stem;
    bool is_binding; /* of one of the modules */
    Binding place;   /* as the module spells it; the Resource has the one that the device sees */
    Contents contents;
    const Shape *shapes[2]; /* as each module sees it; NULL if that does not use it */
    const BufferData *given;
    bool holds_float_bits;
} Region;

typedef struct {
    Context *context;
    const RunOptions *options;
    const Contract *contract;
    const Interface *interfaces[2]; /* the second is NULL when one module runs alone */
    const Interface *feeders[2];    /* the user's vertex shaders, in place of a generated partner */
    VEC(Resource) resources;
    VEC(Region) regions;
    Job job;
    uint32_t partner_binding, probe_binding, capture_binding;
    RayLayout rays;
    /* The ids of the specialization constants that the search may change between runs, and the
     * buffer from which a build under PROBE_CONSTANTS reads them. */
    WordList free_constants;
    uint32_t constants;     /* the index of that resource */
    uint32_t mesh_stride;   /* the bytes that a mesh or task workgroup's outputs take */
    bool has_mesh_records;  /* those are records, and not a task's payload */
    uint32_t spare_binding; /* the last binding that the rig chose for itself */
    uint32_t probe;         /* the index of its resource */
    uint32_t first_area;    /* likewise, of the heap's area 0; valid if has_heap */
    bool has_heap;
    bool is_mismatched; /* see rig_mismatch */
} Rig;

/* One set of inputs each. The first four differ in how large their numbers are. */
typedef enum {
    TRIAL_TAME,
    TRIAL_SIGNED,
    TRIAL_BINARY,
    TRIAL_WIDE,
    TRIAL_SHORT_ARRAYS, /* runtime arrays end early, so that bounds checks fail */
    TRIAL_SPECIALIZED_TAME,
    TRIAL_SPECIALIZED_SIGNED,
    TRIAL_FLOAT_BITS, /* for integers that the module casts to floats; late, as it may hang */
    TRIAL_ZEROS,      /* from here on, only for a module that has shown nothing so far */
    TRIAL_LARGE,
    TRIAL_COUNT,
} TrialKind;

static inline bool trial_is_specialized(uint32_t trial)
{
    return trial == TRIAL_SPECIALIZED_TAME || trial == TRIAL_SPECIALIZED_SIGNED;
}

/* Addresses in the host's copy of the memory count from here, whatever the device chose. */
#define HOST_ADDRESS ((uint64_t)0x5AD0 << 32)

/* rig.c: the fields up to `feeders` must be set. */
void rig_build(Rig *rig);
/* Fails because the two modules cannot share a rig, which makes them different. */
_Noreturn void rig_mismatch(Rig *rig, const char *why);
/* About how many a run has. */
uint64_t rig_invocations(const Rig *rig);
/* Gives the seeded runtime arrays about that many elements, as far as room allows. */
void rig_lengthen_arrays(Rig *rig, uint32_t length);
uint32_t rig_add(Rig *rig, Resource resource, Region region);
/* A binding in set 0 that nothing else has. */
uint32_t rig_take_binding(Rig *rig);
/* The size of a buffer of that shape. */
uint64_t rig_buffer_bytes(const Rig *rig, const Shape *shape, uint32_t variation);

/* A rig serves up to four modules. Slots 0 and 1 are the original and the rewritten one, and slots
 * 2 and 3 the vertex shaders that feed them. An unused slot is NULL. */
enum {
    MODULE_SLOTS = 4
};
static inline const Interface *rig_module_at(const Rig *rig, int slot)
{
    return (slot < 2 ? rig->interfaces : rig->feeders)[slot % 2];
}

/* rig_descriptors.c */
void rig_add_descriptors(Rig *rig);
/* The index of element 0 of a binding, or NO_RESOURCE. */
#define NO_RESOURCE UINT32_MAX
uint32_t rig_find(const Rig *rig, uint32_t set, uint32_t binding);
/* Gives the module's variables the bindings that the rig has moved them to; false if none has. */
bool rig_rebind(const Rig *rig, const Interface *interface);

static inline const Shape *region_shape(const Region *region)
{
    return region->shapes[region->shapes[ORIGINAL] ? ORIGINAL : REWRITTEN];
}

static inline bool region_is_seeded(const Region *region)
{
    return region->contents == CONTENTS_SEEDED || region->contents == CONTENTS_VERTICES;
}

/* rig_stages.c */
void rig_add_vertex_stage(Rig *rig);
void rig_add_fragment_stage(Rig *rig);
/* Adds the buffer of so many records, from which a generated partner takes the stage's inputs. */
void rig_add_input_records(Rig *rig, Contents contents, uint32_t count);
bool output_is_compared(const Rig *rig, const Varying *output);

/* rig_primitives.c: the stages that make primitives. */
void rig_add_primitive_stage(Rig *rig);
void rig_add_mesh_stage(Rig *rig); /* or task */

/* rig_rays.c */
void rig_add_ray_stage(Rig *rig);

/* distinct.c */
void make_resources_distinct(Rig *rig);
uint32_t groups_along(const Rig *rig, uint32_t axis);

/* inputs.c */
const char *trial_name(uint32_t trial);
bool trial_applies(const Rig *rig, uint32_t trial);
/* Under a `ceiling` other than 0, integers run from 1 to it, and floats stay below 1. */
void fill_inputs(const Rig *rig, uint32_t trial, uint32_t ceiling, uint8_t *memory);
/* Puts in what the draw and the passes rely on, over whatever seeded values are there. */
void finish_inputs(const Rig *rig, uint32_t trial, Launch launch, uint8_t *memory);
/* Moves each seeded float towards zero by its last few bits or, if `seed` is odd, by one at most.
 */
void jitter_floats(const Rig *rig, uint64_t seed, uint8_t *memory);
uint64_t mix(uint64_t hash, uint64_t word);
uint64_t trial_key(const Rig *rig, uint32_t trial);
uint64_t random_tame_float(const Shape *scalar, uint64_t random);
uint64_t random_float_bits(uint64_t random);
bool may_be_cast(const Rig *rig, const Shape *scalar, size_t offset, const Path *path);
Launch trial_launch(const Rig *rig, uint32_t trial);
/* Moves every address in the memory from one base to another. */
void rebase_addresses(const Rig *rig, uint8_t *memory, uint64_t from, uint64_t to);

/* settings.c: the values of the specialization constants. */
typedef enum {
    SETTING_DEFAULT,
    SETTING_OTHER, /* the driver is given other values, if some constant is not free */
    SETTING_FREE,  /* each trial has its own values for the free constants */
    SETTING_COUNT
} ConstantSetting;

bool setting_applies(const Rig *rig, ConstantSetting setting);
ConstantSetting trial_setting(const Rig *rig, uint32_t trial); /* of a standard trial */
bool has_varying_constants(const Rig *rig);
/* Chooses the free constants. Returns the shape of their buffer, or NULL if there are none. */
const Shape *choose_free_constants(Rig *rig);
void fill_free_constants(const Rig *rig, ConstantSetting setting, uint8_t *memory);
/* For the driver. A build that reads the free constants from their buffer needs only the others. */
Span spec_values(const Rig *rig, ConstantSetting setting, bool omits_free);

/* contract.c */
bool has_external_textures(const Rig *rig);
bool contract_move_bindings(const Contract *contract, Module *original); /* false if none moves */
void contract_adjust_resources(Rig *rig);
void contract_fill_inputs(const Rig *rig, uint32_t trial, Launch launch, uint8_t *memory);
void contract_adjust_results(const Rig *rig, int side, uint8_t *memory);
