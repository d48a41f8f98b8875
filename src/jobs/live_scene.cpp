#include <halation/live_scene.h>
#include <halation/medium.h>

#include <fmt/format.h>

#include <algorithm>

#include "image/skybox_files.h"
#include "jobs/picture.h"
#include "jobs/ray_queries.h"
#include "jobs/settings.h"
#include "jobs/snapshot.h"
#include "scene/scan.h"
#include "scene/validate.h"

namespace halation {
namespace {

template <class T>
T& element(std::vector<T>& array, size_t index, std::string_view name) {
    if (index >= array.size())
        throw std::invalid_argument(
            fmt::format("there is no {} {}; the scene has {}", name, index, array.size()));
    return array[index];
}

void check_vectors(std::span<const Vec3f> vectors, size_t count, std::string_view name) {
    if (vectors.size() != count)
        throw std::invalid_argument(
            fmt::format("{} has {} rows, but the mesh has {} vertices", name, vectors.size(), count));
    if (const auto at = find_non_finite({reinterpret_cast<const float*>(vectors.data()), 3 * count}))
        throw std::invalid_argument(fmt::format("{}[{}] is not finite", name, *at / 3));
}

}  // namespace

struct LiveScene::State {
    using EnvironmentSource =
        std::pair<decltype(RenderOptions::env), std::vector<std::filesystem::file_time_type>>;

    // A file is read again only if it has changed.
    const Environment& environment_for(const RenderOptions& options) {
        EnvironmentSource wanted(options.env, {});
        if (const auto* sky = std::get_if<std::filesystem::path>(&options.env)) {
            std::error_code ignored;
            for (const auto& file : sky_files(*sky)) wanted.second.push_back(last_write_time(file, ignored));
        }
        if (environment_source != wanted) environment = load_environment(options);
        environment_source = wanted;
        return environment;
    }

    Scene scene;
    StagedScene staged;
    std::vector<Snapshot::Positions> shared_positions;
    Environment environment;
    std::optional<EnvironmentSource> environment_source;
};

StagedScene& Backstage::staged(LiveScene& scene) { return scene.state_->staged; }

const Environment& Backstage::environment(LiveScene& scene, const RenderOptions& options) {
    return scene.state_->environment_for(options);
}

LiveScene::LiveScene(Scene scene) : state_(std::make_unique<State>()) { state_->scene = std::move(scene); }
LiveScene::LiveScene(LiveScene&&) noexcept = default;
LiveScene& LiveScene::operator=(LiveScene&&) noexcept = default;
LiveScene::~LiveScene() = default;

const Scene& LiveScene::scene() const { return state_->scene; }

void LiveScene::set_time(const std::optional<Moment>& moment) {
    if (moment) check_moment(state_->scene, *moment);
    state_->staged.set_time(moment);
}

const std::optional<Moment>& LiveScene::time() const { return state_->staged.time(); }

void LiveScene::set_transform(uint32_t node, const Mat4d& transform) {
    if (!is_finite(transform)) throw std::invalid_argument("transform is not finite");
    if (transpose(transform)[3] != Vec4d(0, 0, 0, 1))
        throw std::invalid_argument("transform's last row must be 0, 0, 0, 1; is it transposed?");
    element(state_->scene.nodes, node, "node").transform = transform;
    state_->staged.note_move();
}

void LiveScene::set_visible(uint32_t node, bool visible) {
    element(state_->scene.nodes, node, "node").visible = visible;
    state_->staged.note_move();
}

void LiveScene::set_medium(uint32_t material, std::shared_ptr<const Medium> medium) {
    std::shared_ptr<const Medium>& own = element(state_->scene.materials, material, "material").medium;
    if (medium) check(*medium);
    if (own && medium) {
        state_->staged.note_move();
    } else {
        state_->staged.note_edit();  // Its meshes gain or lose their surfaces.
    }
    own = std::move(medium);
}

void LiveScene::set_vertices(uint32_t mesh, std::span<const Vec3f> positions, std::span<const Vec3f> normals,
                             const Vec3d& origin) {
    Mesh& target = element(state_->scene.meshes, mesh, "mesh");
    check_vectors(positions, target.positions.size(), "vertices");
    if (!normals.empty()) check_vectors(normals, target.positions.size(), "normals");
    if (!is_finite(origin)) throw std::invalid_argument("origin is not finite");

    // These change what the mesh's vertices hold on the stage.
    const bool normals_matter = target.flat || !target.points.empty() || !target.lines.empty();
    if ((normals_matter && normals.empty() != target.normals.empty()) || !target.tangents.empty() ||
        target.field)
        state_->staged.note_edit();
    target.positions = std::vector(positions.begin(), positions.end());
    target.normals = std::vector(normals.begin(), normals.end());
    target.tangents.clear();
    target.field = nullptr;
    target.origin = origin;
    state_->staged.note_new_vertices(mesh);
    if (mesh < state_->shared_positions.size()) state_->shared_positions[mesh] = nullptr;
}

Scene& LiveScene::edit() {
    state_->staged.note_edit();
    state_->shared_positions.clear();
    return state_->scene;
}

Frame LiveScene::render(const Shot& shot, const RenderOptions& options, Pixels pixels,
                        const OnProgress& on_progress) {
    Frame only;
    render(
        {&shot, 1}, options, pixels, [&](size_t /*index*/, Frame frame) { only = std::move(frame); },
        on_progress);
    return only;
}

void LiveScene::render(std::span<const Shot> shots, const RenderOptions& options, Pixels pixels,
                       const OnFrame& on_frame, const OnProgress& on_progress) {
    const bool own_camera =
        std::ranges::any_of(shots, [](const Shot& shot) { return shot.camera.has_value(); });
    RenderOptions all = with_settings(state_->scene, own_camera ? with_own_camera(options) : options);
    if (time()) all.time = options.time;  // set_time wins over a scene file.
    check(all);
    take_pictures({fastest<Kernels>(), state_->scene, all, on_progress}, state_->staged,
                  state_->environment_for(all), pixels, shots, {}, on_frame);
}

std::shared_ptr<const Snapshot> LiveScene::snapshot() {
    state_->staged.check(state_->scene);
    state_->shared_positions.resize(state_->scene.meshes.size());
    SceneState now = state_->staged.simulated.state_at(state_->scene, time());
    return std::make_shared<Snapshot>(snapshot_of(state_->scene, std::move(now), state_->shared_positions));
}

std::vector<RayHit> LiveScene::cast(std::span<const Vec3d> origins, std::span<const Vec3d> directions) {
    return cast_rays(state_->scene, state_->staged, origins, directions);
}

}  // namespace halation
