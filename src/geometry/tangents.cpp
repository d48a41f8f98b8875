#include "geometry/tangents.h"

#include <algorithm>
#include <cmath>

#include "core/buffer.h"
#include "core/parallel.h"
#include "geometry/large_vector.h"
#include "geometry/weld.h"

namespace halation {
namespace {

constexpr size_t tangent_grain = 4096;

// Bits, since a vertex may be used both ways. A triangle with no area, in space or in the texture, has none.
enum Handedness : uint8_t { neither = 0, plain = 1, mirrored = 2 };

// What a triangle adds to the tangent at each of its corners.
struct Votes {
    std::array<Vec3f, 3> tangents{};
    Handedness handedness = neither;
};

// Abramowitz and Stegun, 4.4.45: within 7e-5 of std::acos, in a fraction of the time.
float angle_from_cosine(float cosine) {
    const float x = std::min(std::abs(cosine), 1.0f);
    const float acute =
        std::sqrt(1 - x) * (1.5707288f + x * (-0.2121144f + x * (0.074261f - x * 0.0187293f)));
    constexpr float right_angle = 1.5707963f;
    return right_angle - std::copysign(right_angle - acute, cosine);
}

Vec3f across(const Vec3f& normal, const Vec3f& vector) { return vector - normal * dot(normal, vector); }

// The direction in which u grows, weighted by the corner's angle, both as seen along the vertex's normal.
Vec3f corner_vote(const Vec3f& normal, const Vec3f& along_u, const Vec3f& leaving, const Vec3f& arriving) {
    const Vec3f tangent = across(normal, along_u), a = across(normal, leaving), b = across(normal, arriving);
    const float lengths2 = dot(a, a) * dot(b, b), length2 = dot(tangent, tangent);
    if (!std::isnormal(lengths2) || !std::isnormal(length2)) return Vec3f(0);
    return tangent * (angle_from_cosine(-dot(a, b) / std::sqrt(lengths2)) / std::sqrt(length2));
}

Votes triangle_votes(std::span<const Vec3f> positions, std::span<const Vec3f> normals,
                     std::span<const Vec2f> uvs, const Triangle& triangle) {
    const auto [a, b, c] = triangle;
    const Vec2f uv1 = uvs[b] - uvs[a], uv2 = uvs[c] - uvs[a];
    const float uv_area = uv1.x * uv2.y - uv2.x * uv1.y;
    Vec3f ab = positions[b] - positions[a], ac = positions[c] - positions[a];
    const Vec3f sizes = abs(ab) + abs(ac);
    const float size = sizes.x + sizes.y + sizes.z;
    if (!std::isnormal(uv_area) || !std::isnormal(size)) return {};
    ab *= 1 / size;  // Keeps fourth powers within a float's range.
    ac *= 1 / size;
    const Vec3f along_u = (ab * uv2.y - ac * uv1.y) * std::copysign(1.0f, uv_area);
    // A texture's v runs downwards, so a triangle that is not mirrored is clockwise there.
    return {{corner_vote(normals[a], along_u, ab, -ac), corner_vote(normals[b], along_u, ac - ab, ab),
             corner_vote(normals[c], along_u, -ac, ac - ab)},
            uv_area < 0 ? plain : mirrored};
}

// Vertices that agree in everything share a tangent, so that a mesh looks the same indexed or not. Eight
// floats are hashed into the key's 96 bits.
WeldKey vertex_key(const Vec3f& position, const Vec3f& normal, const Vec2f& uv) {
    const WeldKey p = weld_key(position), n = weld_key(normal), t = weld_key({uv, 0});
    uint64_t hash = 0;
    for (const uint32_t word : {p[1], p[2], n[0], n[1], n[2], t[0], t[1]})
        hash = (std::rotl(hash, 29) ^ word) * 0x9E3779B97F4A7C15;
    return {p[0], uint32_t(hash), uint32_t(hash >> 32)};
}

Vec4f finish_tangent(Vec3f sum, const Vec3f& normal, Handedness handedness) {
    // Where no triangle had a say, any direction across the normal will do.
    if (dot(sum, sum) < 1e-20f)
        sum = across(normal, std::abs(normal.x) < 0.7f ? Vec3f(1, 0, 0) : Vec3f(0, 1, 0));
    return {normalize(sum), handedness == mirrored ? -1 : 1};
}

// The votes for each set of equal vertices, kept apart by handedness.
class Tally {
public:
    Tally(std::span<const uint32_t> sets, std::span<const Triangle> triangles, std::span<const Votes> votes)
        : sets_(sets), sums_(large_vector<Vec3f>(2 * sets.size())), uses_(sets.size()) {
        for (size_t t = 0; t < triangles.size(); ++t) {
            for (size_t k = 0; k < 3; ++k) {
                sums_[slot(triangles[t][k], votes[t].handedness)] += votes[t].tangents[k];
                uses_[triangles[t][k]] |= votes[t].handedness;
            }
        }
    }

    [[nodiscard]] Vec3f sum(size_t vertex, Handedness handedness) const {
        return sums_[slot(vertex, handedness)];
    }
    [[nodiscard]] Handedness handedness(size_t vertex) const {
        return uses_[vertex] == mirrored ? mirrored : plain;
    }
    [[nodiscard]] bool must_split(size_t vertex) const { return uses_[vertex] == (plain | mirrored); }

private:
    [[nodiscard]] size_t slot(size_t vertex, Handedness handedness) const {
        return 2 * size_t{sets_[vertex]} + size_t(handedness == mirrored);
    }

    std::span<const uint32_t> sets_;
    std::vector<Vec3f> sums_;
    std::vector<uint8_t> uses_;
};

// Mirrored triangles move to the copies.
void split_vertices(const Tally& tally, std::span<const Vec3f> normals, std::span<const Triangle> triangles,
                    std::span<const Votes> votes, Tangents& result) {
    for (uint32_t vertex = 0; vertex < normals.size(); ++vertex) {
        if (!tally.must_split(vertex)) continue;
        result.split_vertices.push_back(vertex);
        result.tangents.push_back(finish_tangent(tally.sum(vertex, mirrored), normals[vertex], mirrored));
    }
    if (result.split_vertices.empty()) return;
    result.triangles.assign(triangles.begin(), triangles.end());
    const std::vector<uint32_t>& split = result.split_vertices;
    parallel_ranges(triangles.size(), tangent_grain, [&](size_t begin, size_t end) {
        for (size_t t = begin; t < end; ++t) {
            if (votes[t].handedness != mirrored) continue;
            for (uint32_t& vertex : result.triangles[t]) {
                if (!tally.must_split(vertex)) continue;
                vertex = uint32_t(normals.size() + (std::ranges::lower_bound(split, vertex) - split.begin()));
            }
        }
    });
}

}  // namespace

Tangents find_tangents(std::span<const Vec3f> positions, std::span<const Vec3f> given_normals,
                       std::span<const Vec2f> uvs, std::span<const Triangle> triangles) {
    Buffer<Vec3f> normals(positions.size());
    parallel_ranges(normals.size(), tangent_grain, [&](size_t begin, size_t end) {
        for (size_t v = begin; v < end; ++v) {
            const float length2 = dot(given_normals[v], given_normals[v]);
            normals[v] = std::isnormal(length2) ? given_normals[v] * (1 / std::sqrt(length2)) : Vec3f(0);
        }
    });

    Buffer<uint32_t> sets(positions.size());
    Buffer<Votes> votes(triangles.size());
    parallel_for(2 + triangles.size() / tangent_grain, [&](size_t task) {
        if (task == 0) {
            weld(sets, sets.size(), [&](size_t v) { return vertex_key(positions[v], normals[v], uvs[v]); });
            return;
        }
        for (size_t t = (task - 1) * tangent_grain; t < std::min(task * tangent_grain, triangles.size()); ++t)
            votes[t] = triangle_votes(positions, normals, uvs, triangles[t]);
    });

    const Tally tally(sets, triangles, votes);
    Tangents result{.tangents = reserved_vector<Vec4f>(positions.size() + positions.size() / 8)};
    result.tangents.resize(positions.size());
    parallel_ranges(positions.size(), tangent_grain, [&](size_t begin, size_t end) {
        for (size_t v = begin; v < end; ++v)
            result.tangents[v] =
                finish_tangent(tally.sum(v, tally.handedness(v)), normals[v], tally.handedness(v));
    });
    split_vertices(tally, normals, triangles, votes, result);
    return result;
}

}  // namespace halation
