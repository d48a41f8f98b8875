// bench_pressure SIDE finds the pressure in a tank of SIDE cells a side, with a wavy surface and a sunken
// ball. It prints the liquid's cells, the iterations, the seconds, and the share of the divergence that is
// left.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <iostream>
#include <string>

#include "simulate/fluid/flow.h"

namespace {

using namespace halation;
using namespace simulate::fluid;

// Lengths here are shares of the tank's side.
float above_surface(const Vec3f& p) { return p.y - 0.8f - 0.08f * std::sin(7 * p.x) * std::cos(5 * p.z); }
float outside_ball(const Vec3f& p) { return length(p - Vec3f(0.45, 0.35, 0.55)) - 0.2f; }

// Waves as long as the tank, and noise from one cell to the next.
float first_velocity(const Vec3f& p, const Int3& cell, int axis) {
    const uint64_t hash = (key_of(cell) * 3 + axis) * 0x9e3779b97f4a7c15;
    const auto noise = float((hash ^ hash >> 32) * 0x9e3779b97f4a7c15 >> 40) / (1 << 24);
    return std::sin(9 * p[axis] + 4 * p[(axis + 1) % 3]) + 0.2f * noise - float(axis == 1);
}

void fill_tank(Flow& flow, int side) {
    std::vector<Int3> places;
    add_places(Int3(0), Int3(side - 1), places);
    flow.grid.assign(std::move(places));
    flow.distance.fill(flow.grid, 1);
    for (Vectors* field : {&flow.velocity, &flow.solids.open, &flow.solids.drift}) {
        for (Cells& component : *field) component.fill(flow.grid, 0);  // So the void is a wall.
    }
    const auto cells = float(side);
    flow.grid.for_each([&](uint32_t block) {
        for (int i = 0; i < cells_in_block; ++i) {
            const Int3 cell = flow.grid.place(block) * block_side + cell_of(i);
            const Vec3f middle = Vec3f(cell) + 0.5f;
            flow.distance.block(block)[i] = std::clamp(above_surface(middle / cells) * cells, -1.f, 1.f);
            for (int axis = 0; axis < 3; ++axis) {
                const Vec3f face = (middle - glm::mat3(0.5f)[axis]) / cells;
                flow.solids.open[axis].block(block)[i] =
                    cell[axis] == 0 ? 0 : std::clamp(0.5f + outside_ball(face) * cells, 0.f, 1.f);
                flow.velocity[axis].block(block)[i] = first_velocity(face, cell, axis);
            }
        }
    });
}

struct Divergence {
    size_t cells = 0;
    double squares = 0;
};

Divergence divergence_of(const Flow& flow) {
    Divergence total;
    for (uint32_t block = 1; block < flow.grid.size(); ++block) {
        for (int i = 0; i < cells_in_block; ++i) {
            if (flow.distance.block(block)[i] >= 0) continue;
            double outflow = 0, openings = 0;
            for (int face = 0; face < 6; ++face) {
                const int axis = face / 2, is_high = face % 2;
                const size_t at = flow.grid.locate(block, cell_of(i) + Int3(glm::mat3(1)[axis]) * is_high);
                const double open = flow.solids.open[axis][at];
                outflow += (2 * is_high - 1) * open * flow.velocity[axis][at], openings += open;
            }
            total.cells += size_t(openings > 0), total.squares += outflow * outflow;
        }
    }
    return total;
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 2) return 2;
    Flow flow;
    fill_tank(flow, std::stoi(argv[1]));
    flow_kernels().project(flow);  // Its memory is kept from step to step.
    fill_tank(flow, std::stoi(argv[1]));
    const Divergence before = divergence_of(flow);
    const auto start = std::chrono::steady_clock::now();
    const int iterations = flow_kernels().project(flow);
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    std::cout << before.cells << ' ' << iterations << ' ' << time.count() << ' '
              << std::sqrt(divergence_of(flow).squares / before.squares) << '\n';
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
