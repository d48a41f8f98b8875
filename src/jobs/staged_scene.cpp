#include "jobs/staged_scene.h"

#include <isa-l/crc64.h>

#include <algorithm>
#include <utility>

#include "scene/validate.h"

namespace halation {

void StagedScene::check(const Scene& scene) {
    if (!edited_) return;
    staged_ = false;
    validate(scene);
    edited_ = false;
}

void StagedScene::update(const Scene& scene, Needs needs) {
    const bool has_glass =
        std::ranges::any_of(scene.materials, [](const Material& m) { return m.transmission > 0; });
    if (!needs.glass || !has_glass) needs.glass = needs_.glass;
    const bool same_kind = staged_ && needs.drawing == needs_.drawing &&
                           needs.glass.value_or(Glass::traced) == needs_.glass.value_or(Glass::traced);
    const bool same_pose = !moved_ && needs.hidden == needs_.hidden;
    if (!same_kind || !same_pose) samples = {};
    needs_ = std::move(needs);
    staged_ = false;  // Until nothing has thrown.
    details.restore(stage);
    if (!same_kind || !(same_pose || try_update(scene, pose_at(scene, time_, needs_.hidden))))
        prepare_anew(scene);
    staged_ = true, moved_ = false;
    reshaped_.clear();
}

bool StagedScene::try_update(const Scene& scene, Pose next) {
    const auto same_part = [](const Instance& a, const Instance& b) {
        return a.node == b.node && a.mesh == b.mesh;
    };
    // Deformed meshes are numbered as they are met, so only the same instances are sure to have the same
    // ones.
    if (!can_update(stage, scene, next) ||
        !(next.deformed.empty() || std::ranges::equal(next.instances, pose.instances, same_part)))
        return false;
    std::vector<uint32_t> reshaped(reshaped_.begin(), reshaped_.end());
    for (size_t i = 0; i < next.deformed.size(); ++i) {
        const Mesh &now = *next.deformed[i], &before = *pose.deformed[i];
        if (now.positions != before.positions || now.normals != before.normals)
            reshaped.push_back(scene.meshes.size() + i);
    }
    pose = std::move(next);
    halation::update(stage, scene, pose, reshaped, building_outweighs_tracing());
    return true;
}

void StagedScene::prepare_anew(const Scene& scene) {
    std::vector<StageImage> decoded = std::move(stage.materials.images);
    decoded.resize(scene.images.size()), image_checksums_.resize(scene.images.size());
    for (size_t i = 0; i < decoded.size(); ++i) {
        const auto& bytes = scene.images[i].bytes;
        const uint64_t checksum =
            crc64_ecma_refl(0, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
        if (std::exchange(image_checksums_[i], checksum) != checksum) decoded[i] = {};
    }
    tracer_.reset();
    clusters_ = {}, stage = {}, details = {}, warnings = {};
    pose = pose_at(scene, time_, needs_.hidden);
    stage = prepare(scene, pose, {}, needs_.glass.value_or(Glass::traced), warnings, needs_.drawing,
                    std::move(decoded));
}

// Then it pays to keep most of an accelerator, though rounding makes the picture differ a little from a fresh
// one.
bool StagedScene::building_outweighs_tracing() const {
    uint64_t triangles = 0;
    for (const StageInstance& instance : stage.instances)
        triangles += stage.meshes.meshes[instance.mesh].triangle_count;
    return needs_.rays > 0 && triangles > 20'000 && needs_.rays < 20 * triangles;
}

const Clusters& StagedScene::clusters() {
    clusters_.update(stage.meshes);
    return clusters_;
}

const Tracer& StagedScene::tracer(const Kernels& kernels, Accel kind) {
    if (!tracer_ || tracer_kind_ != kind) {
        tracer_kind_ = kind;
        return tracer_.emplace(stage, kind, kernels.make_bvh, kernels.make_field_accelerator);
    }
    tracer_->update(building_outweighs_tracing());
    return *tracer_;
}

}  // namespace halation
