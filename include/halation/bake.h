#pragma once

// Light into textures. docs/baking.md explains the options and the results.
#include <halation/convert.h>

namespace halation {

enum class BakeMode : uint8_t { light, occlusion };
enum class BakeInto : uint8_t { texture, vertices };
enum class BakedMaterials : uint8_t { unlit, keep };
enum class BakedSides : uint8_t { automatic, front, both };

/// Each member is the command-line flag of the same name.
struct BakeOptions {
    BakeMode mode = BakeMode::light;
    BakeInto into = BakeInto::texture;
    BakedMaterials materials = BakedMaterials::unlit;
    BakedSides sides = BakedSides::automatic;  ///< Of two-sided faces. `both` doubles their triangles.

    std::optional<int> resolution;  ///< The light map's side. Default: 1024, or more if the charts need it.
    std::optional<double> density;  ///< In its place: the fewest texels in a unit of length.
    std::optional<int> padding;     ///< Between charts, in texels. Default: wider, the fewer they are.
    bool unwrap = false;            ///< Make new UVs even if the second set would do.
    int texture_size = 4096;        ///< The longest side of a picture that holds a texture's detail.
    std::optional<double>
        distance;  ///< Within which things occlude. Default: a fifth of the scene's diagonal.

    /// Those that describe_bake_options lists count, after the scene's settings have filled them in.
    RenderOptions render;
};

using BakeOptionInfo = OptionOf<BakeOptions>;

[[nodiscard]] std::vector<BakeOptionInfo> describe_bake_options();

/// Throws std::invalid_argument, naming the option, if one is out of range or two contradict each other.
void check(const BakeOptions& options);

struct Baked {
    /// The triangles that show, as they are posed, with a mesh for each instance. It is empty if the bake was
    /// stopped before it had anything.
    Scene scene;
    /// What a white, matte surface would send out, in nits, as Material::light_texture takes it; or the share
    /// of the surroundings that is open. Empty with BakeInto::vertices.
    LinearImage light_map;
    BakeMode mode = BakeMode::light;
    int uv_set = 1;  ///< On which `light_map` lies.
    double texels_per_unit = 0;
    double exposure = 0;  ///< Of the unlit materials, in stops, as given or as metered.
    int spp = 0;          ///< The mean over the texels or vertices.
    bool stopped = false;
    std::vector<std::string> warnings;
};

/// On one build and processor, the result has the same bits at any thread count. Throws std::invalid_argument
/// for a scene or options that make no sense, and Error for a scene with no surface or no light, or whose
/// light never settles.
[[nodiscard]] Baked bake(const Scene& scene, const BakeOptions& options = {},
                         const OnProgress& on_progress = {});

/// Writes NAME.glb, and any light map as NAME.light.exr or NAME.occlusion.png: both, or neither. Throws
/// FileError if one of them is among the scene's files or cannot be written, and std::invalid_argument for
/// another extension.
SavedModel save(const Baked& baked, const std::filesystem::path& file);

/// A model file to a lit one: what `halation bake` does.
struct BakeJob {
    std::filesystem::path input;  ///< Or "-", for `in`.
    std::filesystem::path output;
    BakeOptions options;
    LoadOptions load;
    std::string input_format;  ///< Of the model in `in`; see load_stream.
    std::FILE* in = nullptr;
    OnProgress on_progress;  ///< Stopping keeps what there is as NAME.partial.glb.
    bool strict = false;     ///< Any warning fails the job.
};

struct BakeReport : Report {
    int resolution = 0;  ///< Of the light map; 0 if there is none. The rest is as in Baked.
    int uv_set = 1;
    double texels_per_unit = 0;
};

/// Throws std::invalid_argument, before any work, if the job makes no sense. Other failures are reported.
[[nodiscard]] BakeReport run(const BakeJob& job);

}  // namespace halation
