#pragma once

#include <halation/options.h>

#include "color/balance.h"

namespace halation {

// Throws std::invalid_argument if the option white-balance is no light's colour.
[[nodiscard]] Balance balance_for(const RenderOptions& options);

}  // namespace halation
