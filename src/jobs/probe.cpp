#include "jobs/probe.h"

#include <halation/transform.h>

#include "image/cube_map.h"
#include "jobs/framing.h"
#include "jobs/selection.h"
#include "jobs/setup.h"

namespace halation {
namespace {

bool is_named(const ProbeSite& site, const StagedScene& staged, size_t instance) {
    return !site.nodes.empty() && site.nodes[staged.pose.instances[staged.stage.sources[instance]].node];
}

// The rasterizer draws it for Whitted too, which only needs it blurred.
LinearImage draw_face(Commission commission, StagedScene& staged, const ProbeSite& site, const Mat3d& axes,
                      int side) {
    const View view = view_from({.size = {side, side},
                                 .opengl_camera_to_world = basis(axes[0], axes[1], axes[2], site.position),
                                 .focal_length = Vec2d(side / 2.0),
                                 .principal_point = Vec2d((side - 1) / 2.0)},
                                staged.stage);
    face_view(staged, view, commission.options, false);
    std::vector<uint8_t> unseen(staged.stage.instances.size());
    for (size_t i = 0; i < unseen.size(); ++i) unseen[i] = is_named(site, staged, i) ? 1 : 0;
    commission.unseen = unseen;

    LinearImage image(side, side);
    Image<float> distances(side, side);
    const LayerFilm layers{.distance = distances.pixels.data()};
    Frame frame;
    make_raster_painter(commission, staged)
        ->paint({}, view, {.linear = &image, .backdrop = Backdrop::environment, .layers = &layers}, frame);
    for (size_t i = 0; i < image.pixels.size(); ++i)
        image.pixels[i].w = distances.pixels[i] > 0 ? 1 / distances.pixels[i] : 0;
    return image;
}

}  // namespace

std::optional<ProbeSite> find_probe_site(const Commission& commission, const StagedScene& staged) {
    const RenderOptions& options = commission.options;
    if (!options.probe) return std::nullopt;
    ProbeSite site{};
    if (const auto* name = std::get_if<std::string>(&*options.probe)) {
        site.nodes = selected_nodes(commission.scene, {name, 1});
        Box3d box;
        for (size_t i = 0; i < staged.stage.fixed_instances; ++i) {
            if (is_named(site, staged, i)) box.add(bounds_in_world(staged.stage, staged.stage.instances[i]));
        }
        if (box.empty()) return std::nullopt;
        site.position = box.center();
    } else {
        site.position = std::get<Vec3d>(*options.probe);
    }
    const bool reflects = options.renderer != Renderer::path && options.shading == Shading::pbr;
    return reflects ? std::optional(site) : std::nullopt;
}

Probe draw_probe(const Commission& commission, StagedScene& staged, const ProbeSite& site, int side) {
    RenderOptions options = commission.options;
    options.ground = false;
    const Commission own = commission.with(options, commission.on_progress);
    std::array<CubeFace, 6> faces;
    for (int i = 0; i < 6; ++i) {
        const Mat3d axes = i < 4 ? face_axes(i) : face_axes(0, i == 4 ? 1 : -1);
        faces[i] = {draw_face(own, staged, site, axes, side), axes};
    }
    return Probe(unfold(make_cube_map(std::move(faces)), 1));
}

Reflectors::Reflectors(StagedScene& staged, const ProbeSite& site, Probe probe)
    : stage_(staged.stage),
      probe_(std::move(probe)),
      data_{probe_.data(), site.position - stage_.origin},
      material_count_(int32_t(stage_.materials.materials.size())) {
    std::vector<StageMaterial>& materials = stage_.materials.materials;
    materials.reserve(2 * materials.size());
    for (int32_t i = 0; i < material_count_; ++i) materials.emplace_back(materials[i]).probe = &data_;
    for (size_t i = 0; i < stage_.instances.size(); ++i) {
        if (site.nodes.empty() || is_named(site, staged, i)) stage_.instances[i].material += material_count_;
    }
}

Reflectors::~Reflectors() {
    for (StageInstance& instance : stage_.instances) instance.material %= material_count_;
    stage_.materials.materials.resize(material_count_);
}

}  // namespace halation
