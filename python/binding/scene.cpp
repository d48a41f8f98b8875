// Loading, rendering and querying a scene.
#include <halation/convert.h>
#include <halation/dataset.h>
#include <halation/info.h>

#include <algorithm>

#include "editing.h"
#include "jobs/camera_source.h"
#include "jobs/picture.h"
#include "jobs/settings.h"
#include "jobs/simulated.h"
#include "shared_scene.h"

namespace halation::python {
namespace {

using std::filesystem::path;

struct HeldSnapshot {
    std::shared_ptr<const Snapshot> pose;
};

std::shared_ptr<const Snapshot> pose_of(const std::optional<HeldSnapshot>& held) {
    return held ? held->pose : nullptr;
}

Frame render_one(SharedScene& self, const Shot& shot, const RenderOptions& options, bool linear,
                 const Callback& callback) {
    return interruptibly(self, callback, [&](LiveScene& scene, const OnProgress& on_progress) {
        return scene.render(shot, options, linear ? Pixels::both : Pixels::color, on_progress);
    });
}

std::vector<Frame> render_many(SharedScene& self, const std::vector<Shot>& shots,
                               const RenderOptions& options) {
    return interruptibly(self, {}, [&](LiveScene& scene, const OnProgress& on_progress) {
        std::vector<Frame> frames;
        const auto keep = [&](size_t /*index*/, Frame frame) { frames.push_back(std::move(frame)); };
        scene.render(shots, options, Pixels::both, keep, on_progress);
        return frames;
    });
}

nb::tuple write_dataset(SharedScene& self, const std::vector<Camera>& cameras, const path& folder,
                        const RenderOptions& options, const std::string& format, double depth_scale,
                        const std::optional<HeldSnapshot>& flow_pose, const Callback& callback) {
    const DatasetOptions how{format, {depth_scale}, pose_of(flow_pose)};
    return files_and_warnings(
        interruptibly(self, callback, [&](LiveScene& scene, const OnProgress& on_progress) {
            return render_dataset(scene, cameras, folder, options, how, on_progress);
        }));
}

nb::tuple cast_rays(SharedScene& self, const Array<double, -1, 3>& origins,
                    const Array<double, -1, 3>& directions) {
    catch_up(self);
    const std::vector<RayHit> hits = self.work(
        [&](LiveScene& scene) { return scene.cast(span_of<Vec3d>(origins), span_of<Vec3d>(directions)); });
    const auto column = [&]<class Component, class T>(T RayHit::* member, Component /*type*/) {
        std::vector<T> values(hits.size());
        std::ranges::transform(hits, values.begin(), member);
        constexpr size_t bytes = sizeof(T);
        return to_numpy<Component>(std::move(values), {hits.size(), bytes / sizeof(Component)});
    };
    return nb::make_tuple(column(&RayHit::distance, 0.0), column(&RayHit::id, 0),
                          column(&RayHit::triangle, 0), column(&RayHit::position, 0.0),
                          column(&RayHit::normal, 0.f), column(&RayHit::barycentric, 0.f));
}

nb::tuple describe_scene(SharedScene& self) {
    SceneState now = state_now(self);
    const SceneInfo all = self.work([&](LiveScene& live) {
        check_settings(live.scene());
        return info_in(live.scene(), std::move(now));
    });
    const auto corners = [](const Box3d& box) {
        return box.empty() ? nb::none() : nb::object(nb::make_tuple(box.min, box.max));
    };
    nb::list objects;
    for (const ObjectInfo& object : all.objects)
        objects.append(
            nb::make_tuple(text(object.name), object.id, object.triangles, corners(object.bounds)));
    return nb::make_tuple(all.triangles, all.lines, all.points, corners(all.bounds), objects,
                          texts(all.attributes), texts(all.materials), texts(self.scene().variants),
                          texts(all.cameras), texts(all.lights));
}

RenderOptions with_own_settings(SharedScene& self, const RenderOptions& options, bool own_camera) {
    RenderOptions all = with_settings(self.scene(), own_camera ? with_own_camera(options) : options);
    check(all);
    return all;
}

SharedScene copy(SharedScene& self) {
    SharedScene other(self.scene());
    other.live().set_time(self.live().time());
    return other;
}

void bind_files(nb::class_<SharedScene>& scene) {
    scene
        .def_static("load",
                    [](const path& file, const path& asset_root, const std::string& variant) {
                        return SharedScene(without_gil([&] { return load(file, {asset_root, variant}); }));
                    })
        .def_static(
            "load_bytes",
            [](const nb::bytes& bytes, const std::string& format, const path& asset_root,
               const std::string& variant) {
                const auto model = bytes_of(bytes);
                return SharedScene(without_gil([&] { return load(model, format, {asset_root, variant}); }));
            })
        .def("save",
             [](SharedScene& self, const path& file) {
                 return files_and_warnings(
                     self.work([&](LiveScene& live) { return save(live.scene(), file); }));
             })
        .def("to_bytes", [](SharedScene& self) { return python_bytes(to_bytes(self.scene())); })
        .def_static(
            "from_bytes",
            [](const nb::bytes& bytes) { return SharedScene(from_bytes({bytes.c_str(), bytes.size()})); })
        .def("warnings", [](SharedScene& self) { return texts(self.scene().warnings); })
        .def("write_dataset", &write_dataset);
}

}  // namespace

void bind_scene(nb::module_& module) {
    const nb::class_<HeldSnapshot> snapshot(module, "Snapshot");
    nb::class_<Shot>(module, "Shot")
        .def_rw("metered_exposure", &Shot::metered_exposure)
        .def_rw("skip", &Shot::skip)
        .def("split_samples",
             [](Shot& shot, const path& picture, int count, std::optional<int> index) {
                 shot.shards = {picture, count, index};
                 std::vector<path> files(count);
                 for (int i = 0; i < count; ++i) files[i] = shot.shards->file(i + 1);
                 return files;
             })
        .def("__init__",
             [](Shot* shot, const std::optional<Camera>& camera, const std::optional<HeldSnapshot>& flow_pose,
                const std::optional<Camera>& flow_camera) {
                 new (shot) Shot{camera, pose_of(flow_pose), flow_camera};
             });
    nb::class_<SharedScene> scene(module, "Scene");
    scene.def(nb::init<>())
        .def("render", &render_one)
        .def("render_many", &render_many)
        .def("snapshot",
             [](SharedScene& self) {
                 catch_up(self);
                 return HeldSnapshot{self.work([](LiveScene& live) { return live.snapshot(); })};
             })
        .def("cast", &cast_rays)
        .def("info", &describe_scene)
        .def("byte_count", [](SharedScene& self) { return byte_count(self.scene()); })
        .def("copy", &copy)
        .def("with_settings", &with_own_settings)
        .def("set_up", [](SharedScene& self, uint8_t up) { self.live().edit().up = Axis(up); })
        .def("sphere", [](SharedScene& self, int count, bool hemisphere, std::optional<double> distance,
                          std::optional<int> seed, const RenderOptions& options) {
            return self.work([&](LiveScene& live) {
                return sphere_cameras(live.scene(), {count, hemisphere, distance, seed}, options,
                                      Backstage::staged(live).simulated);
            });
        });
    bind_files(scene);
    bind_vertices(module, scene);
    bind_parts(scene);
    bind_tables(scene);
    bind_motion(module, scene);
    bind_sequences(module, scene);
    bind_cluster(module, scene);
    bind_simulation(module, scene);
    bind_baking(module, scene);
    bind_optics(module, scene);
    bind_view_factors(module, scene);
}

}  // namespace halation::python
