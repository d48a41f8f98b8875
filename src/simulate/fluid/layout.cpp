#include "simulate/fluid/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/machine.h"
#include "scene/bodies.h"

namespace halation::simulate::fluid {
namespace {

constexpr int most_substeps = 10'000;

double volume_of(const Box3d& box) {
    const Vec3d size = max(box.size(), 0.0);
    return size.x * size.y * size.z;
}

// The nearest of those that divide round lengths, so that walls and floors tend to lie between cells.
double round_cell(double cell) {
    constexpr double leading[]{1, 1.25, 2, 2.5, 4, 5, 6.25, 10};
    const double decade = std::pow(10, std::floor(std::log10(cell)));
    return decade *
           std::ranges::min(leading, {}, [&](double one) { return std::abs(std::log(one * decade / cell)); });
}

Box3d within_walls(const World& world, const Box3d& box) {
    const std::optional<Box3d>& walls = world.obstacles.walls;
    return walls ? Box3d{max(box.min, walls->min), min(box.max, walls->max)} : box;
}

// Of its highest corner.
double height_of(const World& world, const Box3d& box) {
    const Vec3d up = world.gravity == Vec3d(0) ? Vec3d(0) : -normalize(world.gravity);
    return farthest_along(box, up);
}

void check_settings(const Matter& body) {
    const body::Fluid& fluid = fluid_of(body);
    body.check_positive("cell", fluid.cell);
    body.check_range("substeps", fluid.substeps, 1, most_substeps);
    if (fluid.until && !emits(body)) body.refuse("until needs emit = true");
    if (!body.body->pins.empty()) body.refuse("a fluid cannot be pinned");
    if (body.body->bounce > 0) body.refuse("a fluid has no bounce");
    if (body.body->mass && emits(body)) body.refuse("what emits has a density, and no mass");
}

}  // namespace

const body::Fluid& fluid_of(const Matter& body) {
    return std::visit(
        [](const auto& kind) -> const body::Fluid& {
            if constexpr (requires { kind.fluid; }) return kind.fluid;
            throw std::logic_error("the body is no fluid");
        },
        body.body->kind);
}

bool emits(const Matter& body) {
    return fluid_of(body).emit.value_or(std::holds_alternative<body::Smoke>(body.body->kind));
}

Box3d first_bounds(const World& world, const Matter& body) {
    Box3d box;
    if (const auto& start = fluid_of(body).start) {
        for (const Vec3d& point : start->points) box.add(point - world.origin);
        for (const FluidGrid& grid : start->grids)
            box.add({grid.bounds.min - world.origin, grid.bounds.max - world.origin});
    }
    if (box.empty() || emits(body)) box.add(body.bounds());
    return box;
}

double falling_speed(const World& world, const Matter& body) {
    const double drop = std::max(height_of(world, first_bounds(world, body)) - lowest_level(world), 0.0);
    return std::sqrt(2 * length(world.gravity) * drop + dot(body.body->velocity, body.body->velocity));
}

double width_of(const Matter& body) {
    const Surface surface = body.surface();
    if (!(surface.area() > 0)) body.refuse("it has no faces");
    return std::sqrt(surface.area() / (surface.has_bulk() ? 6 : 1));
}

Vec3d emission_velocity(const World& world, const Matter& body) {
    if (body.body->velocity != Vec3d(0)) return body.body->velocity;
    if (world.gravity == Vec3d(0)) body.refuse("without gravity, it needs a velocity to emit at");
    return world.gravity * std::sqrt(width_of(body) / length(world.gravity));
}

double lowest_level(const World& world) {
    const auto bottom = [&](const Box3d& box) { return -height_of(world, {-box.max, -box.min}); };
    if (world.obstacles.walls) return bottom(*world.obstacles.walls);
    double lowest = INFINITY;
    for (const std::vector<Matter>* list : {&world.bodies, &world.scenery}) {
        for (const Matter& matter : *list) {
            const bool flows = matter.body != nullptr && is_fluid(*matter.body);
            lowest = std::min(lowest, bottom(flows ? first_bounds(world, matter) : matter.bounds()));
        }
    }
    return lowest;
}

Demand demand_of_particles(const World& world, std::span<const Matter* const> bodies, double usual_cells,
                           double bytes_in_cell) {
    double volume = 0, thinnest = INFINITY, fastest = 0;
    for (const Matter* body : bodies) {
        const body::Fluid& fluid = fluid_of(*body);
        fastest = std::max(fastest, falling_speed(world, *body));
        if (fluid.start) {
            if (!fluid.cell)
                body->refuse("to start from particles, it needs the cell that they were made with");
            volume += double(fluid.start->points.size()) * std::pow(*fluid.cell / 2, 3);
            if (!emits(*body)) continue;
        }
        const double width = width_of(*body);
        if (emits(*body)) {
            const double seconds = std::min(fluid_of(*body).until.value_or(usual_duration), usual_duration);
            volume += width * width * length(emission_velocity(world, *body)) * seconds;
            thinnest = std::min(thinnest, width);
        } else if (const Surface surface = body->surface(); surface.has_bulk()) {
            const Vec3d size = body->bounds().size();
            volume += std::min(std::abs(surface.volume()), volume_of(within_walls(world, body->bounds())));
            thinnest = std::min({thinnest, size.x, size.y, size.z});
        } else {
            body->refuse("its shape has no volume to fill; give it a solid one, or emit = true");
        }
    }
    if (world.obstacles.walls) volume = std::min(volume, volume_of(*world.obstacles.walls));
    // What crosses many cells in a tick needs many substeps, and so gets fewer cells.
    const double even =
        std::max(std::cbrt(volume / usual_cells), std::pow(volume / usual_cells * fastest * tick / 3, 0.25));
    return {volume > 0 ? std::clamp(thinnest / 2.5, even / 2, even) : thinnest, volume, bytes_in_cell};
}

void check_memory(const Matter& body, double cell, double bytes) {
    const auto memory = double(machine_memory());
    if (bytes <= memory) return;
    body.refuse(
        fmt::format("a cell of {:g} m needs about {:.3g} GB of memory, and there are {:.3g}; raise cell to "
                    "{:.2g} or more",
                    cell, bytes / 1e9, memory / 1e9, 1.1 * cell * std::cbrt(bytes / memory)));
}

Scale scale_for(const World& world, std::span<const Matter* const> bodies, const Demand& demand) {
    const Matter* finest = bodies[0];
    Box3d bounds;
    for (const Matter* body : bodies) {
        check_settings(*body);
        if (fluid_of(*body).cell.value_or(INFINITY) < fluid_of(*finest).cell.value_or(INFINITY))
            finest = body;
        const Box3d box = within_walls(world, first_bounds(world, *body));
        if (any(lessThan(box.max, box.min))) body->refuse("it starts outside the walls");
        bounds.add(box);
    }
    const double cell = fluid_of(*finest).cell.value_or(round_cell(demand.usual_cell));
    constexpr double bytes_to_fill = 24;  // For each cell of a shape's box.
    double bytes = demand.volume * demand.bytes_in_cell;
    for (const Matter* body : bodies) {
        if (!fluid_of(*body).start)
            bytes = std::max(bytes, volume_of(within_walls(world, body->bounds())) * bytes_to_fill);
    }
    check_memory(*finest, cell, bytes / std::pow(cell, 3));
    if (length(bounds.size()) > farthest_cell * cell)
        finest->refuse(
            fmt::format("the fluid spans more than {} cells, which is the limit; raise cell", farthest_cell));
    const Vec3d corner = world.obstacles.walls ? world.obstacles.walls->min : -world.origin;
    const double block = block_side * cell;
    return {corner + floor((bounds.min - corner) / block + 1e-6) * block, float(cell)};
}

void divide_tick(World& world, std::span<const Matter* const> bodies, const std::function<double()>& pace,
                 const std::function<void(double, double)>& advance) {
    std::optional<int> asked;
    for (const Matter* body : bodies) asked = std::max(asked, fluid_of(*body).substeps);
    double done = 0;
    for (int taken = 0;; ++taken) {
        const double needed = std::ceil(pace() * tick * (1 - done));
        if (!std::isfinite(needed)) return;
        const double left = asked ? *asked - taken : std::max(needed, 1.0);
        if (taken + left > most_substeps) {
            bodies[0]->refuse(
                fmt::format("at {:.3f} s it needs more than {} substeps in a tick; raise cell, or make it "
                            "slower or softer",
                            world.time, most_substeps));
        }
        world.obstacles.seek(done);
        advance(done, (1 - done) / left);
        if (left == 1) return;
        done += (1 - done) / left;
    }
}

}  // namespace halation::simulate::fluid
