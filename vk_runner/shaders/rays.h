/* How a ray-tracing stage is run. Each ray of the launch has a record of seeded inputs, from which
 * generated partners start the shader (ray_partners.c), and a log of what the shader asks of other
 * stages (ray_events.c). */
#pragma once

#include "vk_runner/shaders/records.h"

/* Offsets in a ray's inputs. */
enum {
    RAY_ORIGIN = 0,
    RAY_DIRECTION = RAY_ORIGIN + 12,
    RAY_INSTANCE = RAY_DIRECTION + 12, /* the one that it is to hit */
    RAY_BOX = RAY_INSTANCE + 4,        /* and, if that is the pair of boxes, which of them */
    RAY_HIT_DISTANCE = RAY_BOX + 4,
    RAY_HIT_KIND = RAY_HIT_DISTANCE + 4,
    RAY_ATTRIBUTES = RAY_HIT_KIND + 4,
};

/* A log holds its count, then MAX_EVENTS events from byte LOG_EVENTS on. Any further event
 * overwrites the last. */
enum {
    LOG_EVENTS = 8,
    MAX_EVENTS = 32
};

/* Offsets in an event. */
enum {
    EVENT_OPCODE = 0,
    EVENT_NUMBER = 4,
    /* The operands of a trace, in their order. */
    EVENT_SCENE = 8,
    EVENT_FLAGS = 12,
    EVENT_CULL_MASK = 16,
    EVENT_TABLE_OFFSET = 20,
    EVENT_TABLE_STRIDE = 24,
    EVENT_MISS_INDEX = 28,
    EVENT_ORIGIN = 32,
    EVENT_T_MIN = 44,
    EVENT_DIRECTION = 48,
    EVENT_T_MAX = 60,
    /* Of a call, and of a reported hit. */
    EVENT_CALLABLE_INDEX = 64,
    EVENT_HIT_DISTANCE = 68,
    EVENT_HIT_KIND = 72,
    EVENT_PARCELS = 80,
};

enum {
    HIT_KIND_MASK = 127 /* a shader may report no greater kind */
};

/* The layout of those two buffers, which is the same for both modules of a comparison. */
typedef struct {
    uint32_t input_binding, scene_binding, log_binding;
    uint32_t launch[3];
    bool hits_triangles; /* as well as boxes */
    /* One parcel for each type that either module sends. Each event, and each reply, has room for
     * all of them, end to end. */
    VEC(const Parcel *) sent;
    uint32_t sent_bytes;
    uint32_t incoming_at, replies_at, input_bytes; /* in a ray's inputs */
} RayLayout;

static inline uint32_t event_bytes(const RayLayout *layout)
{
    return EVENT_PARCELS + layout->sent_bytes;
}

static inline uint32_t log_bytes(const RayLayout *layout)
{
    return LOG_EVENTS + MAX_EVENTS * event_bytes(layout);
}

/* Where a parcel of this type lies in that room; `sent_bytes` if it has no place yet. */
uint32_t sent_offset(const RayLayout *layout, const Parcel *parcel);

/* These edit the module under test, in this order, and come after any probe. */
void record_ray_events(const Interface *interface, const RayLayout *layout);
void add_ray_partners(const Interface *interface, const RayLayout *layout);
