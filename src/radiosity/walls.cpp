#include "radiosity/walls.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/loops.h"

namespace halation {
namespace {

constexpr float cells_across_bulk = 16;

// For each face, how far across the smooth surface is that it is a part of.
std::vector<float> sheet_sizes(const CellMesh& mesh) {
    std::vector<float> sizes(mesh.faces.size(), -1);
    std::vector<int32_t> sheet;
    for (int32_t first = 0; first < std::ssize(sizes); ++first) {
        if (sizes[first] >= 0) continue;
        Box3f box;
        sheet = {first}, sizes[first] = 0;
        for (size_t i = 0; i < sheet.size(); ++i) {
            const Cell& cell = mesh.cells[sheet[i]];
            for (const Vec3f& corner : cell.corners) box.add(corner);
            for (const int32_t other : cell.across) {
                if (other != Cell::none && sizes[other / 4] < 0)
                    sizes[other / 4] = 0, sheet.push_back(other / 4);
            }
        }
        for (const int32_t face : sheet) sizes[face] = length(box.size());
    }
    return sizes;
}

// Short rays that skim over cells.
struct Skims {
    struct Source {
        int32_t cell;
        int edge;
        bool back;
    };
    std::vector<Vec4f> origins, directions;
    std::vector<Source> sources;

    void add(const Source& source, const Vec3f& from, const Vec3f& to) {
        const float length = distance(from, to);
        if (!(length > 0)) return;
        origins.emplace_back(from, 0), directions.emplace_back((to - from) / length, length);
        sources.push_back(source);
    }
};

class WallCutter {
public:
    WallCutter(CellMesh& mesh, const Tracer& tracer)
        : mesh_(mesh), tracer_(tracer), sheet_sizes_(sheet_sizes(mesh)) {}

    // Returns whether any cell from `first` on was cut.
    bool cut(size_t first, size_t most_cells) {
        const size_t count = mesh_.cells.size();
        const std::vector<WallMet> meetings =
            skim(first, [&](int32_t index, int edge, Vec3f& from, Vec3f& to) {
                const Cell& cell = mesh_.cells[index];
                const float inset = std::min(1e-3f + 8 * mesh_.slack_of(cell.face) / cell.size(), 0.5f);
                from = mix(cell.corners[edge], cell.center(), inset);
                to = mix(cell.corners[(edge + 1) % 3], cell.center(), inset);
                // A cut goes on into the neighbour, so between tiny cells one look at each edge will do.
                return first > 0 || cell.across[edge] == Cell::none || cell.across[edge] / 4 > index ||
                       256 * distance(from, to) > mesh_.scale_at(from);
            });
        for (const auto& [source, wall] : meetings) {
            if (mesh_.cells.size() < most_cells) cut_by(source.cell, wall);
        }
        return mesh_.cells.size() > count;
    }

    // Marks the edges that walls stand on, whether they were cut or were there before.
    void mark() {
        const std::vector<WallMet> meetings = skim(0, [&](int32_t index, int edge, Vec3f& from, Vec3f& to) {
            const Cell& cell = mesh_.cells[index];
            from = cell.center(), to = mix(from, cell.corners[edge] + cell.edge(edge) / 2.f, 1.25f);
            return cell.across[edge] / 4 > index;
        });
        for (const auto& [source, wall] : meetings) {
            Cell& cell = mesh_.cells[source.cell];
            const int32_t other = cell.across[source.edge];
            const Vec3f heights = heights_over(wall, cell, 8);
            if (heights[source.edge] != 0 || heights[(source.edge + 1) % 3] != 0 ||
                wall == mesh_.cells[other / 4].face)
                continue;
            cell.walls[source.back] |= uint8_t(1 << source.edge);
            mesh_.cells[other / 4].walls[source.back] |= uint8_t(1 << other % 4);
        }
    }

private:
    struct WallMet {
        Skims::Source source;
        int32_t wall;  // A face.
    };

    // aim(cell, edge, from, to) sets a ray on the cell, and returns whether it is wanted.
    template <class Aim>
    [[nodiscard]] std::vector<WallMet> skim(size_t first, const Aim& aim) const {
        const auto skim_range = [&](size_t begin, size_t end, std::vector<WallMet>& met) {
            Skims skims;
            for (auto index = int32_t(first + begin); index < int32_t(first + end); ++index) {
                if (!mesh_.is_whole(index) || !mesh_.has_area(index)) continue;
                const Cell& cell = mesh_.cells[index];
                const Vec3f up =
                    mesh_.faces[cell.face].normal * (mesh_.slack_of(cell.face) + 0.003f * cell.size());
                for (int edge = 0; edge < 3; ++edge) {
                    Vec3f from, to;
                    if (!aim(index, edge, from, to)) continue;
                    skims.add({index, edge, false}, from + up, to + up);
                    skims.add({index, edge, true}, from - up, to - up);
                }
            }
            met = walls_met(skims);
        };
        return collect_ranges<WallMet>(mesh_.cells.size() - first, 1024, skim_range);
    }

    [[nodiscard]] std::vector<WallMet> walls_met(const Skims& skims) const {
        std::vector<Hit> hits(skims.sources.size());
        tracer_.closest_opaque({skims.origins.data(), skims.directions.data(), hits.size()}, hits.data());
        std::vector<WallMet> meetings;
        for (size_t i = 0; i < hits.size(); ++i) {
            if (hits[i].instance == Hit::nothing) continue;
            const int32_t wall = mesh_.face_of(hits[i].instance, hits[i].triangle);
            const Cell& cell = mesh_.cells[skims.sources[i].cell];
            const float cosine = dot(mesh_.faces[wall].normal, mesh_.faces[cell.face].normal);
            // Small things are left to refinement.
            if (std::abs(cosine) < 0.95f &&
                sheet_sizes_[wall] * cells_across_bulk > mesh_.scale_at(cell.center()))
                meetings.push_back({skims.sources[i], wall});
        }
        return meetings;
    }

    // Of a cell's corners over a wall's plane: 0 within so many times the slack.
    [[nodiscard]] Vec3f heights_over(int32_t wall, const Cell& cell, float slacks) const {
        const Cell& root = mesh_.cells[wall];
        const Vec3d normal = cross(Vec3d(root.corners[1]) - Vec3d(root.corners[0]),
                                   Vec3d(root.corners[2]) - Vec3d(root.corners[0]));
        const float slack = slacks * std::max(mesh_.slack_of(wall), mesh_.slack_of(cell.face));
        Vec3f heights;
        for (int i = 0; i < 3; ++i) {
            heights[i] = float(dot(Vec3d(cell.corners[i]) - Vec3d(root.corners[0]), normal) / length(normal));
            if (!(std::abs(heights[i]) > slack)) heights[i] = 0;
        }
        return heights;
    }

    void cut_by(int32_t cell, int32_t wall) {
        const Vec3f heights = heights_over(wall, mesh_.cells[cell], 0.5f);
        for (int edge = 0; edge < 3; ++edge) {
            const float start = heights[edge], end = heights[(edge + 1) % 3];
            if (std::min(start, end) >= 0 || std::max(start, end) <= 0) continue;
            const float along = start / (start - end);
            if (mesh_.is_whole(cell) && along > 0 && along < 1) mesh_.split(cell, edge, along);
            if (mesh_.is_whole(cell)) continue;
            const int32_t halves = mesh_.forks[cell].halves;
            cut_by(halves, wall), cut_by(halves + 1, wall);
            return;
        }
    }

    CellMesh& mesh_;
    const Tracer& tracer_;
    const std::vector<float> sheet_sizes_;
};

}  // namespace

void cut_along_walls(CellMesh& mesh, const Tracer& tracer, size_t patch_budget) {
    WallCutter cutter(mesh, tracer);
    const float fineness = std::min(std::sqrt(float(patch_budget)) / 10, cells_across_bulk);
    const size_t most_cells = 2 * mesh.faces.size() + 400'000;
    for (int32_t i = 0; i < std::ssize(mesh.cells) && mesh.cells.size() < most_cells; ++i) {
        // Halving a sliver only makes more of them, so that goes by its area.
        const float length = mesh.cells[i].size(),
                    size = std::min(length, 3 * std::sqrt(mesh.cells[i].area()));
        if (mesh.has_area(i) && size * fineness > mesh.scale_at(mesh.cells[i].center(), length))
            mesh.bisect(i);
    }
    // A ray finds one wall, so corners and thick walls take several passes.
    for (size_t pass = 0, first = 0; pass < 8; ++pass) {
        if (!cutter.cut(std::exchange(first, mesh.cells.size()), 2 * most_cells)) break;
    }
    cutter.mark();
}

}  // namespace halation
