// Bézier patches: their number, and then for each its two degrees and its control points, row by row.
#include <halation/bezier.h>
#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/limits.h"
#include "formats/mesh_builder.h"
#include "formats/source.h"
#include "formats/text.h"

namespace halation {
namespace {

size_t whole_number(TextCursor& text, size_t largest, std::string_view what) {
    text.has_word();
    const TextCursor start = text;
    const double value = text.try_number().value_or(0);
    if (!(value >= 1 && value <= double(largest)) || value != std::floor(value))
        start.fail_expecting(fmt::format("{}, from 1 to {}", what, largest));
    return size_t(value);
}

Vec3d read_point(TextCursor& text) {
    const Vec3d point = text.vector();
    if (!all(lessThan(abs(point), Vec3d(std::numeric_limits<float>::max()))))
        text.fail("a control point is not finite");
    return point;
}

BezierPatch read_patch(TextCursor& text, size_t number) {
    BezierPatch patch;
    patch.degree_v = whole_number(text, limits::patch_degree, "a patch's degree");
    patch.degree_u = whole_number(text, limits::patch_degree, "a patch's degree");
    if (text.has_word()) text.fail_expecting("only a patch's two degrees on this line");
    const size_t count = (patch.degree_u + 1) * (patch.degree_v + 1);
    while (patch.points.size() < count) {
        if (!text.has_word() && !text.next_line()) {
            text.fail(fmt::format("the file is cut short after {} of the {} points of patch {}",
                                  patch.points.size(), count, number));
        }
        patch.points.push_back(read_point(text));
    }
    if (text.has_word()) text.fail_expecting("the end of the line, after a patch's last point");
    return patch;
}

std::vector<BezierPatch> read_patches(Source& source) {
    TextCursor text(source.file(), source.text());
    if (!text.next_line()) throw FileError(source.file(), "is empty");
    const size_t count = whole_number(text, limits::triangles, "the number of patches");
    if (text.has_word()) text.fail_expecting("only the number of patches on this line");
    std::vector<BezierPatch> patches;
    while (text.next_line()) patches.push_back(read_patch(text, patches.size() + 1));
    if (patches.size() < count)
        text.fail(fmt::format("the file is cut short after {} of its {} patches", patches.size(), count));
    if (patches.size() > count)
        source.warn(
            fmt::format("the count of patches is {}, but there are {}; all are read", count, patches.size()));
    return patches;
}

// Returns the point that is now at 0.
Vec3d recentre(std::span<BezierPatch> patches) {
    std::vector<Box3d> bounds;
    for (const BezierPatch& patch : patches) bounds.push_back(finite_bounds(patch.points));
    const Vec3d origin = choose_origin(bounds);
    for (BezierPatch& patch : patches) {
        for (Vec3d& point : patch.points) point -= origin;
    }
    return origin;
}

}  // namespace

void read_bpt(Source& source) {
    std::vector<BezierPatch> patches = read_patches(source);
    const Vec3d origin = recentre(patches);
    // The more patches there are, the smaller each is in the picture.
    constexpr double enough_quads = 500'000;
    const int steps = std::clamp(int(std::sqrt(enough_quads / double(patches.size()))), 4, 32);
    check_counts(source, patches.size() * (steps + 1) * (steps + 1), patches.size() * 2 * steps * steps);
    Mesh mesh = tessellate(patches, steps);
    if (mesh.triangles.empty()) throw FileError(source.file(), "has no patch with any area");
    mesh.origin = origin;

    Scene& scene = source.scene;
    scene.up = Axis::z;
    scene.materials.push_back(default_material(mesh));
    add_object(source, "");
    scene.nodes.back().meshes.push_back(0);
    scene.meshes.push_back(std::move(mesh));
}

}  // namespace halation
