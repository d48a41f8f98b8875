#pragma once

#include <halation/fibre.h>

#include "binding.h"
#include "geometry/fibres.h"

namespace halation::python {

using SharedFibre = std::shared_ptr<const Fibre>;

void bind_hair(nb::module_& module);

}  // namespace halation::python

namespace nanobind::detail {

// A fibre is a dict of its settings, or None.
template <>
struct type_caster<halation::python::SharedFibre> {
    NB_TYPE_CASTER(halation::python::SharedFibre, const_name("dict[str, float] | None"))

    bool from_python(handle source, uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
        if (source.is_none()) return true;
        halation::Fibre fibre;
        for (const auto& setting : halation::fibre_settings) {
            const handle given = PyDict_GetItemString(source.ptr(), setting.name.data());
            if (!given.is_valid() || !try_cast(given, fibre.*setting.member)) return false;
        }
        value = std::make_shared<halation::Fibre>(fibre);
        return true;
    }
    static handle from_cpp(const Value& fibre, rv_policy /*policy*/, cleanup_list* /*cleanup*/) noexcept {
        if (!fibre) return none().release();
        try {
            dict settings;
            for (const auto& setting : halation::fibre_settings)
                settings[setting.name.data()] = *fibre.*setting.member;
            return settings.release();
        } catch (const std::exception&) {
            return {};
        }
    }
};

}  // namespace nanobind::detail
