#pragma once

#include <memory>

#include "render/ray_queue.h"

namespace halation::HALATION_TARGET {

class Wavefront;

// The path tracer's way through media. Each thread has its own.
class MediaWalk {
public:
    explicit MediaWalk(Wavefront& wavefront);
    ~MediaWalk();

    // In place of Tracer::closest. It leaves in the queue, with their hits, the rays with which the paths at
    // last reach a surface or the sky, and adds the light that they gather on the way.
    void trace(RayQueue& queue, Hit* hits);

private:
    class Walker;
    std::unique_ptr<Walker> walker_;
};

}  // namespace halation::HALATION_TARGET
