#include "radiosity/patches.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace halation {
namespace {

// Owners that cells have for a moment.
constexpr int32_t flooded = -2, to_be_flooded = -3;

constexpr float most_bend = 0.6f;

}  // namespace

PatchTree::PatchTree(CellMesh& cell_mesh) : mesh(cell_mesh) {
    plant(false), plant(true);
    for (int32_t i = 0; i < std::ssize(patches); ++i) {
        if (patches[i].bend() > most_bend && patches[i].member_count > 1) split(i);
    }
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
    const Vec3f origin = mesh.cells[members_[patch.first_member]].corners[0];
    Vec3d offsets(0), normals(0);
    double area = 0, squares = 0;
    patch.by_wall = false;
    for (const int32_t member : members_of(patch)) {
        const Cell& cell = mesh.cells[member];
        const double weight = std::max(cell.area(), 1e-30f);
        const Vec3f offset = cell.center() - origin, a = cell.edge(0), b = cell.edge(1), c = cell.edge(2);
        area += weight, offsets += Vec3d(offset) * weight,
            normals += Vec3d(mesh.faces[cell.face].smooth) * weight;
        squares += weight * (dot(offset, offset) + (dot(a, a) + dot(b, b) + dot(c, c)) / 36);
        patch.by_wall = patch.by_wall || cell.walls[patch.back] != 0;
    }
    offsets /= area;
    patch.center = origin + Vec3f(offsets), patch.area = float(area);
    patch.normal = normals / (patch.back ? -area : area);
    patch.size = float(std::sqrt(6 * std::max(squares / area - dot(offsets, offsets), 0.0)));
    return patch;
}

void PatchTree::add(const SurfacePatch& patch) {
    for (const int32_t member : members_of(patch))
        mesh.for_each_whole(member,
                            [&](int32_t cell) { mesh.owners[cell][patch.back] = int32_t(patches.size()); });
    patches.push_back(patch);
    ++leaf_count_;
}

// A floor is one surface through a doorway, but a part of it may be two, with the wall between them.
void PatchTree::add_pieces(SurfacePatch patch) {
    patch = measured(patch);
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
    if ((patch.bend() > most_bend && patch.member_count > 1) ||
        std::ranges::none_of(members_of(patch), is_large))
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
void PatchTree::split(int32_t index) {
    const SurfacePatch patch = with_large_cells_halved(patches[index]);
    if (patch.member_count < 2) return;
    const auto coordinates = [&](int32_t member) {
        const Cell& cell = mesh.cells[member];
        const Vec3f place = (cell.center() - patch.center) / std::max(patch.size, 1e-30f),
                    turn = (mesh.faces[cell.face].smooth * (patch.back ? -1.f : 1.f) - patch.normal) *
                           (patch.bend() > most_bend ? 2.f : 0.7f);
        return std::array{place.x, place.y, place.z, turn.x, turn.y, turn.z};
    };
    const std::span members(members_.data() + patch.first_member, patch.member_count);
    std::array<float, 6> variances{};
    for (size_t i = 0; i < members.size(); i += members.size() / 256 + 1) {
        const std::array<float, 6> values = coordinates(members[i]);
        const float weight = mesh.cells[members[i]].area() / patch.area;
        for (int axis = 0; axis < 6; ++axis) variances[axis] += weight * values[axis] * values[axis];
    }
    const auto axis = std::ranges::max_element(variances) - variances.begin();
    auto upper = uint32_t(std::ranges::partition(members, [&](int32_t member) {
                              return coordinates(member)[axis] < 0;
                          }).size());
    if (upper == 0 || upper == members.size()) upper = patch.member_count / 2;

    patches[index].is_leaf = false, --leaf_count_;
    SurfacePatch half{.parent = index,
                      .first_member = patch.first_member,
                      .member_count = patch.member_count - upper,
                      .back = patch.back,
                      .is_unseen = patch.is_unseen};
    add_pieces(half);
    half.first_member += half.member_count, half.member_count = upper;
    add_pieces(half);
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
    std::vector<std::pair<int32_t, int32_t>> pairs;
    for (int32_t cell = 0; cell < std::ssize(mesh.cells); ++cell) {
        if (!mesh.is_whole(cell)) continue;
        for (int i = 0; i < 6; ++i) {
            const bool back = i >= 3;
            const int32_t other = mesh.cells[cell].open_across(i % 3, back);
            if (other != Cell::none && mesh.owners[other / 4][back] != mesh.owners[cell][back])
                pairs.emplace_back(mesh.owners[cell][back], mesh.owners[other / 4][back]);
        }
    }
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
