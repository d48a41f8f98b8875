// The glTF 2.0 specification, section 3.6.2.
#include "formats/gltf/accessors.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "core/limits.h"
#include "core/parallel.h"

namespace halation::gltf {
namespace {

constexpr size_t grain = 1 << 17;

// Calls `visit` with a zero of the C++ type that stores such a component.
template <class Visit>
auto with_type(ComponentType type, const Visit& visit) {
    switch (type) {
        case ComponentType::int8: return visit(int8_t{});
        case ComponentType::uint8: return visit(uint8_t{});
        case ComponentType::int16: return visit(int16_t{});
        case ComponentType::uint16: return visit(uint16_t{});
        case ComponentType::uint32: return visit(uint32_t{});
        case ComponentType::float32: break;
    }
    return visit(float{});
}

size_t element_size(const Accessor& accessor) {
    return accessor.components * with_type(accessor.type, [](auto zero) { return sizeof zero; });
}

template <class Stored, class Out>
void convert_element(const Accessor& accessor, const std::byte* element, Out* out) {
    constexpr bool can_normalize = std::is_integral_v<Stored> && std::is_floating_point_v<Out>;
    for (int c = 0; c < accessor.components; ++c) {
        Stored stored{};
        std::memcpy(&stored, element + c * sizeof stored, sizeof stored);
        auto value = Out(+stored);  // The + makes a number of what C++ takes for a character.
        if constexpr (can_normalize) {
            // Section 3.11: the most negative integer and the one above it both mean -1.
            if (accessor.normalized)
                value = std::max(value / Out(std::numeric_limits<Stored>::max()), Out(-1));
        }
        out[c] = value;
    }
}

// Calls visit(item, data) for the items from `begin` to `end` of the selection that are patched. Each list
// skips ahead to the other, so the time follows the shorter one.
void for_each_patch(std::span<const Patch> patches, const Selection& selection, size_t begin, size_t end,
                    const auto& visit) {
    auto patch = patches.begin();
    for (size_t i = begin; i < end;) {
        patch = std::ranges::lower_bound(patch, patches.end(), selection[i], {}, &Patch::element);
        if (patch == patches.end()) return;
        if (patch->element == selection[i]) {
            visit(i++, patch->data);
        } else if (selection.elements.empty()) {
            i = patch->element;
        } else {
            i = std::ranges::lower_bound(selection.elements, patch->element) - selection.elements.begin();
        }
    }
}

// Reads items `begin` to `end` of the selection.
template <class Stored, class Out>
void convert(const Accessor& accessor, const Selection& selection, std::span<Out> out, size_t begin,
             size_t end) {
    const size_t width = out.size() / selection.count;
    const auto read_item = [&](size_t i, const std::byte* data) {
        convert_element<Stored>(accessor, data, &out[i * width]);
    };
    if (std::is_same_v<Stored, Out> && selection.elements.empty() && width == size_t(accessor.components) &&
        accessor.stride == width * sizeof(Out)) {
        std::memcpy(&out[begin * width], accessor.data + begin * accessor.stride,
                    (end - begin) * accessor.stride);
    } else {
        for (size_t i = begin; i < end; ++i) read_item(i, accessor.data + selection[i] * accessor.stride);
    }
    for_each_patch(accessor.patches, selection, begin, end, read_item);
}

template <class Out>
void read_elements(const Accessor& accessor, const Selection& selection, std::span<Out> out) {
    parallel_ranges(selection.count, grain, [&](size_t begin, size_t end) {
        with_type(accessor.type,
                  [&](auto zero) { convert<decltype(zero)>(accessor, selection, out, begin, end); });
    });
}

ComponentType read_component_type(const Json& json) {
    const uint64_t code = json.integer();
    if (code < 5120 || code > 5126 || code == 5124)
        json.fail(fmt::format("{} is not one of glTF's component types", code));
    return ComponentType(code);
}

int read_component_count(const Json& type, ComponentType component_type) {
    const std::string_view name = type.text();
    if (name == "SCALAR") return 1;
    if (name == "VEC2" || name == "VEC3" || name == "VEC4") return name[3] - '0';
    if (name != "MAT2" && name != "MAT3" && name != "MAT4")
        type.fail(fmt::format("\"{:.20}\" is not one of glTF's types", name));
    const int side = name[3] - '0';
    if (element_size({.type = component_type, .components = side}) % 4 != 0) {
        type.fail("matrices with padded columns are not supported");
    }
    return side * side;
}

void check_indices(const Accessor& accessor, const Json& place) {
    using enum ComponentType;
    if (accessor.components != 1 ||
        (accessor.type != uint8 && accessor.type != uint16 && accessor.type != uint32)) {
        place.fail("indices must be scalars of an unsigned integer type");
    }
}

Accessor without_data(const Json& json) {
    static constexpr std::array<std::byte, 16 * sizeof(float)> zeros{};
    constexpr uint64_t max_count = 3 * limits::triangles;
    Accessor accessor{.data = zeros.data(), .count = json["count"].integer()};
    if (accessor.count > max_count)
        json["count"].fail(fmt::format("is {}; the limit is {}", accessor.count, max_count));
    accessor.type = read_component_type(json["componentType"]);
    accessor.components = read_component_count(json["type"], accessor.type);
    accessor.normalized = json["normalized"].is_true();
    return accessor;
}

}  // namespace

void read_floats(const Accessor& accessor, const Selection& selection, std::span<float> out) {
    read_elements(accessor, selection, out);
}

void read_indices(const Accessor& accessor, std::span<uint32_t> out) {
    read_elements(accessor, {out.size(), {}}, out);
}

Accessor with_components(const Accessor& accessor, int least, int most, const Json& reference) {
    if (accessor.components < least || accessor.components > most) {
        reference.fail(fmt::format("accessors[{}] must be {}{}", reference.integer(),
                                   least == 16 ? "MAT4" : fmt::format("VEC{}", least),
                                   least == most ? "" : fmt::format(" or VEC{}", most)));
    }
    return accessor;
}

Accessors::Accessors(Document& document, Buffers& buffers)
    : document_(document), buffers_(buffers), accessors_(document.root()["accessors"]) {}

const Accessor& Accessors::get(const Json& reference) {
    return accessors_.get(reference, [&](const Json& json) { return read(json); });
}

const Accessor& Accessors::get_indices(const Json& reference) {
    const Accessor& accessor = get(reference);
    check_indices(accessor, reference);
    return accessor;
}

Accessor Accessors::describe(const Json& reference) const {
    return without_data(accessors_.table()[reference]);
}

Accessor Accessors::read(const Json& json) {
    Accessor accessor = without_data(json);
    if (json["bufferView"]) attach(accessor, json, json["count"]);
    if (const Json sparse = json["sparse"])
        accessor.patches = patches_.emplace_back(read_patches(accessor, sparse));
    return accessor;
}

// Points `accessor` at the bufferView and byteOffset that `location` gives.
void Accessors::attach(Accessor& accessor, const Json& location, const Json& count) {
    const BufferView& view = buffers_.view(location["bufferView"]);
    const uint64_t offset = location["byteOffset"].integer_or(0);
    const size_t size = element_size(accessor);
    accessor.stride = view.stride == 0 ? size : view.stride;
    if (accessor.stride < size) {
        location["bufferView"].fail(
            fmt::format("its byteStride of {} is less than an element's {} bytes", view.stride, size));
    }
    const uint64_t end = offset + (accessor.count == 0 ? 0 : (accessor.count - 1) * accessor.stride + size);
    if (end > view.bytes.size()) {
        count.fail(fmt::format("{} elements end at byte {}, but bufferViews[{}] has {} bytes", accessor.count,
                               end, location["bufferView"].integer(), view.bytes.size()));
    }
    accessor.data = view.bytes.data() + offset;
}

std::vector<Patch> Accessors::read_patches(const Accessor& accessor, const Json& sparse) {
    const Json count = sparse["count"];
    Accessor values = accessor;
    values.count = count.integer();
    if (values.count > accessor.count)
        count.fail(fmt::format("is {}, but the accessor has {} elements", values.count, accessor.count));
    attach(values, sparse["values"], count);
    Accessor indices{.count = values.count, .type = read_component_type(sparse["indices"]["componentType"])};
    check_indices(indices, sparse["indices"]["componentType"]);
    attach(indices, sparse["indices"], count);

    document_.spend(indices.count * sizeof(Patch), sparse);
    std::vector<uint32_t> targets(indices.count);
    read_indices(indices, targets);
    std::vector<Patch> patches(targets.size());
    for (size_t i = 0; i < targets.size(); ++i) {
        if (targets[i] >= accessor.count) {
            sparse["indices"].fail(fmt::format("index {} is {}, but the accessor has {} elements", i,
                                               targets[i], accessor.count));
        }
        patches[i] = {targets[i], values.data + i * values.stride};
    }
    if (!std::ranges::is_sorted(targets)) std::ranges::sort(patches, {}, &Patch::element);
    return patches;
}

}  // namespace halation::gltf
