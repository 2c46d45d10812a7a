/* spvkiln: optimize and legalize SPIR-V.
 *
 *     spvkiln_pipeline *pipeline = spvkiln_pipeline_create();
 *     spvkiln_pipeline_add_flag(pipeline, "-O");
 *     spvkiln_result *result = spvkiln_run(pipeline, words, word_count);
 *     if (spvkiln_result_status(result) == 0)
 *         use(spvkiln_result_words(result), spvkiln_result_word_count(result));
 *     else
 *         fputs(spvkiln_result_messages(result), stderr);
 *     spvkiln_result_destroy(result);
 *     spvkiln_pipeline_destroy(pipeline);
 *
 * Ownership. The library keeps no pointer to an argument, but for an allocator's. What an accessor
 * returns belongs to its object and lives until that is destroyed. A result may outlive its
 * pipeline.
 *
 * Threads. Once its flags are added, any number of threads may run one pipeline at once. A result
 * belongs to one thread at a time.
 *
 * Errors. The library never exits, aborts or prints. When memory runs out, a function that makes
 * an object may return NULL; every function accepts that NULL and reports "out of memory", so the
 * code above is complete. */
#ifndef SPVKILN_SPVKILN_H
#define SPVKILN_SPVKILN_H

#include <stddef.h>
#include <stdint.h>

/* On Windows, SPVKILN_SHARED says that the library is a DLL, which makes calls a little faster;
 * CMake defines it. Define SPVKILN_BUILD_SHARED to compile spvkiln.c into a DLL. */
#if defined(_WIN32) && defined(SPVKILN_BUILD_SHARED)
#define SPVKILN_API __declspec(dllexport)
#elif defined(_WIN32) && defined(SPVKILN_SHARED)
#define SPVKILN_API __declspec(dllimport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define SPVKILN_API __attribute__((visibility("default")))
#else
#define SPVKILN_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct spvkiln_pipeline spvkiln_pipeline; /* passes in order, and options */
typedef struct spvkiln_result spvkiln_result;     /* all that one run produced */
typedef struct spvkiln_module spvkiln_module;     /* what the variants of one shader share */

/* Where a specialization constant's value lies. It is laid out as VkSpecializationMapEntry. */
typedef struct {
    uint32_t id, offset;
    size_t size;
} spvkiln_map_entry;

/* "MAJOR.MINOR.PATCH" */
SPVKILN_API const char *spvkiln_version(void);

/* A pipeline with no passes: it reads, verifies and writes. */
SPVKILN_API spvkiln_pipeline *spvkiln_pipeline_create(void);
SPVKILN_API void spvkiln_pipeline_destroy(spvkiln_pipeline *pipeline);

/* Returns memory that is aligned to 8 bytes, or NULL. `size` is never 0. */
typedef void *spvkiln_allocate_function(void *user, size_t size);
/* `block` is never NULL. */
typedef void spvkiln_free_function(void *user, void *block);

/* The same, but the pipeline, its runs and their results take all their memory from `allocate`.
 * The two functions are called by whichever threads call the library, and `user` must last until
 * the pipeline and all its results are destroyed. Two NULLs stand for malloc and free; with one,
 * it returns NULL. */
SPVKILN_API spvkiln_pipeline *
spvkiln_pipeline_create_with_allocator(spvkiln_allocate_function *allocate,
                                       spvkiln_free_function *release, void *user);

/* Adds one flag as the command spells it, with any value after '=': "--target-env=vulkan1.2".
 * Flags that name a file (-Oconfig, --next-stage) read it now. Returns 0 on success; otherwise
 * the pipeline is as it was, and spvkiln_pipeline_error says why. */
SPVKILN_API int spvkiln_pipeline_add_flag(spvkiln_pipeline *pipeline, const char *flag);

/* Adds --next-stage in the same way, with a binary module in place of its file. */
SPVKILN_API int spvkiln_pipeline_add_next_stage(spvkiln_pipeline *pipeline, const uint32_t *words,
                                                size_t word_count);

/* Why the latest flag was refused; "" if it was not. Valid until the next flag is added. */
SPVKILN_API const char *spvkiln_pipeline_error(const spvkiln_pipeline *pipeline);

/* Runs the pipeline on a binary module of either byte order. */
SPVKILN_API spvkiln_result *spvkiln_run(const spvkiln_pipeline *pipeline, const uint32_t *words,
                                        size_t word_count);

/* The same for the contents of a file: a binary, assembly text, or a list of hex words. */
SPVKILN_API spvkiln_result *spvkiln_run_bytes(const spvkiln_pipeline *pipeline, const void *bytes,
                                              size_t size);

/* Runs the pipeline once, and keeps what every variant shares. If that run fails there is a module
 * all the same, and each of its variants fails with the run's messages. A module never changes, so
 * any number of threads may specialize it at once. It may outlive its pipeline. */
SPVKILN_API spvkiln_module *spvkiln_module_create(const spvkiln_pipeline *pipeline,
                                                  const uint32_t *words, size_t word_count);

/* Freezes the constants named, from raw bytes as Vulkan takes them, and optimizes what follows from
 * that. The others stay open, and an id that the module lacks is ignored. The result may outlive
 * the module. */
SPVKILN_API spvkiln_result *spvkiln_module_specialize(const spvkiln_module *module,
                                                      const spvkiln_map_entry *entries,
                                                      size_t entry_count, const void *data,
                                                      size_t data_size);
SPVKILN_API void spvkiln_module_destroy(spvkiln_module *module);

SPVKILN_API void spvkiln_result_destroy(spvkiln_result *result);

/* 0 on success. Otherwise there is no output, and the messages say why. */
SPVKILN_API int spvkiln_result_status(const spvkiln_result *result);

/* The output, in the host's byte order; NULL and 0 after a failure. */
SPVKILN_API const uint32_t *spvkiln_result_words(const spvkiln_result *result);
SPVKILN_API size_t spvkiln_result_word_count(const spvkiln_result *result);

/* Lines that start with "error: " or "warning: "; "" if there are none. */
SPVKILN_API const char *spvkiln_result_messages(const spvkiln_result *result);

/* What --print-ir, --print-all and --time-report printed; "" without them. */
SPVKILN_API const char *spvkiln_result_log(const spvkiln_result *result);

/* What the host must know about the output, as a JSON object. It is formatted on the first call.
 * NULL after a failure, or when memory runs out. */
SPVKILN_API const char *spvkiln_result_report(spvkiln_result *result);

#ifdef __cplusplus
}
#endif

#endif
