#include "simulate/elastic/short_edges.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "geometry/vertices.h"

namespace halation::simulate::elastic {
namespace {

class EdgeCutter {
public:
    EdgeCutter(Mesh& mesh, float longest) : mesh_(mesh), points_(mesh.positions), longest_(longest) {}

    void add(Triangle triangle) {
        const auto side = [&](int i) {
            return distance(points_[triangle[i]], points_[triangle[(i + 1) % 3]]);
        };
        const int first = std::ranges::max({0, 1, 2}, {}, side);
        if (side(first) <= longest_) {
            mesh_.triangles.push_back(triangle);
            return;
        }
        std::ranges::rotate(triangle, triangle.begin() + first);
        const uint32_t middle = middle_of(triangle[0], triangle[1]);
        add(Triangle{triangle[0], middle, triangle[2]}), add(Triangle{middle, triangle[1], triangle[2]});
    }

    void add(Line line) {
        if (distance(points_[line[0]], points_[line[1]]) <= longest_) {
            mesh_.lines.push_back(line);
            return;
        }
        const uint32_t middle = middle_of(line[0], line[1]);
        add(Line{line[0], middle}), add(Line{middle, line[1]});
    }

    // What cannot be blended is copied from one end.
    void add_vertices() {
        const size_t first = mesh_.positions.size();
        std::vector<uint32_t> sources(first);
        std::iota(sources.begin(), sources.end(), 0);
        for (const Line& ends : halved_) sources.push_back(sources[ends[0]]);
        choose_vertices(mesh_, sources);
        const auto blend = [&](auto& values) {
            for (size_t i = first; i < values.size(); ++i)
                values[i] = (values[halved_[i - first][0]] + values[halved_[i - first][1]]) / 2.f;
        };
        blend(mesh_.positions), blend(mesh_.normals), blend(mesh_.colors), blend(mesh_.widths);
        std::ranges::for_each(mesh_.uv_sets, blend);
    }

private:
    uint32_t middle_of(uint32_t a, uint32_t b) {
        const auto [entry, is_new] =
            middles_.try_emplace(uint64_t{std::min(a, b)} << 32 | std::max(a, b), points_.size());
        if (is_new) halved_.push_back({a, b}), points_.push_back((points_[a] + points_[b]) / 2.f);
        return entry->second;
    }

    Mesh& mesh_;
    std::vector<Vec3f> points_;
    float longest_;
    std::vector<Line> halved_;  // For each new vertex.
    std::unordered_map<uint64_t, uint32_t> middles_;
};

}  // namespace

void shorten_edges(Mesh& mesh, float longest) {
    EdgeCutter cutter(mesh, longest);
    for (const Triangle& triangle : std::exchange(mesh.triangles, {})) cutter.add(triangle);
    for (const Line& line : std::exchange(mesh.lines, {})) cutter.add(line);
    mesh.polygon_sizes.clear(), mesh.polygon_vertices.clear();
    cutter.add_vertices();
}

}  // namespace halation::simulate::elastic
