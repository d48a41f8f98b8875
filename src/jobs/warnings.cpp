#include "jobs/warnings.h"

#include <halation/error.h>

#include <algorithm>

namespace halation {

void refuse_warnings(std::span<const std::string> warnings) {
    if (!warnings.empty()) throw Error("a warning counts as an error: " + warnings.front());
}

void gather_warnings(std::span<const std::string> more, std::vector<std::string>& all, bool strict) {
    for (const std::string& warning : more) {
        if (std::ranges::count(all, warning) == 0) all.push_back(warning);
    }
    if (strict) refuse_warnings(all);
}

}  // namespace halation
