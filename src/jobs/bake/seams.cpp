// Along a seam, filtering should give the same value on both sides. Those are linear equations in the texels,
// and Kaczmarz's method meets them one after another, each by the least change.
#include <algorithm>
#include <cmath>

#include "core/parallel.h"
#include "geometry/weld.h"
#include "jobs/bake/retouch.h"

namespace halation::baking {
namespace {

// An edge of a face, from one of its corners to another.
struct FaceEdge {
    uint32_t face;
    uint8_t from, to;

    [[nodiscard]] Spot spot(float along) const {
        constexpr std::array<Vec2f, 3> corners{{{0, 0}, {1, 0}, {0, 1}}};
        return {int32_t(face), mix(corners[from], corners[to], along)};
    }
};

// Pairs of edges that are one in space, but two in the light map. They may belong to different meshes.
std::vector<std::pair<FaceEdge, FaceEdge>> find_seams(const Faces& faces, const Sheet& sheet) {
    std::vector<uint32_t> sites(3 * faces.size()), edges(sites.size());
    weld(sites, faces.size(), [&](size_t corner) { return weld_key(faces.corners(corner / 3)[corner % 3]); });
    const auto edge_from = [&](size_t corner) {
        FaceEdge edge{uint32_t(corner / 3), uint8_t(corner % 3), uint8_t((corner + 1) % 3)};
        if (sites[3 * size_t{edge.face} + edge.to] < sites[corner]) std::swap(edge.from, edge.to);
        return edge;
    };
    const size_t edge_count =
        weld(edges, 2 * faces.size(), [&](size_t corner) {
            const auto [face, from, to] = edge_from(corner);
            return WeldKey{sites[3 * size_t{face} + from], sites[3 * size_t{face} + to], 0};
        }).size();
    std::vector<std::pair<FaceEdge, FaceEdge>> seams;
    std::vector<uint32_t> last_corner(edge_count, UINT32_MAX);
    for (uint32_t corner = 0; corner < edges.size(); ++corner) {
        if (area_of(sheet.face(corner / 3)) == 0) continue;
        const uint32_t twin = std::exchange(last_corner[edges[corner]], corner);
        if (twin == UINT32_MAX) continue;
        const FaceEdge a = edge_from(corner), b = edge_from(twin);
        const FlatFace &flat_a = sheet.face(a.face), &flat_b = sheet.face(b.face);
        if (flat_a[a.from] != flat_b[b.from] || flat_a[a.to] != flat_b[b.to]) seams.emplace_back(a, b);
    }
    return seams;
}

using Stitch = std::pair<Taps, Taps>;

// A crease, or a seam that runs under a wall, is meant to show.
std::vector<Stitch> stitches_along(const Texels& texels,
                                   std::span<const std::pair<FaceEdge, FaceEdge>> seams) {
    const Sheet& sheet = texels.sheet;
    std::vector<Stitch> stitches;
    std::vector<SpotPair> anchors;
    for (const auto& [a, b] : seams) {
        const auto point_on = [&](const FaceEdge& edge, float along) {
            return blend(sheet.face(edge.face), edge.spot(along).weights);
        };
        const auto anchor_by = [&](const FaceEdge& edge, float along) {
            const Texel texel(point_on(edge, along));
            return texels.is_measured(texel) ? texels.anchors[sheet.index(texel)] : edge.spot(along);
        };
        if (!(dot(texels.faces.receptor(a.spot(0.5f)).normal, texels.faces.receptor(b.spot(0.5f)).normal) >
              0.99f))
            continue;
        const int count = int(2 * distance(point_on(a, 0), point_on(a, 1))) + 1;
        for (int i = 0; i <= count; ++i) {
            const float along = float(i) / float(count);
            stitches.emplace_back(Taps(point_on(a, along), sheet.side()),
                                  Taps(point_on(b, along), sheet.side()));
            anchors.emplace_back(anchor_by(a, along), anchor_by(b, along));
        }
    }
    const std::vector<uint8_t> walls = find_walls(texels.faces, anchors);
    std::erase_if(stitches, [&](const Stitch& stitch) { return walls[&stitch - stitches.data()] != 0; });
    return stitches;
}

// Each texel changes in proportion to its light, so darkness stays dark.
void tighten(const Stitch& stitch, LinearImage& light) {
    constexpr float most_contrast = 8;
    const Vec4f a = stitch.first.read(light), b = stitch.second.read(light);
    if (!(std::max(brightness(a), brightness(b)) < most_contrast * std::min(brightness(a), brightness(b))))
        return;
    Vec4f give(std::numeric_limits<float>::min());
    for (const Taps* taps : {&stitch.first, &stitch.second}) {
        for (int k = 0; k < 4; ++k)
            give += taps->weights[k] * taps->weights[k] * light.pixels[taps->texels[k]];
    }
    const Vec4f pull = clamp(0.5f * (b - a) / give, -0.5f, 0.5f);
    for (int k = 0; k < 4; ++k) {
        light.pixels[stitch.first.texels[k]] *= 1.f + pull * stitch.first.weights[k];
        light.pixels[stitch.second.texels[k]] *= 1.f - pull * stitch.second.weights[k];
    }
}

}  // namespace

Taps::Taps(const Vec2f& point, int side) {
    const Vec2f corner = floor(point - 0.5f), share = point - 0.5f - corner;
    for (int k = 0; k < 4; ++k) {
        const Texel step(k % 2, k / 2), texel = clamp(Texel(corner) + step, 0, side - 1);
        const Vec2f near = mix(1.f - share, share, Vec2f(step));
        texels[k] = texel.y * side + texel.x, weights[k] = near.x * near.y;
    }
}

void mend_seams(const Texels& texels, LinearImage& light) {
    constexpr size_t seams_per_task = 512;
    constexpr int rounds = 12;
    const auto seams = find_seams(texels.faces, texels.sheet);
    std::vector<std::vector<Stitch>> stitches(seams.size() / seams_per_task + 1);
    parallel_ranges(seams.size(), seams_per_task, [&](size_t begin, size_t end) {
        stitches[begin / seams_per_task] =
            stitches_along(texels, std::span(seams).subspan(begin, end - begin));
    });
    for (int round = 0; round < rounds; ++round) {
        for (const std::vector<Stitch>& some : stitches) {
            for (const Stitch& stitch : some) tighten(stitch, light);
        }
    }
}

}  // namespace halation::baking
