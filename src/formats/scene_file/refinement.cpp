#include "formats/scene_file/refinement.h"

#include <halation/image_bytes.h>

#include "formats/scene_file/description.h"
#include "geometry/field/formula.h"
#include "geometry/field/formula_machine.h"

namespace halation::scene_file {
namespace {

constexpr std::string_view schemes[]{"auto", "loop", "catmull-clark", "linear"};
constexpr Number level_count = whole(0, 16);

HeightImage read_heights(const Given& given) {
    const std::filesystem::path file = Path::read(given);
    HeightImage& image = given.scope.library.height_images[file];
    if (!image)
        image = std::make_shared<Image<float>>(at(given.place(), [&] { return load_height_image(file); }));
    return image;
}

HeightFunction read_height_formula(const Given& given) {
    const std::string& text = Words::read(given);
    return [steps = at(given.place(), [&] { return parse_formula(text); })](const Vec3d& position,
                                                                            const Vec2f& /*uv*/) {
        const Vec3f p = position;
        return scalar::run_formula(steps.data(), int(steps.size()), scalar::as_triple({p.x, p.y, p.z}));
    };
}

void declare_subdivide(Keys& key, SubdivideOptions& options) {
    key("levels", options.levels, level_count, "Each makes about four times as many faces.");
    key("scheme", options.scheme, Choice<Scheme>{schemes},
        R"("auto" is Loop for triangles, else Catmull-Clark. "linear" keeps the shape.)");
    key("crease_angle", options.crease_angle, Number{0, 180},
        "Edges that bend by more degrees than this stay sharp.");
    key("limit", options.limit, flag, "Then move each vertex to where endless subdivision would take it.");
}

void declare_displace(Keys& key, Displacement& displacement) {
    key("image", displacement.image, height_image, "Heights, laid over the first UVs.");
    key("formula", displacement.formula,
        Custom<HeightFunction>{read_height_formula, [](Reference& /*unused*/) { return Words::type(); }},
        "In place of that: the height at x, y and z.");
    key("scale", displacement.options.scale, number, "How far a height of 1 lies from a height of 0.");
    key("midlevel", displacement.options.midlevel, number, "The height that stays in place.");
    if (std::optional<int> levels;
        key("levels", levels, level_count,
            "First cut the faces finer, so many times. Default: enough to show the heights."))
        displacement.options.levels = *levels;
    key.require({"image", "formula"});
    key.exclude({"image", "formula"});
}

void declare_simplify(Keys& key, SimplifyOptions& options) {
    const bool has_ratio = key("ratio", options.ratio, share, "The share of the triangles to keep.");
    if (key("max_error", options.max_error, amount,
            "About how far the surface may move. Alone, it decides.") &&
        !has_ratio)
        options.ratio = 0;
}

void declare_unwrap(Keys& key, AtlasOptions& options) {
    key("resolution", options.resolution, whole(4, 16384),
        "The side of the image that the atlas is for, in texels.");
    key("padding", options.padding, whole(0, 64), "Texels between charts.");
    key("uv_set", options.uv_set, whole(0, 7), "The set of coordinates to replace or add.");
}

// A table, true for its defaults, or false.
template <class T>
struct Step {
    TableOf<T> table;

    [[nodiscard]] std::optional<T> read(const Given& given) const {
        return given.is(true) ? T() : OrNone<T>{table}.read(given);
    }
    [[nodiscard]] Type type(Reference& reference) const {
        return either({table.type(reference), Flag::type()});
    }
};

}  // namespace

constinit const Custom<HeightImage> height_image{read_heights,
                                                 [](Reference& /*unused*/) { return Path::type(); }};

void declare_refinement(Keys& key, Refinement& refinement) {
    key.heading("refinement");
    key.restart_recipe();
    key("subdivide", refinement.subdivide, Step<SubdivideOptions>{{"subdivide", declare_subdivide, true}},
        "Smooths it, with more faces.");
    key("displace", refinement.displace, OrNone<Displacement>{{"displace", declare_displace, true}},
        "Moves its surface along the normals.");
    key("simplify", refinement.simplify, Step<SimplifyOptions>{{"simplify", declare_simplify, true}},
        "Leaves it fewer triangles.");
    key("unwrap", refinement.unwrap, Step<AtlasOptions>{{"unwrap", declare_unwrap, true}},
        "Gives it UVs in one atlas, without overlaps.");
    // An image's name means something else in each file.
    if (const std::string recipe = key.recipe(); !recipe.empty())
        refinement.recipe += key.table().scope.file.string() + recipe;
}

std::vector<Mesh> reshaped(std::vector<Mesh> meshes, const Refinement& refinement) {
    if (refinement.subdivide) meshes = subdivide(meshes, *refinement.subdivide);
    if (const auto& step = refinement.displace)
        meshes = step->image ? displace(meshes, *step->image, step->options)
                             : displace(meshes, step->formula, step->options);
    if (refinement.simplify) meshes = simplify(meshes, *refinement.simplify);
    return meshes;
}

}  // namespace halation::scene_file
