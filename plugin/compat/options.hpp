// What a client has put in its spv_optimizer_options.
#pragma once

#include <spirv-tools/libspirv.h>

#include <string>
#include <vector>

namespace spvkiln::compat
{

struct ClientOptions {
    bool runs_validator;
    spv_validator_options validator; // points into the client's object
    uint32_t max_id_bound;
    std::vector<std::string> flags; // for the rest: what to preserve, and the rules of layout
};

ClientOptions read_options(spv_optimizer_options options);

} // namespace spvkiln::compat
