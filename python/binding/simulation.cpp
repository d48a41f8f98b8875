// Bodies, and stepping them.
#include <halation/simulation.h>

#include "editing.h"
#include "formats/scene_file/bodies/bodies.h"
#include "jobs/picture.h"
#include "material.h"
#include "scene/bodies.h"
#include "shared_scene.h"
#include "tables.h"

namespace halation::python {
namespace {

// It replaces any bodies below the node. A table without "body" leaves none. Returns the materials that its
// parts would have had by default, and the one that they would have now.
nb::tuple set_body(SharedScene& self, uint32_t node, const nb::dict& table,
                   const std::filesystem::path& scratch) {
    std::shared_ptr<const Body> body;
    const auto files = read_table(scene_value(table), "an object", [&](scene_file::Keys& key) {
        scene_file::declare_body(key, body, self.node(node).name);
        scene_file::read_start(key.table(), body, self.node(node).name);
    });
    Scene& scene = self.live().edit();
    scene.files.insert(scene.files.end(), files.begin(), files.end());
    prune_files(scene.files, scene.files.size() - files.size(), scratch);

    const auto usual_for = [&](const Body* one) {
        return python::describe((one != nullptr ? usual_material(*one) : std::nullopt).value_or(Material()),
                                scene);
    };
    nb::list usual;
    usual.append(usual_for(nullptr));
    std::vector<Node>& nodes = scene.nodes;
    std::vector<bool> is_below(nodes.size());
    for (size_t i = node; i < nodes.size(); ++i) {
        const std::optional<uint32_t> parent = nodes[i].parent;
        is_below[i] = i == node || (parent && is_below[*parent]);
        if (!is_below[i]) continue;
        if (const auto old = std::exchange(nodes[i].body, nullptr); old && is_fluid(*old))
            usual.append(usual_for(old.get()));
    }
    if (body && is_simulated(*body)) nodes[node].backdrop = false;
    nodes[node].body = body;
    return nb::make_tuple(usual, usual_for(body.get()));
}

nb::tuple describe_body(const Simulation& simulation, size_t index) {
    BodyState body = simulation.body(index);
    return nb::make_tuple(text(body.name), std::string(body.kind), body.id, body.transform, body.center,
                          body.velocity, body.spin, rows_of<double>(std::move(body.points)),
                          rows_of<float>(std::move(body.velocities)), body.cell);
}

nb::dict describe_grids(const Simulation& simulation, size_t index) {
    nb::dict arrays;
    for (FluidGrid& grid : without_gil([&] { return simulation.grids(index); })) {
        const size_t x = grid.size[0], y = grid.size[1], z = grid.size[2], channels = grid.channels;
        arrays[grid.name.c_str()] = channels == 1
                                        ? to_numpy<float>(std::move(grid.values), {z, y, x})
                                        : to_numpy<float>(std::move(grid.values), {z, y, x, channels});
        arrays["bounds"] = rows_of<double>(std::vector{grid.bounds.min, grid.bounds.max});
    }
    return arrays;
}

bool step_simulation(Simulation& simulation, double seconds, const Callback& callback) {
    return with_callback(callback, [&](const OnProgress& on_progress) {
        return without_gil([&] { return simulation.step(seconds, on_progress); });
    });
}

nb::tuple save_simulation(Simulation& simulation, const std::filesystem::path& file,
                          const RenderOptions& options, const Callback& callback) {
    return files_and_warnings(with_callback(callback, [&](const OnProgress& on_progress) {
        return without_gil([&] { return simulation.save(file, options, on_progress); });
    }));
}

}  // namespace

void catch_up(SharedScene& self) {
    if (!self.live().time()) return;
    interruptibly(self, {}, [](LiveScene& live, const OnProgress& on_progress) {
        StagedScene& staged = Backstage::staged(live);
        staged.check(live.scene());
        return staged.simulated.stop_on_way_to(live.scene(), live.time(), on_progress);
    });
}

SceneState state_now(SharedScene& self) {
    catch_up(self);
    return self.work([](LiveScene& live) {
        StagedScene& staged = Backstage::staged(live);
        staged.check(live.scene());
        return staged.simulated.state_at(live.scene(), live.time());
    });
}

void bind_simulation(nb::module_& module, nb::class_<SharedScene>& scene) {
    nb::class_<Simulation>(module, "Simulation")
        .def("time", &Simulation::time)
        .def("step", &step_simulation)
        .def("body_count", &Simulation::body_count)
        .def("body", &describe_body)
        .def("grids", &describe_grids)
        .def("posed",
             [](Simulation& simulation, std::optional<double> seconds) {
                 return SharedScene(without_gil([&] { return simulation.posed(seconds); }));
             })
        .def("save", &save_simulation);
    scene.def("set_body", &set_body)
        .def("use_simulation",
             [](SharedScene& self, const std::filesystem::path& file) {
                 use_simulation(self.live().edit(), file);
             })
        .def("simulation", [](SharedScene& self, uint32_t animation) {
            return self.work([&](LiveScene& live) { return Simulation(live.scene(), animation); });
        });
}

}  // namespace halation::python
