#pragma once

#include <span>
#include <string>
#include <vector>

namespace halation {

// Throws Error if there is one.
void refuse_warnings(std::span<const std::string> warnings);

// Adds those that `all` lacks. If `strict`, it then refuses them.
void gather_warnings(std::span<const std::string> more, std::vector<std::string>& all, bool strict = false);

}  // namespace halation
