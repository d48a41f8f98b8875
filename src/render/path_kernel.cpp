#include "render/media/walk.h"
#include "render/path_tracer.h"
#include "render/wavefront.h"

namespace halation::HALATION_TARGET {
namespace {

// With media, rays scatter on their way to a surface.
class TilePathTracer : public PathTracer<Wavefront> {
public:
    explicit TilePathTracer(Wavefront& wavefront) : PathTracer(wavefront), tracer_(wavefront.frame.tracer) {
        if (wavefront.frame.media) media_.emplace(wavefront);
    }

    void find_hits(RayQueue& queue, Hit* hits) {
        media_ ? media_->trace(queue, hits) : tracer_.closest(queue.rays(), queue.bounce == 0, hits);
    }

private:
    const Tracer& tracer_;
    std::optional<MediaWalk> media_;
};

}  // namespace

int64_t trace_paths(const TraceFrame& frame, std::span<const TileTask> tasks, PixelSums* picture) {
    return trace_tiles<TilePathTracer>(frame, tasks, picture);
}

}  // namespace halation::HALATION_TARGET
