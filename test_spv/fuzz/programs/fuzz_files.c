/* The libFuzzer target for a file's raw bytes: telling the saved forms apart, byte order, hex lists
 * and assembly text, and printing the graph of whatever is read. */
#include <stdio.h>
#include <stdlib.h>

#include "test_spv/fuzz/programs/libfuzzer.h"
#include "test_spv/fuzz/properties.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *fault = find_unclear_outcome(data, size, "--print-ir");
    if (fault) {
        fprintf(stderr, "%s\n", fault);
        abort();
    }
    return 0;
}
