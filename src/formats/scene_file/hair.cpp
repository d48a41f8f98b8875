#include "formats/scene_file/hair.h"

#include <halation/transform.h>

#include <fmt/format.h>

#include "formats/hair.h"
#include "formats/scene_file/materials.h"
#include "formats/scene_file/pieces.h"
#include "geometry/fibres.h"

namespace halation::scene_file {
namespace {

// The limits are floats, and 1.01f is not 1.01.
void declare_settings(Keys& key, auto& owner, const auto& settings) {
    const auto as_written = [](float limit) { return std::round(limit * 100.0) / 100; };
    for (const auto& [name, member, low, high, help] : settings)
        key(name, owner.*member, Number{as_written(low), as_written(high)}, help);
}

void declare_fibre_settings(Keys& key, Fibre& fibre) { declare_settings(key, fibre, fibre_settings); }

// A table changes the fibre that the material had.
struct FibreForm {
    static constexpr TableOf<Fibre> table{"fibre", declare_fibre_settings, true};
    Fibre start;

    [[nodiscard]] std::shared_ptr<const Fibre> read(const Given& given) const {
        if (given.is(false)) return nullptr;
        auto fibre = std::make_shared<Fibre>(start);
        if (!given.is(true)) table.read_into(given, *fibre);
        return fibre;
    }
    [[nodiscard]] static Type type(Reference& reference) {
        return either({table.type(reference), Flag::type()});
    }
};

void declare_coat(Keys& key, Coat& coat) {
    declare_hair_options(key, coat.options);
    coat.recipe = key.recipe();
    key("material", coat.material, material_form, "Default: mid brown hair.");
}

// One mesh of one node.
struct Scalp {
    size_t node;
    uint32_t geometry;
    Mat3d to_object;
    double area;
};

std::vector<Scalp> scalps_of(const Pieces& pieces, const Mat4d& sizing) {
    std::vector<Scalp> scalps;
    const std::vector<Mat4d> maps = transforms_of(pieces);
    for (size_t i = 0; i < maps.size(); ++i) {
        const Node& node = pieces.scene.nodes[pieces.first + i];
        for (const uint32_t use : node.meshes) {
            const Mesh& mesh = pieces.stock.mesh_of(use);
            const Mat3d map(sizing * map_of(pieces, maps, i, mesh));
            double area = 0;
            for (const auto [a, b, c] : mesh.triangles) {
                const Vec3d corner = mesh.positions[a];
                area += length(cross(map * (Vec3d(mesh.positions[b]) - corner),
                                     map * (Vec3d(mesh.positions[c]) - corner)));
            }
            if (area > 0) scalps.push_back({pieces.first + i, pieces.stock.use(use).geometry, map, area});
        }
    }
    return scalps;
}

}  // namespace

void declare_fibre(Keys& key, Material& material) {
    if (key("fibre", material.fibre, FibreForm{material.fibre ? *material.fibre : Fibre()},
            "Makes it [hair or fur](hair.md). `color` then dyes it, and is white unless given.") &&
        material.fibre && !key.has("color") && material.color == Material().color)
        material.color = Vec3f(1);
}

void declare_hair_options(Keys& key, HairOptions& options) {
    key("count", options.count, whole(1, limits::fibre_segments), "Strands, spread evenly over its faces.");
    key("length", options.length, positive,
        "Before `scale` applies. Default: a tenth of the object's diagonal.");
    key("width", options.width, positive, "At the root. Default: a hundredth of `length`.");
    declare_settings(key, options, hair_settings);
    key("clump_size", options.clump_size, whole(1, 1e6), "Strands in a clump, on average.");
    key("down", options.down, direction, "The way that it droops.");
    key("segments", options.segments, whole(1, limits::strand_segments),
        "In each strand. Default: 8, and 8 more for each turn of `curl`.");
    key("seed", options.seed, whole(0, UINT32_MAX), "Another gives other strands.");
}

void declare_hair(Keys& key, std::optional<Coat>& coat) {
    key("hair", coat, OrNone<Coat>{{"hair", declare_coat, true}},
        "Grows [hair or fur](hair.md) on its faces.");
}

void Groomer::grow(Scene& scene, const Pieces& pieces, const Object& object, const Mat4d& sizing,
                   const Mat4d& placing) {
    const Coat& coat = *object.hair;
    if (const auto fault = fault_of(coat.options)) object.place.fail(*fault);
    const std::vector<Scalp> scalps = scalps_of(pieces, sizing);
    if (scalps.empty()) object.place.fail("it has no faces for hair to grow on");
    if (!coat.material && !default_material_) {
        default_material_ = scene.materials.size();
        scene.materials.push_back(default_hair_material(false));
    }
    const HairOptions whole =
        with_defaults(coat.options, length(transform_box(sizing, bounds_of(pieces)).size()));
    double total = 0, covered = 0;
    for (const Scalp& scalp : scalps) total += scalp.area;
    for (int planted = 0; const Scalp& scalp : scalps) {
        HairOptions options = whole;
        planted += options.count = int(std::lround((covered += scalp.area) / total * whole.count)) - planted;
        if (options.count == 0) continue;
        const auto scale = float(width_scale(scalp.to_object));
        options.length = *whole.length / scale, options.width = *whole.width / scale;
        const Vec3d down = transpose(Mat3d(placing) * scalp.to_object) * Vec3d(whole.down);
        if (length(down) > 0)
            options.down = round(normalize(down) * 1e4) / 1e4 + 0.0;  // So that copies agree.
        const auto [entry, is_new] = grown_.try_emplace(
            fmt::format("{} {} {} {} {} {} {} {}", scalp.geometry, coat.recipe, options.count,
                        *options.length, *options.width, options.down.x, options.down.y, options.down.z));
        if (is_new) {
            segments_ += uint64_t(options.count) * *options.segments;
            if (segments_ > limits::fibre_segments)
                object.place.fail(fmt::format("this makes {} segments of hair; the limit is {}", segments_,
                                              limits::fibre_segments));
            Mesh hair =
                at(object.place, [&] { return grow_hair(pieces.stock.geometry(scalp.geometry), options); });
            entry->second = pieces.stock.add_geometry(std::move(hair), object.place);
        }
        scene.nodes[scalp.node].meshes.push_back(
            pieces.stock.index_of({entry->second, coat.material ? *coat.material : *default_material_}));
    }
}

}  // namespace halation::scene_file
