// Writes OBJ. Threads turn blocks of lines into text, and the blocks are joined at the end.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/parallel.h"
#include "formats/write/mtl.h"
#include "formats/write/surfaces.h"

namespace halation::writing {
namespace {

using Blocks = std::vector<std::string>;

// In the fewest digits that read back exactly.
template <class Number>
void print(std::string& text, std::string_view before, Number number) {
    char digits[32];
    text.append(before).append(digits, std::to_chars(std::begin(digits), std::end(digits), number).ptr);
}

template <int count, class Number>
void print(std::string& text, std::string_view keyword, const glm::vec<count, Number>& vector) {
    text += keyword;
    for (int i = 0; i < count; ++i) print(text, " ", vector[i] + 0);  // The sum turns -0 into 0.
}

// Calls print_line(text, i) for each i below `count`.
void add_lines(Blocks& blocks, size_t count, const auto& print_line) {
    const size_t first = blocks.size();
    blocks.resize(first + (count + grain - 1) / grain);
    parallel_ranges(count, grain, [&](size_t begin, size_t end) {
        std::string text;
        for (size_t i = begin; i < end; ++i) {
            print_line(text, i);
            text += '\n';
        }
        blocks[first + begin / grain] = std::move(text);
    });
}

// The numbers that the next `v`, `vt` and `vn` lines get.
struct Numbering {
    size_t position = 1, uv = 1, normal = 1;
};

struct VertexStyle {
    bool precise, colored;
};

class PartWriter {
public:
    PartWriter(const Part& part, const Scene& scene)
        : mesh_(*part.mesh),
          placement_(part.to_world),
          texture_(leading_texture(scene.materials[mesh_.material])),
          uvs_(uvs_for(mesh_, texture_)),
          faceted_(mesh_.flat && mesh_.normals.empty()) {}

    [[nodiscard]] Numbering after(const Numbering& first) const {
        return {first.position + mesh_.positions.size(), first.uv + uvs_.size(),
                first.normal + (faceted_ ? face_count() : mesh_.normals.size())};
    }

    void add_vertices(Blocks& blocks, VertexStyle style) const {
        add_lines(blocks, mesh_.positions.size(), [&](std::string& text, size_t i) {
            const Vec3d position = placement_.point(mesh_.positions[i]);
            style.precise ? print(text, "v", position) : print(text, "v", Vec3f(position));
            if (!style.colored) return;
            const Vec4f color = mesh_.colors.empty() ? Vec4f(1) : mesh_.colors[i];
            for (int c = 0; c < 3; ++c)
                print(text, " ", std::round(srgb_level(color[c]) / 255.0 * 1e4) / 1e4);
        });
        add_lines(blocks, uvs_.size(),
                  [&](std::string& text, size_t i) { print(text, "vt", upward_uv(texture_, uvs_[i])); });
        add_lines(blocks, mesh_.normals.size(), [&](std::string& text, size_t i) {
            print(text, "vn", placement_.normal(mesh_.normals[i]));
        });
    }

    void add_faces(Blocks& blocks, const Numbering& first) const {
        std::vector<size_t> starts(mesh_.polygon_sizes.size());
        std::exclusive_scan(mesh_.polygon_sizes.begin(), mesh_.polygon_sizes.end(), starts.begin(),
                            size_t{0});
        const auto face = [&](size_t i) {
            return starts.empty()
                       ? std::span<const uint32_t>(mesh_.triangles[i])
                       : std::span(mesh_.polygon_vertices).subspan(starts[i], mesh_.polygon_sizes[i]);
        };
        add_lines(blocks, faceted_ ? face_count() : 0, [&](std::string& text, size_t i) {
            print(text, "vn", placement_.face_normal(mesh_, face(i)));
        });
        add_lines(blocks, face_count(), [&](std::string& text, size_t i) {
            const std::span<const uint32_t> corners = face(i);
            for (size_t k = 0; k < corners.size(); ++k) {
                const size_t vertex = placement_.corner(corners, k);
                print(text, k == 0 ? "f " : " ", first.position + vertex);
                if (!uvs_.empty()) print(text, "/", first.uv + vertex);
                if (faceted_ || !mesh_.normals.empty())
                    print(text, uvs_.empty() ? "//" : "/", first.normal + (faceted_ ? i : vertex));
            }
        });
    }

    void add_lines_and_points(Blocks& blocks, const Numbering& first) const {
        add_lines(blocks, mesh_.lines.size(), [&](std::string& text, size_t i) {
            print(text, "l ", first.position + mesh_.lines[i][0]);
            print(text, " ", first.position + mesh_.lines[i][1]);
        });
        add_lines(blocks, mesh_.points.size(),
                  [&](std::string& text, size_t i) { print(text, "p ", first.position + mesh_.points[i]); });
    }

private:
    [[nodiscard]] size_t face_count() const {
        return mesh_.polygon_sizes.empty() ? mesh_.triangles.size() : mesh_.polygon_sizes.size();
    }

    const Mesh& mesh_;
    Placement placement_;
    Texture texture_;
    std::span<const Vec2f> uvs_;
    bool faceted_;  // Then each face has one normal.
};

Buffer<std::byte> join(std::vector<Blocks> parts) {
    std::vector<std::pair<std::string*, size_t>> places;
    size_t size = 0;
    for (Blocks& blocks : parts) {
        for (std::string& block : blocks)
            places.emplace_back(&block, std::exchange(size, size + block.size()));
    }
    Buffer<std::byte> file(size);
    parallel_for(places.size(), [&](size_t i) {
        const std::string block = std::move(*places[i].first);
        std::ranges::copy(std::as_bytes(std::span(block)), file.data() + places[i].second);
    });
    return file;
}

void warn_of_obj_losses(const Mesh& mesh, const Material& material, Warnings& warnings) {
    if (!mesh.attributes.empty()) warnings.emplace("OBJ holds no custom attributes; they are left out");
    if (!mesh.colors.empty() && material.color_texture)
        warnings.emplace(
            "OBJ cannot multiply a texture by vertex colours; programs will show one or the other");
    if (!mesh.points.empty() && !mesh.normals.empty() && mesh.triangles.empty())
        warnings.emplace("OBJ cannot give points normals; most programs will ignore them");
    if (material.alpha_mode != AlphaMode::opaque &&
        std::ranges::any_of(mesh.colors, [](const Vec4f& color) { return color.a < 1; }))
        warnings.emplace("OBJ's vertex colours have no alpha; it is left out");
}

}  // namespace

Buffer<std::byte> encode_obj(const FlatModel& model, const AddSideFile& add_file, Warnings& warnings) {
    const std::vector<Part>& parts = model.parts;
    const MtlFile mtl = add_mtl(model, add_file, warnings);
    // Readers expect colours on every vertex or on none.
    const VertexStyle style{model.far_center.has_value(), std::ranges::any_of(parts, [](const Part& part) {
                                return !part.mesh->colors.empty();
                            })};
    std::vector<Numbering> firsts(1);
    for (const Part& part : parts) {
        firsts.push_back(PartWriter(part, model.scene).after(firsts.back()));
        warn_of_obj_losses(*part.mesh, model.scene.materials[part.mesh->material], warnings);
    }

    std::vector<Blocks> texts(parts.size() + 1);
    texts.front() = {fmt::format("# Written by halation\nmtllib {}\n", mtl.name)};
    parallel_for(parts.size(), [&](size_t i) {
        const Part& part = parts[i];
        const PartWriter writer(part, model.scene);
        Blocks& blocks = texts[i + 1];
        if (i == 0 || part.node != parts[i - 1].node) {
            const std::string unnamed = fmt::format("object_{}", part.node);
            blocks.push_back(fmt::format("o {}\n", one_word(model.scene.nodes[part.node].name, unnamed)));
        }
        writer.add_vertices(blocks, style);
        blocks.push_back(fmt::format("usemtl {}\n", mtl.material_names[part.mesh->material]));
        writer.add_faces(blocks, firsts[i]);
        writer.add_lines_and_points(blocks, firsts[i]);
    });
    return join(std::move(texts));
}

}  // namespace halation::writing
