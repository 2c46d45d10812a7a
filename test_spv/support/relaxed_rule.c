#include "test_spv/support/relaxed_rule.h"

#include "plugin/library/options.h"

unsigned relaxed_rule(const char *flag)
{
    const OptionFlag *option = option_find(flag);
    if (!option || option->argument)
        return 0;
    spvkiln_pipeline pipeline = {0};
    option->apply(&pipeline, NULL, option->detail);
    return pipeline.plan.relaxed_rules;
}
