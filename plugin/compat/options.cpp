// The options belong to the client's SPIRV-Tools, which has setters for them and no getters, and
// whose private structs change between releases. So the layout is measured, once, from the library
// that is running: a field starts at the first byte that its setter overwrites.
//
// Setters are called through lambdas. To take the address of one would make the loader look for it
// at start-up, in every process that inherits LD_PRELOAD.
#include "plugin/compat/options.hpp"

#include <spirv-tools/libspirv.hpp>

#include <cstring>

namespace spvkiln::compat
{
namespace
{

// It stops at the field, so it never leaves the object, whose size is not known.
template <typename Setter> size_t field_offset(void *object, Setter set)
{
    const unsigned char mark = 0xA5; // starts no value that is set below
    auto *bytes = static_cast<unsigned char *>(object);
    for (size_t offset = 0;; offset++) {
        unsigned char before = bytes[offset];
        bytes[offset] = mark;
        set();
        if (bytes[offset] != mark)
            return offset;
        bytes[offset] = before;
    }
}

struct Switch {
    const char *flag;
    size_t offset;
};

struct Layout {
    size_t run_validator, validator, max_id_bound;
    std::vector<Switch> switches;
};

Layout measure_layout()
{
    spvtools::OptimizerOptions optimizer;
    spvtools::ValidatorOptions rules;
    Layout layout;
    auto option = [&](auto set) { return field_offset(spv_optimizer_options(optimizer), set); };
    auto rule = [&](auto set) {
        return layout.validator + field_offset(spv_validator_options(rules), set);
    };

    layout.run_validator = option([&] { optimizer.set_run_validator(true); });
    layout.validator = option([&] { optimizer.set_validator_options(rules); });
    layout.max_id_bound = option([&] { optimizer.set_max_id_bound(0); });
    layout.switches = {
        {"--preserve-bindings", option([&] { optimizer.set_preserve_bindings(true); })},
        {"--preserve-spec-constants", option([&] { optimizer.set_preserve_spec_constants(true); })},
        // Passes that lay out a block follow these.
        {"--relax-block-layout", rule([&] { rules.SetRelaxBlockLayout(true); })},
        {"--scalar-block-layout", rule([&] { rules.SetScalarBlockLayout(true); })},
        {"--workgroup-scalar-block-layout",
         rule([&] { rules.SetWorkgroupScalarBlockLayout(true); })},
        {"--uniform-buffer-standard-layout",
         rule([&] { rules.SetUniformBufferStandardLayout(true); })},
    };
    return layout;
}

} // namespace

ClientOptions read_options(spv_optimizer_options options)
{
    // Never freed: a client may still be compiling on another thread when the process exits.
    static const Layout &layout = *new Layout(measure_layout());
    auto *bytes = reinterpret_cast<unsigned char *>(options);
    ClientOptions read;
    read.runs_validator = bytes[layout.run_validator] != 0;
    read.validator = reinterpret_cast<spv_validator_options>(bytes + layout.validator);
    std::memcpy(&read.max_id_bound, bytes + layout.max_id_bound, sizeof read.max_id_bound);
    for (const Switch &each : layout.switches)
        if (bytes[each.offset])
            read.flags.emplace_back(each.flag);
    return read;
}

} // namespace spvkiln::compat
