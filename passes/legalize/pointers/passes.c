#include "passes/legalize/pointers/pointers_passes.h"

static const Pass passes[] = {
    {"--inline-pointer-lets", NULL, "Remove pointer copies; put access chains beside their uses",
     .run = inline_pointer_lets, .properties = PASS_REPAIRS},
    {"--simplify-pointers", NULL, "Merge nested access chains and remove empty ones",
     .run = simplify_pointers, .properties = PASS_REPAIRS},
    {"--fix-storage-class", NULL, "Give each pointer the storage class and type of its origin",
     .run = fix_storage_class, .properties = PASS_REPAIRS},
    {"--fix-func-call-param", NULL, "Pass parts of variables to functions through a copy",
     .run = fix_func_call_param, .properties = PASS_REPAIRS},
    {"--convert-to-untyped", NULL, "Use untyped pointers for buffers and push constants",
     .run = convert_to_untyped, .properties = PASS_CHANGES_INTERFACE},
};

const PassGroup pointers_passes = {"Legalization of pointers", passes, COUNT_OF(passes)};
