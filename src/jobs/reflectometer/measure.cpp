#include <halation/reflectometer.h>

#include <numeric>

#include "core/parallel.h"
#include "core/sampling.h"
#include "jobs/reflectometer/specimen.h"

namespace halation::reflectometer {
namespace {

constexpr int albedo_angles = 18, lobe_steps = 720;
constexpr uint32_t albedo_samples = 16384, reciprocity_eyes = 256, reciprocity_lights = 64;

Vec3f in_plane(double degrees) {
    return Vec3d(std::sin(glm::radians(degrees)), 0, std::cos(glm::radians(degrees)));
}

void find_albedos(const Specimen& specimen, Reflectance& found) {
    found.angles.resize(albedo_angles);
    found.reflected = found.transmitted = std::vector(albedo_angles, Vec3d(0));
    parallel_for(albedo_angles, [&](size_t i) {
        const Vec3f eye = in_plane(found.angles[i] = 90.0 * double(i) / albedo_angles);
        found.transmitted[i] = specimen.passing(eye);
        for (const auto& [to_light, weight] : specimen.scatter(eye, albedo_samples, 1))
            (to_light.z > 0 ? found.reflected : found.transmitted)[i] +=
                Vec3d(weight) / double(albedo_samples);
    });
    for (int i = 0; i < albedo_angles; ++i) {
        const Vec3d total = found.reflected[i] + found.transmitted[i];
        found.energy = std::max({found.energy, total.r, total.g, total.b});
    }
}

// Over the pairs of directions that light takes under an even sky.
double find_reciprocity_error(const Specimen& specimen) {
    std::vector sums(reciprocity_eyes, Vec2d(0));
    parallel_for(reciprocity_eyes, [&](size_t i) {
        const auto [x, y, z] = scalar::sample_cosine(scalar::Sampler(2, i).pair(0));
        const Vec3f eye(x, y, z);
        for (const auto& [light, weight] : specimen.scatter(eye, reciprocity_lights, i)) {
            const Vec3d forth = specimen.brdf(eye, light), back = specimen.brdf(light, eye);
            const Vec3d apart = abs(forth - back) / max(max(abs(forth), abs(back)), 1e-30);
            const Vec3d share = abs(weight);
            if (light.z > 0) sums[i] += Vec2d(dot(apart, share), dot(Vec3d(1), share));
        }
    });
    const Vec2d total = std::accumulate(sums.begin(), sums.end(), Vec2d(0));
    return total.y > 0 ? total.x / total.y : 0;
}

std::vector<Vec3f> find_lobe(const Specimen& specimen, double degrees) {
    std::vector<Vec3f> lobe(lobe_steps + 1);
    for (int i = 0; i <= lobe_steps; ++i)
        lobe[i] =
            specimen.brdf(in_plane(degrees), in_plane(std::clamp(90 - 180.0 * i / lobe_steps, -89.9, 89.9)));
    return lobe;
}

}  // namespace
}  // namespace halation::reflectometer

namespace halation {

std::vector<Vec3f> evaluate_brdf(const Material& material, std::span<const Vec3f> to_eye,
                                 std::span<const Vec3f> to_light) {
    if (to_eye.size() != to_light.size()) throw std::invalid_argument("each to_eye needs one to_light");
    const reflectometer::Specimen specimen(material);
    std::vector<Vec3f> values(to_eye.size());
    parallel_ranges(values.size(), 4096, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i)
            values[i] = specimen.brdf(normalize(Vec3d(to_eye[i])), normalize(Vec3d(to_light[i])));
    });
    return values;
}

Reflectance measure(const Material& material) {
    const reflectometer::Specimen specimen(material);
    Reflectance found{.name = material.name, .lobe_angles = {0, 30, 60, 75}, .warnings = specimen.warnings};
    reflectometer::find_albedos(specimen, found);
    found.reciprocity_error = reflectometer::find_reciprocity_error(specimen);
    for (const double degrees : found.lobe_angles)
        found.lobes.push_back(reflectometer::find_lobe(specimen, degrees));
    return found;
}

}  // namespace halation
