#include "formats/gltf/buffers.h"

#include <halation/error.h>

#include <fmt/format.h>

#include "core/files.h"
#include "formats/gltf/uri.h"

namespace halation::gltf {

Buffers::Buffers(Document& document)
    : document_(document), views_(document.root()["bufferViews"]), buffers_(document.root()["buffers"]) {}

const BufferView& Buffers::view(const Json& reference) {
    return views_.get(reference, [&](const Json& view) { return read_view(view); });
}

BufferView Buffers::read_view(const Json& view) {
    constexpr uint64_t max_stride = 252;
    const Bytes buffer = buffers_.get(view["buffer"], [&](const Json& json) { return read_buffer(json); });
    const uint64_t offset = view["byteOffset"].integer_or(0);
    const uint64_t length = view["byteLength"].integer();
    const uint64_t stride = view["byteStride"].integer_or(0);
    if (offset + length > buffer.size()) {
        view["byteLength"].fail(fmt::format("the view ends at byte {}, but its buffer has {} bytes",
                                            offset + length, buffer.size()));
    }
    if (stride > max_stride)
        view["byteStride"].fail(fmt::format("must be at most {}, not {}", max_stride, stride));
    return {buffer.subspan(offset, length), stride};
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
    Source& source = document_.source();
    try {
        const auto file = source.find_asset(percent_decoded(uri.text()), source.file().parent_path());
        if (!external_.contains(file)) {
            external_[file] = read_file(file);
            document_.earn(external_[file].size());
        }
        return external_[file];
    } catch (const Error& error) {
        uri.fail(error.what());
    }
}

}  // namespace halation::gltf
