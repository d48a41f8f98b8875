#include "render/shadows/casters.h"

#include <halation/transform.h>

#include <algorithm>

#include "shade/sky_shadow.h"
#include "stage/strands.h"

namespace halation {
namespace {

// Or nearly, as a lamp may lie on a flat lens, and a dome may stand on its floor.
bool holds(const Box3d& box, const Vec3d& point) {
    return distance(clamp(point, box.min, box.max), point) <= 0.01 * length(box.size());
}

bool glows(const StageMaterial& material) { return material.unlit || material.colors[emission] != Vec3f(0); }

void leave_out_domes(Casters& casters, const Vec3d& eye) {
    const Stage& stage = casters.stage;
    if (stage.fixed_instances < 2) return;
    Box3d middles;
    for (size_t i = 0; i < stage.fixed_instances; ++i) {
        const StageMaterial& material = stage.material_of(i);
        if (!material.unlit && !(glows(material) && material.colors[base_color] == Vec3f(0))) continue;
        const Box3d box = stage.box_of(i);
        if (!holds(box, eye)) continue;
        if (middles.empty()) {
            for (size_t j = 0; j < stage.fixed_instances; ++j) middles.add(stage.box_of(j).center());
        }
        if (holds(box, middles.min) && holds(box, middles.max)) casters.left_out[i] = 1;
    }
}

}  // namespace

// Glass lets the light through, and lines and points have no size but in the picture.
Casters find_casters(const Stage& stage, const Clusters& clusters, const Vec3d& eye) {
    Casters casters{stage, clusters, std::vector<uint8_t>(stage.instances.size(), 1)};
    for (size_t i = 0; i < first_pen_stroke(stage); ++i) {
        const StageMaterial& material = stage.material_of(i);
        casters.left_out[i] = scalar::passes_for_glass(material) ||
                              (stage.mesh_of(i).triangle_count == 0 && !material.on_strands);
    }
    leave_out_domes(casters, eye);
    return casters;
}

Casters without_bulbs(Casters casters, const StageLight& light) {
    if (light.kind == LightKind::sun) return casters;
    const Stage& stage = casters.stage;
    for (size_t i = 0; i < stage.fixed_instances; ++i) {
        if (!glows(stage.material_of(i))) continue;
        const Box3d box = stage.box_of(i);
        if (holds(box, light.position) && 3 * length(box.size()) < length(stage.bounds.size()))
            casters.left_out[i] = 1;
    }
    return casters;
}

CasterBounds::CasterBounds(const Casters& casters) {
    const Stage& stage = casters.stage;
    for (size_t i = 0; i < stage.fixed_instances; ++i) {
        if (casters.left_out[i]) continue;
        Box3d box = stage.box_of(i);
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
        light.kind == LightKind::sun ? Vec3d(light.backward) : Vec3d(light.position) - largest_.min;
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
