#pragma once

#include "cuda/processor.h"

namespace halation {

// Runs a device's program on the host's threads.
class HostProcessor final : public Processor {
public:
    Memory allocate(size_t bytes) override;
    void upload(void* to, const void* from, size_t bytes) override;
    void download(void* to, const void* from, size_t bytes) override;
    [[nodiscard]] size_t slot_bytes() const override;
    Outcome trace(const DeviceJob& job) override;

    template <class Stage>
    void launch(const DeviceJob& job, int count);

    bool as_megakernel = false;
    size_t capacity = SIZE_MAX;
    size_t in_use = 0, ever_allocated = 0;
};

}  // namespace halation
