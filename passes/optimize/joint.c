/* Several optimizing flags as one run of the optimizer.
 *
 * Compilers register lists of twenty to fifty passes, in which the cheap ones recur to clean up
 * after the others. The optimizer repeats its mechanisms until they find no more work, so one run
 * with all that the list names does the list's job. It never has a mechanism that no flag names:
 * clients leave passes out to avoid drivers' faults. */
#include "passes/optimize/optimize.h"

static void add_mechanisms(Mechanisms *sum, const Mechanisms *more)
{
    unsigned char *to = (unsigned char *)sum; /* every field is a bool */
    const unsigned char *from = (const unsigned char *)more;
    for (size_t i = 0; i < sizeof *sum; i++)
        to[i] |= from[i];
}

static uint32_t larger(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

bool joint_pass_add(JointPass *joint, const Pass *pass, const char *argument)
{
    if (!pass->mechanisms)
        return false;
    OptimizePlan *sum = &joint->plan;
    OptimizePlan more = plan_of_flag(pass, argument);
    bool is_recipe = pass->mechanisms == &all_mechanisms;
    /* -O twice asks for a second run. And of -O's rule for narrowing loads and a flag's threshold,
     * neither covers the other. */
    if ((is_recipe && joint->has_recipe) ||
        (more.may.narrow_loads && sum->may.narrow_loads && is_recipe != joint->has_recipe))
        return false;

    if (more.may.split) {
        bool is_unlimited = !more.split_limit || (sum->may.split && !sum->split_limit);
        sum->split_limit = is_unlimited ? 0 : larger(sum->split_limit, more.split_limit);
    }
    sum->narrow_limit = larger(sum->narrow_limit, more.narrow_limit);
    add_mechanisms(&sum->may, &more.may);
    if (!is_recipe)
        add_mechanisms(&joint->of_single_flags, &more.may);
    joint->has_recipe |= is_recipe;
    return true;
}
