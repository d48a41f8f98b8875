// Turns MTL's Phong materials into metallic-roughness ones, going by what exporters mean by them.
#include "formats/obj/materials.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>
#include <utility>

#include "formats/phong.h"
#include "formats/text.h"

namespace halation::obj {
namespace {

using phong::saturate;

float largest(const Vec3f& color) { return std::max({color.r, color.g, color.b}); }
std::optional<Texture> texture_of(Source& source, const MtlMaterial& mtl, const Map& map) {
    const std::optional<uint32_t> image =
        map.file.empty() ? std::nullopt : source.add_image(map.file, mtl.folder);
    if (!image) return std::nullopt;
    const Wrap wrap = map.clamp ? Wrap::clamp : Wrap::repeat;
    // The map's scale and offset are for a v that runs up the image: v' = 1 - ((1 - v) scale + offset).
    const float shift = std::clamp(1 - map.scale.y - map.offset.y, -1e30f, 1e30f);
    return Texture{.image = *image,
                   .uv_transform = {map.scale.x, 0, 0, map.scale.y, map.offset.x, shift},
                   .wrap_u = wrap,
                   .wrap_v = wrap};
}

void set_textures(Source& source, const MtlMaterial& mtl, Material& material) {
    material.color_texture = texture_of(source, mtl, mtl.map_kd);
    material.emission_texture = texture_of(source, mtl, mtl.map_ke);
    material.alpha_texture = texture_of(source, mtl, mtl.map_d);
    material.roughness_texture = texture_of(source, mtl, mtl.map_pr);
    material.metallic_texture = texture_of(source, mtl, mtl.map_pm);
    const Map& normal_map = mtl.norm.file.empty() ? mtl.bump : mtl.norm;
    material.normal_texture = texture_of(source, mtl, normal_map);
    material.normal_scale = normal_map.bump_scale;
    // A map_d that repeats the colour map means that image's alpha, never its brightness.
    material.alpha_from_grey = material.alpha_texture && mtl.map_d.file != mtl.map_kd.file;
}

void warn_of_unused_maps(Source& source, const MtlMaterial& mtl) {
    const auto warn_of = [&](const Map& map, std::string_view kind) {
        if (!map.file.empty()) source.warn(fmt::format("{} maps are left out", kind));
    };
    if (mtl.map_kd.file.empty()) warn_of(mtl.map_ka, "ambient");  // Otherwise it only repeats the colour.
    warn_of(mtl.map_ks, "specular");
    warn_of(mtl.map_ns, "shininess");
    warn_of(mtl.refl, "reflection");
    warn_of(mtl.disp, "displacement");
    warn_of(mtl.decal, "decal");
}

void set_colors(Source& source, const MtlMaterial& mtl, Material& material) {
    // Beside a map, black or grey is an exporter's unused default. Only a tint is meant to multiply the map.
    const bool tinted = mtl.kd && *mtl.kd != Vec3f(mtl.kd->r);
    const bool black_for_lost_map = !mtl.map_kd.file.empty() && mtl.kd == Vec3f(0);
    if (material.color_texture && !tinted) {
        material.color = Vec3f(1);
    } else if (mtl.kd && !black_for_lost_map) {
        const bool in_bytes = largest(*mtl.kd) >= 16;
        if (in_bytes) source.warn("a Kd far above 1 is taken to run from 0 to 255");
        material.color = clamp(in_bytes ? *mtl.kd / 255.0f : *mtl.kd, 0.0f, 1.0f);
    }
    material.emission = max(mtl.ke.value_or(Vec3f(0)), 0.0f);
    if (material.emission_texture && material.emission == Vec3f(0)) material.emission = Vec3f(1);
}

void set_alpha(Source& source, const MtlMaterial& mtl, Material& material) {
    material.alpha = saturate(mtl.d.value_or(1 - mtl.tr.value_or(0)));
    if (material.alpha == 0 && material.alpha_texture) material.alpha = 1;
    if (material.alpha == 0 && !mtl.d) {
        material.alpha = 1;
        source.warn("\"Tr 1\" would make a material invisible, so it is taken to mean opaque");
    }
    if (material.alpha < 1 || material.alpha_texture) material.alpha_mode = AlphaMode::blend;
}

// Blender writes Ns = (1 - roughness)^2 times 1000, or 900 in its older exporter.
float roughness_of(float ns, bool from_blender) {
    ns = std::max(ns, 0.0f);
    return from_blender ? saturate(1 - std::sqrt(ns / 1000)) : phong::roughness_for(ns);
}

void set_highlight(const MtlMaterial& mtl, Material& material) {
    if (mtl.ks) material.specular = phong::specular_for(*mtl.ks);
    if (mtl.illum.value_or(2) < 2) material.specular = 0;
    if (mtl.ns) material.roughness = roughness_of(*mtl.ns, mtl.from_blender);
}

// Models 3, 5 and 8 reflect, and 6 and 7 refract. Maya writes 4, "glass", for everything, so that says
// nothing.
void set_mirror_or_glass(const MtlMaterial& mtl, Material& material) {
    const float model = mtl.illum.value_or(2);
    if (mtl.from_blender) {
        // Blender marks a metal with a reflecting model, and keeps its metalness in Ka.
        if (mtl.ka && (model == 3 || model == 6)) material.metallic = saturate(mtl.ka->r);
        return;
    }
    const bool mirror = model == 3 || model == 5 || model == 8;
    const bool glass = model == 6 || model == 7;
    const Vec3f ks = clamp(mtl.ks.value_or(Vec3f(0)), 0.0f, 1.0f);
    const bool shine_dominates =
        mtl.map_kd.file.empty() && largest(ks) > 2 * largest(mtl.kd.value_or(Vec3f(0)));
    if (!(mirror || glass) || !shine_dominates) return;
    material.roughness = 0;
    if (mirror) {
        material.metallic = 1;
        material.color = ks;
        return;
    }
    // Tf is left out: files use it both for the light that passes and for the light that does not.
    material.color = Vec3f(1);
    material.transmission = material.specular = material.alpha = 1;
    material.alpha_mode = material.alpha_texture ? AlphaMode::blend : AlphaMode::opaque;
    material.ior = std::max(mtl.ni.value_or(1.5f), 1.f);
    material.solid = true;
}

void set_physical_values(const MtlMaterial& mtl, Material& material) {
    material.roughness = material.roughness_texture ? 1 : saturate(mtl.pr.value_or(material.roughness));
    material.metallic = material.metallic_texture ? 1 : saturate(mtl.pm.value_or(material.metallic));
    material.clearcoat = saturate(mtl.pc.value_or(0));
    if (material.clearcoat > 0) material.clearcoat_roughness = saturate(mtl.pcr.value_or(0));
    material.sheen_color = Vec3f(saturate(mtl.ps.value_or(0)));
    if (material.sheen_color.r > 0)
        material.sheen_roughness = 0.5f;  // MTL has none; this is Blender's default.
    material.anisotropy = saturate(mtl.aniso.value_or(0));
    if (material.anisotropy > 0)
        material.anisotropy_rotation = glm::radians(360 * saturate(mtl.anisor.value_or(0)));
}

// Blender's Ka is not a colour, and a physical material's Ks and Ns are only for older programs.
std::optional<ClassicTerms> classic_terms(const MtlMaterial& mtl) {
    if (mtl.pr || mtl.pm || !(mtl.ka || mtl.ks || mtl.ns)) return std::nullopt;
    const auto color = [](const std::optional<Vec3f>& given) {
        return clamp(given.value_or(Vec3f(0)), 0.f, 1.f);
    };
    return ClassicTerms{mtl.ka && !mtl.from_blender, color(mtl.ka),
                        mtl.illum.value_or(2) < 2 ? Vec3f(0) : color(mtl.ks),
                        std::clamp(mtl.ns.value_or(1), 0.f, 1e5f)};
}

Material convert(Source& source, const MtlMaterial& mtl, Material material) {
    set_textures(source, mtl, material);
    warn_of_unused_maps(source, mtl);
    set_colors(source, mtl, material);
    set_alpha(source, mtl, material);
    set_highlight(mtl, material);
    set_mirror_or_glass(mtl, material);
    set_physical_values(mtl, material);
    material.classic = classic_terms(mtl);
    return material;
}

// "a.mtl my b.mtl" names two files, and "part #2.mtl" one.
std::vector<std::string_view> split_library_names(std::string_view names) {
    std::vector<std::string_view> result;
    const auto is_gap = [](char c) { return c == ' ' || c == '\t' || c == '"'; };
    while (true) {
        while (!names.empty() && is_gap(names.front())) names.remove_prefix(1);
        if (names.empty() || (!result.empty() && names.starts_with('#'))) return result;
        size_t end = std::min<size_t>(4, names.size());
        while (end < names.size() &&
               !(is_gap(names[end]) && equal_ignoring_case(names.substr(end - 4, 4), ".mtl")))
            ++end;
        result.push_back(names.substr(0, end));
        names.remove_prefix(end);
    }
}

}  // namespace

Materials::Materials(Source& source, std::span<const std::string_view> libraries, Material fallback)
    : source_(source), fallback_(std::move(fallback)) {
    std::unordered_set<std::string_view> tried;
    for (const std::string_view names : libraries) {
        for (const std::string_view name : split_library_names(names)) {
            if (tried.insert(name).second) open_library(name);
        }
    }
    if (lacks_library_) open_namesake();
}

// Renaming a pair of files leaves the old name inside the OBJ, and some programs write no name at all.
void Materials::open_namesake() {
    const std::filesystem::path namesake = std::filesystem::path(source_.file()).replace_extension(".mtl");
    std::error_code error;
    if (!opened_.empty() || std::exchange(tried_namesake_, true) || !std::filesystem::exists(namesake, error))
        return;
    open_library(namesake.filename().string());
    if (!library_.empty())
        source_.warn(fmt::format("using the materials in \"{}\"", namesake.filename().string()));
}

void Materials::open_library(std::string_view name) {
    try {
        const std::filesystem::path file = source_.find_asset(name, source_.file().parent_path());
        if (opened_.insert(file).second) parse_mtl(source_, file, library_);
    } catch (const Error& error) {
        source_.warn(fmt::format("a material library is left out: {}", error.what()));
        lacks_library_ = true;
    }
}

uint32_t Materials::index_of(std::string_view name) {
    std::vector<Material>& materials = source_.scene.materials;
    const auto [place, is_new] = indices_.try_emplace(name, uint32_t(materials.size()));
    if (!is_new) return place->second;
    const bool means_none = name.empty() || name == "(null)";
    if (!means_none) open_namesake();
    const auto found = library_.find(std::string(name));
    if (found == library_.end() && !means_none && !lacks_library_) {
        source_.warn(fmt::format("material {} is not defined; using a plain one", in_quotes(name)));
    }
    materials.push_back(found == library_.end() ? fallback_ : convert(source_, found->second, fallback_));
    materials.back().name = name;
    return place->second;
}

void Materials::reveal_if_all_invisible() {
    phong::reveal_if_all_invisible(
        source_, fallback_.alpha_mode,
        "\"d 0\" would make the whole model invisible, so it is taken to mean opaque");
}

}  // namespace halation::obj
