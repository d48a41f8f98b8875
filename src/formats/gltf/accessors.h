#pragma once

#include "formats/gltf/buffers.h"
#include "geometry/large_vector.h"

namespace halation::gltf {

// The values are OpenGL's.
enum class ComponentType : uint16_t {
    int8 = 5120,
    uint8 = 5121,
    int16 = 5122,
    uint16 = 5123,
    uint32 = 5125,
    float32 = 5126
};

// An element of a sparse accessor that takes the place of the stored one.
struct Patch {
    uint32_t element;
    const std::byte* data;
};

// A typed array whose elements are all known to lie within their buffer. They may be unaligned.
struct Accessor {
    const std::byte* data = nullptr;
    size_t stride = 0;
    size_t count = 0;
    ComponentType type = ComponentType::float32;
    int components = 1;
    bool normalized = false;
    std::span<const Patch> patches;  // In the order of their elements.

    // An accessor with neither a bufferView nor sparse values repeats one element of zeros.
    [[nodiscard]] bool has_data() const { return stride != 0 || !patches.empty(); }
};

// Which of an accessor's elements are wanted.
struct Selection {
    size_t count = 0;
    std::vector<uint32_t> elements;  // Ascending; empty for the first `count`.

    [[nodiscard]] size_t operator[](size_t i) const { return elements.empty() ? i : elements[i]; }
};

// Writes the selected elements evenly spaced over `out`. Components that the accessor lacks are not touched.
void read_floats(const Accessor& accessor, const Selection& selection, std::span<float> out);

// Fills `out` from the start of an accessor of unsigned scalars.
void read_indices(const Accessor& accessor, std::span<uint32_t> out);

// Checks that the accessor that `reference` names has from `least` to `most` components.
Accessor with_components(const Accessor& accessor, int least, int most, const Json& reference);

// For any vector or matrix of floats.
template <class Vector>
[[nodiscard]] std::vector<Vector> read_vectors(const Accessor& accessor, const Selection& selection) {
    auto vectors = large_vector<Vector>(selection.count);
    read_floats(accessor, selection,
                {reinterpret_cast<float*>(vectors.data()), selection.count * sizeof(Vector) / sizeof(float)});
    return vectors;
}

// The accessors last as long as this object.
class Accessors {
public:
    Accessors(Document& document, Buffers& buffers);

    [[nodiscard]] const Accessor& get(const Json& reference);
    // Also checks that it holds unsigned scalars.
    [[nodiscard]] const Accessor& get_indices(const Json& reference);
    // Its count and type alone, for when its data is kept elsewhere.
    [[nodiscard]] Accessor describe(const Json& reference) const;

private:
    Accessor read(const Json& json);
    void attach(Accessor& accessor, const Json& location, const Json& count);
    std::vector<Patch> read_patches(const Accessor& accessor, const Json& sparse);

    Document& document_;
    Buffers& buffers_;
    LazyTable<Accessor> accessors_;
    std::deque<std::vector<Patch>> patches_;
};

}  // namespace halation::gltf
