#include "formats/gltf/buffers.h"

#include <halation/error.h>

#include <fmt/format.h>

#include "core/files.h"
#include "formats/gltf/meshopt.h"
#include "formats/gltf/uri.h"
#include "formats/text.h"

namespace halation::gltf {

Buffers::Buffers(Document& document)
    : document_(document), views_(document.root()["bufferViews"]), buffers_(document.root()["buffers"]) {}

const BufferView& Buffers::view(const Json& reference) {
    return views_.get(reference, [&](const Json& view) { return read_view(view); });
}

BufferView Buffers::read_view(const Json& view) {
    constexpr uint64_t max_stride = 252;
    const uint64_t stride = view["byteStride"].integer_or(0);
    if (stride > max_stride)
        view["byteStride"].fail(fmt::format("must be at most {}, not {}", max_stride, stride));
    const Json meshopt = meshopt_extension(view);
    if (!meshopt) return {read_range(view), stride};

    const Bytes stream = read_range(meshopt);
    const auto obstacle = meshopt_obstacle(meshopt, stream);
    if (!obstacle) return {decoded_.emplace_back(decode_meshopt(meshopt, stream, document_)), stride};
    if (!buffers_.table()[view["buffer"]]["uri"])
        meshopt.fail(fmt::format("{} is not supported, and the file has no uncompressed copy", *obstacle));
    return {read_range(view), stride};
}

Bytes Buffers::read_range(const Json& range) {
    const Bytes buffer = buffers_.get(range["buffer"], [&](const Json& json) { return read_buffer(json); });
    const uint64_t offset = range["byteOffset"].integer_or(0);
    const uint64_t length = range["byteLength"].integer();
    if (offset + length > buffer.size()) {
        range["byteLength"].fail(fmt::format("the view ends at byte {}, but its buffer has {} bytes",
                                             offset + length, buffer.size()));
    }
    return buffer.subspan(offset, length);
}

Bytes Buffers::read_buffer(const Json& buffer) {
    const Json uri = buffer["uri"];
    const auto binary_chunk = document_.binary_chunk();
    Bytes bytes;
    if (uri) {
        bytes = is_data_uri(uri) ? Bytes(embedded_.emplace_back(read_data_uri(uri))) : read_external(uri);
    } else if (binary_chunk && buffer.place() == "buffers[0]") {
        bytes = *binary_chunk;
    } else {
        buffer.fail("has neither a uri nor a GLB binary chunk");
    }
    if (const uint64_t length = buffer["byteLength"].integer_or(0); length > bytes.size()) {
        buffer["byteLength"].fail(fmt::format("is {}, but the data has only {} bytes", length, bytes.size()));
    }
    return bytes;
}

Bytes Buffers::read_external(const Json& uri) {
    constexpr uint64_t largest_buffer = uint64_t{16} << 30;
    Source& source = document_.source();
    try {
        const auto file = source.find_asset(percent_decoded(uri.text()), source.file().parent_path());
        if (!external_.contains(file)) {
            external_[file] = FileBytes(file, largest_buffer);
            document_.earn(external_[file].size());
        }
        return external_[file];
    } catch (const Error& error) {
        uri.fail(error.what());
    }
}

}  // namespace halation::gltf
