#pragma once

#include <halation/math.h>

namespace halation {

// white_balance_matrix, as kernels take it.
struct Balance {
    bool is_used = false;
    Vec3f rows[3]{};
};

}  // namespace halation
