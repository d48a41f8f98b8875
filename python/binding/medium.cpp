#include "medium.h"

#include "scene/media.h"

namespace halation::python {
namespace {

struct MediumHandle {
    std::shared_ptr<const Medium> medium;
};

using GridArray = std::optional<Array<float, -1, -1, -1, -1>>;

std::shared_ptr<const VoxelGrid> grid_from(const std::string& name, const GridArray& array) {
    if (!array) return nullptr;
    const int64_t* shape = array->shape_ptr();
    if (const auto fault = fault_of_grid_shape({shape[2], shape[1], shape[0]}, shape[3]))
        throw std::invalid_argument(name + " " + *fault);
    return std::make_shared<VoxelGrid>(VoxelGrid{
        {int(shape[2]), int(shape[1]), int(shape[0])}, int(shape[3]), copy_of<std::vector<float>>(*array)});
}

Output grid_to_numpy(VoxelGrid grid) {
    const auto x = size_t(grid.size[0]), y = size_t(grid.size[1]), z = size_t(grid.size[2]);
    return grid.channels == 1 ? to_numpy<float>(std::move(grid.values), {z, y, x})
                              : to_numpy<float>(std::move(grid.values), {z, y, x, 3});
}

}  // namespace

nb::object medium_to_python(const std::shared_ptr<const Medium>& medium) {
    return medium ? nb::cast(MediumHandle{medium}) : nb::none();
}

std::shared_ptr<const Medium> medium_from_python(nb::handle medium) {
    return medium.is_none() ? nullptr : nb::cast<MediumHandle>(medium).medium;
}

void bind_medium(nb::module_& module) {
    nb::class_<MediumHandle>(module, "Medium")
        .def_static(
            "of",
            [](const Vec3f& density, const Vec3f& color, float anisotropy, const Vec3f& emission,
               const GridArray& grid, const GridArray& emission_grid) {
                Medium medium{density,
                              color,
                              anisotropy,
                              emission,
                              grid_from("grid", grid),
                              grid_from("emission_grid", emission_grid)};
                check(medium);
                return MediumHandle{std::make_shared<Medium>(std::move(medium))};
            },
            nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none())
        .def("numbers",
             [](const MediumHandle& self) {
                 const Medium& m = *self.medium;
                 return nb::make_tuple(m.density, m.color, m.anisotropy, m.emission);
             })
        .def("grid", [](const MediumHandle& self, bool of_emission) -> std::optional<Output> {
            const auto& grid = of_emission ? self.medium->emission_grid : self.medium->grid;
            if (!grid) return std::nullopt;
            return grid_to_numpy(*grid);
        });
    module.def("load_grid", [](const std::filesystem::path& file) { return grid_to_numpy(load_grid(file)); });
    module.def("make_grid", [](uint8_t kind, uint32_t seed, int resolution) {
        return grid_to_numpy(make_grid(GridKind(kind), seed, resolution));
    });
}

}  // namespace halation::python
