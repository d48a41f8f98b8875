// Writes materials as MTL's, in the dialect that our own reader and Blender's share.
#include "formats/write/mtl.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/write/pictures.h"
#include "formats/write/surfaces.h"

namespace halation::writing {
namespace {

using Map = std::optional<Texture>;

// Whether a material's textures are read outside their images, where the wrap mode matters.
bool overruns(const Mesh& mesh, const Texture& texture) {
    constexpr float slack = 1e-3f;
    return std::ranges::any_of(uvs_for(mesh, texture), [&](const Vec2f& uv) {
        const Vec2f from_middle = abs(upward_uv(texture, uv) - 0.5f);
        return std::max(from_middle.x, from_middle.y) > 0.5f + slack;
    });
}

Recipe grey_recipe(const ChannelSource& source) { return {source, source, source, {}}; }

class MtlWriter {
public:
    MtlWriter(const Scene& scene, const AddSideFile& add_file, Warnings& warnings)
        : pictures_(scene, warnings), add_file_(add_file), warnings_(warnings) {}

    void write(const Material& material, std::string_view name, bool overrun) {
        leading_ = leading_texture(material);
        overrun_ = overrun;
        line("\nnewmtl {}", name);
        const bool glass = material.solid && material.transmission > 0.5f && material.metallic < 0.5f;
        if (glass) {
            line("illum 7\nKd 0 0 0\nKs 1 1 1\nNi {}", material.ior);
        } else {
            write_color(material);
            write_alpha(material);
            write_highlight(material);
        }
        if (const Map& map = material.normal_texture; fits(map)) {
            const float scale = material.normal_scale;
            write_map(scale == 1 ? "map_Bump" : fmt::format("map_Bump -bm {}", scale), *map,
                      pictures_.add_normal_map(map->image));
        }
        write_emission(material);
        warn_of_layers(material, glass);
    }

    std::string text = "# Written by halation\n";

private:
    template <class... Args>
    void line(fmt::format_string<Args...> format, Args&&... args) {
        fmt::format_to(std::back_inserter(text), format, std::forward<Args>(args)...);
        text += '\n';
    }

    bool fits(const Map& map) {
        if (!map || same_placement(*map, leading_)) return map.has_value();
        warnings_.emplace("OBJ has one set of texture coordinates; textures that need another are left out");
        return false;
    }

    bool write_map(std::string_view keyword, const Texture& texture, std::optional<size_t> picture) {
        if (!picture) return false;
        if (*picture == files_.size()) {
            const auto [bytes, jpeg] = pictures_.all()[*picture];
            files_.push_back(add_file_(fmt::format("-{}.{}", *picture + 1, jpeg ? "jpg" : "png"), bytes));
        }
        // Some readers take an option for part of the file's name, so it is written only where it matters.
        const bool clamped = overrun_ && texture.wrap_u == Wrap::clamp && texture.wrap_v == Wrap::clamp;
        if (overrun_ && !clamped && (texture.wrap_u != Wrap::repeat || texture.wrap_v != Wrap::repeat))
            warnings_.emplace("MTL cannot mirror a texture, or clamp it one way only; it repeats instead");
        line("{} {}{}", keyword, clamped ? "-clamp on " : "", files_[*picture]);
        return true;
    }

    // Readers disagree on whether Kd multiplies its map, so the colour goes into the picture.
    void write_color(const Material& m) {
        bool mapped = false;
        if (const Map& map = m.color_texture) {
            Recipe recipe = recipe_of(map->image);
            for (int c = 0; c < 3 && m.color != Vec3f(1); ++c)
                recipe[c] = {map->image, Channel(c), m.color[c], 0, true};
            mapped = write_map("map_Kd", *map, pictures_.add(recipe));
        }
        const Vec3f color = mapped ? Vec3f(1) : m.color;
        line("Kd {} {} {}", color.r, color.g, color.b);
    }

    void write_alpha(const Material& m) {
        constexpr float clearest_pane = 0.25f;
        float factor = m.alpha_mode == AlphaMode::opaque ? 1 : m.alpha;
        ChannelSource source = pictures_.alpha_of(m);
        if (m.alpha_mode == AlphaMode::mask) {
            constexpr float steep = 1e4f;  // Makes the picture black or white.
            source.gain = steep * m.alpha;
            source.bias = 1 - steep * m.alpha_cutoff;
            factor = m.alpha >= m.alpha_cutoff ? 1 : 0;
        }
        // Blender reads the picture's alpha, and others its brightness.
        if (source.image && fits(m.alpha_texture))
            write_map("map_d", *m.alpha_texture, pictures_.add({source, source, source, source}));
        line("d {}", factor * glm::mix(1.f, clearest_pane, m.transmission * (1 - m.metallic)));
    }

    // Pr and Pm are exact, and Ns is the Phong exponent of the same width, for readers that lack them.
    void write_highlight(const Material& m) {
        const float exponent = std::clamp(2 / std::pow(m.roughness, 4.f) - 2, 0.f, 1000.f);
        line("illum 2\nKs {0} {0} {0}\nNs {1}\nPr {2}\nPm {3}", m.specular / 2, exponent, m.roughness,
             m.metallic);
        if (m.clearcoat > 0) line("Pc {}\nPcr {}", m.clearcoat, m.clearcoat_roughness);
        if (m.anisotropy > 0)
            line("aniso {}\nanisor {}", m.anisotropy, glm::fract(glm::degrees(m.anisotropy_rotation) / 360));
        if (m.sheen_color.r > 0 && has_plain_sheen(m)) line("Ps {}", m.sheen_color.r);
        const auto write_grey = [&](std::string_view keyword, const Map& map, Channel channel, float gain,
                                    float bias) {
            if (gain != 0 && fits(map))
                write_map(keyword, *map, pictures_.add(grey_recipe({map->image, channel, gain, bias})));
        };
        write_grey("map_Pm", m.metallic_texture, blue, m.metallic, 0);
        write_grey("map_Pr", m.roughness_texture, green, m.roughness, 0);
        if (!m.roughness_texture) write_grey("map_Pr", m.glossiness_texture, alpha, m.roughness - 1, 1);
    }

    // As the reader takes Ps.
    static bool has_plain_sheen(const Material& m) {
        return m.sheen_color == Vec3f(m.sheen_color.r) && m.sheen_roughness == 0.5f &&
               !m.sheen_color_texture && !m.sheen_roughness_texture;
    }

    void write_emission(const Material& m) {
        const Map& map = m.emission_texture;
        if (m.emission == Vec3f(0)) return;
        if (!map || (fits(map) && write_map("map_Ke", *map, pictures_.add(recipe_of(map->image)))))
            line("Ke {} {} {}", m.emission.r, m.emission.g, m.emission.b);
    }

    void warn_of_layers(const Material& m, bool glass) {
        const bool plain_glass = m.color == Vec3f(1) && !m.color_texture && m.attenuation_color == Vec3f(1) &&
                                 m.roughness == 0 && m.dispersion == 0;
        const std::pair<bool, std::string_view> layers[] = {
            {m.transmission > 0 && !(glass && plain_glass), "thin, tinted or rough glass"},
            {m.sheen_color != Vec3f(0) && !has_plain_sheen(m),
             "sheen that is tinted, textured, or not of roughness 0.5"},
            {m.clearcoat > 0 &&
                 (m.clearcoat_texture || m.clearcoat_roughness_texture || m.clearcoat_normal_texture),
             "a clearcoat's textures"},
            {m.anisotropy > 0 && m.anisotropy_texture, "textured anisotropy"},
            {m.iridescence > 0, "iridescence"},
            {m.unlit, "unlit materials"},
            {m.occlusion_texture.has_value(), "occlusion textures"},
            {m.specular_texture || m.specular_color_texture || m.specular_color != Vec3f(1),
             "tinted or textured highlights"}};
        for (const auto& [used, what] : layers) {
            if (used) warnings_.insert(fmt::format("MTL cannot hold {}; the materials are simplified", what));
        }
    }

    Pictures pictures_;
    const AddSideFile& add_file_;
    Warnings& warnings_;
    std::vector<std::string> files_;  // Of each picture.
    Texture leading_;                 // Of the material being written.
    bool overrun_ = false;
};

}  // namespace

Texture leading_texture(const Material& m) {
    for (const Map& map : {m.color_texture, m.emission_texture, m.alpha_texture, m.normal_texture,
                           m.roughness_texture, m.metallic_texture, m.glossiness_texture}) {
        if (map) return *map;
    }
    return {};
}

std::string one_word(std::string_view name, std::string_view fallback) {
    constexpr size_t longest = 200;
    std::string word = printable(name.substr(0, longest));
    std::ranges::replace_if(
        word, [](char c) { return std::string_view(" #\\\"'").find(c) != std::string::npos; }, '_');
    return word.empty() ? std::string(fallback) : word;
}

MtlFile add_mtl(const FlatModel& model, const AddSideFile& add_file, Warnings& warnings) {
    const std::vector<Material>& materials = model.scene.materials;
    std::map<uint32_t, bool> overrun;
    std::set<const Mesh*> seen;
    for (const Part& part : model.parts) {
        const Mesh& mesh = *part.mesh;
        if (seen.insert(&mesh).second)
            overrun[mesh.material] |= overruns(mesh, leading_texture(materials[mesh.material]));
    }

    MtlWriter writer(model.scene, add_file, warnings);
    std::vector<std::string> names(materials.size());
    std::set<std::string> taken;
    for (const auto& [index, is_overrun] : overrun) {
        std::string& name = names[index] = one_word(materials[index].name, "material");
        while (!taken.insert(name).second) name += fmt::format("_{}", index);
        writer.write(materials[index], name, is_overrun);
    }
    return {add_file(".mtl", std::as_bytes(std::span(writer.text))), std::move(names)};
}

}  // namespace halation::writing
