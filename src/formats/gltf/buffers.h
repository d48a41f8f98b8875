#pragma once

#include <deque>
#include <map>

#include "formats/gltf/document.h"

namespace halation::gltf {

struct BufferView {
    Bytes bytes;
    size_t stride = 0;  // 0 if its elements are tightly packed.
};

// The file's binary data, wherever it is kept. The views last as long as this object.
class Buffers {
public:
    explicit Buffers(Document& document);

    [[nodiscard]] const BufferView& view(const Json& reference);

private:
    BufferView read_view(const Json& view);
    Bytes read_range(const Json& range);
    Bytes read_buffer(const Json& buffer);
    Bytes read_external(const Json& uri);

    Document& document_;
    LazyTable<BufferView> views_;
    LazyTable<Bytes> buffers_;
    std::map<std::filesystem::path, FileBytes> external_;
    std::deque<std::vector<std::byte>> embedded_;
    std::deque<Buffer<std::byte>> decoded_;
};

}  // namespace halation::gltf
