#include "jobs/layers.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "core/parallel.h"
#include "jobs/sightings.h"

namespace halation {
namespace {

struct Kind {
    std::string_view name;
    int channels;
    float* LayerFilm::* painted;  // Where a painter puts it, if it does and it holds floats.
};

constexpr std::array<Kind, 9> kinds{{{"depth", 1, &LayerFilm::depth},
                                     {"distance", 1, &LayerFilm::distance},
                                     {"position", 3, &LayerFilm::position},
                                     {"normal", 3, &LayerFilm::normal},
                                     {"uv", 2},
                                     {"albedo", 3, &LayerFilm::albedo},
                                     {"id", 1},
                                     {"triangle", 1},
                                     {"flow", 2}}};

const Kind* kind_of(std::string_view name) {
    const auto* kind = std::ranges::find(kinds, name, &Kind::name);
    return kind == kinds.end() ? nullptr : kind;
}

const Attribute* attribute_of(const Mesh& mesh, std::string_view name) {
    const auto found = std::ranges::find(mesh.attributes, name, &Attribute::name);
    return found == mesh.attributes.end() || found->values.empty() ? nullptr : &*found;
}

// The most that any mesh has; 0 if none has the attribute.
int attribute_channels(const Scene& scene, std::string_view name) {
    int channels = 0;
    for (const Mesh& mesh : scene.meshes) {
        if (const Attribute* attribute = attribute_of(mesh, name))
            channels = std::max(channels, attribute->components);
    }
    return channels;
}

template <class T>
T* data_of(Layer& layer) {
    return std::get<LayerValues<T>>(layer.values).data();
}

}  // namespace

void check_layer_names(const Scene& scene, std::span<const std::string> names) {
    for (const std::string& name : names) {
        if (kind_of(name) || attribute_channels(scene, name) > 0) continue;
        std::vector<std::string_view> known(kinds.size());
        std::ranges::transform(kinds, known.begin(), &Kind::name);
        for (const Mesh& mesh : scene.meshes) {
            for (const Attribute& attribute : mesh.attributes) {
                if (known.size() < 40 && std::ranges::count(known, attribute.name) == 0)
                    known.push_back(attribute.name);
            }
        }
        throw Error(fmt::format("there is no layer '{}'; the choices are {}", name, fmt::join(known, ", ")));
    }
}

FrameLayers::FrameLayers(const Commission& commission, const Provenance& provenance, Frame& frame)
    : commission_(commission),
      provenance_(provenance),
      frame_(frame),
      film_{.instance_ids = provenance.ids.data()} {
    frame.layers.reserve(commission.options.layers.size());
    for (const std::string& name : commission.options.layers) add(name);
    if (!commission.options.boxes || film_.id) return;
    ids_.resize(size_t(frame.camera.size.width) * frame.camera.size.height);
    film_.id = ids_.data();
}

void FrameLayers::add(const std::string& name) {
    if (std::ranges::count(frame_.layers, name, &Layer::name) > 0) return;
    const auto [width, height] = frame_.camera.size;
    const size_t pixels = size_t(width) * height;
    const Kind* kind = kind_of(name);
    Layer& layer = frame_.layers.emplace_back(
        Layer{name, width, height, kind ? kind->channels : attribute_channels(commission_.scene, name)});
    if (name == "id" || name == "triangle") {
        layer.values = LayerValues<int32_t>(pixels, name == "id" ? 0 : -1);
    } else {
        layer.values = LayerValues<float>(pixels * layer.channels);
    }

    if (name == "id") {
        film_.id = data_of<int32_t>(layer);
    } else if (kind && kind->painted) {
        film_.*kind->painted = data_of<float>(layer);
    } else {
        hits_.resize(pixels);
        film_.hits = hits_.data();
    }
    if (name == "flow" && (!provenance_.stage().fields.compiled.empty() || provenance_.stage().strands)) {
        stage_positions_.resize(pixels);
        film_.stage_position = &stage_positions_.data()->x;
    }
}

// Calls visit(index of the pixel, Provenance::Place).
template <class Visit>
void FrameLayers::for_each_hit(const Visit& visit) const {
    parallel_ranges(hits_.size(), 8192, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            if (hits_[i].instance_plus_one == 0) continue;
            const auto place =
                provenance_.place_of(hits_[i].instance_plus_one - 1, hits_[i].triangle, hits_[i].point);
            if (place.triangle >= 0 || hits_[i].triangle < 0) visit(i, place);
        }
    });
}

void FrameLayers::fill_attribute(Layer& layer) const {
    auto* const out = data_of<float>(layer);
    for_each_hit([&](size_t pixel, const Provenance::Place& place) {
        const Attribute* attribute = attribute_of(*place.mesh, layer.name);
        if (!attribute) return;
        const Vec3f w = place.weights;
        const int nearest = place.nearest_corner();
        for (int c = 0; c < attribute->components; ++c) {
            const auto at = [&](int corner) {
                return attribute->values[size_t(place.vertices[corner]) * attribute->components + c];
            };
            // In this form, a value that all three share comes back exactly.
            out[pixel * layer.channels + c] =
                attribute->discrete ? at(nearest) : at(0) + (at(1) - at(0)) * w.y + (at(2) - at(0)) * w.z;
        }
    });
}

void FrameLayers::fill_flow(const Shot& shot, float* flow) const {
    std::atomic<bool> unmatched = false;
    const Camera& later_view = shot.flow_camera ? *shot.flow_camera : frame_.camera;
    for_each_hit([&](size_t pixel, const Provenance::Place& place) {
        const Vec3f on_stage = stage_positions_.empty() ? Vec3f(0) : stage_positions_[pixel];
        const Vec3d now = provenance_.position_of(place, on_stage);
        const auto later = shot.flow_pose ? provenance_.position_in(*shot.flow_pose, place, on_stage) : now;
        if (!later) unmatched = true;
        const auto to = later ? project(later_view, *later) : std::nullopt;
        const auto from = project(frame_.camera, now);
        const Vec2f step = to && from ? *to - *from : Vec2d(NAN);
        flow[2 * pixel] = step.x, flow[2 * pixel + 1] = step.y;
    });
    if (unmatched)
        frame_.warnings.emplace_back(
            "flow is NaN on objects that the other pose lacks, or has with other vertices");
}

void FrameLayers::finish(const Shot& shot, const Painter& painter, const View& view) {
    for (Layer& layer : frame_.layers) {
        if (layer.name == "triangle") {
            for_each_hit([out = data_of<int32_t>(layer)](size_t pixel, const Provenance::Place& place) {
                out[pixel] = place.triangle;
            });
        } else if (layer.name == "uv") {
            for_each_hit([&, out = data_of<float>(layer)](size_t pixel, const Provenance::Place& place) {
                const Vec2f uv = place.triangle < 0           ? hits_[pixel].point
                                 : has_uv_set(*place.mesh, 0) ? place.blend(place.mesh->uv_sets[0])
                                                              : Vec2f(0);
                out[2 * pixel] = uv.x, out[2 * pixel + 1] = uv.y;
            });
        } else if (layer.name == "flow") {
            fill_flow(shot, data_of<float>(layer));
        } else if (!kind_of(layer.name)) {
            fill_attribute(layer);
        }
    }
    if (commission_.options.boxes)
        frame_.boxes = find_sightings(commission_.scene, provenance_.ids, film_.id, painter, view);
}

}  // namespace halation
