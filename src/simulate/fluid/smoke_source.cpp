#include "simulate/fluid/smoke_source.h"

#include <halation/transform.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/parallel.h"
#include "simulate/fluid/layout.h"

namespace halation::simulate::fluid {
namespace {

// From -1 to 1: three waves that never fall into step. A perfectly even source would rise as a smooth pillar.
float flicker(const Vec3f& place, float time) {
    return (std::sin(dot(place, Vec3f(1.0, 0.3, 0.7)) + time) +
            std::sin(dot(place, Vec3f(-0.8, 0.5, 1.1)) + 1.37f * time + 1) +
            std::sin(dot(place, Vec3f(0.4, -0.9, -1.3)) + 0.71f * time + 2)) /
           3;
}

}  // namespace

SmokeSource::SmokeSource(const World& world, const Matter& body, const Scale& scale)
    : world_(world), body_(body), settings_(std::get<body::Smoke>(body.body->kind)), scale_(scale) {
    if (const Surface surface = body.surface(); surface.has_bulk()) {
        sites_ = Region(world, body, scale).sites(0, {});
    } else {  // A sheet has a layer of one cell on its front.
        const auto& [a, b, c] = surface.triangles[0];
        const Vec3d front =
            cross(Vec3d(surface.points[b] - surface.points[a]), Vec3d(surface.points[c] - surface.points[a]));
        const Vec3d way =
            body.body->velocity != Vec3d(0) || front == Vec3d(0) ? emission_velocity(world, body) : front;
        sites_ = Spout(body, scale, normalize(way) * double(scale.cell)).emitted(0, 1, 0);
    }
    bounds_ = bounds_of(sites_);
    at_rest_ = cover(glm::mat4x3(1));
    const double width = width_of(body);
    flicker_size_ = float(width / scale.cell / 6);
    flicker_rate_ = std::sqrt(length(world.gravity) / width) + length(body.body->velocity) / width;
    for (const FluidGrid& grid :
         settings_.fluid.start ? std::span(settings_.fluid.start->grids) : std::span<const FluidGrid>()) {
        const bool is_whole =
            std::ranges::min(grid.size) > 0 && grid.channels == (grid.name == "velocity" ? 3 : 1) &&
            grid.values.size() == size_t(grid.size[0]) * grid.size[1] * grid.size[2] * grid.channels;
        const auto is_sane = [&](float value) {
            return std::isfinite(value) && (value >= 0 || grid.name != "density");
        };
        if (!is_whole || !std::ranges::all_of(grid.values, is_sane) ||
            !all(greaterThan(grid.bounds.size(), Vec3d(0))))
            body.refuse(
                fmt::format("the grid {:?} of its start has a wrong shape, bounds or value", grid.name));
        const Vec3d cells = grid.bounds.size() / double(scale.cell);
        check_memory(body, scale.cell, 160 * cells.x * cells.y * cells.z);
    }
}

bool SmokeSource::is_on(double share_of_tick) const {
    return emits(body_) && world_.time + share_of_tick * tick <= settings_.fluid.until.value_or(INFINITY);
}

Box3f SmokeSource::bounds(double share_of_tick, bool is_first) const {
    Box3d box;
    if (is_first && settings_.fluid.start) {
        for (const FluidGrid& grid : settings_.fluid.start->grids)
            box.add({scale_.to_grid(grid.bounds.min - world_.origin),
                     scale_.to_grid(grid.bounds.max - world_.origin)});
    } else if (is_first || is_on(share_of_tick)) {
        box = transform_box(Mat4d(motion_in_grid(world_, body_.node, scale_, share_of_tick)),
                            {bounds_.min, bounds_.max});
    }
    return {box.min, box.max};
}

std::vector<SmokeSource::Covered> SmokeSource::cover(const glm::mat4x3& motion) const {
    std::vector<Int3> cells;
    cells.reserve(sites_.size());
    for (const Vec3f& site : sites_) cells.emplace_back(floor(clamp(motion * Vec4f(site, 1), -4e5f, 4e5f)));
    std::ranges::sort(cells, {}, key_of);
    std::vector<Covered> covered;
    for (const Int3& cell : cells) {
        if (covered.empty() || covered.back().cell != cell) covered.push_back({cell, 0});
        covered.back().share = std::min(covered.back().share + 0.125f, 1.f);
    }
    return covered;
}

void SmokeSource::fill(const glm::mat4x3& motion, double time, SmokeGrid& smoke, Cells& density) const {
    const std::vector<Covered> moved = motion == glm::mat4x3(1) ? std::vector<Covered>() : cover(motion);
    const std::span<const Covered> covered = moved.empty() ? at_rest_ : moved;
    const Vec3f velocity = motion * Vec4f(body_.body->velocity / double(scale_.cell), 0);
    const Vec3f spin = motion * Vec4f(body_.body->spin, 0), pivot = motion * Vec4f(bounds_.center(), 1);
    parallel_ranges(covered.size(), 2048, [&](size_t begin, size_t end) {
        for (const auto& [cell, share] : covered.subspan(begin, end - begin)) {
            const size_t at = smoke.grid.locate(cell);
            const Vec3f middle = Vec3f(cell) + 0.5f;
            if (at < cells_in_block ||
                (!moved.empty() && world_.obstacles.distance(scale_.to_space(middle), 0) < 0))
                continue;
            const float strength = 1 + (emits(body_) ? 0.5f : 0) * flicker((middle - pivot) / flicker_size_,
                                                                           float(time * flicker_rate_));
            density[at] = std::max(density[at], share);
            if (const float heat = share * strength * float(settings_.temperature);
                std::abs(heat) > std::abs(smoke.heat[at]) || share == 1)
                smoke.heat[at] = heat;
            if (velocity == Vec3f(0) && spin == Vec3f(0)) continue;
            const Vec3f wanted = velocity * (0.8f + 0.2f * strength) + cross(spin, middle - pivot);
            for (int axis = 0; axis < 3; ++axis)
                smoke.velocity[axis][at] = glm::mix(smoke.velocity[axis][at], wanted[axis], share);
        }
    });
}

// Each sample takes the nearest of the given grid's.
void SmokeSource::resume(const FluidGrid& from, Cells& field, int channel, float unit,
                         const BlockGrid& grid) const {
    const Int3 size(from.size[0], from.size[1], from.size[2]);
    const auto value_at = [&](const Vec3f& point) -> std::optional<float> {
        const Vec3d share =
            (world_.origin + Vec3d(scale_.to_space(point)) - from.bounds.min) / from.bounds.size();
        if (any(lessThan(share, Vec3d(0))) || any(greaterThanEqual(share, Vec3d(1)))) return std::nullopt;
        const Int3 cell = min(Int3(share * Vec3d(size)), size - 1);
        return from.values[((size_t(cell.z) * size.y + cell.y) * size.x + cell.x) * from.channels + channel] *
               unit;
    };
    grid.for_each([&](uint32_t block) {
        for (int i = 0; i < cells_in_block; ++i) {
            const Vec3f middle = Vec3f(grid.place(block) * block_side + cell_of(i)) + 0.5f;
            const std::optional<float> own = value_at(middle);
            if (!own) continue;
            const float behind =
                from.channels == 3 ? value_at(middle - glm::mat3(1)[channel]).value_or(*own) : *own;
            field.block(block)[i] = (*own + behind) / 2;
        }
    });
}

void SmokeSource::begin(SmokeGrid& smoke, Cells& density) const {
    if (!settings_.fluid.start) return fill(glm::mat4x3(1), 0, smoke, density);
    for (const FluidGrid& grid : settings_.fluid.start->grids) {
        if (grid.name == "density") resume(grid, density, 0, 1, smoke.grid);
        if (grid.name == "temperature") resume(grid, smoke.heat, 0, 1, smoke.grid);
        for (int axis = 0; axis < 3 && grid.name == "velocity"; ++axis)
            resume(grid, smoke.velocity[axis], axis, 1 / scale_.cell, smoke.grid);
    }
}

void SmokeSource::emit(double share_of_tick, SmokeGrid& smoke, Cells& density) const {
    if (is_on(share_of_tick))
        fill(motion_in_grid(world_, body_.node, scale_, share_of_tick), world_.time + share_of_tick * tick,
             smoke, density);
}

}  // namespace halation::simulate::fluid
