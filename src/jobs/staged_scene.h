#pragma once

#include <halation/options.h>

#include <set>

#include "jobs/simulated.h"
#include "raster/clusters.h"
#include "render/kernels.h"
#include "stage/detail.h"
#include "trace/tracer.h"

namespace halation {

class DeviceTracer;
struct Accumulation;
struct OffscreenPictures;
struct SolvedLight;

// A scene's pose, its stage and what renderers build over that, kept up to date at the least cost.
class StagedScene {
public:
    // What a picture needs of the stage.
    struct Needs {
        std::vector<uint32_t> hidden;  // Nodes.
        Drawing drawing;
        std::optional<Glass> glass;  // If it matters.
        uint64_t rays = 0;           // Roughly how many it will trace.
    };

    // It will be checked again.
    void note_edit() { edited_ = true, simulated.note_change(); }
    void note_move() { moved_ = true, simulated.note_change(); }
    // For whoever has changed the stage's instances.
    void forget_pose() { moved_ = true; }
    void note_new_vertices(uint32_t mesh) { note_move(), reshaped_.insert(mesh); }

    void set_time(const std::optional<Moment>& moment) { time_ = moment; }
    [[nodiscard]] const std::optional<Moment>& time() const { return time_; }

    // Throws std::invalid_argument for a scene that makes no sense.
    void check(const Scene& scene);

    // Always with the same scene, once it is checked. It leaves every instance in full detail.
    void update(const Scene& scene, Needs needs);

    [[nodiscard]] const Clusters& clusters();
    [[nodiscard]] const Tracer& tracer(const Kernels& kernels, Accel kind);

    Simulated simulated;
    Pose pose;
    Stage stage;
    DetailLevels details;
    std::vector<std::string> warnings;  // What the stage has left out.

    // Of the last progressive shot, while the stage stays as it was.
    struct Samples {
        uint64_t fingerprint = 0;
        std::shared_ptr<Accumulation> accumulation;
    } samples;
    std::shared_ptr<const OffscreenPictures> offscreen;  // Likewise.
    std::shared_ptr<SolvedLight> solved_light;           // Likewise.

    std::shared_ptr<DeviceTracer> device;  // Once a picture has asked for one.

private:
    [[nodiscard]] bool follow_pose(const Scene& scene);
    void prepare_anew(const Scene& scene);
    [[nodiscard]] bool building_outweighs_tracing() const;

    bool edited_ = true, staged_ = false, moved_ = false;
    bool has_glass_ = false;  // At any moment.
    std::set<uint32_t> reshaped_;
    std::optional<Moment> time_, posed_time_;
    Needs needs_;
    std::vector<uint64_t> image_checksums_;
    Clusters clusters_;
    std::optional<Tracer> tracer_;
    Accel tracer_kind_{};
};

}  // namespace halation
