#pragma once

#include <halation/job.h>
#include <halation/sensor.h>

// For thermal and daylight engineers. docs/view-factors.md gives the methods and the files' layouts.
namespace halation {

/// A face is one of a file's polygons.
enum class Between : uint8_t { objects, faces };

struct ViewFactorOptions {
    Between between = Between::objects;
    /// The error to aim under where rays are needed, from 1e-5 to 0.1. Closed forms are good to 1e-6.
    double tolerance = 1e-3;
    /// Of these, `show`, `hide`, `time`, `animation`, `seed` and `threads` count.
    RenderOptions render;
};

struct ViewFactors {
    std::vector<std::string> names;  ///< No two are alike. A face's is its object's, '#', and its number.
    std::vector<double> areas;       ///< One without area has a row and a column of zeros.
    /// A row for each name; a column for each name, and a last for the sky. Each is the share of what leaves
    /// the row's front that arrives first at the column, on either side of it. Nothing is renormalised.
    std::vector<double> factors;
    std::vector<double> back_shares;  ///< For each row, how much of it arrives at backs.
    double row_sum_error = 0;         ///< The largest |sum of Fij - 1|.
    double reciprocity_error = 0;     ///< The largest |Ai Fij - Aj Fji| / max(Ai, Aj).
    bool stopped = false;             ///< By the progress callback; there are only the finished rows.
    std::vector<std::string> warnings;

    [[nodiscard]] size_t rows() const { return back_shares.size(); }
    [[nodiscard]] double at(size_t from, size_t to) const { return factors[from * (names.size() + 1) + to]; }
    [[nodiscard]] double sky(size_t from) const { return at(from, names.size()); }
};

/// Every triangle is opaque, whatever its material. The result has the same bits at any thread count.
/// Throws std::invalid_argument for a scene or options that make no sense, and Error if the scene has no
/// faces or the matrix would not fit in memory.
[[nodiscard]] ViewFactors view_factors(const Scene& scene, const ViewFactorOptions& options = {},
                                       const OnProgress& on_progress = {});

struct SensorOptions {
    int samples = 16384;  ///< Rays from each sensor, for each kind of light.
    /// Those of light and of the radiosity method count, with the ones that ViewFactorOptions names.
    RenderOptions render;
};

struct SensorLight {
    std::vector<Vec3d> rgb;   ///< For each sensor, in linear Rec. 709.
    std::vector<double> lux;  ///< The luminance of that.
    bool stopped = false;     ///< By the progress callback; there are only the finished sensors.
    std::vector<std::string> warnings;
};

/// The light that falls on each sensor, straight and by way of matte reflections. Throws as view_factors
/// does, and Error if the light does not settle.
[[nodiscard]] SensorLight irradiance(const Scene& scene, std::span<const Sensor> sensors,
                                     const SensorOptions& options = {}, const OnProgress& on_progress = {});

/// These write a .csv or .npy file, whole or not at all. They throw FileError, and std::invalid_argument for
/// another extension.
void save(const ViewFactors& matrix, const std::filesystem::path& file);
void save(const SensorLight& light, std::span<const Sensor> sensors, const std::filesystem::path& file);

/// What `halation view-factors` does.
struct ViewFactorJob {
    std::filesystem::path input;
    std::filesystem::path output;   ///< It never replaces a file that the job reads.
    std::filesystem::path sensors;  ///< If given, the output holds their irradiance instead.
    ViewFactorOptions options;
    int samples = SensorOptions().samples;
    LoadOptions load;
    OnProgress on_progress;  ///< Stopping keeps the finished rows as NAME.partial.EXT.
    bool strict = false;     ///< Any warning fails the job.
};

struct ViewFactorReport {
    Report report;
    ViewFactors factors;
    SensorLight light;
};

/// Throws std::invalid_argument, before any work, if the job makes no sense. Other failures are reported.
[[nodiscard]] ViewFactorReport run(const ViewFactorJob& job);

}  // namespace halation
