#include "cuda/mirror.h"

#include <isa-l/crc64.h>

#include "core/parallel.h"

namespace halation {
namespace {

uint64_t crc_of(std::span<const std::byte> bytes) {
    return crc64_ecma_refl(0, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

uint64_t checksum_of(std::span<const std::byte> bytes) {
    constexpr size_t grain = 1 << 20;
    std::vector<uint64_t> parts((bytes.size() + grain - 1) / grain);
    parallel_ranges(bytes.size(), grain, [&](size_t begin, size_t end) {
        parts[begin / grain] = crc_of(bytes.subspan(begin, end - begin));
    });
    return crc_of(std::as_bytes(std::span(parts)));
}

}  // namespace

Processor::Memory upload_padded(Processor& processor, std::span<const std::byte> bytes) {
    Processor::Memory memory = processor.allocate(bytes.size() + 4 * sizeof(float));
    if (!bytes.empty()) processor.upload(memory.get(), bytes.data(), bytes.size());
    return memory;
}

const void* Mirror::copy_bytes(std::span<const std::byte> bytes) {
    if (bytes.empty()) return nullptr;
    const Key key{bytes.size(), checksum_of(bytes)};
    current_.insert(earlier_.extract(key));
    if (!current_.contains(key)) current_.emplace(key, upload_padded(processor_, bytes));
    return current_.at(key).get();
}

void Mirror::end_frame() { earlier_ = std::exchange(current_, {}); }

}  // namespace halation
