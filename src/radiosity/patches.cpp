#include "radiosity/patches.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/loops.h"

namespace halation {
namespace {

// Owners that cells have for a moment.
constexpr int32_t flooded = -2, to_be_flooded = -3;

constexpr float most_bend = 0.6f;

// Sums over cells, from which a patch's centre, normal and size follow.
class Moments {
public:
    explicit Moments(const Vec3f& origin) : origin_(origin) {}

    void add(const CellSummary& cell, bool back) {
        const double weight = std::max(cell.area, 1e-30f);
        const Vec3f offset = cell.center - origin_;
        area_ += weight, offsets_ += Vec3d(offset) * weight, normals_ += Vec3d(cell.normal) * weight;
        squares_ += weight * (dot(offset, offset) + cell.spread);
        longest_squared_ = std::max(longest_squared_, cell.longest_squared);
        by_wall_ = by_wall_ || cell.by_wall[back];
    }

    [[nodiscard]] SurfacePatch describe(SurfacePatch patch) const {
        const Vec3d offset = offsets_ / area_;
        patch.center = origin_ + Vec3f(offset), patch.area = float(area_);
        patch.normal = normals_ / (patch.back ? -area_ : area_);
        patch.size = float(std::sqrt(6 * std::max(squares_ / area_ - dot(offset, offset), 0.0)));
        patch.longest_edge = std::sqrt(longest_squared_), patch.by_wall = by_wall_;
        return patch;
    }

private:
    Vec3f origin_;
    Vec3d offsets_{0}, normals_{0};
    double area_ = 0, squares_ = 0;
    float longest_squared_ = 0;
    bool by_wall_ = false;
};

}  // namespace

PatchTree::PatchTree(CellMesh& cell_mesh) : mesh(cell_mesh) {
    summaries_.reserve(mesh.cells.capacity());
    prefer_huge_pages(summaries_.data(), summaries_.capacity() * sizeof(CellSummary));
    summarise_new_cells();
    plant(false), plant(true);
    give_cells_to_patches(0);
    for (int32_t next = 0; next < std::ssize(patches);) {
        std::vector<int32_t> bent;
        for (; next < std::ssize(patches); ++next) {
            if (patches[next].bend() > most_bend && patches[next].member_count > 1) bent.push_back(next);
        }
        split(bent);
    }
}

void PatchTree::summarise_new_cells() {
    const size_t first = summaries_.size();
    summaries_.resize(mesh.cells.size());
    for_each_index(summaries_.size() - first, [&](size_t i) {
        const Cell& cell = mesh.cells[first + i];
        const Vec3f a = cell.edge(0), b = cell.edge(1), c = cell.edge(2);
        summaries_[first + i] = {cell.center(),
                                 mesh.faces[cell.face].smooth,
                                 cell.area(),
                                 (dot(a, a) + dot(b, b) + dot(c, c)) / 36,
                                 std::max({dot(a, a), dot(b, b), dot(c, c)}),
                                 {cell.walls[0] != 0, cell.walls[1] != 0}};
    });
}

// Adds to the members all whole cells with the owner `from` that can be reached from the first.
void PatchTree::flood(int32_t first, bool back, int32_t from, int32_t to) {
    size_t next = members_.size();
    members_.push_back(first), mesh.owners[first][back] = to;
    for (; next < members_.size(); ++next) {
        for (int edge = 0; edge < 3; ++edge) {
            const int32_t other = mesh.cells[members_[next]].open_across(edge, back);
            if (other == Cell::none || mesh.owners[other / 4][back] != from) continue;
            members_.push_back(other / 4), mesh.owners[other / 4][back] = to;
        }
    }
}

// Surfaces too small for a patch each share one with those nearby that face the same way.
void PatchTree::plant(bool back) {
    using Key = std::array<int32_t, 5>;
    std::vector<std::pair<Key, int32_t>> loose;
    for (int32_t cell = 0; cell < std::ssize(mesh.cells); ++cell) {
        if (!mesh.is_whole(cell) || !mesh.has_area(cell) || mesh.owners[cell][back] != Cell::none) continue;
        const auto first = uint32_t(members_.size());
        flood(cell, back, Cell::none, flooded);
        const SurfacePatch sheet = measured(
            {.first_member = first, .member_count = uint32_t(members_.size() - first), .back = back});
        const int level = std::ilogb(mesh.scale_at(sheet.center) / 16);
        const float spacing = std::ldexp(1.f, level);
        if (sheet.by_wall || sheet.size > spacing / 2) {
            add(sheet);
            continue;
        }
        const glm::ivec3 place = floor(sheet.center / spacing);
        for (const int32_t member : members_of(sheet))
            loose.push_back(
                {{mesh.faces[mesh.cells[cell].face].instance, level, place.x, place.y, place.z}, member});
        members_.resize(first);
    }
    std::ranges::sort(loose);
    for (size_t begin = 0, end = 0; begin < loose.size(); begin = end) {
        const auto first = uint32_t(members_.size());
        for (; end < loose.size() && loose[end].first == loose[begin].first; ++end)
            members_.push_back(loose[end].second);
        add(measured({.first_member = first, .member_count = uint32_t(end - begin), .back = back}));
    }
}

SurfacePatch PatchTree::measured(SurfacePatch patch) const {
    Moments moments(mesh.cells[members_[patch.first_member]].corners[0]);
    for (const int32_t member : members_of(patch)) moments.add(summaries_[member], patch.back);
    return moments.describe(patch);
}

void PatchTree::give_cells_to_patches(size_t first) {
    parallel_for(patches.size() - first, [&](size_t i) {
        const SurfacePatch& patch = patches[first + i];
        for (const int32_t member : members_of(patch))
            mesh.for_each_whole(member,
                                [&](int32_t cell) { mesh.owners[cell][patch.back] = int32_t(first + i); });
    });
}

// A floor is one surface through a doorway, but a part of it may be two, with the wall between them.
void PatchTree::add_pieces(const SurfacePatch& patch) {
    if (!patch.by_wall || patch.member_count == 1) return add(patch);
    std::vector<int32_t> cells;
    for (const int32_t member : members_of(patch))
        mesh.for_each_whole(member, [&](int32_t cell) { cells.push_back(cell); });
    for (const int32_t cell : cells) mesh.owners[cell][patch.back] = to_be_flooded;
    for (const int32_t cell : cells) {
        if (mesh.owners[cell][patch.back] != to_be_flooded) continue;
        SurfacePatch piece = patch;
        piece.first_member = uint32_t(members_.size());
        flood(cell, patch.back, to_be_flooded, flooded);
        piece.member_count = uint32_t(members_.size()) - piece.first_member;
        if (piece.member_count < cells.size()) {
            add(measured(piece));
        } else {
            members_.resize(piece.first_member);
            add(patch);
        }
    }
}

SurfacePatch PatchTree::with_large_cells_halved(SurfacePatch patch) {
    const auto is_large = [&](int32_t cell) {
        return patch.member_count == 1 || mesh.cells[cell].size() > 1.2f * patch.size;
    };
    if (patch.member_count > 1 && (patch.bend() > most_bend || patch.longest_edge <= 1.2f * patch.size))
        return patch;
    const auto first = uint32_t(members_.size());
    for (uint32_t i = 0; i < patch.member_count; ++i) {
        const int32_t cell = members_[patch.first_member + i];
        if (is_large(cell) && mesh.bisect(cell)) {
            members_.push_back(mesh.forks[cell].halves), members_.push_back(mesh.forks[cell].halves + 1);
        } else {
            members_.push_back(cell);
        }
    }
    patch.first_member = first, patch.member_count = uint32_t(members_.size()) - first;
    return patch;
}

// Through the mean of whichever coordinate of the cells' positions and normals varies most.
std::array<SurfacePatch, 2> PatchTree::halves_of(const SurfacePatch& patch, int32_t index) {
    const float per_size = 1 / std::max(patch.size, 1e-30f), side = patch.back ? -1 : 1,
                stress = patch.bend() > most_bend ? 2.f : 0.7f;
    const auto coordinate = [&](int32_t member, int axis) {
        const CellSummary& cell = summaries_[member];
        return axis < 3 ? (cell.center[axis] - patch.center[axis]) * per_size
                        : (cell.normal[axis - 3] * side - patch.normal[axis - 3]) * stress;
    };
    const std::span members(members_.data() + patch.first_member, patch.member_count);
    // Then memory is read in order, here and in all that come of it.
    if (!std::ranges::is_sorted(members)) std::ranges::sort(members);
    std::array<float, 6> variances{};
    for (size_t i = 0; i < std::min<size_t>(members.size(), 256); ++i) {
        // An even stride might follow one column of a grid.
        const int32_t member =
            members[members.size() <= 256
                        ? i
                        : size_t(glm::fract(double(i) * 0.6180339887) * double(members.size()))];
        const float weight = summaries_[member].area / patch.area;
        for (int axis = 0; axis < 6; ++axis)
            variances[axis] += weight * coordinate(member, axis) * coordinate(member, axis);
    }
    const auto axis = int(std::ranges::max_element(variances) - variances.begin());
    std::array moments{Moments(patch.center), Moments(patch.center)};
    std::vector<int32_t> above;
    uint32_t below = 0;
    for (const int32_t member : members) {
        const bool is_below = coordinate(member, axis) < 0;
        moments[is_below ? 0 : 1].add(summaries_[member], patch.back);
        if (is_below) {
            members[below++] = member;
        } else {
            above.push_back(member);
        }
    }
    std::ranges::copy(above, members.begin() + below);

    const auto part = [&](uint32_t begin, uint32_t end) {
        return SurfacePatch{.parent = index,
                            .first_member = patch.first_member + begin,
                            .member_count = end - begin,
                            .back = patch.back,
                            .is_unseen = patch.is_unseen};
    };
    const uint32_t count = patch.member_count;
    if (below == 0 || below == count) return {measured(part(0, count / 2)), measured(part(count / 2, count))};
    return {moments[0].describe(part(0, below)), moments[1].describe(part(below, count))};
}

void PatchTree::split(std::span<const int32_t> leaves) {
    std::vector<std::pair<SurfacePatch, int32_t>> parents;
    for (const int32_t leaf : leaves) {
        const SurfacePatch patch = with_large_cells_halved(patches[leaf]);
        if (patch.member_count < 2) continue;
        parents.emplace_back(patch, leaf);
        patches[leaf].is_leaf = false, --leaf_count_;
    }
    summarise_new_cells();
    std::vector<std::array<SurfacePatch, 2>> halves(parents.size());
    parallel_for(parents.size(),
                 [&](size_t i) { halves[i] = halves_of(parents[i].first, parents[i].second); });
    const size_t first = patches.size();
    for (const auto& [lower, upper] : halves) add_pieces(lower), add_pieces(upper);
    give_cells_to_patches(first);
}

std::vector<int32_t> PatchTree::leaves() const {
    std::vector<int32_t> found;
    found.reserve(leaf_count_);
    for (int32_t i = 0; i < std::ssize(patches); ++i) {
        if (patches[i].is_leaf) found.push_back(i);
    }
    return found;
}

Buckets<int32_t> PatchTree::neighbours() const {
    using Pair = std::pair<int32_t, int32_t>;
    const auto find_pairs = [&](size_t begin, size_t end, std::vector<Pair>& found) {
        for (auto cell = int32_t(begin); cell < int32_t(end); ++cell) {
            for (int i = 0; i < 6 && mesh.is_whole(cell); ++i) {
                const bool back = i >= 3;
                const int32_t other = mesh.cells[cell].open_across(i % 3, back);
                if (other != Cell::none && mesh.owners[other / 4][back] != mesh.owners[cell][back])
                    found.emplace_back(mesh.owners[cell][back], mesh.owners[other / 4][back]);
            }
        }
        // Most repeats come soon after each other, and can be dropped on this thread.
        std::array<Pair, 1024> recent{};
        std::erase_if(found, [&](const Pair& pair) {
            return std::exchange(recent[(pair.first * 37U + pair.second) % recent.size()], pair) == pair;
        });
    };
    const std::vector<Pair> pairs = collect_ranges<Pair>(mesh.cells.size(), 8192, find_pairs);
    const Buckets<int32_t> repeated(patches.size(), [&](const auto& put) {
        for (const auto& [patch, other] : pairs) put(patch, other);
    });
    return {patches.size(), [&](const auto& put) {
                std::vector<int32_t> last_met_by(patches.size(), Cell::none);
                for (int32_t patch = 0; patch < std::ssize(patches); ++patch) {
                    for (const int32_t other : repeated[patch]) {
                        if (std::exchange(last_met_by[other], patch) != patch) put(patch, other);
                    }
                }
            }};
}

}  // namespace halation
