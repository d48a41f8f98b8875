// The GLB layout is that of the glTF 2.0 specification, section 4.4.
#include "formats/write/glb_file.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>

#include "core/parallel.h"
#include "formats/write/surfaces.h"

namespace halation::writing {
namespace {

using Tag = std::array<char, 4>;

size_t padded(size_t size) { return (size + 3) / 4 * 4; }

}  // namespace

std::string_view GlbFile::type_name(int components) {
    constexpr std::array<std::string_view, 5> vectors{"", "SCALAR", "VEC2", "VEC3", "VEC4"};
    return components == 16 ? "MAT4" : components == 9 ? "MAT3" : components <= 4 ? vectors[components] : "";
}

size_t GlbFile::add_view(std::span<const std::byte> bytes, Target target) {
    JsonObject view;
    view.set("buffer", 0).set("byteOffset", size_).set("byteLength", bytes.size());
    pieces_.push_back({bytes, size_});
    size_ += padded(bytes.size());
    return append(views_, view.set_unless("target", int(target), 0));
}

void GlbFile::extend(JsonObject& extensions, std::string_view name, const JsonObject& extension) {
    extensions.set(name, extension);
    extensions_.insert(name);
}

Buffer<std::byte> GlbFile::finish(JsonObject root) const {
    root.set("asset", JsonObject().set("version", "2.0").set("generator", "halation"));
    root.set_if_any("extensionsUsed", std::vector(extensions_.begin(), extensions_.end()));
    root.set_if_any("accessors", accessors_).set_if_any("bufferViews", views_);
    if (size_ > 0) root.set("buffers", std::vector{JsonObject().set("byteLength", size_)});
    std::string json = to_json(root);
    json.resize(padded(json.size()), ' ');

    const size_t total = 20 + json.size() + (size_ > 0 ? 8 + size_ : 0);
    if (total > UINT32_MAX) throw Error(fmt::format("it needs {} MiB, and GLB holds 4096", total >> 20));
    Buffer<std::byte> file(total);
    std::byte* out = file.data();
    put(out, Tag{'g', 'l', 'T', 'F'});
    put(out, std::array{2U, uint32_t(total), uint32_t(json.size())});
    put(out, Tag{'J', 'S', 'O', 'N'});
    out = std::ranges::copy(std::as_bytes(std::span(json)), out).out;
    if (size_ == 0) return file;
    put(out, uint32_t(size_));
    put(out, Tag{'B', 'I', 'N'});
    parallel_for(pieces_.size(), [&](size_t i) {
        const auto& [bytes, offset] = pieces_[i];
        std::fill(std::ranges::copy(bytes, out + offset).out, out + offset + padded(bytes.size()),
                  std::byte{0});
    });
    return file;
}

}  // namespace halation::writing
