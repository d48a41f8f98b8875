#include "formats/gltf/hierarchy.h"

#include <halation/transform.h>

#include <fmt/format.h>

#include <algorithm>

namespace halation::gltf {
namespace {

Mat4d read_rotation(const Json& json, const Document& document) {
    const Vec4d xyzw = json.numbers_or(Vec4d(0, 0, 0, 1));
    if (glm::length(xyzw) > 0) return rotation(Quat(xyzw.w, xyzw.x, xyzw.y, xyzw.z));
    document.warn(json, "is all zeros, and is left out");
    return Mat4d(1);
}

Mat4d read_transform(const Json& node, const Document& document) {
    const Mat4d transform = translation(node["translation"].numbers_or(Vec3d(0))) *
                            read_rotation(node["rotation"], document) *
                            scaling(node["scale"].numbers_or(Vec3d(1)));

    // A node should have one form or the other, but some exporters also write the unused one's defaults.
    const Mat4d matrix = made_affine(node["matrix"].numbers_or(Mat4d(1)), node["matrix"]);
    if (matrix == Mat4d(1)) return transform;
    if (transform != Mat4d(1))
        document.warn(node, "has a matrix, so its translation, rotation and scale are left out");
    return matrix;
}

bool fits_floats(const Mat4d& matrix) {
    return std::ranges::all_of(std::array{0, 1, 2, 3}, [&](int column) {
        return glm::all(glm::lessThanEqual(glm::abs(matrix[column]), Vec4d(unbounded)));
    });
}

// Keeps its own stack, since the file chooses the depth.
class Walk {
public:
    Walk(const Table& nodes, const Document& document)
        : nodes_(nodes), document_(document), reached_(nodes.items().size()) {}

    void from_references(const Json& roots) {
        push(roots, std::nullopt);
        run();
    }

    void from_every_root() {
        std::vector<bool> is_child(reached_.size());
        for (const Json& node : nodes_.items()) {
            for (const Json& child : node["children"].items()) is_child[nodes_.index(child)] = true;
        }
        for (size_t i = 0; i < is_child.size(); ++i) {
            if (is_child[i]) continue;
            reached_[i] = true;
            stack_.push_back({i, std::nullopt});
            run();
        }
        for (size_t i = 0; i < reached_.size(); ++i) {
            if (!reached_[i]) nodes_.items()[i].fail("has no root, as its ancestors form a cycle");
        }
    }

    std::vector<PlacedNode> placed;

private:
    struct Visit {
        size_t node;
        std::optional<uint32_t> parent;
    };

    void push(const Json& references, std::optional<uint32_t> parent) {
        std::vector<Json> items = references.items();
        std::ranges::reverse(items);
        for (const Json& reference : items) {
            const size_t node = nodes_.index(reference);
            if (reached_[node]) {
                reference.fail(
                    fmt::format("nodes[{}] is in the scene already; a node cannot have two parents or be its "
                                "own ancestor",
                                node));
            }
            reached_[node] = true;
            stack_.push_back({node, parent});
        }
    }

    void run() {
        while (!stack_.empty()) {
            const auto [node, parent] = stack_.back();
            stack_.pop_back();
            const Json& json = nodes_.items()[node];
            const Mat4d transform = read_transform(json, document_);
            worlds_.push_back(parent ? worlds_[*parent] * transform : transform);
            if (!fits_floats(worlds_.back()))
                json.fail("its transform, with its ancestors', is too large for a float");
            placed.push_back({&json, parent, transform});
            push(json["children"], uint32_t(placed.size() - 1));
        }
    }

    const Table& nodes_;
    const Document& document_;
    std::vector<bool> reached_;
    std::vector<Visit> stack_;
    std::vector<Mat4d> worlds_;
};

}  // namespace

Mat4d made_affine(const Mat4d& matrix, const Json& place) {
    constexpr double rounding = 1e-4;
    Mat4d rows = glm::transpose(matrix);
    if (glm::distance(rows[3], Vec4d(0, 0, 0, 1)) > rounding) {
        place.fail("its last row must be 0, 0, 0, 1; glTF lists a matrix column by column");
    }
    rows[3] = Vec4d(0, 0, 0, 1);
    return glm::transpose(rows);
}

std::vector<PlacedNode> flatten_scene(const Table& nodes, const Document& document) {
    const Table scenes(document.root()["scenes"]);
    const Json chosen = document.root()["scene"];
    Walk walk(nodes, document);
    if (scenes.items().empty()) {
        walk.from_every_root();
    } else {
        const Json& scene = chosen ? scenes[chosen] : scenes.items().front();
        document.warn_of_unread_extensions(scene);
        walk.from_references(scene["nodes"]);
    }
    return std::move(walk.placed);
}

}  // namespace halation::gltf
