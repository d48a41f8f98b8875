#include "render/shadows/casters.h"

#include <halation/transform.h>

#include <algorithm>

#include "shade/sky_shadow.h"

namespace halation {

// Glass lets the light through, and lines and points have no size but in the picture.
Casters find_casters(const Stage& stage, const Clusters& clusters) {
    Casters casters{stage, clusters, std::vector<uint8_t>(stage.instances.size(), 1)};
    for (size_t i = 0; i < stage.fixed_instances; ++i) {
        const StageInstance& instance = stage.instances[i];
        casters.left_out[i] = scalar::passes_for_glass(stage.materials.materials[instance.material]) ||
                              stage.meshes.meshes[instance.mesh].triangle_count == 0;
    }
    return casters;
}

CasterBounds::CasterBounds(const Casters& casters) {
    const Stage& stage = casters.stage;
    for (size_t i = 0; i < stage.fixed_instances; ++i) {
        if (casters.left_out[i]) continue;
        const Box3f& local = stage.meshes.meshes[stage.instances[i].mesh].bounds;
        Box3d box = transform_box(to_stage(stage.instances[i]), {local.min, local.max});
        all_.add(box);
        if (!stage.unframed[i]) framed_.add(box);
        if (largest_.empty() || length(box.size()) > length(largest_.size())) std::swap(box, largest_);
        rest_.add(box);
    }
}

// A plane shades nothing that stands on its lit side.
Box3d CasterBounds::for_light(const StageLight& light) const {
    if (rest_.empty() || rest_.size() == Vec3d(0)) return all_;
    const Vec3d to_light =
        light.kind == LightKind::directional ? Vec3d(light.backward) : Vec3d(light.position) - largest_.min;
    const double sunk = 0.01 * length(rest_.size());
    for (int axis = 0; axis < 3; ++axis) {
        const double clearance =
            to_light[axis] > 0 ? rest_.min[axis] - largest_.min[axis] : largest_.min[axis] - rest_.max[axis];
        if (largest_.size()[axis] < 1e-6 * length(largest_.size()) && clearance > -sunk) return rest_;
    }
    return all_;
}

Box3d CasterBounds::for_sky() const {
    const Vec3d size = largest_.size();
    const bool is_floor = !rest_.empty() && std::min({size.x, size.y, size.z}) < 0.02 * length(size);
    const Box3d models = is_floor ? Box3d{max(framed_.min, rest_.min), min(framed_.max, rest_.max)} : framed_;
    if (any(lessThan(models.max, models.min)) || models.max == models.min) return all_;
    const double around = 0.3 * length(models.size());
    return {max(all_.min, models.min - around), min(all_.max, models.max + around)};
}

}  // namespace halation
