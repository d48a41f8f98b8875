#include "stage/stage.h"

#include <halation/error.h>
#include <halation/transform.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/limits.h"
#include "core/loops.h"
#include "stage/classic_sky.h"
#include "stage/decorator.h"
#include "stage/media/media.h"
#include "stage/strands.h"
#include "stage/tables.h"

namespace halation {
namespace {

constexpr size_t instances_in_a_task = 512;

// The cone's ramp is the one that KHR_lights_punctual recommends.
StageLight make_light(const Light& light, const Mat4d& to_stage) {
    const float cos_outer = std::cos(light.outer_angle);
    const float cone_scale = 1 / std::max(1e-3f, std::cos(light.inner_angle) - cos_outer);
    Vec3d backward = to_stage[2], across = to_stage[0] * (light.size.x / 2.0);
    const Vec3d upward = to_stage[1] * (light.size.y / 2.0);
    if (light.kind == LightKind::area) {
        if (dot(cross(across, upward), backward) < 0) across = -across;
        backward = cross(across, upward);
    }
    return {.kind = light.kind,
            .position = Vec3d(to_stage[3]),
            .backward = length(backward) > 0 ? normalize(backward) : Vec3d(0, 0, 1),
            .intensity = light.color * light.intensity,
            .inverse_range_squared = 1 / (light.range * light.range),
            .cone_scale = cone_scale,
            .cone_offset = -cos_outer * cone_scale,
            .half_edges = {across, upward}};
}

// Sets the stage's sources and bounds, and returns the mesh of each instance that it is to have.
std::vector<uint32_t> choose_instances(const Pose& pose, Stage& stage) {
    std::vector<uint32_t> meshes;
    stage.sources.clear();
    for (uint32_t i = 0; i < pose.instances.size(); ++i) {
        const Instance& instance = pose.instances[i];
        const auto& plans = stage.parts.plans_of[instance.mesh];
        if (!plans || !can_show(pose, instance)) continue;
        for (uint32_t mesh = plans->begin; mesh < plans->end; ++mesh)
            meshes.push_back(mesh), stage.sources.push_back(i);
    }
    const auto bound = [&](size_t begin, size_t end) {
        Box3d bounds;
        for (size_t i = begin; i < end; ++i) {
            const Box3f& box = stage.meshes.meshes[meshes[i]].bounds;
            bounds.add(transform_box(pose.instances[stage.sources[i]].to_world, {box.min, box.max}));
        }
        return bounds;
    };
    stage.bounds =
        reduce_ranges<Box3d>(meshes.size(), instances_in_a_task, bound, [](Box3d both, const Box3d& other) {
            both.add(other);
            return both;
        });
    return meshes;
}

void choose_origin(bool keep_origin, Stage& stage) {
    if (stage.bounds.empty()) return;
    // Kernels square the areas of triangles, in floats.
    const double size = length(stage.bounds.size());
    if (!(size == 0 || (size >= limits::smallest_scene && size <= limits::largest_scene))) {
        throw Error(fmt::format("the scene is {:.2g} units across; the limits are {:g} and {:g}", size,
                                limits::smallest_scene, limits::largest_scene));
    }
    if (!keep_origin || distance(stage.origin, stage.bounds.center()) > size)
        stage.origin = stage.bounds.center();
}

void place_instances(const Pose& pose, std::span<const uint32_t> meshes, Stage& stage) {
    const Mat4d world_to_stage = translation(-stage.origin);
    stage.instances.resize(meshes.size());
    stage.fields.placements.resize(stage.fields.of_mesh.empty() ? 0 : meshes.size());
    parallel_ranges(meshes.size(), instances_in_a_task, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            const Mat4d to_stage = world_to_stage * pose.instances[stage.sources[i]].to_world;
            stage.instances[i] =
                make_instance(to_stage, meshes[i], stage.materials.of_mesh[meshes[i]], stage.meshes);
            stage.fields.place(i, stage.instances[i], to_stage);
        }
    });
    stage.fixed_instances = stage.instances.size();
    if (stage.strands) stage.strands->place(stage);
}

void mark_backdrops(const Pose& pose, Stage& stage) {
    stage.unframed.clear();
    for (const uint32_t source : stage.sources)
        stage.unframed.push_back(pose.node_is_backdrop[pose.instances[source].node]);
    if (std::ranges::count(stage.unframed, false) == 0) stage.unframed.flip();
}

void place_lights(const Pose& pose, Stage& stage) {
    const Mat4d world_to_stage = translation(-stage.origin);
    for (const Light& light : pose.lights) {
        if (pose.node_shows[light.node])
            stage.lights.push_back(make_light(light, world_to_stage * pose.node_to_world[light.node]));
    }
}

void place_everything(const Pose& pose, bool keep_origin, Stage& stage) {
    stage.instances.clear(), stage.lights.clear(), stage.fields.placements.clear();
    const std::vector<uint32_t> meshes = choose_instances(pose, stage);
    choose_origin(keep_origin, stage);
    place_instances(pose, meshes, stage);
    mark_backdrops(pose, stage);
    place_lights(pose, stage);
    stage.time = pose.seconds;
    stage.materials.decorator->place(pose, stage);
    place_media(stage);
}

}  // namespace

StageData Stage::data() const {
    return {.vertices = meshes.vertices.data(),
            .triangles = reinterpret_cast<const int32_t*>(meshes.triangles.data()),
            .instances = instances.data(),
            .materials = materials.materials.data(),
            .lights = lights.data(),
            .light_count = int(lights.size()),
            .environment = environment.data(),
            .ggx_table = tables::ggx,
            .sheen_table = tables::sheen,
            .fields = fields.data.data(),
            .field_placements = fields.placements.data(),
            .strands = strands ? &strands->data : nullptr,
            .texture_filter = texture_filter,
            .shading = shading,
            .classic_sky = is_classic(shading) ? classic_sky(environment.data()) : ClassicSky()};
}

Box3d Stage::box_of(size_t instance) const {
    const Box3f& own = mesh_of(instance).bounds;
    return transform_box(to_stage(instances[instance]), {own.min, own.max});
}

Stage prepare(const Scene& scene, const Pose& pose, Environment environment, Glass glass,
              std::vector<std::string>& warnings, Drawing drawing, std::vector<StageImage> decoded) {
    Stage stage{.environment = std::move(environment), .parts = find_parts(pose, drawing)};
    parallel_for(2, [&](size_t half) {
        if (half == 0)
            stage.materials = stage_materials(scene, stage.parts.plans, glass, stage.parts.drawing.unlit,
                                              {.images = std::move(decoded)}, warnings);
        if (half == 1) stage.meshes = stage_meshes(stage.parts.plans);
    });
    // A wireframe is drawn on the triangles, which a curved surface would bury.
    if (drawing.edges != Edges::all) stage.fields = stage_fields(scene, stage.parts.plans, stage.materials);
    stage.strands = Strands::of(stage, warnings);
    place_everything(pose, false, stage);
    if (stage.media) std::ranges::copy(stage.media->warnings, std::back_inserter(warnings));
    return stage;
}

bool can_update(const Stage& stage, const Pose& pose) {
    return pose.meshes.size() == stage.parts.plans_of.size() &&
           std::ranges::all_of(pose.instances, [&](const Instance& instance) {
               return stage.parts.plans_of[instance.mesh] || !can_show(pose, instance);
           });
}

void update(Stage& stage, const Pose& pose, std::span<const uint32_t> reshaped, bool keep_origin) {
    erase_strokes(stage);
    Parts& parts = stage.parts;
    const auto for_each_plan = [&](size_t mesh, const auto& visit) {
        const auto [begin, end] = parts.plans_of[mesh].value_or(Parts::Range{});
        for (uint32_t plan = begin; plan < end; ++plan) visit(plan);
    };
    std::vector<uint32_t> replaced, refilled;
    for (const uint32_t mesh : reshaped)
        for_each_plan(mesh, [&](uint32_t plan) { replaced.push_back(plan); });
    for (size_t mesh = pose.meshes.size() - pose.deformed.size(); mesh < pose.meshes.size(); ++mesh) {
        const DeformedMesh* deformed = pose.deformed_at(mesh);
        if (deformed->change() == DeformedMesh::Change::none) continue;
        for_each_plan(mesh, [&](uint32_t plan) {
            parts.plans[plan].mesh = &deformed->mesh(), parts.plans[plan].deformed = deformed;
            (deformed->change() == DeformedMesh::Change::all ? replaced : refilled).push_back(plan);
        });
    }
    for (const uint32_t plan : replaced) stage.meshes.replace(plan, parts.plans[plan]);
    stage.meshes.refill(refilled, parts.plans);
    replaced.insert(replaced.end(), refilled.begin(), refilled.end());
    std::erase_if(replaced, [&](uint32_t plan) { return parts.plans[plan].faces; });
    parallel_for(replaced.size(), [&](size_t i) { parts.find_strokes(replaced[i]); });
    place_everything(pose, keep_origin, stage);
}

bool update_materials(Stage& stage, const Scene& scene, Glass glass, std::vector<std::string>& warnings) {
    const std::span plans = std::span(stage.parts.plans).first(stage.materials.of_mesh.size());
    if (!stage.parts.follow_materials(plans.size())) return false;
    std::vector<std::string> again;
    stage.materials =
        stage_materials(scene, plans, glass, stage.parts.drawing.unlit, std::move(stage.materials), again);
    for (const std::string& warning : again) {
        if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
    }
    if (stage.parts.drawing.edges != Edges::all) stage.fields = stage_fields(scene, plans, stage.materials);
    stage.strands = Strands::of(stage, warnings);
    return true;
}

void refuse_layers() {
    throw Error(fmt::format("faces lie more than {} deep in this view, which is the limit", limits::layers));
}

void add_strokes(Stage& stage, size_t original, uint32_t mesh, int32_t material) {
    stage.materials.decorator->share_object(stage.instances.size(), original);
    stage.instances.push_back(make_instance(Mat4d(1), mesh, material, stage.meshes));
    stage.sources.push_back(stage.sources[original]);
}

void erase_strokes(Stage& stage) {
    if (stage.strands) stage.strands->ribbon_instances = 0;
    stage.instances.resize(stage.fixed_instances), stage.sources.resize(stage.fixed_instances);
    stage.meshes.meshes.resize(stage.parts.plans.size());
}

StageInstance make_instance(const Mat4d& to_stage, uint32_t mesh, int32_t material,
                            const StageMeshes& meshes) {
    const StageMesh& stored = meshes.meshes[mesh];
    Mat3d normals = normal_matrix(to_stage);
    const double size = length(normals[0]) + length(normals[1]) + length(normals[2]);
    if (size > 0) normals /= size;  // Or an extreme scale would take normals out of a float's range.
    const Mat4d rows = transpose(to_stage);
    const Mat3d normal_rows = transpose(normals);
    const Vec3d farthest = max(abs(stored.bounds.min), abs(stored.bounds.max));
    const Vec3d magnitude = abs(to_stage[0]) * farthest.x + abs(to_stage[1]) * farthest.y +
                            abs(to_stage[2]) * farthest.z + abs(to_stage[3]);
    return {.to_stage = {rows[0], rows[1], rows[2]},
            .normal_row_x = normal_rows[0],
            .first_vertex_word = stored.first_vertex_word,
            .normal_row_y = normal_rows[1],
            .handedness = determinant(Mat3d(to_stage)) < 0 ? -1.f : 1.f,
            .normal_row_z = normal_rows[2],
            .mesh = mesh,
            .slack = 1e-6 * magnitude + 1e-7 * length(magnitude),
            .material = material};
}

Mat4d to_stage(const StageInstance& instance) {
    return transpose(Mat4d(instance.to_stage[0], instance.to_stage[1], instance.to_stage[2], {0, 0, 0, 1}));
}

}  // namespace halation
