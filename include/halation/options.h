#pragma once

#include <halation/accel.h>
#include <halation/camera.h>
#include <halation/image.h>
#include <halation/radiosity.h>
#include <halation/scene.h>
#include <halation/tone.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <variant>

namespace halation {

enum class Renderer : uint8_t { raster, whitted, path, radiosity };
enum class NamedView : uint8_t { iso, front, back, left, right, top, bottom };
enum class Sky : uint8_t { studio, none };
enum class Background : uint8_t { transparent, env };
enum class Exposure : uint8_t { automatic };
enum class Antialiasing : uint8_t { msaa, none, ssaa, fxaa, taa };
enum class Visibility : uint8_t { zbuffer, painter };
enum class Diagnostic : uint8_t { mip_level, overdraw, barycentrics, uv_checker, shadow_map };
enum class Wireframe : uint8_t { off, over, only };
enum class Switch : uint8_t { on, off };
enum class Device : uint8_t { cpu, cuda };
enum class Denoise : uint8_t { automatic, oidn, builtin, off };
enum class Filter : uint8_t { gaussian, box };
enum class LightPart : uint8_t { all, emitted, direct };

using ExposureChoice = std::variant<Exposure, double>;

/// Each member is the command-line flag of the same name. docs/options.md says what they mean.
struct RenderOptions {
    Renderer renderer = Renderer::raster;
    Size size{1024, 1024};

    std::vector<std::string> layers;
    bool boxes = false;

    std::vector<std::string> show, hide;

    std::optional<std::string> camera;
    std::optional<NamedView> view;
    bool ortho = false;
    std::optional<Vec3d> eye;
    std::optional<Vec3d> target;
    std::optional<double> fov;
    std::optional<Axis> up;
    bool panorama = false;

    std::optional<double> focal_length;
    Vec2d sensor{36, 24};
    std::optional<double> f_number;
    std::optional<std::variant<double, std::string>> focus;  ///< A distance, "infinity", or an object's name.
    std::optional<double> iso;
    std::optional<int> blades;
    std::optional<std::filesystem::path> lens;
    std::optional<int> aperture_samples;
    std::optional<Size> light_field;

    std::optional<double> time;
    std::optional<std::string> animation;
    std::optional<double> duration;
    double fps = 30;
    std::optional<Switch> loop;
    bool turntable = false;
    std::optional<double> shutter;

    std::variant<Sky, Vec3d, std::filesystem::path> env = Sky::studio;
    double env_intensity = 1;
    double env_rotation = 0;
    std::variant<Background, Rgba8> background = Background::transparent;
    std::optional<ExposureChoice> exposure;
    Tonemap tonemap = Tonemap::neutral;
    std::optional<std::variant<Kelvin, Vec3d, Rgba8>> white_balance;
    Antialiasing aa = Antialiasing::msaa;
    std::optional<int> aa_samples;
    Visibility visibility = Visibility::zbuffer;
    TextureFilter texture_filter = TextureFilter::trilinear;
    std::optional<Diagnostic> diagnostic;
    Switch shadows = Switch::on;
    std::optional<int> shadow_size;
    std::optional<std::variant<Vec3d, std::string>> probe;
    std::optional<double> lod;

    Shading shading = Shading::pbr;
    bool outlines = false;
    Wireframe wireframe = Wireframe::off;
    std::optional<double> point_size;
    double line_width = 1.5;

    int bounces = 8;
    Accel accel = Accel::bvh;
    Device device = Device::cpu;
    int spp = 64;
    int seed = 0;
    Denoise denoise = Denoise::automatic;
    Switch adaptive = Switch::on;
    Filter filter = Filter::gaussian;
    std::variant<LightPart, int> light = LightPart::all;
    bool ground = false;
    std::optional<double> time_limit;
    std::optional<std::filesystem::path> checkpoint;

    std::optional<int> patches;
    int patch_rays = 128;
    RadiositySolver solver = RadiositySolver::gauss_seidel;
    std::optional<int> iterations;
    bool show_patches = false;

    int threads = 0;
    int repeat = 1;

    /// Not a flag: the names of the options that win over a scene file's even if they hold their defaults.
    std::vector<std::string> given;
};

/// What a front needs to offer an option, by name and as text.
template <class Options>
struct OptionOf {
    std::string group;
    std::string name;
    std::string syntax;    ///< As "N|WxH"; empty for a switch, whose text is "true" or "false".
    std::string help;      ///< With the default and the range.
    std::string implied;   ///< If not empty, what the bare flag stands for.
    bool repeats = false;  ///< Each call of `set` adds to a list.
    bool writes = false;   ///< It names a file to write, so a scene file may not set it.
    /// Throws std::invalid_argument if the text does not fit `syntax`. A render option's also adds its name
    /// to RenderOptions::given.
    std::function<void(Options&, std::string_view)> set;
    /// As `set` would take it; empty if it has no value. A list has an item on each line.
    std::function<std::string(const Options&)> get;
};

using OptionInfo = OptionOf<RenderOptions>;

[[nodiscard]] std::vector<OptionInfo> describe_options();

/// `options`, with the scene's settings for those that are at their defaults and not `given`, unless they
/// would contradict the others. Whatever draws a scene does this itself; call it to see the result, or to
/// change it. A panorama and a sensor get their default sizes here. Throws Error if a setting is unknown or
/// bad.
[[nodiscard]] RenderOptions with_settings(const Scene& scene, RenderOptions options = {});

/// From "front,top" or "all". Throws std::invalid_argument.
[[nodiscard]] std::vector<NamedView> read_views(std::string_view text);

/// Throws std::invalid_argument, naming the option, if one is out of range or two contradict each other.
void check(const RenderOptions& options);

}  // namespace halation
