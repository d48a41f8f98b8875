#include "jobs/staged_scene.h"

#include <isa-l/crc64.h>

#include <algorithm>
#include <utility>

#include "scene/validate.h"

namespace halation {
namespace {

bool can_have_glass(const Scene& scene) {
    const auto animates_glass = [](const Animation& animation) {
        return std::ranges::count(animation.tracks, "transmission", &Track::property) > 0;
    };
    return std::ranges::any_of(scene.materials, [](const Material& m) { return m.transmission > 0; }) ||
           std::ranges::any_of(scene.animations, animates_glass);
}

std::vector<const Mesh*> sources_of_deformed(const Pose& pose) {
    std::vector<const Mesh*> sources;
    sources.reserve(pose.deformed.size());
    for (const auto& deformed : pose.deformed) sources.push_back(&deformed->rest());
    return sources;
}

}  // namespace

void StagedScene::check(const Scene& scene) {
    if (!edited_) return;
    staged_ = false;
    validate(scene);
    has_glass_ = can_have_glass(scene);
    edited_ = false;
}

void StagedScene::update(const Scene& scene, Needs needs) {
    if (!needs.glass || !has_glass_) needs.glass = needs_.glass;
    const bool same_kind = staged_ && needs.drawing == needs_.drawing &&
                           needs.glass.value_or(Glass::traced) == needs_.glass.value_or(Glass::traced);
    const bool same_pose = !moved_ && time_ == posed_time_ && needs.hidden == needs_.hidden;
    if (!same_kind || !same_pose) samples = {}, offscreen = nullptr;
    needs_ = std::move(needs);
    staged_ = false;  // Until nothing has thrown.
    details.restore(stage);
    if (!same_kind) {
        pose = {};
        pose = pose_of(scene, simulated.state_at(scene, time_), needs_.hidden);
        prepare_anew(scene);
    } else if (!same_pose && !follow_pose(scene)) {
        prepare_anew(scene);
    }
    staged_ = true, moved_ = false, posed_time_ = time_;
    reshaped_.clear();
}

// Finds the new pose. Returns whether the stage could be moved to it.
bool StagedScene::follow_pose(const Scene& scene) {
    const std::vector<const Mesh*> sources = sources_of_deformed(pose);
    const Material* materials = pose.materials.data();
    for (auto& deformed : pose.deformed) {
        const auto is_its_source = [&](uint32_t mesh) { return &scene.meshes[mesh] == &deformed->rest(); };
        if (std::ranges::any_of(reshaped_, is_its_source)) deformed.reset();
    }
    pose = pose_of(scene, simulated.state_at(scene, time_), needs_.hidden, std::move(pose));
    if (sources_of_deformed(pose) != sources || pose.materials.data() != materials ||
        !can_update(stage, pose))
        return false;

    if (!pose.animated_materials.empty()) {
        if (!reshaped_.empty()) return false;  // Some plans may refer to meshes that are gone.
        if (!stage.fields.compiled.empty()) tracer_.reset();
        if (!update_materials(stage, scene, needs_.glass.value_or(Glass::traced), warnings)) return false;
    }
    halation::update(stage, pose, std::vector(reshaped_.begin(), reshaped_.end()),
                     building_outweighs_tracing());
    if (!stage.media) return true;
    for (const std::string& warning : stage.media->warnings) {  // A mesh may have come open.
        if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
    }
    return true;
}

void StagedScene::prepare_anew(const Scene& scene) {
    std::vector<StageImage> decoded = std::move(stage.materials.images);
    decoded.resize(scene.images.size()), image_checksums_.resize(scene.images.size());
    for (size_t i = 0; i < decoded.size(); ++i) {
        const auto& bytes = scene.images[i].bytes;
        const uint64_t checksum =
            crc64_ecma_refl(0, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
        if (std::exchange(image_checksums_[i], checksum) != checksum || scene.images[i].picture)
            decoded[i] = {};
    }
    tracer_.reset(), solved_light.reset();
    clusters_ = {}, stage = {}, details = {}, warnings = {};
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
