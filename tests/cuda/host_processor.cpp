#include "cuda/schedule.h"

#include "host_processor.h"

#include <halation/error.h>

#include "core/denormals.h"
#include "core/parallel.h"

namespace halation {

Processor::Memory HostProcessor::allocate(size_t bytes) {
    if (bytes > capacity - in_use) throw Error("too little memory");
    in_use += bytes, ever_allocated += bytes;
    return {std::calloc(bytes, 1), [this, bytes](void* memory) { std::free(memory), in_use -= bytes; }};
}

void HostProcessor::upload(void* to, const void* from, size_t bytes) { std::memcpy(to, from, bytes); }
void HostProcessor::download(void* to, const void* from, size_t bytes) { std::memcpy(to, from, bytes); }
size_t HostProcessor::slot_bytes() const { return sizeof(device::Slot); }

template <class Stage>
void HostProcessor::launch(const DeviceJob& job, int count) {
    parallel_ranges(count, device::warp_size, [&](size_t begin, size_t end) {
        const FlushDenormals flush_denormals;
        while (end > begin) Stage::run(job, int(--end));  // A GPU keeps to no order either.
    });
}

Processor::Outcome HostProcessor::trace(const DeviceJob& job) {
    return as_megakernel ? device::run_megakernel(*this, job) : device::run_wavefront(*this, job);
}

}  // namespace halation
