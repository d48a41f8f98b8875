// Light fields, and their .npz files.
#include <halation/error.h>
#include <halation/light_field.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/files.h"
#include "formats/named_arrays.h"
#include "formats/text.h"
#include "image/npy.h"

namespace halation {
namespace {

constexpr int light_field_version = 1;

constexpr std::pair<const char*, double LightField::*> light_field_numbers[] = {
    {"aperture", &LightField::aperture},
    {"focus", &LightField::focus},
    {"focal_length", &LightField::focal_length},
    {"f_number", &LightField::f_number},
    {"exposure", &LightField::exposure}};

void read_look(NamedArrays& arrays, LightField& field) {
    const auto tonemap = arrays.one<double>("tonemap");
    if (tonemap != 0 && tonemap != 1 && tonemap != 2) arrays.fail("tonemap", "it must be 0, 1 or 2");
    field.tonemap = Tonemap(int(tonemap));
    if (!arrays.has("background")) return;
    const auto color = arrays.one<Vec3d>("background", {3});
    if (!all(greaterThanEqual(color, Vec3d(0)) && lessThanEqual(color, Vec3d(255))))
        arrays.fail("background", "it must be from 0 to 255");
    field.background = {uint8_t(color.r), uint8_t(color.g), uint8_t(color.b), 255};
}

LightField read_light_field(const Source& source) try {
    constexpr std::string_view remedy = "is no light field; make one with halation render --light-field 5";
    if (!characters_of(source.bytes()).starts_with("PK")) throw FileError(source.file(), remedy);
    NamedArrays arrays(source, LightField::most_rays * (sizeof(Vec4f) + sizeof(float)));
    if (!arrays.has("light_field_version")) throw FileError(source.file(), remedy);
    if (const auto version = arrays.one<double>("light_field_version"); version != light_field_version) {
        throw FileError(
            source.file(),
            fmt::format("this is version {} of the light field format, and this halation reads version {}",
                        version, light_field_version));
    }
    LightField field;
    for (const auto& [name, member] : light_field_numbers) field.*member = arrays.one<double>(name);
    read_look(arrays, field);
    const Mat3d intrinsics = transpose(arrays.one<Mat3d>("K", {3, 3}));
    const Mat4d pose = transpose(arrays.one<Mat4d>("world_to_camera", {4, 4}));
    ArrayShape shape{any_side, any_side, any_side, any_side, 4};
    field.linear = arrays.read<Vec4f, float>("linear", shape, "rows, columns, height, width, 4");
    shape.pop_back();
    field.depth = arrays.read<float>("depth", shape);
    field.grid = {int(shape[1]), int(shape[0])};
    field.camera = Camera::from_opencv(intrinsics, {int(shape[3]), int(shape[2])}, pose);
    check(field);
    return field;
} catch (const std::invalid_argument& error) {
    throw FileError(source.file(), error.what());
}

}  // namespace

void check(const LightField& field) {
    const auto demand = [](bool holds, std::string_view message) {
        if (!holds) throw std::invalid_argument(std::string(message));
    };
    const auto [columns, rows] = field.grid;
    demand(std::min(columns, rows) >= 2 && std::max(columns, rows) <= LightField::most_views_across,
           fmt::format("the grid must be from 2 to {} views a side, not {}x{}", LightField::most_views_across,
                       columns, rows));
    check(field.camera);
    demand(!field.camera.ortho && field.camera.distortion == Distortion(),
           "camera must be in perspective, without distortion");
    const size_t rays = size_t(columns * rows) * field.camera.size.width * field.camera.size.height;
    demand(rays <= LightField::most_rays,
           fmt::format("there are {} pixels in all; the limit is {}", rays, LightField::most_rays));
    demand(field.linear.size() == rays && field.depth.size() == rays,
           "linear and depth must have a value for each pixel of each view");
    const auto is_sane = [](double value) { return value >= 1e-20 && value <= 1e12; };
    demand(is_sane(field.aperture) && is_sane(field.focal_length) && is_sane(field.f_number),
           "aperture, focal_length and f_number must be from 1e-20 to 1e12");
    demand(field.focus >= 1e-20, "focus must be above 0");
    demand(std::abs(field.exposure) < 127, "exposure must be from -127 to 127");
    demand(std::ranges::all_of(field.depth, [](float depth) { return depth >= 0; }),
           "depth must not be negative or NaN");
    demand(std::ranges::all_of(
               field.linear,
               [](const Vec4f& pixel) { return std::isfinite(pixel.r + pixel.g + pixel.b + pixel.a); }),
           "linear must be finite");
}

Vec2d view_offset(const LightField& field, int column, int row) {
    return field.aperture *
           Vec2d(column / (field.grid.width - 1.0) - 0.5, 0.5 - row / (field.grid.height - 1.0));
}

std::string encode(const LightField& field) {
    check(field);
    const Camera& middle = field.camera;
    const Mat3d intrinsics(middle.focal_length.x, 0, middle.principal_point.x, 0, middle.focal_length.y,
                           middle.principal_point.y, 0, 0, 1);
    const Mat4d pose = transpose(opencv_world_to_camera(middle));
    const int32_t version = light_field_version, tonemap = int32_t(field.tonemap);
    const Rgba8 color = field.background.value_or(Rgba8());
    const std::array<int32_t, 3> background{color.r, color.g, color.b};

    std::vector<std::pair<std::string, NpyArray>> arrays;
    const auto add = [&](const char* name, std::string_view type, const ArrayShape& shape, const auto* values,
                         size_t count = 1) {
        arrays.emplace_back(name, NpyArray(type, shape, as_image_bytes(std::span(values, count))));
    };
    add("light_field_version", "<i4", {}, &version);
    for (const auto& [name, member] : light_field_numbers) add(name, "<f8", {}, &(field.*member));
    add("tonemap", "<i4", {}, &tonemap);
    if (field.background) add("background", "<i4", {3}, &background);
    add("K", "<f8", {3, 3}, &intrinsics);
    add("world_to_camera", "<f8", {4, 4}, &pose);
    ArrayShape shape{field.grid.height, field.grid.width, middle.size.height, middle.size.width};
    add("depth", "<f4", shape, field.depth.data(), field.depth.size());
    shape.push_back(4);
    add("linear", "<f4", shape, field.linear.data(), field.linear.size());
    return encode_npz(arrays);
}

void save(const LightField& field, const std::filesystem::path& file) {
    if (extension_of(file) != ".npz") throw FileError(file, "a light field is saved as .npz");
    write_encoded(file, encode(field));
}

LightField load_light_field(const std::filesystem::path& file) { return read_light_field(Source(file, {})); }

LightField decode_light_field(std::span<const std::byte> bytes) {
    return read_light_field(Source(bytes, "<input>", {}));
}

}  // namespace halation
