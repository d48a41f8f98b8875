#pragma once

#include "trace/assembly.h"

namespace halation {

[[nodiscard]] std::unique_ptr<Accelerator> make_embree(const Stage& stage, Assembly assembly);

}  // namespace halation
