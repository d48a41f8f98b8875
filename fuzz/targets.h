#pragma once

#include <halation/field.h>
#include <halation/light_field.h>
#include <halation/load.h>
#include <halation/measured_file.h>
#include <halation/transforms_file.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "animate/pose.h"
#include "core/files.h"
#include "formats/lens_file.h"
#include "formats/sensor_list.h"
#include "formats/spectrum_table.h"
#include "formats/voxel_grid.h"
#include "image/codecs.h"
#include "scene/validate.h"
#include "support/zip.h"

// A way into each reader, for libFuzzer and for tests/formats/mutation_test.cpp. Each returns or throws
// halation::Error; anything else is a bug. Its seeds are in seeds/NAME/.
namespace halation::fuzz {

struct Input {
    std::string_view content;
    std::filesystem::path folder;  // The caller's own, for the files that a model refers to.
};

inline std::span<const std::byte> bytes_in(std::string_view text) { return std::as_bytes(std::span(text)); }

// Splits off all that comes before `mark`.
inline std::string_view take_until(std::string_view& text, char mark) {
    const std::string_view front = text.substr(0, text.find(mark));
    text.remove_prefix(std::min(text.size(), front.size() + 1));
    return front;
}

inline void try_model(std::string_view content, std::string_view extension, const LoadOptions& options = {}) {
    const Scene scene = load(bytes_in(content), extension, options);
    validate(scene);
    (void)rest_pose(scene);
    if (!scene.animations.empty()) (void)pose_at(scene, Moment{0, 0.5});
}

// After a form feed comes the library "model.mtl".
inline void try_obj(const Input& input) {
    std::string_view rest = input.content;
    const std::string_view model = take_until(rest, '\f');
    write_file(input.folder / "model.mtl", bytes_in(rest));
    try_model(model, ".obj", {.asset_root = input.folder});
}

// Parts between form feeds, each with its name on its first line. Zipping them here lets changes reach the
// content, rather than stop at a checksum.
inline std::string zipped(const Input& input) {
    ZipParts parts;
    for (std::string_view rest = input.content; !rest.empty();) {
        std::string_view part = take_until(rest, '\f');
        const std::string_view name = take_until(part, '\n');
        parts.emplace_back(name, part);
    }
    return zip_of(parts, false);
}

inline void try_lens(const Input& input) {
    const Prescription lens = read_lens("lens.csv", bytes_in(input.content));
    (void)film_distance(lens, 1000);
    (void)axis_crossing(lens, 1);
}

inline void try_image(const Input& input) {
    std::string repair;
    (void)decode_image(bytes_in(input.content), {.repair = &repair});
}

inline void try_formula(const Input& input) {
    const std::array points{Vec3f(0), Vec3f(0.5f, -0.25f, 1)};
    try {
        for (const FieldValue& found : evaluate({shape::Formula{std::string(input.content)}}, points)) {
            if (!std::isfinite(found.value)) throw std::logic_error("a formula's value is not finite");
        }
    } catch (const std::invalid_argument& error) {
        throw Error(error.what());
    }
}

inline void try_spectrum(const Input& input) {
    const auto kind = input.content.size() % 2 == 0 ? SpectrumKind::emission : SpectrumKind::reflectance;
    const Vec3d xyz = xyz_of(read_spectrum("spectrum.csv", bytes_in(input.content), kind), kind);
    if (!std::isfinite(xyz.x + xyz.y + xyz.z)) throw std::logic_error("a spectrum's colour is not finite");
}

inline void try_brdf(const Input& input) { (void)encode(load_measured(bytes_in(input.content), "brdf")); }

inline void try_cameras(const Input& input) {
    write_file(input.folder / "transforms.json", bytes_in(input.content));
    for (const Camera& camera : read_transforms(input.folder / "transforms.json").cameras) check(camera);
}

struct Target {
    std::string_view name;
    void (*run)(const Input&);
};

inline constexpr std::array targets{
    Target{"gltf", [](const Input& input) { try_model(input.content, ".gltf"); }},
    Target{"glb", [](const Input& input) { try_model(input.content, ".glb"); }},
    Target{"obj", try_obj},
    Target{"ply", [](const Input& input) { try_model(input.content, ".ply"); }},
    Target{"stl", [](const Input& input) { try_model(input.content, ".stl"); }},
    Target{"off", [](const Input& input) { try_model(input.content, ".off"); }},
    Target{"bpt", [](const Input& input) { try_model(input.content, ".bpt"); }},
    Target{"hair", [](const Input& input) { try_model(input.content, ".hair"); }},
    Target{"xyz", [](const Input& input) { try_model(input.content, ".xyz"); }},
    Target{"scene_file", [](const Input& input) { try_model(input.content, ".toml"); }},
    Target{"3mf", [](const Input& input) { try_model(zipped(input), ".3mf"); }},
    Target{"lens", try_lens},
    Target{"light_field", [](const Input& input) { (void)decode_light_field(bytes_in(zipped(input))); }},
    Target{"zip", [](const Input& input) { try_model(input.content, ".3mf"); }},
    Target{"png", try_image},
    Target{"bmp_tga", try_image},
    Target{"jpeg_webp", try_image},
    Target{"gif", try_image},
    Target{"tiff", try_image},
    Target{"pnm_npy", try_image},
    Target{"hdr", try_image},
    Target{"exr", try_image},
    Target{"spectrum", try_spectrum},
    Target{"merl", try_brdf},
    Target{"rgl", try_brdf},
    Target{"grid", [](const Input& input) { (void)read_grid("grid.npy", bytes_in(input.content)); }},
    Target{"formula", try_formula},
    Target{"cameras", try_cameras},
    Target{"sensors", [](const Input& input) { (void)read_sensors("sensors.csv", bytes_in(input.content)); }},
};

}  // namespace halation::fuzz
