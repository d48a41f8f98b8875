#include "jobs/simulation/body_states.h"

#include <halation/transform.h>

#include <fmt/format.h>

#include <map>
#include <numeric>

#include "formats/fluid_start.h"
#include "formats/scene_file/bodies/bodies.h"
#include "formats/text.h"
#include "image/npy.h"

namespace halation {
namespace {

// Bodies that share a name all get a number, so that a restart cannot take one for another.
std::vector<std::string> distinct_prefixes(std::span<const simulate::Matter> bodies) {
    std::vector<std::string> prefixes;
    std::map<std::string, int> uses, numbers;
    for (const simulate::Matter& body : bodies)
        ++uses[in_lower_case(prefixes.emplace_back(array_prefix(body.name)))];
    for (std::string& prefix : prefixes) {
        const std::string key = in_lower_case(prefix);
        if (uses[key] == 1) continue;
        std::string ending;
        while (uses.contains(key + ending)) ending = fmt::format("_{}", ++numbers[key]);
        prefix += ending;
    }
    return prefixes;
}

// Arrays, and the values that they refer to.
struct HeldArrays {
    std::string prefix;
    std::vector<std::pair<std::string, NpyArray>> arrays;
    std::vector<std::shared_ptr<const void>> held;

    template <class T>
    void add(std::string_view name, std::string_view type, const std::vector<int64_t>& shape,
             std::vector<T> values) {
        const auto kept = std::make_shared<const std::vector<T>>(std::move(values));
        arrays.emplace_back(prefix + std::string(name),
                            NpyArray(type, shape, as_image_bytes(std::span(*kept))));
        held.push_back(kept);
    }
};

void add_rigid_arrays(const BodyState& body, HeldArrays& file) {
    file.add<Mat4d>("transform", "<f8", {4, 4}, {transpose(body.transform)});
    file.add<Vec3d>("center", "<f8", {3}, {body.center});
    file.add<Vec3d>("velocity", "<f8", {3}, {body.velocity});
    file.add<Vec3d>("spin", "<f8", {3}, {degrees(body.spin)});
}

void add_point_arrays(BodyState body, std::vector<uint32_t> ids, HeldArrays& file) {
    const int64_t count = std::ssize(body.points);
    file.add("points", "<f8", {count, 3}, std::move(body.points));
    file.add("velocities", "<f4", {count, 3}, std::move(body.velocities));
    if (body.cell == 0) return;
    if (ids.empty()) ids.resize(count), std::iota(ids.begin(), ids.end(), 0);
    file.add("ids", "<u4", {count}, std::move(ids));
}

void add_grid_arrays(std::vector<FluidGrid> grids, HeldArrays& file) {
    if (grids.empty()) return;
    file.add<Vec3d>("bounds", "<f8", {2, 3}, {grids.front().bounds.min, grids.front().bounds.max});
    for (FluidGrid& grid : grids) {
        std::vector<int64_t> shape(grid.size.rbegin(), grid.size.rend());
        if (grid.channels > 1) shape.push_back(grid.channels);
        file.add(grid.name, "<f4", shape, std::move(grid.values));
    }
}

}  // namespace

BodyStates::BodyStates(const Scene& scene, uint32_t animation)
    : objects_(scene), first_to_world_(nodes_to_world(scene, state_at(scene, Moment{animation, 0}).nodes)) {}

BodyState BodyStates::of(const simulate::Run& run, size_t index) const {
    const simulate::Matter& matter = run.world().bodies[index];
    const simulate::State& now = run.states()[index];
    const Vec3d& origin = run.world().origin;
    BodyState body{.name = matter.name,
                   .kind = scene_file::kind_name(*matter.body),
                   .node = matter.node,
                   .id = objects_.id_of_node[matter.node],
                   .velocities = now.velocities,
                   .cell = run.cell(index)};
    body.points.reserve(now.points.size());
    for (const Vec3f& point : now.points) body.points.push_back(origin + Vec3d(point));
    if (!std::holds_alternative<body::Rigid>(matter.body->kind)) return body;
    const uint32_t object = body.id > 0 ? objects_.nodes[body.id - 1] : matter.node;
    body.transform = translation(origin) * now.motion * translation(-origin) * first_to_world_[object];
    body.center = origin + now.center, body.velocity = now.velocity, body.spin = now.spin;
    return body;
}

std::string BodyStates::encode(const simulate::Run& run) const {
    HeldArrays file;
    file.add<double>("time", "<f8", {}, {double(run.ticks()) / simulate::ticks_per_second});
    const std::vector<std::string> prefixes = distinct_prefixes(run.world().bodies);
    for (size_t i = 0; i < prefixes.size(); ++i) {
        file.prefix = prefixes[i] + '.';
        BodyState body = of(run, i);
        if (body.cell > 0) file.add<double>("cell", "<f8", {}, {body.cell});
        if (body.kind == "rigid") {
            add_rigid_arrays(body, file);
        } else if (body.kind != "smoke") {
            add_point_arrays(std::move(body), run.states()[i].ids, file);
        }
        add_grid_arrays(run.grids(i), file);
    }
    return encode_npz(file.arrays);
}

}  // namespace halation
