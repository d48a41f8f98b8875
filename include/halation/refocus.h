#pragma once

// Pictures whose focus, aperture and viewpoint are chosen after they were taken.
#include <halation/job.h>
#include <halation/light_field.h>
#include <halation/live_scene.h>

namespace halation {

/// Draws `options.light_field` views, or 5 x 5, across the aperture of `options.f_number`, or f/2.
/// Throws as halation::render does.
[[nodiscard]] LightField render_light_field(LiveScene& scene, const RenderOptions& options = {},
                                            const std::optional<Camera>& camera = {},
                                            const OnProgress& on_progress = {});

/// Each member is the flag of the same name of `halation refocus`. Those left out are as they were rendered.
struct RefocusOptions {
    /// A distance, which may be infinite; or the column and row of a pixel in the middle view.
    std::optional<std::variant<double, Vec2d>> focus;
    std::optional<double> f_number;  ///< Default: the widest that fits beside `shift`.
    int blades = 0;
    Vec2d shift{0};  ///< Of the eye, to the right and up, as shares of the aperture's radius.
    std::optional<int> aperture_samples;
    std::optional<double> exposure;  ///< In stops, for `linear` as it is stored.
    std::optional<Tonemap> tonemap;
    std::optional<std::variant<Background, Rgba8>> background;
    int threads = 0;
};

using RefocusOptionInfo = OptionOf<RefocusOptions>;

[[nodiscard]] std::vector<RefocusOptionInfo> describe_refocus_options();

/// Throws std::invalid_argument, naming the option that is out of range.
void check(const RefocusOptions& options);

/// What a thin lens would have seen. Throws std::invalid_argument for arguments that make no sense, and Error
/// if the options ask for rays that the light field lacks.
[[nodiscard]] Frame refocus(const LightField& field, const RefocusOptions& options = {},
                            Pixels pixels = Pixels::color);

/// A light field's file to a picture's: what `halation refocus` does.
struct RefocusJob {
    std::filesystem::path input;
    std::filesystem::path output;  ///< If it is empty or a folder, NAME.png there.
    RefocusOptions options;
};

/// Throws std::invalid_argument, before any work, if the job itself makes no sense.
[[nodiscard]] Report run(const RefocusJob& job);

}  // namespace halation
