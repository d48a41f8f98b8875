#pragma once

#include <halation/measured.h>

#include "binding.h"

namespace halation::python {

// What Python holds of a table. A scene shares it without needing the GIL to let go.
struct HeldBrdf {
    std::shared_ptr<const MeasuredBrdf> table;
};

void bind_reflectance(nb::module_& module);

}  // namespace halation::python

// Its etas, then its ks.
template <>
struct nanobind::detail::type_caster<halation::Conductor>
    : halation::python::LayoutCaster<halation::Conductor, std::array<std::array<float, 3>, 2>> {};
