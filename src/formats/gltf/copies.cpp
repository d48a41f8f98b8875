#include "formats/gltf/copies.h"

#include <halation/transform.h>

#include <fmt/format.h>

#include "core/parallel.h"
#include "scene/scan.h"

namespace halation::gltf {
namespace {

template <class Vector>
std::vector<Vector> read_attribute(const Json& reference, size_t count, Vector absent, Accessors& accessors) {
    if (!reference) return std::vector<Vector>(count, absent);
    const Accessor accessor =
        with_components(accessors.get(reference), Vector::length(), Vector::length(), reference);
    if (accessor.count != count) {
        reference.fail(fmt::format("accessors[{}] has {} elements, but there are {} instances",
                                   reference.integer(), accessor.count, count));
    }
    auto vectors = read_vectors<Vector>(accessor, {count, {}});
    if (const auto at = find_non_finite(components_of(vectors)))
        reference.fail(fmt::format("element {} is not finite", *at / Vector::length()));
    return vectors;
}

}  // namespace

std::vector<Mat4d> read_copies(const Json& attributes, Accessors& accessors, Document& document) {
    const auto names = attributes.keys();
    const size_t count = names.empty() ? 0 : accessors.get(attributes[names.front()]).count;
    if (count == 0) attributes.fail("must give at least one instance");
    document.spend(count * sizeof(Mat4d), attributes);
    const auto offsets = read_attribute(attributes["TRANSLATION"], count, Vec3f(0), accessors);
    const auto turns = read_attribute(attributes["ROTATION"], count, Vec4f(0, 0, 0, 1), accessors);
    const auto scales = read_attribute(attributes["SCALE"], count, Vec3f(1), accessors);

    auto copies = large_vector<Mat4d>(count);
    parallel_ranges(count, 4096, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            const Vec4f turn = turns[i];
            if (turn == Vec4f(0)) attributes["ROTATION"].fail(fmt::format("element {} is all zeros", i));
            copies[i] =
                translation(offsets[i]) * rotation(Quat(turn.w, turn.x, turn.y, turn.z)) * scaling(scales[i]);
        }
    });
    return copies;
}

}  // namespace halation::gltf
