#include "stage/emitters.h"

#include <halation/error.h>
#include <halation/transform.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "core/limits.h"
#include "stage/brightness.h"
#include "stage/light_tree.h"

namespace halation {
namespace {

Vec3f unit_or_zero(const Vec3f& v) { return length(v) > 0 ? normalize(v) : Vec3f(0); }

// So that no power is zero, which would have no sign, and no sum overflows.
float usable_power(float power) { return std::clamp(power, 1e-30f, 1e28f); }

void add_triangle(const Emitter& emitter, std::vector<Emitter>& emitters, std::vector<LightNode>& leaves) {
    const Vec3f area = cross(emitter.edge1, emitter.edge2) / 2.f,
                middle = (emitter.edge1 + emitter.edge2) / 3.f;
    const float radius =
        std::max({length(middle), distance(middle, emitter.edge1), distance(middle, emitter.edge2)});
    const float power = usable_power(brightness_of(emitter.radiance) * length(area));
    leaves.push_back({emitter.corner + middle, radius, unit_or_zero(area),
                      emitter.back_share > 0 ? power : -power, ~int32_t(emitters.size())});
    emitters.push_back(emitter);
}

// Each half starts from the corner that it has to itself.
void add_area_light(const StageLight& light, std::vector<Emitter>& emitters, std::vector<LightNode>& leaves) {
    for (const float half : {1.f, -1.f}) {
        const Vec3f a = light.half_edges[1] * half, b = light.half_edges[0] * half;
        const Vec3f corner = light.position - a - b;
        add_triangle({corner, 4e-6f * (length(corner) + length(a) + length(b)), 2.f * a, 0, 2.f * b, 0,
                      light.intensity, Emitter::glowing_evenly},
                     emitters, leaves);
    }
}

void add_triangles(const Stage& stage, int32_t index, std::vector<Emitter>& emitters,
                   std::vector<LightNode>& leaves) {
    const StageInstance& instance = stage.instances[index];
    const StageMaterial& material = stage.materials.materials[instance.material];
    const StageMesh& mesh = stage.meshes.meshes[instance.mesh];
    if (emitters.size() + mesh.triangle_count > limits::emitters)
        throw Error(fmt::format("more than {} triangles glow", limits::emitters));
    const bool mapped = std::any_of(material.color_maps, material.color_maps + material.color_map_count,
                                    [](const ColorMap& map) { return map.slot == emission; });
    const int32_t source = mapped || material.has_glow_pattern || material.alpha_mode != AlphaMode::opaque
                               ? Emitter::from_the_material
                               : Emitter::glowing_evenly;
    const Mat4d placement = to_stage(instance);
    for (int32_t triangle = mesh.first_triangle; triangle < mesh.first_triangle + mesh.triangle_count;
         ++triangle) {
        const auto corner = [&](int i) {
            return Vec3f(transform_point(
                placement, stage.meshes.position(mesh, int32_t(stage.meshes.triangles[triangle][i]))));
        };
        const Vec3f a = corner(0), b = corner(instance.handedness < 0 ? 2 : 1),
                    c = corner(instance.handedness < 0 ? 1 : 2);
        const float slack = dot(abs(unit_or_zero(cross(b - a, c - a))), instance.slack);
        add_triangle({a, slack, b - a, material.double_sided ? 1.f : 0.f, c - a, 0, material.colors[emission],
                      source, index, triangle, instance.material},
                     emitters, leaves);
    }
}

}  // namespace

Emitters::Emitters(const Stage& stage) : emitter_offsets_(stage.instances.size() + 3) {
    std::vector<LightNode> leaves;
    for (const StageLight& light : stage.lights) {
        if (light.kind == LightKind::area) add_area_light(light, emitters_, leaves);
        if (light.kind == LightKind::sun) suns_.push_back(light);
    }
    area_count_ = int(emitters_.size());
    for (int32_t i = 0; i < int32_t(stage.instances.size()); ++i) {
        const StageInstance& instance = stage.instances[i];
        emitter_offsets_[i] = int32_t(emitters_.size()) - stage.meshes.meshes[instance.mesh].first_triangle;
        if (emits(stage.materials.materials[instance.material])) add_triangles(stage, i, emitters_, leaves);
    }
    for (int32_t i = 0; i < int32_t(stage.lights.size()); ++i) {
        const StageLight& light = stage.lights[i];
        if (light.kind == LightKind::sun || light.kind == LightKind::area) continue;
        leaves.push_back({light.position, 0, Vec3f(0), usable_power(brightness_of(light.intensity)),
                          ~int32_t(emitters_.size())});
        emitters_.push_back({.corner = light.position, .radiance = light.intensity, .source = i});
    }
    root_count_ = build_light_tree(std::move(leaves), emitters_, nodes_);

    sky_ = build_sky_tree(stage.environment.data());
}

LightData Emitters::data() const {
    return {emitters_.data(),
            nodes_.data(),
            int(nodes_.size()),
            root_count_,
            int(emitters_.size()),
            area_count_,
            emitter_offsets_.data(),
            sky_.cells.empty() ? nullptr : sky_.cells.data(),
            sky_.depth,
            suns_};
}

}  // namespace halation
