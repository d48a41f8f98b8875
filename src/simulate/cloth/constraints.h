#pragma once

#include <array>
#include <cstdint>

namespace halation::simulate::cloth {

inline constexpr int batch_size = 16;

template <int point_count, int value_count>
struct Constraint {
    std::array<uint32_t, point_count> points;
    std::array<float, value_count> values;

    // Spare lanes repeat the last constraint, so they read and write what it does.
    struct alignas(32) Batch {
        int32_t words[point_count][batch_size];  // Four times each point's number, as Gather wants it.
        std::array<float[batch_size], value_count> values;
        int count = 0;

        void add(const Constraint& constraint) { set(count++, constraint); }
        void pad(const Constraint& last) {
            for (int lane = count; lane < batch_size; ++lane) set(lane, last);
        }
        void set(int lane, const Constraint& constraint) {
            for (int i = 0; i < point_count; ++i) words[i][lane] = int32_t(4 * constraint.points[i]);
            for (int i = 0; i < value_count; ++i) values[i][lane] = constraint.values[i];
        }
        [[nodiscard]] uint32_t point(int corner, int lane) const { return words[corner][lane] / 4; }
    };
};

// Each kind has the names of its values beside it. A compliance is the inverse of a stiffness.

// Two points that keep their distance. `span` goes from the first one's base to the second's.
namespace stick {
enum : uint8_t { length, compliance, pushed_compliance, span, size = span + 3 };
}
using Stick = Constraint<2, stick::size>;

// An edge's ends and the far corners of its two triangles, which keep their angle.
namespace hinge {
enum : uint8_t { turns, compliance, size };
}
using Hinge = Constraint<4, hinge::size>;

// Three points in a row, which tend to a straight line.
namespace joint {
enum : uint8_t { per_first_length, per_second_length, compliance, size };
}
using Joint = Constraint<3, joint::size>;

// A point in the air, and then its facet. `resistance` times its speed squared is its deceleration.
namespace sail {
enum : uint8_t { resistance, drag, gusts, gusts_per_metre, size };
}
using Sail = Constraint<4, sail::size>;

// A point that stays in front of a moving plane. It has `room` to go towards it from its base.
namespace plane {
enum : uint8_t { room, friction, normal, velocity = normal + 3, size = velocity + 3 };
}
using Plane = Constraint<1, plane::size>;

// A point and a triangle, or two edges, that stay apart. The weighted sum of the points goes from one's
// nearest place to the other's. `approach` is how far they are set to close in this stride.
namespace contact {
enum : uint8_t { room, approach, parting_speed, friction, normal, weights = normal + 3, size = weights + 4 };
}
using Contact = Constraint<4, contact::size>;

}  // namespace halation::simulate::cloth
