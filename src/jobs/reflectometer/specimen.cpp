#include "jobs/reflectometer/specimen.h"

#include <halation/error.h>

#include <fmt/format.h>

#include "scene/material_list.h"
#include "scene/validate.h"
#include "shade/scatter.h"
#include "stage/measured_data.h"

namespace halation::reflectometer {
namespace {

Material bare_material(Material material, std::vector<std::string>& warnings) {
    const auto about = [&](std::string_view words) {
        return printable(fmt::format("material '{}' {}", material.name, words));
    };
    if (material.unlit) throw std::invalid_argument(about("is unlit, so it has no BRDF"));
    if (material.fibre) throw std::invalid_argument(about("is hair, which has no flat surface to measure"));
    if (material.medium && !(material.solid && material.transmission > 0))
        throw std::invalid_argument(about("is a medium, which has no surface to measure"));
    if (material.medium) warnings.push_back(about("holds a medium, which is left out"));
    bool varies = !material.patterns.empty();
    for (const auto& slot : material_textures) varies |= std::exchange(material.*slot.member, {}).has_value();
    if (varies) warnings.push_back(about("has textures or patterns; only its factors are measured"));
    material.patterns.clear(), material.medium = nullptr;
    material.alpha_mode = AlphaMode::opaque;
    return material;
}

Stage flat_stage(const Material& material, std::vector<std::string>& warnings) {
    Scene scene;
    scene.materials = {bare_material(material, warnings)};
    Mesh& mesh = scene.meshes.emplace_back();
    mesh.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    mesh.normals.assign(3, {0, 0, 1}), mesh.tangents.assign(3, {1, 0, 0, 1});
    mesh.triangles = {{0, 1, 2}};
    scene.nodes.emplace_back().meshes = {0};
    validate(scene);
    return prepare(scene, rest_pose(scene), {}, Glass::traced, warnings);
}

Vec3f vector_of(scalar::Float3 v) { return {v.x, v.y, v.z}; }

}  // namespace

// The steps of a ShadingBatch, for one eye.
class Specimen::Sighting {
public:
    Sighting(const StageData& stage, const Vec3f& to_eye) : stage_(stage) {
        surface_.normal = surface_.face_normal = {0, 0, 1}, surface_.side = 1;
        surface_.to_eye = scalar::splat(to_eye), surface_.tangent = {1, 0, 0, 1};
        scalar::Finishes<1> finishes;
        finishes.find(stage, *stage.materials, &surface_, 1);
        make_bsdf(stage, *stage.materials, finishes, 0, surface_, bsdf_);
        view_.cosine = cosine_to_eye(surface_);
        complete_outlooks(stage, *stage.materials, &bsdf_, 0, 1, &view_);
    }

    [[nodiscard]] scalar::Scatterer scatterer() const {
        return {stage_, *stage_.materials, surface_, bsdf_, view_};
    }

    [[nodiscard]] Vec3f passing() const {
        if (!stage_.materials->has_glass) return Vec3f(0);
        return vector_of(scalar::GlassLobes(*stage_.materials, surface_, bsdf_).passing(view_.cosine));
    }

private:
    const StageData& stage_;
    scalar::Surface surface_{};
    scalar::Bsdf bsdf_{};
    scalar::Outlook view_{};
};

Specimen::Specimen(const Material& material) : stage_(flat_stage(material, warnings)), data_(stage_.data()) {}

Vec3f Specimen::brdf(const Vec3f& to_eye, const Vec3f& to_light) const {
    if (!(to_eye.z > 0 && to_light.z > 0)) return Vec3f(0);
    return vector_of(Sighting(data_, to_eye).scatterer().evaluate(scalar::splat(to_light)).value) /
           to_light.z;
}

std::vector<Specimen::Bounce> Specimen::scatter(const Vec3f& to_eye, uint32_t count, uint32_t seed) const {
    const Sighting sighting(data_, to_eye);
    const scalar::Scatterer scatterer = sighting.scatterer();
    std::vector<Bounce> bounces;
    for (uint32_t i = 0; i < count; ++i) {
        const auto [to_light, valid] = scatterer.sample(scalar::Sampler(seed, i).pair(0));
        const auto [value, pdf] = scatterer.evaluate(to_light);
        if (valid && pdf > 0) bounces.push_back({vector_of(to_light), vector_of(value) / pdf});
    }
    return bounces;
}

Vec3f Specimen::passing(const Vec3f& to_eye) const { return Sighting(data_, to_eye).passing(); }

bool Specimen::is_anisotropic() const {
    const StageMaterial& material = *data_.materials;
    return material.has_grain || (material.measured && material.measured->phi_count > 1);
}

}  // namespace halation::reflectometer
