#include "simulate/cloth/pins.h"

#include <halation/transform.h>

#include <fmt/format.h>

#include <utility>

namespace halation::simulate::cloth {

void Pins::add(const Piece& piece, Points& points) {
    for (const auto& [point, node] : piece.fabric.held) {
        Pinned& pin = pins_.emplace_back(Pinned{{piece.first + point, node}, piece.fabric.spacing});
        const std::optional<uint32_t> body = world_.body_of_node[node];
        if (!body || &world_.bodies[*body] == piece.matter) {
            points.now[pin.held.point].w = 0;
            continue;
        }
        const Matter& holder = world_.bodies[*body];
        const auto load = std::ranges::find(world_.obstacles.all, &holder,
                                            [](const Obstacle& each) { return &each.matter; });
        if (load == world_.obstacles.all.end())
            piece.matter->refuse(fmt::format("it cannot be pinned to {:?}, which is not rigid", holder.name));
        pin.load = load - world_.obstacles.all.begin();
    }
}

float Pins::follow(const Stride& stride, Points& points, Braces& braces) const {
    float jolt = 0;
    std::optional<uint32_t> node;
    Mat4d from(1), to(1);
    for (const auto& [held, spacing, load] : pins_) {
        if (std::exchange(node, held.node) != held.node)
            from = world_.motion_of(held.node, stride.from), to = world_.motion_of(held.node, stride.to);
        const uint32_t i = held.point;
        const Vec3d rest(points.rest[i]), base(points.base[i]), end = transform_point(to, rest);
        if (!load) {
            const Vec4f velocity((end - base - Vec3d(points.now[i])) / double(stride.seconds), 0);
            jolt = std::max(jolt, distance(std::exchange(points.velocity[i], velocity), velocity) / spacing);
            continue;
        }
        const Vec3d start = transform_point(from, rest), velocity = (end - start) / double(stride.seconds);
        for (int axis = 0; axis < 3; ++axis)
            braces.add({{i, i, i},
                        {1, 0, 0},
                        glm::mat3(1)[axis],
                        velocity,
                        float((base - start)[axis]),
                        0,
                        *load,
                        base,
                        true});
    }
    return jolt;
}

}  // namespace halation::simulate::cloth
