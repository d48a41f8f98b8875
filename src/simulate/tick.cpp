#include "simulate/tick.h"

#include <halation/transform.h>

namespace halation::simulate {

Mat4d motion_between(const Mat4d& from, const Mat4d& to, const Vec3d& pivot, double share) {
    if (share <= 0 || from == to) return from;
    if (share >= 1) return to;
    return translation(mix(transform_point(from, pivot), transform_point(to, pivot), share)) *
           rotation(slerp(quaternion(from), quaternion(to), share)) * translation(-pivot);
}

}  // namespace halation::simulate
