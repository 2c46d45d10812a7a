#include "test_spv/fuzz/properties.h"

#include <stdio.h>
#include <stdlib.h>

#include "plugin/files/files.h"
#include "plugin/library/pipeline.h"
#include "plugin/library/result.h"
#include "spv_io/reader.h"
#include "test_spv/fuzz/mutator.h"
#include "test_spv/fuzz/referee.h"
#include "validate/check_graph.h"
#include "validate/verify.h"

static char flag_line[1024];
static char fault[2048];

static void append_flag(const char *flag, const char *argument)
{
    size_t used = strlen(flag_line);
    snprintf(flag_line + used, sizeof flag_line - used, "%s%s%s%s", used ? " " : "", flag,
             argument ? "=" : "", argument ? argument : "");
}

static void append_pass(uint64_t *random)
{
    static const char *const arguments[] = {"0:0", "0:1", "1:0",    "3:7",  "0=2",    "1=0",
                                            "4",   "add", "remove", "main", "0:0=3:7"};
    const PassGroup *group = pass_groups[random_below(random, pass_group_count)];
    if (!group->count)
        return;
    const Pass *pass = &group->passes[random_below(random, group->count)];
    const char *argument = arguments[random_below(random, COUNT_OF(arguments))];
    if (pass->accepts && pass->accepts(argument))
        append_flag(pass->flag, argument);
    else if (!(pass->properties & PASS_NEEDS_ARGUMENT))
        append_flag(pass->flag, NULL);
}

const char *flags_for_seed(uint32_t seed)
{
    static const char *const options[] = {"--strict-float", "--preserve-bindings",
                                          "--preserve-interface", "--emit-vertex-point-size",
                                          "--fixed-sample-mask=5"};
    uint64_t random = seed;
    flag_line[0] = '\0';
    for (uint32_t left = seed ? 1 + random_below(&random, 3) : 0; left; left--) {
        if (random_below(&random, 4) == 0 && pass_find("-O", &(const char *){NULL}))
            append_flag("-O", NULL);
        else
            append_pass(&random);
    }
    if (seed && random_below(&random, 4) == 0)
        append_flag(options[random_below(&random, COUNT_OF(options))], NULL);
    return flag_line;
}

static spvkiln_result *run_flags(const void *bytes, size_t size, const char *flags,
                                 bool checks_graph)
{
    char line[sizeof flag_line];
    snprintf(line, sizeof line, "%s", flags);
    spvkiln_pipeline *pipeline = spvkiln_pipeline_create();
    pipeline->plan.options.after_step = checks_graph ? check_graph : NULL;
    char *cursor = line;
    for (const char *flag; (flag = next_list_word(&cursor));) {
        if (spvkiln_pipeline_add_flag(pipeline, flag) != 0) {
            fprintf(stderr, "%s\n", spvkiln_pipeline_error(pipeline));
            abort();
        }
    }
    spvkiln_result *result = spvkiln_run_bytes(pipeline, bytes, size);
    spvkiln_pipeline_destroy(pipeline);
    return result;
}

static const char *report(const char *what, const char *detail)
{
    snprintf(fault, sizeof fault, "%s: %s", what, detail);
    return fault;
}

typedef struct Reading {
    Context context;
    Words module;
} Reading;

static void read_only(void *data)
{
    Reading *r = data;
    read_module(&r->context, r->module.items, r->module.count);
}

static void read_and_verify(void *data)
{
    Reading *r = data;
    verify_module(read_module(&r->context, r->module.items, r->module.count));
}

/* The message with which `step` calls the module malformed, or NULL. */
static const char *find_malformation(Words module, void (*step)(void *))
{
    static char message[sizeof fault / 2];
    Reading r = {.module = module};
    context_init(&r.context);
    bool malformed = context_try(&r.context, step, &r) == FAILURE_INPUT;
    snprintf(message, sizeof message, "%s", r.context.error);
    context_destroy(&r.context);
    return malformed ? message : NULL;
}

static const char *judge_success(spvkiln_result *result)
{
    if (!spvkiln_result_words(result) || !spvkiln_result_report(result))
        return report("success without an output", spvkiln_result_messages(result));
    const char *malformation = find_malformation(result->output, read_only);
    return malformation ? report("the output cannot be read", malformation) : NULL;
}

static const char *judge_outcome(spvkiln_result *result)
{
    const char *messages = spvkiln_result_messages(result);
    if (spvkiln_result_status(result) == 0)
        return judge_success(result);
    if (strstr(messages, "out of memory\n") && !strpbrk(messages, "'\"")) /* not quoted input */
        return report("no budget stopped it", messages);
    return strstr(messages, "error: ") ? NULL : report("a failure without a cause", messages);
}

const char *find_unclear_outcome(const void *bytes, size_t size, const char *flags)
{
    spvkiln_result *result = run_flags(bytes, size, flags, false);
    const char *found = judge_outcome(result);
    spvkiln_result_destroy(result);
    return found;
}

static bool is_valid(Words module)
{
    return ask_referee(module).validity == VALIDITY_VALID;
}

static bool mentions_any(const char *text, const char *const *parts)
{
    while (*parts && !strstr(text, *parts))
        parts++;
    return *parts;
}

/* What the specification forbids and the validator overlooks: see docs/limits.md. */
static const char *const documented_refusals[] = {
    "leads to recursion",
    "another header has the same merge block or continue target",
    "lacks a parameter of its type",
    "is passed as an argument",
    "Offset belongs on",
    "cannot be an operand here",
    "the signedness is not",
    "is not directly inside the loop",
    "which belongs to another function",
    "(OpExtInst): it is outside any block",
    NULL,
};

/* The validator applies these rules only to known values, so freezing a wrong one reveals it. */
static const char *const freezing_flags[] = {"--specialize", "--freeze-spec-const", NULL};
static const char *const rules_on_values[] = {
    "product of zero", "requires a Stride", "overlaps previous member", "must be at least 1", NULL};

/* A pass's refusal and a limit are documented; calling a valid module malformed is not. */
static const char *judge_refusal(Words input)
{
    const char *malformation = find_malformation(input, read_and_verify);
    bool wrong =
        malformation && !mentions_any(malformation, documented_refusals) && is_valid(input);
    return wrong ? report("a valid module is refused", malformation) : NULL;
}

static bool has_decoration_groups(Words valid)
{
    for (size_t at = HEADER_WORDS; at < valid.count; at += valid.items[at] >> SpvWordCountShift) {
        if ((valid.items[at] & SpvOpCodeMask) == SpvOpDecorationGroup)
            return true;
    }
    return false;
}

/* The validator also misses decoration groups that contradict each other, until they are spread. */
static bool was_hidden_in(Words input, const char *objection, const char *flags)
{
    return (mentions_any(flags, freezing_flags) && mentions_any(objection, rules_on_values)) ||
           (strstr(objection, "decorated with") && has_decoration_groups(input));
}

static const char *judge_output(Words input, Words output, const char *flags)
{
    Ruling ruling = ask_referee(output);
    bool wrong = ruling.validity == VALIDITY_INVALID && is_valid(input) &&
                 !was_hidden_in(input, ruling.objection, flags);
    return wrong ? report("a valid module comes out invalid", ruling.objection) : NULL;
}

/* Runs the flags again, with the graph checked after each step. What was invalid all along may
 * stop verifying on the way, but no input excuses a broken link. */
static const char *judge_steps(Words input, Words output, const char *flags)
{
    spvkiln_result *checked = run_flags(input.items, input.count * sizeof(uint32_t), flags, true);
    const char *messages = spvkiln_result_messages(checked);
    const char *found = NULL;
    if (spvkiln_result_status(checked) != 0) {
        if (strstr(messages, " broke the graph: ") || is_valid(input))
            found = report("a step fails its check", messages);
    } else if (checked->output.count != output.count ||
               memcmp(checked->output.items, output.items, output.count * sizeof(uint32_t)) != 0) {
        found = report("checking the graph changes the output", flags);
    }
    spvkiln_result_destroy(checked);
    return found;
}

const char *find_fault(const uint32_t *words, size_t count, const char *flags)
{
    spvkiln_result *result = run_flags(words, count * sizeof *words, flags, false);
    const char *found = judge_outcome(result);
    Words input = {(uint32_t *)words, count};
    if (!found && count > HEADER_WORDS && words[0] == SpvMagicNumber)
        found = result->output.items ? judge_output(input, result->output, flags)
                                     : judge_refusal(input);
    if (!found && result->output.items)
        found = judge_steps(input, result->output, flags);
    spvkiln_result_destroy(result);
    return found;
}
