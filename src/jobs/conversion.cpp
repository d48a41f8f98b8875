#include "jobs/conversion.h"

#include <halation/compose.h>
#include <halation/error.h>
#include <halation/transform.h>

#include <fmt/format.h>

#include <algorithm>

#include "animate/bake.h"
#include "animate/pose.h"
#include "core/files.h"
#include "core/limits.h"
#include "formats/write/mtl.h"
#include "jobs/inputs.h"
#include "scene/bodies.h"
#include "scene/validate.h"
#include "stage/own_lobes.h"

namespace halation {
namespace {

namespace fs = std::filesystem;
using namespace writing;

Mat4d turn(Axis from, Axis to) { return Mat4d(upright(to) * transpose(upright(from))); }

bool has_nothing(const Mesh& mesh) {
    return mesh.triangles.empty() && mesh.lines.empty() && mesh.points.empty();
}

void check_flat_size(const Pose& pose) {
    uint64_t vertices = 0, elements = 0;
    for (const Instance& instance : pose.instances) {
        const Mesh& mesh = *pose.meshes[instance.mesh];
        vertices += mesh.positions.size();
        elements += mesh.triangles.size() + mesh.lines.size() + mesh.points.size();
    }
    if (elements == 0) throw Error("the model has no triangles, lines or points to write");
    if (vertices <= limits::vertices && elements <= limits::triangles) return;
    throw Error(fmt::format(
        "with every instance written out it has {} triangles and {} vertices, but the limits are {} and {}; "
        ".glb keeps instances",
        elements, vertices, limits::triangles, limits::vertices));
}

FlatModel flatten(const Scene& scene, const Pose& pose, Axis up) {
    check_flat_size(pose);
    const Mat4d turned = turn(scene.up, up);
    FlatModel model{.scene = scene, .up = up};
    std::vector<Box3f> boxes(pose.meshes.size());
    Box3d bounds;
    for (const auto& [node, index, to_world] : pose.instances) {
        const Mesh& mesh = *pose.meshes[index];
        if (has_nothing(mesh)) continue;
        Box3f& box = boxes[index];
        if (box.empty())
            std::ranges::for_each(mesh.positions, [&](const Vec3f& position) { box.add(position); });
        model.parts.push_back({node, &mesh, turned * to_world});
        bounds.add(transform_box(model.parts.back().to_world, {box.min, box.max}));
    }
    // A model 1000 times its own size from the origin has only 14 of a float's 24 bits.
    if (length(bounds.center()) > 1000 * length(bounds.size())) model.far_center = bounds.center();
    return model;
}

void warn_of_flattening(const Scene& scene, Warnings& warnings) {
    const auto morphs = [](const Mesh& mesh) { return !mesh.morph_targets.empty(); };
    if (!scene.cameras.empty() || !scene.lights.empty())
        warnings.emplace("only .glb holds cameras and lights; they are left out");
    if (!scene.animations.empty()) warnings.emplace("only .glb holds animations; they are left out");
    if (!scene.skins.empty() || std::ranges::any_of(scene.meshes, morphs))
        warnings.emplace("only .glb holds skins and morph targets; one pose is written");
    if (!std::ranges::all_of(scene.nodes, &Node::visible))
        warnings.emplace("only .glb holds hidden objects; they are left out");
}

void warn_of_decor(const Scene& scene, Warnings& warnings) {
    const auto warn_of = [&](std::string_view things) {
        warnings.insert(fmt::format("only a scene file holds {}; they are left out", things));
    };
    if (!scene.decals.empty()) warn_of("decals");
    if (has_simulation(scene))
        warnings.emplace(
            "only a scene file holds bodies; they stand still, unless halation simulate writes them");
    if (std::ranges::any_of(scene.meshes, [](const Mesh& mesh) { return !mesh.widths.empty(); }))
        warnings.emplace("hair is written as plain lines, without its widths and its fibre");
    for (const Material& material : scene.materials) {
        if (!material.patterns.empty()) warn_of("patterns");
        if (material.conductor || material.measured)
            warnings.emplace(
                "only a scene file holds conductors and measured BRDFs; plain materials stand in");
        if (material.medium) warn_of("media");
        if (material.bump_texture) warn_of("bump maps");
        if (material.light_texture) warn_of("light maps");
    }
}

bool is_sheared(const Node& node) {
    const Mat3d axes(node.transform);
    return std::ranges::any_of(std::array{0, 1, 2}, [&](int i) {
        const Vec3d a = axes[i], b = axes[(i + 1) % 3];
        return std::abs(dot(a, b)) > 1e-3 * length(a) * length(b);
    });
}

// A scene's files, made in memory so that nothing is written unless all is well.
class Conversion {
public:
    Conversion(const Scene& scene, fs::path output, std::optional<uint32_t> unmipped = {})
        : plain_((validate(scene), with_plain_materials(scene))),
          scene_(plain_ ? *plain_ : scene),
          output_(std::move(output)),
          unmipped_(unmipped) {
        spare(is_source_, output_);
        if (!scene.variants.empty()) warnings_.emplace("only one of the model's variants is written");
        warn_of_decor(scene, warnings_);
        try {
            model_ = encode();
        } catch (const Error& error) {
            throw FileError(output_, fmt::format("cannot write: {}", error.what()));
        }
    }

    [[nodiscard]] std::vector<std::string> warnings() const {
        std::vector<std::string> lines(warnings_.size());
        std::ranges::transform(warnings_, lines.begin(), printable);
        return lines;
    }

    [[nodiscard]] EncodedModel take() && { return {std::move(model_), warnings()}; }

    // The model comes last, so that it never refers to files that are not there.
    [[nodiscard]] std::vector<fs::path> write() const {
        std::vector<fs::path> files{output_}, made;
        try {
            for (const SideFile& side : side_files_) {
                files.push_back(side.path);
                if (side.is_there) continue;
                write_file(side.path, side.bytes);
                made.push_back(side.path);
            }
            write_file(output_, model_);
        } catch (const FileError&) {
            for (std::error_code ignored; const fs::path& file : made) fs::remove(file, ignored);
            throw;
        }
        return files;
    }

private:
    struct SideFile {
        fs::path path;
        std::vector<std::byte> bytes;
        bool is_there;
    };

    Buffer<std::byte> encode() {
        const std::string extension = extension_of(output_);
        if (extension == ".glb") {
            if (std::ranges::any_of(scene_.nodes, is_sheared))
                warnings_.emplace(
                    "some objects are sheared, which glTF forbids; other programs may misplace them");
            return encode_glb(scene_, baked_animations(scene_), turn(scene_.up, Axis::y), warnings_,
                              unmipped_);
        }
        warn_of_flattening(scene_, warnings_);
        const Pose pose = rest_pose(scene_);
        const AddSideFile add = [&](std::string_view ending, std::span<const std::byte> bytes) {
            return add_side_file(ending, bytes);
        };
        const FlatFormat& format = *std::ranges::find(flat_formats, extension, &FlatFormat::extension);
        return format.encode(flatten(scene_, pose, format.up.value_or(scene_.up)), add, warnings_);
    }

    // The user named only the model, so a side file steps aside from any file but its own twin.
    std::string add_side_file(std::string_view ending, std::span<const std::byte> bytes) {
        std::string stem = one_word(output_.stem().string(), "model");
        if (stem.starts_with('-')) stem.front() = '_';  // Or MTL would take it for an option.
        for (int number = 1;; ++number) {
            const std::string name =
                number == 1 ? stem + std::string(ending) : fmt::format("{}_{}{}", stem, number, ending);
            const fs::path path = output_.parent_path() / name;
            std::error_code ignored;
            const fs::file_status status = fs::symlink_status(path, ignored);
            const bool is_twin = fs::is_regular_file(status) &&
                                 fs::file_size(path, ignored) == bytes.size() &&
                                 std::ranges::equal(read_file(path), bytes);
            if (!is_twin && (fs::exists(status) || is_source_(path))) continue;
            side_files_.push_back({path, {bytes.begin(), bytes.end()}, is_twin});
            return name;
        }
    }

    const std::optional<Scene> plain_;
    const Scene& scene_;
    const IsProtected is_source_ = is_among(scene_.files);
    fs::path output_;
    std::optional<uint32_t> unmipped_;
    Buffer<std::byte> model_;
    std::vector<SideFile> side_files_;
    Warnings warnings_;
};

}  // namespace

bool is_model_format(const fs::path& file) {
    const std::string extension = extension_of(file);
    return extension == ".glb" || std::ranges::count(flat_formats, extension, &FlatFormat::extension) > 0;
}

std::string model_formats() {
    std::string list = ".glb";
    for (const FlatFormat& format : flat_formats)
        list += fmt::format("{} {}", &format == &flat_formats.back() ? " or" : ",", format.extension);
    return list;
}

void check_model_format(const fs::path& file) {
    if (is_model_format(file)) return;
    throw std::invalid_argument(
        printable(fmt::format("output '{}' must end in {}", file.string(), model_formats())));
}

EncodedModel glb_of(const Scene& scene, const fs::path& file, std::optional<uint32_t> unmipped) {
    return Conversion(scene, file, unmipped).take();
}

SavedModel save_if(const Scene& scene, const fs::path& file,
                   const std::function<void(std::span<const std::string>)>& approve) {
    check_model_format(file);
    const Conversion conversion(scene, file);
    approve(conversion.warnings());
    return {conversion.write(), conversion.warnings()};
}

SavedModel save(const Scene& scene, const fs::path& file) {
    return save_if(scene, file, [](auto /*warnings*/) {});
}

}  // namespace halation
