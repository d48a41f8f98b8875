#include "jobs/ground.h"

#include "jobs/framing.h"

namespace halation {

std::optional<Vec4f> ground_under(const Commission& commission, const Stage& stage) {
    if (!commission.options.ground) return std::nullopt;
    const Vec3d normal = upright(commission.options.up.value_or(commission.scene.up))[1];
    if (stage.instances.empty()) return Vec4f(normal, 0);
    const Continuity* continuity = commission.continuity;
    return Vec4f(normal,
                 continuity ? continuity->ground - dot(stage.origin, normal) : ground_height(stage, normal));
}

void fade_at_border(const RenderOptions& options, Image<float>& shadow) {
    if (options.eye) return;
    const auto inside = [](int i, int size) {
        return glm::smoothstep(0.f, 0.12f, float(std::min(i, size - 1 - i)) / float(size));
    };
    std::vector<float> across(shadow.width);
    for (int x = 0; x < shadow.width; ++x) across[x] = inside(x, shadow.width);
    for (int y = 0; y < shadow.height; ++y) {
        const float down = inside(y, shadow.height);
        for (int x = 0; x < shadow.width; ++x) shadow.at(x, y) *= across[x] * down;
    }
}

}  // namespace halation
