#include "cuda/device_tracer.h"

#include "core/parallel.h"
#include "cuda/upload.h"
#include "stage/strands.h"

namespace halation {

void DeviceTracer::load(const TraceFrame& frame) {
    job_.frame = upload_frame(frame, mirror_);
    load_bvh(frame.stage);
    mirror_.end_frame();
    picture_width_ = frame.view.width;
}

void DeviceTracer::load_bvh(const Stage& stage) {
    DeviceFrame& frame = job_.frame;
    Geometry geometry{
        traced_instances(stage),
        {frame.stage.vertices, frame.stage.triangles, frame.stage.instances, frame.stage.field_placements}};
    for (const CompiledField& field : stage.fields.compiled)
        geometry.arrays.push_back(mirror_.copy(field.nodes));
    if (stage.strands) geometry.arrays.push_back(mirror_.copy(stage.strands->segments()));
    if (geometry != geometry_) {
        geometry_ = {}, nodes_ = items_ = nullptr;  // Should a step throw, nothing passes for up to date.
        const PackedBvh bvh = pack_bvh(stage, geometry.instances);
        nodes_ = upload_padded(*processor_, std::as_bytes(std::span(bvh.nodes)));
        items_ = upload_padded(*processor_, std::as_bytes(std::span(bvh.items)));
        root_ = bvh.root, geometry_ = std::move(geometry);
    }
    frame.nodes = static_cast<const PackedNode*>(nodes_.get()), frame.root = root_;
    frame.items = static_cast<const PackedItem*>(items_.get());
}

void DeviceTracer::make_room(size_t pixel_count) {
    if (pixel_count <= sums_.size()) return;
    room_.clear(), sums_ = {};
    const auto allocate = [&]<class T>(T*& array, size_t bytes) {
        array = static_cast<T*>(room_.emplace_back(processor_->allocate(bytes)).get());
    };
    allocate(job_.pixels, pixel_count * sizeof(int32_t));
    allocate(job_.sums, pixel_count * sizeof(PixelSums));
    allocate(job_.slots, pixel_count * processor_->slot_bytes());
    allocate(job_.live, pixel_count * sizeof(int32_t));
    allocate(job_.going_on, pixel_count * sizeof(int32_t));
    allocate(job_.rays, pixel_count * DeviceJob::rays_per_slot * sizeof(int32_t));
    allocate(job_.tally, sizeof(DeviceTally));
    sums_ = Buffer<PixelSums>(pixel_count);
}

int64_t DeviceTracer::trace_paths(std::span<const TileTask> tasks, PixelSums* picture) {
    std::vector<int32_t> pixels;
    for (const auto& [tile, first_sample, sample_count, landings] : tasks) {
        job_.first_sample = first_sample, job_.sample_count = sample_count;
        for (int y = tile.y; y < tile.y + tile.height; ++y) {
            for (int x = tile.x; x < tile.x + tile.width; ++x) pixels.push_back(y << 16 | x);
        }
    }
    make_room(pixels.size());
    job_.pixel_count = int(pixels.size());
    processor_->upload(job_.pixels, pixels.data(), pixels.size() * sizeof(int32_t));
    const Processor::Outcome outcome = processor_->trace(job_);
    if (outcome.too_deep) refuse_layers();
    processor_->download(sums_.data(), job_.sums, pixels.size() * sizeof(PixelSums));
    parallel_ranges(pixels.size(), 1 << 14, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i)
            picture[size_t(pixels[i] >> 16) * picture_width_ + (pixels[i] & 0xffff)] += sums_[i];
    });
    rays_ += outcome.rays;
    return outcome.dropped_samples;
}

}  // namespace halation
