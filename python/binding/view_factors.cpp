// View factors, and the light at sensors.
#include <halation/view_factors.h>

#include "jobs/simulated.h"
#include "shared_scene.h"

namespace halation::python {
namespace {

// Calls job(scene, on_progress) on the scene as it is posed, unless the options have a time of their own.
auto on_posed_scene(SharedScene& self, const RenderOptions& options, const Callback& callback,
                    const auto& job) {
    SceneState now = state_now(self);
    return interruptibly(self, callback, [&](LiveScene& live, const OnProgress& on_progress) {
        return live.time() && !options.time ? job(posed_in(live.scene(), std::move(now)), on_progress)
                                            : job(live.scene(), on_progress);
    });
}

std::vector<Sensor> sensors_from(const Array<double, -1, 3>& positions, const Array<double, -1, 3>& normals) {
    if (positions.shape(0) != normals.shape(0)) throw std::invalid_argument("each position needs a normal");
    std::vector<Sensor> sensors(positions.shape(0));
    for (size_t i = 0; i < sensors.size(); ++i)
        sensors[i] = {span_of<Vec3d>(positions)[i], span_of<Vec3d>(normals)[i]};
    return sensors;
}

nb::tuple read_sensor_file(const std::filesystem::path& file) {
    std::vector<Vec3d> positions, normals;
    nb::list names;
    for (const Sensor& sensor : load_sensors(file))
        positions.push_back(sensor.position), normals.push_back(sensor.normal),
            names.append(text(sensor.name));
    return nb::make_tuple(rows_of<double>(std::move(positions)), rows_of<double>(std::move(normals)), names);
}

// It shares the memory of the object whose property it is.
nb::ndarray<nb::numpy, const double> view_of(const std::vector<double>& values) {
    return {values.data(), {values.size()}};
}

}  // namespace

void bind_view_factors(nb::module_& module, nb::class_<SharedScene>& scene) {
    nb::class_<ViewFactors>(module, "ViewFactors")
        .def_prop_ro("names", [](const ViewFactors& self) { return texts(self.names); })
        .def_prop_ro("warnings", [](const ViewFactors& self) { return texts(self.warnings); })
        .def_prop_ro("areas", [](const ViewFactors& self) { return view_of(self.areas); })
        .def_prop_ro("factors", [](const ViewFactors& self) { return view_of(self.factors); })
        .def_prop_ro("back_shares", [](const ViewFactors& self) { return view_of(self.back_shares); })
        .def_ro("row_sum_error", &ViewFactors::row_sum_error)
        .def_ro("reciprocity_error", &ViewFactors::reciprocity_error)
        .def("save", [](const ViewFactors& self, const std::filesystem::path& file) {
            without_gil([&] { save(self, file); });
        });
    module.def("load_sensors", &read_sensor_file);

    scene.def("view_factors", [](SharedScene& self, int between, double tolerance,
                                 const RenderOptions& options, const Callback& callback) {
        return on_posed_scene(
            self, options, callback, [&](const Scene& still, const OnProgress& on_progress) {
                return view_factors(still, {Between(between), tolerance, options}, on_progress);
            });
    });
    scene.def("irradiance", [](SharedScene& self, const Array<double, -1, 3>& positions,
                               const Array<double, -1, 3>& normals, int samples, const RenderOptions& options,
                               const Callback& callback) {
        const std::vector<Sensor> sensors = sensors_from(positions, normals);
        SensorLight light =
            on_posed_scene(self, options, callback, [&](const Scene& still, const OnProgress& on_progress) {
                return irradiance(still, sensors, {samples, options}, on_progress);
            });
        const size_t count = light.lux.size();
        return nb::make_tuple(to_numpy<double>(std::move(light.lux), {count}),
                              rows_of<double>(std::move(light.rgb)), texts(light.warnings));
    });
}

}  // namespace halation::python
