// The client's sets of live locations and builtins, to a flag's argument and from the report.
#include "plugin/compat/request.hpp"

#include <charconv>

namespace spvkiln::compat
{
namespace
{

// Sorted, so that equal sets give equal flags.
std::string decimal_list(const NumberSet &numbers)
{
    std::string list;
    for (uint32_t number : std::set<uint32_t>(numbers.begin(), numbers.end()))
        list += (list.empty() ? "" : ",") + std::to_string(number);
    return list;
}

// The array of the first such key at or after `from`.
bool read_array(const std::string &json, size_t from, const char *key, NumberSet *numbers)
{
    size_t at = json.find('[', json.find(key, from));
    size_t end = json.find(']', at);
    if (end == std::string::npos)
        return false;
    while ((at = json.find_first_of("0123456789", at)) < end) {
        uint32_t number = 0;
        at = std::from_chars(&json[at], &json[end], number).ptr - json.data();
        numbers->insert(number);
    }
    return true;
}

} // namespace

std::string liveness_argument(const Liveness &live)
{
    return "locations:" + decimal_list(*live.locations) +
           ";builtins:" + decimal_list(*live.builtins);
}

bool read_live_inputs(const std::string &report, const Liveness &live)
{
    // With its colon this can only be the key, and not a name from the shader.
    size_t object = report.find("\"live_inputs\":");
    return read_array(report, object, "\"locations\":", live.locations) &&
           read_array(report, object, "\"builtins\":", live.builtins);
}

} // namespace spvkiln::compat
