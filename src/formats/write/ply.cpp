// Writes binary PLY: one table of vertices for the whole model, then its faces and edges.
#include <fmt/format.h>

#include <algorithm>

#include "color/srgb.h"
#include "core/parallel.h"
#include "formats/write/mtl.h"
#include "formats/write/pictures.h"
#include "formats/write/surfaces.h"
#include "scene/scan.h"

namespace halation::writing {
namespace {

// The columns that every vertex has.
struct Layout {
    bool precise = false, normals = false, uvs = false, colors = false;
    std::optional<uint32_t> image;  // The colour texture, if the whole model has the same one.
    std::vector<std::pair<std::string_view, int>> attributes;  // With their numbers of components.

    [[nodiscard]] size_t vertex_size() const {
        size_t size = (precise ? 24 : 12) + (normals ? 12 : 0) + (uvs ? 8 : 0) + (colors ? 4 : 0);
        for (const auto& [name, components] : attributes) size += sizeof(float) * components;
        return size;
    }
};

// A mesh as it is stored, wherever its parts are.
struct Shape {
    const Mesh* mesh;
    const Material* material;
    CreasedNormals drawn;
    const ColorImage* painted_from = nullptr;  // A texture that has to become vertex colours.

    [[nodiscard]] size_t vertex_count() const {
        return std::max(mesh->positions.size(), drawn.normals.size());
    }
    [[nodiscard]] std::span<const uint32_t> corners(size_t face_size) const {
        if (face_size != 3) return mesh->polygon_vertices;
        return components_of(drawn.triangles.empty() ? mesh->triangles : drawn.triangles);
    }
};

using Shapes = std::map<const Mesh*, Shape>;

bool is_textured(const Shape& shape) {
    return shape.material->color_texture && !uvs_for(*shape.mesh, *shape.material->color_texture).empty();
}

Layout choose_layout(const FlatModel& model, const Shapes& shapes) {
    Layout layout{.precise = model.far_center.has_value()};
    std::set<std::optional<uint32_t>> images;
    for (const Part& part : model.parts) {
        const Shape& shape = shapes.at(part.mesh);
        const Mesh& mesh = *part.mesh;
        layout.normals |= !mesh.normals.empty() || (mesh.flat && !mesh.triangles.empty());
        layout.uvs |= !uvs_for(mesh, leading_texture(*shape.material)).empty();
        images.insert(is_textured(shape) ? std::optional(shape.material->color_texture->image)
                                         : std::nullopt);
        for (const Attribute& attribute : mesh.attributes) {
            const std::pair<std::string_view, int> column(attribute.name, attribute.components);
            if (std::ranges::count(layout.attributes, column) == 0) layout.attributes.push_back(column);
        }
    }
    if (images.size() == 1) layout.image = *images.begin();
    const Vec3f implied = layout.image ? Vec3f(1) : Material().color;
    layout.colors = images.size() > 1 || std::ranges::any_of(shapes, [&](const auto& entry) {
                        return !entry.first->colors.empty() || entry.second.material->color != implied;
                    });
    return layout;
}

// Many readers, trimesh among them, take the first face's size for every face's.
size_t choose_face_size(const Shapes& shapes, Warnings& warnings) {
    std::set<uint32_t> sizes;
    bool has_polygons = false;
    for (const auto& [mesh, shape] : shapes) {
        has_polygons |= !mesh->polygon_sizes.empty();
        for (const uint32_t size : mesh->polygon_sizes) sizes.insert(size);
        if (!mesh->triangles.empty() && (mesh->polygon_sizes.empty() || !shape.drawn.triangles.empty()))
            sizes.insert(3);
    }
    if (sizes.size() == 1 && *sizes.begin() <= UINT8_MAX) return *sizes.begin();
    if (has_polygons)
        warnings.emplace(
            "polygons are cut into triangles, as many programs need a PLY file's faces all of one size");
    return 3;
}

Vec4f texel_at(const ColorImage& image, const Texture& texture, const Vec2f& uv) {
    const auto index = [](float t, Wrap wrap, int size) {
        if (wrap == Wrap::repeat) t = glm::fract(t);
        if (wrap == Wrap::mirror) t = 1 - std::abs(2 * glm::fract(t / 2) - 1);
        return t > 0 ? int(std::min(t * float(size), float(size - 1))) : 0;
    };
    const Vec2f at = texture.uv_transform * Vec3f(uv, 1);
    const Rgba8 p =
        image.at(index(at.x, texture.wrap_u, image.width), index(at.y, texture.wrap_v, image.height));
    return {srgb_to_linear(p.r / 255.0), srgb_to_linear(p.g / 255.0), srgb_to_linear(p.b / 255.0), 1};
}

Rgba8 color_at(const Shape& shape, size_t vertex) {
    const Material& material = *shape.material;
    Vec4f color(material.color, material.alpha);
    if (!shape.mesh->colors.empty()) color *= shape.mesh->colors[vertex];
    if (shape.painted_from != nullptr) {
        const Texture& texture = *material.color_texture;
        color *= texel_at(*shape.painted_from, texture, uvs_for(*shape.mesh, texture)[vertex]);
    }
    const float opacity = material.alpha_mode == AlphaMode::blend && color.a < 1 ? std::max(color.a, 0.f) : 1;
    return {srgb_level(color.r), srgb_level(color.g), srgb_level(color.b),
            uint8_t(std::lround(255 * opacity))};
}

// What the mesh lacks is zero.
void put_attributes(std::byte*& out, const Mesh& mesh, const Layout& layout, size_t vertex) {
    for (const auto& column : layout.attributes) {
        const auto own = std::ranges::find_if(mesh.attributes, [&](const Attribute& a) {
            return a.name == column.first && a.components == column.second && !a.values.empty();
        });
        for (int c = 0; c < column.second; ++c)
            put(out, own == mesh.attributes.end() ? 0.f : own->values[vertex * column.second + c]);
    }
}

void put_vertices(std::byte* rows, const Shape& shape, const Placement& placement, const Layout& layout) {
    const Mesh& mesh = *shape.mesh;
    const Texture texture = leading_texture(*shape.material);
    const std::span<const Vec2f> uvs = uvs_for(mesh, texture);
    const std::vector<Vec3f>& normals = shape.drawn.normals.empty() ? mesh.normals : shape.drawn.normals;
    parallel_ranges(shape.vertex_count(), grain, [&](size_t begin, size_t end) {
        std::byte* out = rows + begin * layout.vertex_size();
        for (size_t i = begin; i < end; ++i) {
            const size_t vertex = shape.drawn.normals.empty() ? i : shape.drawn.source_vertices[i];
            const Vec3d position = placement.point(mesh.positions[vertex]);
            layout.precise ? put(out, position) : put(out, Vec3f(position));
            if (layout.normals) put(out, normals.empty() ? Vec3f(0) : placement.normal(normals[i]));
            if (layout.uvs) put(out, uvs.empty() ? Vec2f(0) : upward_uv(texture, uvs[vertex]));
            if (layout.colors) put(out, color_at(shape, vertex));
            put_attributes(out, mesh, layout, vertex);
        }
    });
}

void put_faces(std::byte* rows, std::span<const uint32_t> corners, size_t size, const Placement& placement,
               size_t first_vertex) {
    parallel_ranges(corners.size() / size, grain, [&](size_t begin, size_t end) {
        std::byte* out = rows + begin * (1 + 4 * size);
        for (size_t face = begin; face < end; ++face) {
            put(out, uint8_t(size));
            for (size_t k = 0; k < size; ++k)
                put(out, uint32_t(first_vertex + placement.corner(corners.subspan(face * size, size), k)));
        }
    });
}

struct Counts {
    size_t vertices = 0, faces = 0, edges = 0;
};

std::string vertex_properties(const Layout& layout) {
    std::string text;
    std::set<std::string> taken;
    const auto declare = [&](bool present, std::string_view type, const std::vector<std::string>& names) {
        for (std::string name : names) {
            while (!taken.insert(name).second) name += '_';
            if (present) text += fmt::format("property {} {}\n", type, name);
        }
    };
    declare(true, layout.precise ? "double" : "float", {"x", "y", "z"});
    declare(layout.normals, "float", {"nx", "ny", "nz"});
    declare(layout.uvs, "float", {"s", "t"});
    declare(layout.colors, "uchar", {"red", "green", "blue", "alpha"});
    for (const auto& [name, components] : layout.attributes) {
        std::string word = one_word(name, "value");
        std::ranges::replace_if(word, [](unsigned char c) { return c > 127; }, '_');
        for (int c = 0; c < components; ++c)
            declare(true, "float", {components == 1 ? word : fmt::format("{}_{}", word, c)});
    }
    return text;
}

std::string header_of(const FlatModel& model, const Layout& layout, const Counts& counts,
                      std::string_view texture) {
    std::string text = "ply\nformat binary_little_endian 1.0\ncomment Written by halation\n";
    if (model.up == Axis::y || model.up == Axis::z)
        text += fmt::format("comment up {}\n", model.up == Axis::y ? 'y' : 'z');
    if (!texture.empty()) text += fmt::format("comment TextureFile {}\n", texture);
    text += fmt::format("element vertex {}\n{}", counts.vertices, vertex_properties(layout));
    if (counts.faces > 0)
        text += fmt::format("element face {}\nproperty list uchar int vertex_indices\n", counts.faces);
    if (counts.edges > 0)
        text += fmt::format("element edge {}\nproperty int vertex1\nproperty int vertex2\n", counts.edges);
    return text + "end_header\n";
}

void warn_of_ply_losses(const Shape& shape, const Counts& counts, Warnings& warnings) {
    const Material& m = *shape.material;
    if (m.metallic > 0 || m.transmission > 0 || m.emission != Vec3f(0) ||
        m.roughness != Material().roughness || m.normal_texture || m.alpha_texture || m.unlit)
        warnings.emplace("PLY holds no materials; only their colours are kept");
    if (shape.painted_from != nullptr)
        warnings.emplace("PLY holds one texture for the whole model; the textures become vertex colours");
    if (!shape.mesh->points.empty() && counts.faces + counts.edges > 0)
        warnings.emplace("PLY cannot mark points beside faces or lines; they become unused vertices");
}

}  // namespace

Buffer<std::byte> encode_ply(const FlatModel& model, const AddSideFile& add_file, Warnings& warnings) {
    Shapes shapes;
    for (const Part& part : model.parts)
        shapes.try_emplace(part.mesh, Shape{part.mesh, &model.scene.materials[part.mesh->material]});
    const Layout layout = choose_layout(model, shapes);
    Pictures pictures(model.scene, warnings);
    for (auto& [mesh, shape] : shapes) {
        if (layout.normals) shape.drawn = drawn_normals(*mesh);
        if (layout.image || !is_textured(shape)) continue;
        if (const DecodedImage* texture = pictures.decoded(shape.material->color_texture->image))
            shape.painted_from = &texture->image;
    }
    const size_t face_size = choose_face_size(shapes, warnings);
    std::vector<Counts> firsts(1);
    for (const Part& part : model.parts) {
        const Shape& shape = shapes.at(part.mesh);
        const auto [vertices, faces, edges] = firsts.back();
        firsts.push_back({vertices + shape.vertex_count(),
                          faces + shape.corners(face_size).size() / face_size,
                          edges + part.mesh->lines.size()});
    }
    const Counts total = firsts.back();
    for (const auto& [mesh, shape] : shapes) warn_of_ply_losses(shape, total, warnings);

    if (layout.image && layout.colors)
        warnings.emplace("PLY cannot multiply a texture by colours; programs will show one or the other");

    std::string texture;
    if (layout.image && pictures.add(recipe_of(*layout.image)))
        texture = add_file(pictures.all()[0].jpeg ? "-1.jpg" : "-1.png", pictures.all()[0].bytes);
    const std::string header = header_of(model, layout, total, texture);
    const size_t vertex_size = layout.vertex_size(), face_bytes = 1 + 4 * face_size;
    Buffer<std::byte> file(header.size() + total.vertices * vertex_size + total.faces * face_bytes +
                           total.edges * sizeof(Line));
    std::byte* vertices = std::ranges::copy(std::as_bytes(std::span(header)), file.data()).out;
    std::byte* faces = vertices + total.vertices * vertex_size;
    parallel_for(model.parts.size(), [&](size_t i) {
        const Shape& shape = shapes.at(model.parts[i].mesh);
        const Placement placement(model.parts[i].to_world);
        const Counts& first = firsts[i];
        put_vertices(vertices + first.vertices * vertex_size, shape, placement, layout);
        put_faces(faces + first.faces * face_bytes, shape.corners(face_size), face_size, placement,
                  first.vertices);
        std::byte* edges = faces + total.faces * face_bytes + first.edges * sizeof(Line);
        for (const uint32_t vertex : components_of(shape.mesh->lines))
            put(edges, uint32_t(first.vertices + vertex));
    });
    return file;
}

}  // namespace halation::writing
