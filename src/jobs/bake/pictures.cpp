// Materials of one colour share a picture that lies as the light map does. One with detail of its own gets a
// picture and UVs of its own, as fine as that detail, and reads the light map for each of its texels.
#include <halation/image_bytes.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/limits.h"
#include "core/parallel.h"
#include "image/codecs.h"
#include "jobs/bake/products.h"
#include "jobs/bake/retouch.h"
#include "jobs/bake/unlit.h"
#include "stage/maps.h"

namespace halation::baking {
namespace {

// One picture.
struct Page {
    std::vector<uint32_t> meshes;
    double wanted_texels = 0;  // 0 if it is the shared one.
};

// How many texels of its finest texture cover a mesh, counting each repeat.
double texture_texels(const Mesh& mesh, const Material& material, const Scene& scene) {
    double most = 0;
    for (const Texture* texture : textures_of(material)) {
        if (!has_uv_set(mesh, texture->uv_set) ||
            (material.occlusion_texture && texture == &*material.occlusion_texture))
            continue;
        const ImageSize size = image_size(scene.images[texture->image].bytes);
        std::vector<FlatFace> flat;
        lay_flat(mesh, int(texture->uv_set), 1, flat);
        double area = 0;
        for (const FlatFace& face : flat) area += area_of(face);
        most = std::max(most, area * std::abs(determinant(glm::mat2(texture->uv_transform))) *
                                  double(size.width * size.height));
    }
    return most;
}

// 0 if the mesh is all of one colour.
double texels_for_detail(const StillLife& still, uint32_t index, const Faces& faces, const Layout& layout) {
    const Mesh& mesh = still.scene.meshes[index];
    const Material& material = still.scene.materials[mesh.material];
    const uint32_t first = faces.first_of_mesh(index), end = faces.first_of_mesh(index + 1);
    const bool has_decor = faces.material_of(first).decor != nullptr;
    if (!has_decor && mesh.colors.empty() && textures_of(material).empty()) return 0;
    double lit_texels = 0;
    for (uint32_t face = first; face < end; ++face) lit_texels += area_of(layout.sheet.face(face));
    const double vertex_texels = mesh.colors.empty() ? 0 : 6 * double(mesh.positions.size());
    const double margins = 40.0 * (faces.chart_of(end - 1) - faces.chart_of(first) + 1);
    // Half as many again as the texture has, since resampling blurs.
    return margins + std::max({1.5 * texture_texels(mesh, material, still.scene), vertex_texels,
                               (has_decor ? 6 : 2) * lit_texels});
}

std::vector<Page> plan_pages(const StillLife& still, const Faces& faces, const Layout& layout) {
    constexpr uint32_t shared = UINT32_MAX;
    std::map<uint32_t, Page> by_material;
    for (uint32_t m = 0; m < still.scene.meshes.size(); ++m) {
        const uint32_t material = still.scene.meshes[m].material;
        if (still.scene.materials[material].unlit) continue;
        const double texels = texels_for_detail(still, m, faces, layout);
        Page& page = by_material[texels > 0 ? material : shared];
        page.meshes.push_back(m), page.wanted_texels += texels;
    }
    std::vector<Page> pages;
    pages.reserve(by_material.size());
    for (auto& [material, page] : by_material) pages.push_back(std::move(page));
    return pages;
}

// Together, the pictures hold no more than two of the largest size would.
std::vector<int> page_sides(std::span<const Page> pages, int largest) {
    constexpr double usual_fill = 0.7;
    const auto texels_of = [&](const Page& page) {
        return std::min(page.wanted_texels / usual_fill, 1.0 * largest * largest);
    };
    double all = 1;
    for (const Page& page : pages) all += texels_of(page);
    const double share = std::min(2.0 * largest * largest / all, 1.0);
    std::vector<int> sides;
    sides.reserve(pages.size());
    for (const Page& page : pages)
        sides.push_back(std::min(16 * (int(std::sqrt(share * texels_of(page))) / 16 + 1), largest));
    return sides;
}

class PagePainter {
public:
    PagePainter(const Studio& studio, const Layout& layout, const LinearImage& light)
        : studio_(studio), stage_(studio.faces.stage.data()), layout_(layout), light_(light) {}

    // `sheet` has the faces that `faces` lists, and the texels are `width` wide.
    [[nodiscard]] ColorImage paint(const Sheet& sheet, std::span<const uint32_t> faces, float width,
                                   bool is_shared) const {
        ColorImage picture(sheet.side(), sheet.side());
        std::vector<uint8_t> known(sheet.size());
        parallel_ranges(sheet.size(), 8192, [&](size_t begin, size_t end) {
            std::vector<Dab> dabs;
            std::vector<size_t> places;
            for (size_t i = begin; i < end; ++i) {
                Spot spot = sheet.nearest_spot(sheet.texel(i));
                if (!spot) continue;
                spot.face = int32_t(faces[spot.face]);
                const Vec4f light =
                    is_shared
                        ? light_.pixels[i]
                        : Taps(blend(layout_.sheet.face(spot.face), spot.weights), light_.width).read(light_);
                dabs.push_back(studio_.faces.dab(spot, width, light)), places.push_back(i), known[i] = 1;
            }
            const std::vector<Rgba8> pixels = pixels_of(dabs);
            for (size_t i = 0; i < pixels.size(); ++i) picture.pixels[places[i]] = pixels[i];
        });
        flood(picture, std::move(known));
        return picture;
    }

private:
    [[nodiscard]] std::vector<Rgba8> pixels_of(std::span<const Dab> dabs) const {
        std::vector<Rgba8> pixels(dabs.size());
        const auto material_of = [&](size_t i) { return stage_.instances[dabs[i].instance].material; };
        for (size_t first = 0, end = 0; first < dabs.size(); first = end) {
            while (end < dabs.size() && material_of(end) == material_of(first)) ++end;
            DabPainting painting = studio_.look;
            painting.dabs = dabs.subspan(first, end - first), painting.pixels = &pixels[first];
            studio_.kernels.paint_dabs(stage_, painting);
        }
        return pixels;
    }

    const Studio& studio_;
    const StageData stage_;
    const Layout& layout_;
    const LinearImage& light_;
};

// Leaves the page's meshes with its UVs in set 0, and the light map's in set 1. Returns its side, and how
// wide its texels are.
std::pair<int, float> lay_out_page(const Page& page, int side, StillLife& still, const Layout& layout) {
    std::vector<AtlasInput> inputs;
    for (const uint32_t m : page.meshes) {
        Mesh& mesh = still.scene.meshes[m];
        mesh.uv_sets = std::vector(2, mesh.uv_sets[layout.uv_set]);
        mesh.colors = {}, mesh.tangents = {};
        inputs.push_back({&mesh, still.mesh_to_world[m]});
    }
    if (page.wanted_texels == 0) return {layout.sheet.side(), 0};
    AtlasOptions options{.resolution = side, .padding = side > 1024 ? 8 : 4};
    Atlas atlas = unwrap_growing(inputs, options, limits::image_side);
    for (size_t i = 0; i < inputs.size(); ++i)
        still.scene.meshes[page.meshes[i]] = std::move(atlas.meshes[i].mesh);
    return {options.resolution, atlas.chart_count > 0 ? float(0.8 / atlas.texels_per_unit) : 0};
}

EncodedImage encoded(const ColorImage& picture, std::string name, bool may_lose) {
    const auto is_opaque = [](Rgba8 pixel) { return pixel.a == 255; };
    const std::string file =
        encode(picture, may_lose && std::ranges::all_of(picture.pixels, is_opaque) ? "jpg" : "png");
    const auto bytes = std::as_bytes(std::span(file));
    return {std::move(name), {bytes.begin(), bytes.end()}};
}

void give_materials(const Page& page, Scene& scene) {
    const Texture picture{
        .image = uint32_t(scene.images.size() - 1), .wrap_u = Wrap::clamp, .wrap_v = Wrap::clamp};
    std::map<uint32_t, uint32_t> stand_ins;
    for (const uint32_t m : page.meshes) {
        uint32_t& material = scene.meshes[m].material;
        const auto [entry, is_new] = stand_ins.emplace(material, scene.materials.size());
        if (is_new) {
            Material unlit = unlit_like(scene.materials[material]);
            unlit.color_texture = picture;
            if (unlit.alpha_mode != AlphaMode::opaque) unlit.alpha_texture = picture;
            scene.materials.push_back(std::move(unlit));
        }
        material = entry->second;
    }
}

}  // namespace

Material unlit_like(const Material& material) {
    return {.name = material.name,
            .color = Vec3f(1),
            .roughness = 1,
            .alpha_mode = material.transmission > 0 ? AlphaMode::blend : material.alpha_mode,
            .alpha_cutoff = material.alpha_cutoff,
            .double_sided = material.double_sided,
            .unlit = true};
}

void paint_pictures(StillLife& still, const Studio& studio, const Layout& layout, const LinearImage& light,
                    int texture_size, Pace& pace) {
    constexpr int largest_lossless = 1024;
    Scene& scene = still.scene;
    const std::vector<Page> pages = plan_pages(still, studio.faces, layout);
    const std::vector<int> sides = page_sides(pages, texture_size);
    const PagePainter painter(studio, layout, light);
    for (size_t p = 0; p < pages.size(); ++p) {
        pace.carry_on(double(p) / double(pages.size()));
        const Page& page = pages[p];
        const auto [side, texel_width] = lay_out_page(page, sides[p], still, layout);
        std::vector<FlatFace> flat;
        std::vector<uint32_t> faces;
        for (const uint32_t m : page.meshes) {
            lay_flat(scene.meshes[m], 0, side, flat);
            for (uint32_t face = studio.faces.first_of_mesh(m); faces.size() < flat.size(); ++face)
                faces.push_back(face);
        }
        const bool is_shared = page.wanted_texels == 0;
        const ColorImage picture = painter.paint(Sheet(side, std::move(flat)), faces, texel_width, is_shared);
        const std::string& material = scene.materials[scene.meshes[page.meshes[0]].material].name;
        scene.images.push_back(
            encoded(picture, is_shared ? std::string(shared_picture_name) : "baked " + material + " picture",
                    !is_shared && side > largest_lossless));
        give_materials(page, scene);
    }
}

}  // namespace halation::baking
