#pragma once

#include <utility>

#include "cuda/mirror.h"
#include "render/tracing.h"

namespace halation {

// The path tracer on a Processor. It keeps there what the next frame may need again.
class DeviceTracer final : public PathDevice {
public:
    explicit DeviceTracer(std::unique_ptr<Processor> processor)
        : processor_(std::move(processor)), mirror_(*processor_) {}

    void load(const TraceFrame& frame) override;
    [[nodiscard]] int64_t trace_paths(std::span<const TileTask> tasks, PixelSums* picture) override;

    // Since it was last asked.
    [[nodiscard]] int64_t take_ray_count() { return std::exchange(rays_, 0); }

private:
    // All that a BVH is built from. The arrays are the Mirror's.
    struct Geometry {
        std::vector<int32_t> instances;
        std::vector<const void*> arrays;
        bool operator==(const Geometry&) const = default;
    };

    void load_bvh(const Stage& stage);
    void make_room(size_t pixel_count);

    std::unique_ptr<Processor> processor_;
    Mirror mirror_;
    DeviceJob job_{};
    int picture_width_ = 0;
    int64_t rays_ = 0;

    Geometry geometry_;
    Processor::Memory nodes_, items_;
    int32_t root_ = 0;

    std::vector<Processor::Memory> room_;
    Buffer<PixelSums> sums_;  // It has one for each pixel that there is room for.
};

}  // namespace halation
