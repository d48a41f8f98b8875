#include "stage/media/interior.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.h"
#include "scene/media.h"

namespace halation {
namespace {

// The cells that a triangle's box touches, where there are `side` along each axis.
std::pair<glm::ivec3, glm::ivec3> cells_around(const Vec3f* corners, int side) {
    const auto cell_at = [side](const Vec3f& point) {
        return clamp(glm::ivec3(point * float(side)), 0, side - 1);
    };
    return {cell_at(min(corners[0], min(corners[1], corners[2])) - 1e-4f),
            cell_at(max(corners[0], max(corners[1], corners[2])) + 1e-4f)};
}

}  // namespace

// Products of floats are exact in doubles, so the two triangles at an edge agree on a point's side of it.
bool StageInterior::holds(const Vec3f& point) const {
    const glm::ivec3 cell(clamp(point * float(side), 0.f, float(side - 1)));
    const int column = cell.z * side + cell.x;
    int winding = 0;
    for (int32_t i = starts[column]; i < starts[column + 1]; ++i) {
        const Vec3f* corner = corners + 3 * size_t(triangles[i]);
        const Vec3d a = corner[0] - point, b = corner[1] - point, c = corner[2] - point;
        const double u = b.x * c.z - b.z * c.x, v = c.x * a.z - c.z * a.x, w = a.x * b.z - a.z * b.x;
        const double height = u * a.y + v * b.y + w * c.y;
        winding += int(std::min({u, v, w}) >= 0 && height > 0) - int(std::max({u, v, w}) < 0 && height < 0);
    }
    return winding != 0;
}

Interior::Interior(const Mesh& mesh) {
    if (const std::optional<double> radius = radius_of_ball(mesh)) {
        form = Form::ball, bounds = {Vec3d(-*radius), Vec3d(*radius)};
        return;
    }
    for (const Triangle& triangle : mesh.triangles) {
        for (const uint32_t vertex : triangle) bounds.add(Vec3d(mesh.positions[vertex]));
    }
    if (!all(greaterThan(bounds.size(), Vec3d(0)))) return;

    Vec3d imbalance(0);  // A closed surface faces each way as much as the opposite.
    double area = 0, area_within = 0, volume = 0;
    for (const Triangle& triangle : mesh.triangles) {
        Vec3d p[3];
        for (int i = 0; i < 3; ++i)
            p[i] =
                corners_.emplace_back((Vec3d(mesh.positions[triangle.at(i)]) - bounds.min) / bounds.size());
        const Vec3d normal = cross(p[1] - p[0], p[2] - p[0]) / 2.0, middle = (p[0] + p[1] + p[2]) / 3.0 - 0.5;
        imbalance += normal, area += length(normal), volume += dot(normal, middle) / 3;
        if (all(lessThan(abs(middle), Vec3d(0.5 - 1e-6)))) area_within += length(normal);
    }
    // Scans often have a small hole or two.
    if (!(length(imbalance) < 0.05 * area)) return;
    form = area_within < 1e-6 && std::abs(std::abs(volume) - 1) < 1e-5 ? Form::box : Form::mesh;
    if (form == Form::box) return;
    bin_triangles();
    classify_blocks();
}

StageInterior Interior::data() const {
    if (form != Form::mesh) return {};
    return {corners_.data(), starts_.data(), triangles_.data(), side_};
}

void Interior::bin_triangles() {
    const size_t count = corners_.size() / 3;
    const auto entries = [&] {
        size_t sum = 0;
        for (size_t i = 0; i < count; ++i) {
            const auto [low, high] = cells_around(&corners_[3 * i], side_);
            sum += size_t(high.x - low.x + 1) * (high.z - low.z + 1);
        }
        return sum;
    };
    // Long triangles lie in many columns each.
    side_ = std::clamp(2 * int(std::sqrt(double(count))), 32, 1024);
    while (entries() > 8 * count + 250'000) side_ /= 2;

    const auto for_each_entry = [&](const auto& visit) {
        for (size_t i = 0; i < count; ++i) {
            const auto [low, high] = cells_around(&corners_[3 * i], side_);
            for (int z = low.z; z <= high.z; ++z) {
                for (int x = low.x; x <= high.x; ++x) visit(z * side_ + x, int32_t(i));
            }
        }
    };
    starts_.resize(side_ * side_ + 1);
    for_each_entry([&](int column, int32_t /*triangle*/) { ++starts_[column]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    triangles_.resize(starts_.back());
    for_each_entry([&](int column, int32_t triangle) { triangles_[--starts_[column]] = triangle; });
}

void Interior::classify_blocks() {
    constexpr int n = blocks_across;
    blocks.resize(size_t{n} * n * n);
    for (size_t i = 0; i < corners_.size(); i += 3) {
        const Vec3d a = corners_[i], normal = cross(Vec3d(corners_[i + 1]) - a, Vec3d(corners_[i + 2]) - a);
        const double reach = dot(abs(normal), Vec3d(0.501 / n));
        const auto [low, high] = cells_around(&corners_[i], n);
        for (int z = low.z; z <= high.z; ++z) {
            for (int y = low.y; y <= high.y; ++y) {
                for (int x = low.x; x <= high.x; ++x) {
                    if (std::abs(dot(normal, (Vec3d(x, y, z) + 0.5) / double(n) - a)) < reach)
                        blocks[(z * n + y) * n + x] = {.low = 0, .high = 1, .inside = 0, .on_edge = 1};
                }
            }
        }
    }
    const StageInterior interior = data();
    parallel_ranges(blocks.size(), 4096, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            // Off the middle, through which a regular mesh's edges often pass.
            const Vec3f point =
                Vec3f(glm::ivec3(i % n, i / n % n, i / n / n)) + Vec3f(0.4142f, 0.5f, 0.5773f);
            if (blocks[i].on_edge == 0 && interior.holds(point / float(n)))
                blocks[i] = {.low = 1, .high = 1, .inside = 1, .on_edge = 0};
        }
    });
}

}  // namespace halation
