#pragma once

// The values of a measured BRDF, and directions in proportion to them, by Dupuy and Jakob 2018, "An Adaptive
// Parameterization for Efficient Material Acquisition and Rendering". A half vector is a point of the unit
// square: x is the square root of its tilt in right angles, and y its azimuth in turns from -X.
#include "core/sampling.h"
#include "stage/warp.h"

namespace halation::HALATION_TARGET {

HALATION_INLINE Float sine_from_z(Float3 v) { return sqrt(square(v.x) + square(v.y)); }

HALATION_INLINE Float2 point_of_direction(Float3 v) {
    return {sqrt(max(4.f * atan2_turns(sine_from_z(v), v.z), 0.f)), 0.5f + atan2_turns(v.y, v.x)};
}

HALATION_INLINE Float3 direction_of_point(Float2 point) {
    const Float tilt = 0.25f * square(point.x), sine = -sin_turns(tilt);
    return normalize({sine * cos_turns(point.y), sine * sin_turns(point.y), cos_turns(tilt)});
}

// Steradians of directions for each unit of the square's area.
HALATION_INLINE Float solid_angle_at(Float2 point, Float3 direction) {
    return (2 * pi * pi) * point.x * sine_from_z(direction);
}

HALATION_INLINE Float plane_at(const StagePlane& plane, Float2 point) {
    const Between across = Between::evenly(point.x, plane.width),
                  down = Between::evenly(point.y, plane.height);
    const Gather gather(down.node * plane.width + across.node);
    const Float4 values = mix(gather(plane.values), gather(plane.values + plane.width), down.fraction);
    return mix(values.x, values.y, across.fraction);
}

// A surface's axes, turned or mirrored so that the eye is on the side that the table covers. If it is
// isotropic, that is over +X.
HALATION_INLINE Axes table_axes(const StageMeasured& measured, Axes axes, Float3 to_eye) {
    const Float x = dot(axes.x, to_eye), y = dot(axes.y, to_eye);
    if (measured.phi_count == 1) {
        const Float length2 = square(x) + square(y);
        return {axes.z, select(length2 > 1e-20f, (axes.x * x + axes.y * y) * rsqrt(length2), axes.x)};
    }
    if (measured.symmetry == 1) return axes;
    axes.x = select((measured.symmetry == 4 ? x : y) > 0.f, -axes.x, axes.x);
    axes.y = select(y > 0.f, -axes.y, axes.y);
    return axes;
}

// Light that a table sends to the eye.
struct TableReading {
    Float3 value;      // The BRDF times the light's cosine. A colour outside the gamut has negative parts.
    Float2 place;      // In the square that `facets` warps.
    Float facets_pdf;  // Over solid angle, if samples were even in that square.
    Float per_color;   // What RGL's colour was multiplied by.
};

// A table as one eye sees it. All directions are along table_axes.
class MeasuredView {
public:
    HALATION_INLINE MeasuredView(const StageMeasured& measured, Float3 to_eye)
        : measured_(measured), to_eye_{to_eye.x, to_eye.y, max(to_eye.z, 1e-4f)} {
        // Rounding must not take a view at -1/2 turn round to the other end.
        if (measured.symmetry > 1) to_eye_.y = min(to_eye_.y, -1e-30f);
        eye_point_ = point_of_direction(to_eye_);
        views_ = {measured,
                  Between::among(0.25f * square(eye_point_.x), measured.thetas, measured.theta_count),
                  Between::among(eye_point_.y - 0.5f, measured.phis, measured.phi_count)};
    }

    // The light that a place in the square stands for. It may be below the surface.
    [[nodiscard]] HALATION_INLINE Float3 light_at(Float2 place) const {
        const Float3 half = direction_of_point(Warp(measured_.facets, views_)(place));
        return half * (2.f * dot(half, to_eye_)) - to_eye_;
    }

    [[nodiscard]] HALATION_INLINE Float3 sample(Float2 u) const {
        return light_at(Warp(measured_.focus, views_)(u));
    }

    [[nodiscard]] HALATION_INLINE TableReading read(Float3 to_light) const {
        const Float3 half = normalize(to_eye_ + to_light);
        const Float2 point = point_of_direction(half);
        const auto [place, density] = Warp(measured_.facets, views_).undo(point);
        const Float per_color =
            measured_.ndf.values
                ? plane_at(measured_.ndf, point) / max(4.f * plane_at(measured_.sigma, eye_point_), 1e-6f)
                : Float(1.f);
        const Float3 color =
            measured_.is_merl ? merl_cell(half, point.x, to_light) * to_light.z : rgl_color(place);
        const Mask above = to_light.z > 0.f;
        // A reflection spreads the half vectors over 4 cos times their solid angle.
        const Float spread = max(4.f * dot(half, to_eye_) * solid_angle_at(point, half), 1e-12f);
        return {each(color, [&](Float part) { return select(above, part * per_color, Float(0.f)); }), place,
                select(above, density / spread, Float(0.f)), per_color};
    }

    // Of sample().
    [[nodiscard]] HALATION_INLINE Float pdf(const TableReading& reading) const {
        return reading.facets_pdf * Warp(measured_.focus, views_).undo(reading.place).density;
    }

private:
    [[nodiscard]] HALATION_INLINE Float3 rgl_color(Float2 place) const {
        const int width = measured_.width;
        const Between across = Between::evenly(place.x, width),
                      down = Between::evenly(place.y, measured_.height);
        const Int word = (down.node * width + across.node) << 2;
        const auto corner = [&](int offset) {
            return xyz(views_(&measured_.colors[offset].x, 4 * width * measured_.height, word));
        };
        return mix(mix(corner(0), corner(1), across.fraction),
                   mix(corner(width), corner(width + 1), across.fraction), down.fraction);
    }

    // In the angles of Rusinkiewicz 1998, "A New Change of Variables for Efficient BRDF Representation".
    // Swapping the eye and the light turns phi_d by half a turn, so only half is stored.
    [[nodiscard]] HALATION_INLINE Float3 merl_cell(Float3 half, Float root_of_tilt, Float3 to_light) const {
        const Float3 sum = to_light + to_eye_, apart = to_light - to_eye_;
        const Float theta_d = 4.f * atan2_turns(sqrt(dot(apart, apart)), sqrt(dot(sum, sum))),
                    phi_d = 2.f * atan2_turns(half.x * apart.y - half.y * apart.x, -apart.z);
        const auto cell = [](Float share, int count) {
            return to_index(clamp(floor(share * float(count)), 0.f, float(count - 1)));
        };
        const Int row =
            cell(root_of_tilt, measured_.layers) * measured_.height + cell(theta_d, measured_.height);
        const Gather gather((row * measured_.width + cell(phi_d - floor(phi_d), measured_.width)) << 2);
        return each(xyz(gather(&measured_.colors->x)), [](Float part) { return max(part, 0.f); });
    }

    const StageMeasured& measured_;
    Float3 to_eye_;
    Float2 eye_point_;
    ViewBlend views_;
};

}  // namespace halation::HALATION_TARGET
