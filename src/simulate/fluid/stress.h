#pragma once

// How jelly, snow and sand resist a strain, for kernels. All three are the same in every direction, so of the
// elastic deformation F they need only F F^T. That less I is kept, since floats then hold small strains well.
#include "simulate/fluid/continuum.h"
#include "simulate/fluid/site.h"

namespace halation::HALATION_TARGET {

using simulate::fluid::Substance;

struct Symmetric {
    Float3 diagonal;
    Float3 beside;  // xy, yz and zx.

    [[nodiscard]] HALATION_INLINE Float3 column(int axis) const {
        return axis == 0   ? Float3{diagonal.x, beside.x, beside.z}
               : axis == 1 ? Float3{beside.x, diagonal.y, beside.y}
                           : Float3{beside.z, beside.y, diagonal.z};
    }
    // Adds a b^T, whose other half a later call must make symmetric.
    HALATION_INLINE void add_product(Float3 a, Float3 b) {
        diagonal += a * b, beside += a * Float3{b.y, b.z, b.x};
    }
};

// After F becomes (I + G) F: with B = I + strain, that is strain + G B + (G B)^T + G B G^T.
HALATION_INLINE Symmetric deformed(Symmetric strain, const Float3 (&columns_of_g)[3]) {
    Symmetric b = strain;
    b.diagonal += splat(1.f);
    Float3 gb[3];
    each_axis([&](int axis) {
        const Float3 column = b.column(axis);
        gb[axis] = columns_of_g[0] * column.x + columns_of_g[1] * column.y + columns_of_g[2] * column.z;
        strain.add_product(gb[axis], columns_of_g[axis]);
    });
    strain.diagonal += Float3{gb[0].x, gb[1].y, gb[2].z} * 2.f;
    strain.beside += Float3{gb[0].y + gb[1].x, gb[1].z + gb[2].y, gb[2].x + gb[0].z};
    return strain;
}

// A symmetric matrix's eigenvectors and eigenvalues, by Jacobi's rotations. Each sweep squares the error.
struct PrincipalAxes {
    Float3 axes[3]{{1.f, 0.f, 0.f}, {0.f, 1.f, 0.f}, {0.f, 0.f, 1.f}};
    Float3 values;

    HALATION_INLINE explicit PrincipalAxes(Symmetric matrix) {
        auto &d = matrix.diagonal, &b = matrix.beside;
        for (int sweep = 0; sweep < 3; ++sweep) {
            rotate(d.x, d.y, b.x, b.z, b.y, axes[0], axes[1]);
            rotate(d.y, d.z, b.y, b.x, b.z, axes[1], axes[2]);
            rotate(d.z, d.x, b.z, b.y, b.x, axes[2], axes[0]);
        }
        values = d;
    }

    // The matrix with these axes and other values.
    [[nodiscard]] HALATION_INLINE Symmetric with(Float3 others) const {
        Symmetric matrix{splat(0.f), splat(0.f)};
        matrix.add_product(axes[0] * others.x, axes[0]), matrix.add_product(axes[1] * others.y, axes[1]);
        matrix.add_product(axes[2] * others.z, axes[2]);
        return matrix;
    }

private:
    // Makes the entry pq zero. r is the third axis.
    HALATION_INLINE static void rotate(Float& pp, Float& qq, Float& pq, Float& rp, Float& rq, Float3& p,
                                       Float3& q) {
        const Float half = (qq - pp) * 0.5f, squares = square(half) + square(pq) + 1e-30f;
        const Float root = squares * rsqrt(squares), leg = half + select(half < 0.f, -root, root);
        const Float scale = rsqrt(square(leg) + square(pq)), cosine = abs(leg) * scale;
        const Float sine = select(half < 0.f, -pq, pq) * scale, shift = leg - 2.f * half;
        pp -= shift, qq += shift, pq = 0.f;
        const auto turn = [&](auto& a, auto& b) {
            const auto first = a * cosine - b * sine;
            b = a * sine + b * cosine, a = first;
        };
        turn(rp, rq), turn(p, q);
    }
};

// ln(1 + x) and its inverse. Unlike log_base2, they keep their precision near 0, so a strain can go through
// both in every step. They are within 1e-3 from a third to three times a length's square.
HALATION_INLINE Float log_one_plus(Float x) {
    const Float t = x / (2.f + x), t2 = square(t);
    return t * (2.f + t2 * (2 / 3.f + t2 * (2 / 5.f + t2 * (2 / 7.f))));
}
HALATION_INLINE Float exp_less_one(Float x) {
    const Float x2 = square(x), odd = x * (60.f + x2);  // Padé's approximant of order 3.
    return 2.f * odd / (120.f + 12.f * x2 - odd);
}

// Each returns Kirchhoff's stress over the density, and leaves the strain as it is after any yielding.

// Neo-Hookean.
HALATION_INLINE Symmetric jelly_stress(const Substance& jelly, const Symmetric& strain) {
    const auto& [d, b] = strain;
    const Float3 minors = d * Float3{d.y, d.z, d.x} - b * b;
    const Float swelling = d.x + d.y + d.z + minors.x + minors.y + minors.z +  // det(I + strain) - 1.
                           minors.x * d.z + b.y * (2.f * b.x * b.z - d.x * b.y) - d.y * square(b.z);
    const Float log_volume = select(abs(swelling) < 0.5f, log_one_plus(swelling),
                                    log_base2(max(1.f + swelling, 1e-6f)) * 0.6931472f);
    return {d * jelly.mu + splat(log_volume * (jelly.lambda / 2)), b * jelly.mu};
}

// Hencky's strains are the logarithms of the stretches. Snow and sand are linear in them.
HALATION_INLINE Float3 hencky_strains(const PrincipalAxes& principal) {
    return each(principal.values, [](Float value) { return log_one_plus(max(value, -0.9f)) * 0.5f; });
}
HALATION_INLINE Symmetric hencky_stress(const Substance& substance, const PrincipalAxes& principal,
                                        Float3 strains, Float stiffening, Symmetric& strain) {
    strain = principal.with(each(strains * 2.f, exp_less_one));
    return principal.with((strains * (2 * substance.mu) + splat(3 * substance.lambda * average(strains))) *
                          stiffening);
}

// It yields when it is stretched or squeezed too far, and hardens as it is packed (Stomakhin, Schroeder,
// Chai, Teran and Selle 2013, "A Material Point Method for Snow Simulation").
HALATION_INLINE Symmetric snow_stress(const Substance& snow, Symmetric& strain, Float& plastic,
                                      Float& stiffening) {
    const PrincipalAxes principal(strain);
    const Float3 trial = hencky_strains(principal);
    const Float3 strains = each(trial, [&](Float one) { return clamp(one, snow.shortest, snow.longest); });
    plastic = clamp(plastic + 3.f * average(trial - strains), -1.f, 1.f);
    constexpr float hardest = simulate::fluid::hardest_snow;
    stiffening =
        hardest * power_of_two(exp_less_one(plastic) * (-1.442695f * snow.hardening) - log2f(hardest));
    return hencky_stress(snow, principal, strains, stiffening, strain);
}

// It bears no tension, and shear only up to its pressure times its friction (Klár and others 2016,
// "Drucker-Prager Elastoplasticity for Sand Animation"). The cone is fitted to simple shear, as on a heap's
// slope. Sand that has been pulled apart bears nothing until it has closed up again (Tampubolon and others
// 2017, "Multi-species Simulation of Porous Sand and Water Mixtures").
HALATION_INLINE Symmetric sand_stress(const Substance& sand, Symmetric& strain, Float& plastic) {
    const PrincipalAxes principal(strain);
    const Float3 trial = hencky_strains(principal), shear = trial - splat(average(trial));
    const Float swelling = 3.f * average(trial) + plastic, squeeze = max(-swelling, 0.f);
    plastic = clamp(swelling, 0.f, 4.f);
    const float most = 1.4142136f * sand.friction * (sand.lambda + 2 * sand.mu / 3) / (2 * sand.mu);
    const Float kept = min(most * squeeze * rsqrt(max(dot(shear, shear), 1e-30f)), 1.f);
    return hencky_stress(sand, principal, shear * kept - splat(squeeze * (1 / 3.f)), 1.f, strain);
}

}  // namespace halation::HALATION_TARGET
