#pragma once

// A hair is a cylinder of tinted glass: light reflects off it (R), crosses it (TT), or reflects inside once
// (TRT) or more often (Marschner et al. 2003, "Light Scattering from Human Hair Fibers"). Each lobe is a
// share of the light, times a distribution along the fibre (d'Eon et al. 2011, "An Energy-Conserving Hair
// Reflectance Model"), times one around it that depends on where the ray hit (Chiang et al. 2016).
//
// Fur has a core, the medulla, which scatters some of each crossing into two more lobes (Yan et al. 2015 and
// 2017, "An Efficient and Practical Near and Far Field Fur Reflectance Model"). They tabulate those lobes'
// shapes; here they are wide lobes of the same kind as the others. Without absorption the shares sum to 1.
#include "core/sampling.h"
#include "shade/lobes.h"
#include "stage/fresnel.h"
#include "stage/strand_data.h"

namespace halation::HALATION_TARGET {

// Across a fibre, a slanting ray bends as if the index were this.
HALATION_INLINE Float bravais_index(float ior, Float sine, Float cosine) {
    return sqrt(ior * ior - square(sine)) / cosine;
}

class FibreLobes {
public:
    FibreLobes() = default;

    // All are of unit length, and `tangent` points to the tip. `normal` says where across it the ray hit.
    HALATION_LOOP FibreLobes(const StageFibre& fibre, Float3 tangent, Float3 to_eye, Float3 normal,
                             Float3 color)
        : fibre_(&fibre), tangent_(tangent) {
        sine_ = clamp(dot(to_eye, tangent), -0.9999999f, 0.9999999f), cosine_ = sqrt(1.f - square(sine_));
        const Float3 side = cross(tangent, to_eye);
        sideways_ = normalize(select(dot(side, side) > 1e-8f, side, Axes(tangent).x));
        eyewards_ = cross(sideways_, tangent);
        const Float x = dot(normal, eyewards_), y = dot(normal, sideways_);
        const Float offset = clamp(y * rsqrt(square(x) + square(y) + 1e-30f), -0.99999f, 0.99999f),
                    cos_outside = sqrt(1.f - square(offset));
        const Float inside = offset / bravais_index(fibre.ior, sine_, cosine_),
                    cos_inside = sqrt(1.f - square(inside));
        const Float crossing = 0.5f - 2.f * atan2_turns(inside, cos_inside);
        azimuths[lobe_r] = azimuths[lobe_rest] = 2.f * atan2_turns(offset, cos_outside);
        azimuths[lobe_tt] = azimuths[lobe_tts] = azimuths[lobe_r] + crossing;
        azimuths[lobe_trt] = azimuths[lobe_trts] = azimuths[lobe_tt] + crossing;
        share_out(refraction(cosine_ * cos_outside, fibre.ior).reflectance, inside, cos_inside, color);
    }

    [[nodiscard]] HALATION_LOOP Scattering evaluate(Float3 to_light) const {
        const Float x = dot(to_light, eyewards_), y = dot(to_light, sideways_);
        const Float sine = dot(to_light, tangent_), cosine = sqrt(square(x) + square(y)),
                    azimuth = atan2_turns(y, x);
        Scattering sum{splat(0.f), 0.f};
        for (int p = 0; p < fibre_->lobe_count; ++p) {
            const StageFibre::Lobe& lobe = fibre_->lobes[p];
            const Float density = along(lobe, sine, cosine) * (1 / (2 * pi)) *
                                  (p == lobe_rest ? Float(1.f) : around(lobe, azimuth - azimuths[p]));
            sum.value += shares[p] * density, sum.pdf += odds_[p] * density;
        }
        return sum;
    }

    [[nodiscard]] HALATION_LOOP Float3 sample(Float2 u) const {
        Float2 cone{0.f, 1.f};
        Float variance = 1.f, least = 0.f, scale = 0.f, trimmed = 0.f, azimuth = 0.f, left_over = 0.f,
              before = 0.f;
        Int chosen = 0;
        for (int p = 0; p < fibre_->lobe_count; before += odds_[p++]) {
            const StageFibre::Lobe& lobe = fibre_->lobes[p];
            const Mask reached = u.x >= before && odds_[p] > 0.f;
            const auto take = [&](Float& value, Float own) { value = select(reached, own, value); };
            take(cone.x, cone_of(lobe).x), take(cone.y, cone_of(lobe).y), take(azimuth, azimuths[p]);
            take(variance, lobe.variance), take(least, lobe.floor), take(scale, lobe.scale),
                take(trimmed, lobe.trimmed);
            take(left_over, reuse(u.x, before, odds_[p]));
            chosen = select(reached, Int(p), chosen);
        }
        // A von Mises-Fisher lobe about one line of the cone has the same heights as the whole cone's.
        const Float cos_off = clamp(1.f + variance * natural_log(mix(1.f, least, u.y)), -1.f, 1.f);
        const Float spin = unit_float(hash(as_bits(bits_of(u.x)) ^ hash(as_bits(bits_of(u.y)))));
        const Float sine = cos_off * cone.x + sqrt(1.f - square(cos_off)) * cos_turns(spin) * cone.y;
        const Float below = 0.5f + (left_over - 0.5f) * trimmed;
        azimuth += select(chosen == int(lobe_rest), left_over, scale * natural_log(below / (1.f - below)));
        const Float3 local = on_sphere(sine, azimuth);
        return normalize(eyewards_ * local.x + sideways_ * local.y + tangent_ * local.z);
    }

    Float3 shares[fibre_lobe_count];   // Of the light that each lobe takes.
    Float azimuths[fibre_lobe_count];  // At which it leaves, in turns from the eye.

private:
    static constexpr float log2_e = 1.44269504f;

    static HALATION_INLINE Float natural_log(Float x) { return log_base2(max(x, 1e-30f)) * (1 / log2_e); }

    HALATION_INLINE void share_out(Float fresnel, Float inside, Float cos_inside, Float3 color) {
        const StageFibre& fibre = *fibre_;
        // Stokes's pile of plates.
        const Float f =
            min(fibre.cuticle_layers * fresnel / (1.f + (fibre.cuticle_layers - 1) * fresnel), 0.99999f);
        const Float stretch = 2.f * rsqrt(1.f - square(sine_ * (1 / fibre.ior)));
        const Float core = sqrt(max(fibre.medulla * fibre.medulla - square(inside), 0.f));
        const Float3 kept = each(color, [&](Float c) {
            return power_of_two(-fibre.dye * square(log_base2(clamp(c, 1e-30f, 1.f))) * (cos_inside - core) *
                                stretch);
        });
        const Float3 crossed = kept * power_of_two(-fibre.medulla_scattering * core * stretch),
                     again = crossed * f;
        const Float3 ever_again = each(again, [](Float x) { return x / (1.f - x); });
        shares[lobe_r] = splat(f);
        shares[lobe_tt] = crossed * square(1.f - f);
        shares[lobe_trt] = shares[lobe_tt] * again;
        shares[lobe_rest] = shares[lobe_trt] * ever_again;
        shares[lobe_tts] = (kept - crossed) * (1.f - f);
        shares[lobe_trts] = shares[lobe_tts] * ever_again;
        Float total = 0.f;
        for (int p = 0; p < fibre.lobe_count; ++p) total += odds_[p] = average(shares[p]);
        const Float per_total = 1.f / total;
        for (int p = 0; p < fibre.lobe_count; ++p) odds_[p] *= per_total;
    }

    // The sine and cosine of the angle at which a smooth fibre would send that lobe off.
    [[nodiscard]] HALATION_INLINE Float2 cone_of(const StageFibre::Lobe& lobe) const {
        return {cosine_ * lobe.sin_shift - sine_ * lobe.cos_shift,
                abs(cosine_ * lobe.cos_shift + sine_ * lobe.sin_shift)};
    }

    // exp(sin sin / v) I0(cos cos / v) / (2 v sinh(1 / v)), with all its exponentials as one, which cannot
    // overflow. I0 is from Abramowitz and Stegun, 9.8.1 and 9.8.2.
    [[nodiscard]] HALATION_INLINE Float along(const StageFibre::Lobe& lobe, Float sine, Float cosine) const {
        const Float2 cone = cone_of(lobe);
        const float sharpness = 1 / lobe.variance;
        const Float x = cone.y * cosine * sharpness, s = square(x * (1 / 3.75f));
        const Float per_root = rsqrt(max(x, 3.75f)), t = 3.75f * square(per_root);
        const Float near =
            1.f +
            s * (3.5156229f +
                 s * (3.0899424f + s * (1.2067492f + s * (0.2659732f + s * (0.0360768f + s * 0.0045813f)))));
        const Float tail = -0.02057706f + t * (0.02635537f + t * (-0.01647633f + t * 0.00392377f));
        const Float far =
            per_root *
            (0.39894228f +
             t * (0.01328592f + t * (0.00225319f + t * (-0.00157565f + t * (0.00916281f + t * tail)))));
        const Float exponent = (cone.x * sine - 1.f) * sharpness + select(x < 3.75f, Float(0.f), x);
        return power_of_two(exponent * log2_e) * select(x < 3.75f, near, far) *
               (sharpness / (1 - lobe.floor));
    }

    // A logistic density, for each turn.
    static HALATION_INLINE Float around(const StageFibre::Lobe& lobe, Float turns) {
        const Float e = power_of_two(abs(turns - floor(turns + 0.5f)) * (-log2_e / lobe.scale));
        return e / (square(1.f + e) * (lobe.scale * lobe.trimmed));
    }

    const StageFibre* fibre_;
    Float3 tangent_, eyewards_, sideways_;
    Float sine_, cosine_;  // Of the eye's angle from the plane across the fibre.
    Float odds_[fibre_lobe_count];
};

}  // namespace halation::HALATION_TARGET
