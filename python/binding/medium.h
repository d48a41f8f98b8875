#pragma once

#include <halation/medium.h>

#include "binding.h"

namespace halation::python {

// None stands for null. Materials that are given one medium share it, and its grids.
[[nodiscard]] nb::object medium_to_python(const std::shared_ptr<const Medium>& medium);
[[nodiscard]] std::shared_ptr<const Medium> medium_from_python(nb::handle medium);

void bind_medium(nb::module_& module);

}  // namespace halation::python
