/* The version, which the build takes from the project's declaration. */
#include <spvkiln/spvkiln.h>

const char *spvkiln_version(void)
{
    return SPVKILN_VERSION;
}
