#include "stage/emitters.h"

#include <halation/error.h>
#include <halation/transform.h>

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>

#include "core/limits.h"
#include "core/parallel.h"
#include "stage/light_tree.h"

namespace halation {
namespace {

float brightness(const Vec3f& color) { return (color.r + color.g + color.b) / 3; }

Vec3f unit_or_zero(const Vec3f& v) { return length(v) > 0 ? normalize(v) : Vec3f(0); }

// So that no power is zero, which would have no sign, and no sum overflows.
float usable_power(float power) { return std::clamp(power, 1e-30f, 1e28f); }

void add_triangle(const Emitter& emitter, std::vector<Emitter>& emitters, std::vector<LightNode>& leaves) {
    const Vec3f area = cross(emitter.edge1, emitter.edge2) / 2.f,
                middle = (emitter.edge1 + emitter.edge2) / 3.f;
    const float radius =
        std::max({length(middle), distance(middle, emitter.edge1), distance(middle, emitter.edge2)});
    const float power = usable_power(brightness(emitter.radiance) * length(area));
    leaves.push_back({emitter.corner + middle, radius, unit_or_zero(area),
                      emitter.back_share > 0 ? power : -power, ~int32_t(emitters.size())});
    emitters.push_back(emitter);
}

// Each half starts from the corner that it has to itself.
void add_area_light(const StageLight& light, std::vector<Emitter>& emitters, std::vector<LightNode>& leaves) {
    for (const float half : {1.f, -1.f}) {
        const Vec3f a = light.half_edges[1] * half, b = light.half_edges[0] * half;
        const Vec3f corner = light.position - a - b;
        add_triangle({corner, 4e-6f * (length(corner) + length(a) + length(b)), 2.f * a, 0, 2.f * b, 0,
                      light.intensity, Emitter::glowing_evenly},
                     emitters, leaves);
    }
}

void add_triangles(const Stage& stage, int32_t index, std::vector<Emitter>& emitters,
                   std::vector<LightNode>& leaves) {
    const StageInstance& instance = stage.instances[index];
    const StageMaterial& material = stage.materials.materials[instance.material];
    const StageMesh& mesh = stage.meshes.meshes[instance.mesh];
    if (emitters.size() + mesh.triangle_count > limits::emitters)
        throw Error(fmt::format("more than {} triangles glow", limits::emitters));
    const bool mapped = std::any_of(material.color_maps, material.color_maps + material.color_map_count,
                                    [](const ColorMap& map) { return map.slot == emission; });
    const int32_t source = mapped || material.has_glow_pattern || material.alpha_mode != AlphaMode::opaque
                               ? Emitter::from_the_material
                               : Emitter::glowing_evenly;
    const Mat4d placement = to_stage(instance);
    for (int32_t triangle = mesh.first_triangle; triangle < mesh.first_triangle + mesh.triangle_count;
         ++triangle) {
        const auto corner = [&](int i) {
            return Vec3f(transform_point(
                placement, stage.meshes.position(mesh, int32_t(stage.meshes.triangles[triangle][i]))));
        };
        const Vec3f a = corner(0), b = corner(instance.handedness < 0 ? 2 : 1),
                    c = corner(instance.handedness < 0 ? 1 : 2);
        const float slack = dot(abs(unit_or_zero(cross(b - a, c - a))), instance.slack);
        add_triangle({a, slack, b - a, material.double_sided ? 1.f : 0.f, c - a, 0, material.colors[emission],
                      source, index, triangle, instance.material},
                     emitters, leaves);
    }
}

// Interleaves the bits of x and y.
size_t morton(size_t x, size_t y) {
    size_t code = 0;
    for (int bit = 0; bit < 16; ++bit) code |= (x >> bit & 1) << 2 * bit | (y >> bit & 1) << (2 * bit + 1);
    return code;
}

double sky_row_sine(size_t row, int side) { return std::sin(std::numbers::pi * (double(row) + 0.5) / side); }

// Bounces find the dim parts of a sky well enough, so shadow rays go there less (Karlik et al. 2019, "MIS
// Compensation"). They keep a share, since the ground has no bounces, and in a room few get out.
void favour_bright_cells(std::span<float> cells, int side) {
    const double mean = std::accumulate(cells.begin(), cells.end(), 0.0) / double(cells.size());
    parallel_for(side, [&](size_t row) {
        const auto half_of_even = float(mean * std::numbers::pi / 4 * sky_row_sine(row, side));
        for (int column = 0; column < side; ++column) {
            float& weight = cells[morton(column, row)];
            weight = std::max(weight - half_of_even, 0.3f * weight);
        }
    });
}

// A cell's weight takes in every texel that filtering can bring into it, so that no light there is ever
// missed.
std::vector<float> weigh_sky(const StageEnvironment& environment, int depth) {
    const Level& level = *environment.levels;
    const int side = 1 << depth, width = int(level.width), height = int(level.height);
    const auto texels_under = [side](int cell, int size) {
        return std::pair(int(std::floor(double(cell) * size / side - 0.5)),
                         int(std::ceil(double(cell + 1) * size / side - 0.5)));
    };
    std::vector<float> sky(sky_level_start(depth) + 4);
    float* finest = &sky[sky_level_start(depth - 1)];
    parallel_for(side, [&](size_t row) {
        const auto [top, bottom] = texels_under(int(row), height);
        const double sine = sky_row_sine(row, side);
        for (int column = 0; column < side; ++column) {
            const auto [left, right] = texels_under(column, width);
            double sum = 0;
            for (int y = top; y <= bottom; ++y) {
                const Vec4f* texels =
                    environment.texels + size_t(std::clamp(y, 0, height - 1)) * level.row_length;
                for (int x = left; x <= right; ++x) sum += brightness(texels[x < 0 ? width - 1 : x]);
            }
            finest[morton(column, row)] = float(sine * sum / ((bottom - top + 1) * (right - left + 1)));
        }
    });
    favour_bright_cells({finest, size_t(side) * side}, side);
    const double total = std::accumulate(finest, finest + side * side, 0.0);
    if (total == 0) return {};
    for (float& weight : std::span(finest, size_t(side) * side)) weight = float(weight / total);
    for (int cell = sky_level_start(depth - 1) - 1; cell >= 0; --cell)
        sky[cell] = std::accumulate(&sky[4 * cell + 4], &sky[4 * cell + 8], 0.f);
    return sky;
}

// The fewest levels that raise the mean square of a sample by under 3%. A soft sky needs few, and the rest
// would only miss the cache.
int useful_depth(const std::vector<float>& sky, int depth) {
    const std::span finest(&sky[sky_level_start(depth - 1)], size_t{1} << 2 * depth);
    const auto mean_square = [&](int dropped) {
        const float* coarse = &sky[sky_level_start(depth - 1 - dropped)];
        double sum = 0;
        for (size_t cell = 0; cell < finest.size(); ++cell) {
            if (finest[cell] > 0) sum += finest[cell] * (finest[cell] / coarse[cell >> 2 * dropped]);
        }
        return sum * (1 << 2 * dropped);
    };
    int dropped = 0;
    while (depth - dropped > 3 && mean_square(dropped + 1) < 1.03) ++dropped;
    return depth - dropped;
}

}  // namespace

Emitters::Emitters(const Stage& stage) : emitter_offsets_(stage.instances.size() + 3) {
    std::vector<LightNode> leaves;
    for (const StageLight& light : stage.lights) {
        if (light.kind == LightKind::area) add_area_light(light, emitters_, leaves);
        if (light.kind == LightKind::sun) suns_.push_back(light);
    }
    area_count_ = int(emitters_.size());
    for (int32_t i = 0; i < int32_t(stage.instances.size()); ++i) {
        const StageInstance& instance = stage.instances[i];
        emitter_offsets_[i] = int32_t(emitters_.size()) - stage.meshes.meshes[instance.mesh].first_triangle;
        if (emits(stage.materials.materials[instance.material])) add_triangles(stage, i, emitters_, leaves);
    }
    for (int32_t i = 0; i < int32_t(stage.lights.size()); ++i) {
        const StageLight& light = stage.lights[i];
        if (light.kind == LightKind::sun || light.kind == LightKind::area) continue;
        leaves.push_back({light.position, 0, Vec3f(0), usable_power(brightness(light.intensity)),
                          ~int32_t(emitters_.size())});
        emitters_.push_back({.corner = light.position, .radiance = light.intensity, .source = i});
    }
    root_count_ = build_light_tree(std::move(leaves), emitters_, nodes_);

    if (const StageEnvironment environment = stage.environment.data(); environment.texels) {
        sky_depth_ = std::clamp(int(std::bit_width(unsigned(environment.levels->height) - 1)), 3, 10);
        sky_ = weigh_sky(environment, sky_depth_);
        if (!sky_.empty()) sky_depth_ = useful_depth(sky_, sky_depth_);
    }
}

LightData Emitters::data() const {
    return {emitters_.data(),
            nodes_.data(),
            int(nodes_.size()),
            root_count_,
            int(emitters_.size()),
            area_count_,
            emitter_offsets_.data(),
            sky_.empty() ? nullptr : sky_.data(),
            sky_depth_,
            suns_};
}

}  // namespace halation
