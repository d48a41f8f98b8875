#include "stage/detail.h"

#include <halation/transform.h>

#include <algorithm>
#include <cmath>

#include "core/parallel.h"
#include "geometry/object.h"
#include "geometry/simplifier.h"
#include "geometry/vertices.h"
#include "geometry/weld.h"

namespace halation {
namespace {

using Origin = DetailLevels::Origin;

constexpr size_t fewest_triangles = 64;  // That are worth halving.

// What a level's plan refers to. The scene has no mesh for it.
const Mesh no_mesh;

// A mesh of the scene with its vertices and triangles as they are on the stage, and the normals that it has
// there.
Mesh as_staged(const Stage& stage, uint32_t index, std::vector<Origin>& origins) {
    const StageMesh& staged = stage.meshes.meshes[index];
    const Mesh& source = *stage.parts.plans[index].mesh;
    Mesh faces;
    std::vector<uint32_t> chosen(staged.vertex_count);
    origins.resize(staged.vertex_count);
    for (int32_t t = 0; t < staged.triangle_count; ++t) {
        const Triangle& triangle =
            faces.triangles.emplace_back(stage.meshes.triangles[staged.first_triangle + t]);
        const int32_t original = staged.sources.empty() ? t : staged.sources[t];
        for (int k = 0; k < 3; ++k) {
            chosen[triangle[k]] = source.triangles[original][k];
            origins[triangle[k]] = {chosen[triangle[k]], original};
        }
    }
    Mesh mesh = with_vertices(std::move(faces), source, chosen);
    mesh.normals.resize(chosen.size());
    for (int32_t v = 0; v < staged.vertex_count; ++v) {
        const float* row = &stage.meshes.vertices[staged.first_vertex_word + v * staged.stride];
        mesh.normals[v] = {row[4], row[5], row[6]};
    }
    return mesh;
}

// Ink is drawn on the full mesh's edges, and a lamp's light depends on its area.
bool may_simplify(const VertexPlan& plan, bool traced) {
    return plan.faces && plan.material->emission == Vec3f(0) && !(traced && plan.mesh->field);
}

// At least the most by which a map lengthens any vector, by Gershgorin's bound; exactly that without shear.
double stretch_of(const Mat3d& map) {
    const Mat3d squared = transpose(map) * map;
    const Vec3d sums = abs(squared[0]) + abs(squared[1]) + abs(squared[2]);
    return std::sqrt(std::max({sums.x, sums.y, sums.z}));
}

// The least that a pixel spans within a ball. It goes by distance rather than by depth, so that what lies
// beside or behind the camera is still fit for mirrors and shadows.
double pixel_size(const View& view, const Vec3d& center, double radius) {
    const Vec2d focal_length = view.focal_length();
    const double size = 1 / std::max(focal_length.x, focal_length.y);
    if (view.ortho) return size;
    // Perspective stretches things most in the picture's corners.
    const Vec2d corner = abs(view.middle) + Vec2d(view.width, view.height) / (2.0 * focal_length);
    return size * (distance(center, Vec3d(view.camera_to_stage[3])) - radius) / (1 + dot(corner, corner));
}

void set_mesh(StageInstance& instance, uint32_t mesh, const StageMeshes& meshes) {
    instance.mesh = mesh;
    instance.first_vertex_word = meshes.meshes[mesh].first_vertex_word;
}

// Calls visit(the node's meshes, its instances) for each node whose meshes may all be simplified.
void for_each_object(Stage& stage, const Pose& pose, bool traced, const auto& visit) {
    const auto node_of = [&](size_t instance) { return pose.instances[stage.sources[instance]].node; };
    std::vector<uint32_t> meshes;
    for (size_t first = 0, end = 0; first < stage.instances.size(); first = end) {
        meshes.clear();
        size_t triangles = 0;
        for (; end < stage.instances.size() && node_of(end) == node_of(first); ++end) {
            const uint32_t mesh = stage.instances[end].mesh;
            if (!meshes.empty() && meshes.back() == mesh) continue;
            meshes.push_back(mesh);
            triangles += stage.meshes.meshes[mesh].triangle_count;
        }
        const auto allowed = [&](uint32_t mesh) { return may_simplify(stage.parts.plans[mesh], traced); };
        std::ranges::sort(meshes);
        if (triangles >= fewest_triangles && std::ranges::all_of(meshes, allowed))
            visit(meshes, std::span(stage.instances).subspan(first, end - first));
    }
}

}  // namespace

bool is_detail_level(const Stage& stage, size_t mesh) {
    return mesh < stage.parts.plans.size() && stage.parts.plans[mesh].mesh == &no_mesh;
}

DetailLevels::Ladder DetailLevels::make_ladder(const Stage& stage, const Object& object) {
    Ladder ladder;
    std::vector<Mesh> meshes;
    Box3d bounds;
    for (const uint32_t index : object) {
        const StageMesh& staged = stage.meshes.meshes[index];
        const Vec3d origin =
            meshes.emplace_back(as_staged(stage, index, ladder.origins.emplace_back())).origin;
        bounds.add({origin + Vec3d(staged.bounds.min), origin + Vec3d(staged.bounds.max)});
        ladder.versions.push_back(staged.version);
    }
    ladder.center = bounds.center(), ladder.radius = length(bounds.size()) / 2;
    const bool is_painted = std::ranges::any_of(meshes, [](const Mesh& mesh) {
        return std::ranges::adjacent_find(mesh.colors, std::not_equal_to()) != mesh.colors.end();
    });

    meshes = copies_to_reshape(meshes);
    Simplifier simplifier(meshes);
    // Leaves and hairs vanish one by one, each within the error, until their plant is bare.
    const double least_area = 0.85 * simplifier.area();
    double moved = 0;
    for (size_t count = simplifier.triangle_count(); count >= fewest_triangles;
         count = simplifier.triangle_count()) {
        moved += simplifier.halve(ladder.radius);
        if (simplifier.triangle_count() > count - count / 8 || simplifier.area() < least_area) break;
        // The simplifier is blind to colours, which blur over about half an edge.
        Level level{std::max(moved, is_painted ? simplifier.longest_edge() / 2 : 0), simplifier.triangles()};
        for (size_t i = 0; i < meshes.size(); ++i) {
            if (!level.triangles[i].empty()) continue;
            level.triangles[i] =
                ladder.levels.empty() ? meshes[i].triangles : ladder.levels.back().triangles[i];
        }
        ladder.levels.push_back(std::move(level));
    }
    return ladder;
}

// The stage's meshes can only be taken off from the end, so when one ladder is out of date all are stored
// again.
void DetailLevels::update_ladders(Stage& stage) {
    const auto version_of = [&](uint32_t mesh) { return stage.meshes.meshes[mesh].version; };
    std::vector<std::pair<const Object, Ladder>*> due;
    for (auto& entry : ladders_) {
        if (!std::ranges::equal(entry.first, entry.second.versions, {}, version_of)) due.push_back(&entry);
    }
    if (stored_.empty()) first_stored_ = uint32_t(stage.parts.plans.size());
    if (std::ranges::any_of(due, [](const auto* entry) { return !entry->second.levels.empty(); })) {
        stored_.clear();
        stage.parts.plans.resize(first_stored_), stage.meshes.meshes.resize(first_stored_);
        for (auto& [object, ladder] : ladders_) {
            for (Level& level : ladder.levels) level.meshes.clear();
        }
    }
    parallel_jobs(due.size(), [&](size_t i) { due[i]->second = make_ladder(stage, due[i]->first); });
}

// Its contents follow in `fill`, so that the stage's arrays grow once for all the new levels.
void DetailLevels::add(Stage& stage, const Object& object, const Ladder& ladder, Level& level) {
    for (size_t i = 0; i < object.size(); ++i) {
        Stored& stored = stored_.emplace_back(Stored{object[i], level.triangles[i]});
        const std::span corners = corners_of(stored.triangles);
        for (const WeldKey& used :
             weld(corners, corners.size() / 6, [&](size_t corner) { return WeldKey{corners[corner]}; })) {
            stored.vertices.push_back(used[0]);
            stored.origins.push_back(ladder.origins[i][used[0]]);
        }
        stage.meshes.add(stored.vertices.size(), stage.meshes.meshes[object[i]].stride,
                         stored.triangles.size());
        level.meshes.push_back(uint32_t(stage.parts.plans.size()));
        stage.parts.plans.emplace_back(stage.parts.plans[object[i]]).mesh = &no_mesh;
    }
}

void DetailLevels::fill(StageMeshes& all, size_t first_new) const {
    all.allocate(first_stored_ + first_new);
    for (size_t i = first_new; i < stored_.size(); ++i) {
        const Stored& stored = stored_[i];
        const StageMesh& full = all.meshes[stored.full_mesh];
        StageMesh& coarse = all.meshes[first_stored_ + i];
        coarse.bounds = full.bounds;
        std::ranges::copy(stored.triangles, &all.triangles[coarse.first_triangle]);
        for (size_t v = 0; v < stored.vertices.size(); ++v)
            std::copy_n(all.row(full, stored.vertices[v]), full.stride, all.row(coarse, v));
    }
}

void DetailLevels::choose(Stage& stage, const Pose& pose, const View& view, double pixels, bool traced) {
    erase_strokes(stage);
    restore(stage);
    for_each_object(stage, pose, traced, [&](const Object& object, auto) { ladders_.try_emplace(object); });
    update_ladders(stage);
    const size_t first_new = stored_.size();
    for_each_object(stage, pose, traced, [&](const Object& object, std::span<StageInstance> instances) {
        Ladder& ladder = ladders_.at(object);
        for (StageInstance& instance : instances) {
            const Mat4d place = to_stage(instance);
            const Vec3d center =
                transform_point(place, ladder.center - stage.parts.plans[instance.mesh].mesh->origin);
            const double stretch = stretch_of(place),
                         allowed = pixels * pixel_size(view, center, stretch * ladder.radius) / stretch;
            Level* level = nullptr;
            for (Level& each : ladder.levels) {
                if (each.error < allowed) level = &each;
            }
            if (!level) continue;
            if (level->meshes.empty()) add(stage, object, ladder, *level);
            const size_t part = std::ranges::lower_bound(object, instance.mesh) - object.begin();
            set_mesh(instance, level->meshes[part], stage.meshes);
        }
    });
    fill(stage.meshes, first_new);
}

void DetailLevels::restore(Stage& stage) const {
    if (stored_.empty()) return;
    for (StageInstance& instance : stage.instances) {
        if (!origins(instance.mesh).empty())
            set_mesh(instance, stored_[instance.mesh - first_stored_].full_mesh, stage.meshes);
    }
}

std::span<const Origin> DetailLevels::origins(uint32_t mesh) const {
    const bool is_level = mesh >= first_stored_ && mesh - first_stored_ < stored_.size();
    return is_level ? stored_[mesh - first_stored_].origins : std::span<const Origin>();
}

}  // namespace halation
