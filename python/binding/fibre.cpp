#include "fibre.h"

#include "formats/scene_file/hair.h"
#include "tables.h"

namespace halation::python {
namespace {

// The hair without its widths, those, and the number of strands.
nb::tuple grow_on_mesh(const Mesh& skin, const nb::dict& table) {
    HairOptions options;
    Mesh hair = without_gil([&, value = scene_value(table)] {
        read_table(value, "hair",
                   [&](scene_file::Keys& key) { scene_file::declare_hair_options(key, options); });
        return grow_hair(skin, options);
    });
    const Output widths = rows_of<float>(std::move(hair.widths));
    return nb::make_tuple(std::move(hair), widths, options.count);
}

void refuse(const std::optional<std::string>& fault) {
    if (fault) throw std::invalid_argument(*fault);
}

}  // namespace

void bind_hair(nb::module_& module) {
    module.def("grow_hair", &grow_on_mesh)
        .def("check_fibre", [](const SharedFibre& fibre) { refuse(fault_of(*fibre)); })
        .def("set_widths", [](Mesh& mesh, const Array<float, -1>& widths) {
            refuse(fault_of_widths(span_of<float>(widths)));
            mesh.widths = copy_of<std::vector<float>>(widths);
        });
}

}  // namespace halation::python
