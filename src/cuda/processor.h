#pragma once

#include <memory>

#include "cuda/job.h"

namespace halation {

// A GPU, or in tests the host standing in for one. Its functions throw Error if it fails.
class Processor {
public:
    using Memory = std::shared_ptr<void>;

    struct Outcome {
        int64_t rays = 0, dropped_samples = 0;
        bool too_deep = false;
    };

    virtual ~Processor() = default;

    // Zeros, which the host can reach only through `upload` and `download`.
    [[nodiscard]] virtual Memory allocate(size_t bytes) = 0;
    // These two wait for all earlier work.
    virtual void upload(void* to, const void* from, size_t bytes) = 0;
    virtual void download(void* to, const void* from, size_t bytes) = 0;

    [[nodiscard]] virtual size_t slot_bytes() const = 0;
    // Fills the job's sums. See cuda/schedule.h.
    [[nodiscard]] virtual Outcome trace(const DeviceJob& job) = 0;
};

// The first device that CUDA shows. Throws Error if there is none, or if halation was built without CUDA.
[[nodiscard]] std::unique_ptr<Processor> open_gpu();

}  // namespace halation
