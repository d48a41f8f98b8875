// Fits a matte lobe and a GGX lobe to a table, as it looks head-on.
#include <algorithm>

#include "stage/measured.h"
#include "stage/measured_view.h"
#include "stage/tables.h"

namespace halation {
namespace {

struct LobeSample {
    Vec3d value;
    double cosine;       // Of the light.
    double solid_angle;  // That it stands for.
};

std::vector<LobeSample> sample_table(const StageMeasured& measured, float theta, uint32_t count) {
    const scalar::MeasuredView view(measured,
                                    scalar::splat(table_eye(theta, 2 * scalar::pi * measured.phis[0])));
    std::vector<LobeSample> samples;
    for (uint32_t i = 0; i < count; ++i) {
        const scalar::Float3 to_light = view.sample(scalar::Sampler(1, i).pair(0));
        const scalar::TableReading reading = view.read(to_light);
        const auto [red, green, blue] = reading.value;
        if (const double pdf = view.pdf(reading);
            pdf > 0 && red + green + blue > 0 && std::isfinite(red + green + blue))
            samples.push_back({{red, green, blue}, to_light.z, 1 / (pdf * count)});
    }
    return samples;
}

Vec3d albedo_of_samples(const std::vector<LobeSample>& samples) {
    Vec3d sum(0);
    for (const LobeSample& sample : samples) sum += sample.value * sample.solid_angle;
    return clamp(sum, 0.0, 1.0);
}

double channel_mean(const Vec3d& color) { return (color.r + color.g + color.b) / 3; }

// With F = 1, times the light's cosine. The half vector is tilted half as far as the light.
double head_on_ggx(double alpha2, double cosine) {
    const double spread = (1 - cosine + alpha2 * (1 + cosine)) / 2;
    return alpha2 / (std::numbers::pi * spread * spread) * cosine /
           (2 * (cosine + std::sqrt(alpha2 + (1 - alpha2) * cosine * cosine)));
}

struct TwoLobes {
    Vec3d matte{0}, glossy{0};
    double explained = 0;  // By how much they lessen the error.
};

// By least squares, with neither negative. Errors are divided by the value, or the peak alone would count.
TwoLobes fit_two_lobes(const std::vector<LobeSample>& samples, double alpha2) {
    double matte2 = 1e-30, glossy2 = 1e-30, both = 0;
    Vec3d along_matte(0), along_glossy(0);
    for (const auto& [value, cosine, solid_angle] : samples) {
        const double matte = cosine / std::numbers::pi, glossy = head_on_ggx(alpha2, cosine),
                     weight = solid_angle / (channel_mean(value) + 1e-3 * matte);
        matte2 += weight * matte * matte, glossy2 += weight * glossy * glossy,
            both += weight * matte * glossy;
        along_matte += weight * matte * value, along_glossy += weight * glossy * value;
    }
    TwoLobes fit;
    const double determinant = std::max(matte2 * glossy2 - both * both, 1e-9 * matte2 * glossy2);
    for (int i = 0; i < 3; ++i) {
        fit.glossy[i] = std::clamp((along_glossy[i] * matte2 - along_matte[i] * both) / determinant, 0.0,
                                   std::max(along_glossy[i], 0.0) / glossy2);
        fit.matte[i] = std::max((along_matte[i] - fit.glossy[i] * both) / matte2, 0.0);
    }
    fit.explained = dot(fit.matte, along_matte) + dot(fit.glossy, along_glossy);
    return fit;
}

// The GGX lobe's albedo is f0 x + f90 y, where the cosine is (step / cosine_steps)^2.
Vec2d ggx_albedo_terms(int row, int step) {
    const int cell = std::min(step, tables::cosine_steps - 1);
    const float* words = &tables::ggx[row * tables::row_words + 4 * cell];
    const double lost = words[0] + words[2] * float(step - cell),
                 grazing = words[1] + words[3] * float(step - cell);
    return {1 - lost - grazing, grazing};
}

}  // namespace

StandIn fit_stand_in(const StageMeasured& measured) {
    const std::vector<LobeSample> head_on = sample_table(measured, 0, 2048);
    TwoLobes best;
    int row = tables::roughness_steps;
    for (int tried = 4; tried <= tables::roughness_steps; tried += 1 + tried / 16) {
        const TwoLobes fit = fit_two_lobes(head_on, std::pow(double(tried) / tables::roughness_steps, 4));
        if (fit.explained > best.explained) best = fit, row = tried;
    }
    // What the two miss is mostly the highlight's tails.
    const Vec3d albedo = albedo_of_samples(head_on), matte = min(best.matte, albedo);
    const Vec3d f0 = (albedo - matte) / ggx_albedo_terms(row, tables::cosine_steps).x;

    const Vec2d terms = ggx_albedo_terms(row, tables::cosine_steps / 2);
    const Vec3d at_a_glance = albedo_of_samples(sample_table(measured, std::acos(0.25f), 512));
    const double f90 = channel_mean(at_a_glance - matte - f0 * terms.x) / terms.y;
    return {matte, f0, float(std::clamp(f90, 0.0, 1.0)), float(row) / tables::roughness_steps};
}

// glTF has f0 = mix(0.04, color, metallic) and matte = color (1 - metallic).
float StandIn::metallic() const {
    const double above_plastic = std::max(channel_mean(f0) - 0.04, 0.0);
    return float(above_plastic / std::max(above_plastic + channel_mean(matte), 1e-6));
}

Vec3f StandIn::color() const { return clamp(matte + f0 - 0.04f * (1 - metallic()), 0.f, 1.f); }

}  // namespace halation
