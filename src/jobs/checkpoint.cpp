#include "jobs/checkpoint.h"

#include <halation/error.h>
#include <halation/fibre.h>
#include <halation/measured.h>
#include <halation/medium.h>

#include <isa-l/crc64.h>

#include <cstring>
#include <set>

#include "core/files.h"
#include "geometry/field/compile.h"
#include "image/skybox_files.h"
#include "jobs/camera_options.h"
#include "jobs/option_text.h"
#include "scene/bodies.h"
#include "scene/material_list.h"
#include "simulate/fingerprint.h"

namespace halation {
namespace {

struct Header {
    std::array<char, 20> magic = std::to_array("halation checkpoint");
    uint32_t version = 1;
    uint64_t fingerprint = 0;
    uint64_t checksum = 0;  // Of all that follows the header.
    int64_t dropped = 0;
};

// A running CRC. It is fed values one by one, never structs, so it does not change when a struct gains a
// member.
struct Digest {
    uint64_t value = 0;

    void add_bytes(std::span<const std::byte> bytes) {
        value = crc64_ecma_refl(value, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    }

    template <class... Values>
    void add(const Values&... values) {
        (add_bytes(std::as_bytes(std::span(&values, 1))), ...);
    }

    template <class... Arrays>
    void add_arrays(const Arrays&... arrays) {
        ((add(uint64_t(arrays.size())), add_bytes(std::as_bytes(std::span(arrays)))), ...);
    }

    template <class... Options>
    void add_options(const Options&... options) {
        (add_arrays(Text<Options>::print(options)), ...);
    }
};

void add_field(Digest& digest, const Field& field) {
    const CompiledField compiled = compile(field);
    for (const FieldNode& node : compiled.nodes)
        digest.add(node.kind, node.end, node.blend, node.part, node.to_local, node.size, node.block,
                   node.iterations);
    for (const FormulaStep& step : compiled.steps) digest.add(step.kind, step.number);
    digest.add_arrays(compiled.heights);
}

void add_mesh(Digest& digest, const Mesh& mesh) {
    const auto add_vertices = [&](const auto& shape) {
        digest.add_arrays(shape.positions, shape.normals, shape.tangents, shape.colors);
        for (const auto& uvs : shape.uv_sets) digest.add_arrays(uvs);
    };
    digest.add(mesh.origin, mesh.flat, mesh.material);
    digest.add_arrays(mesh.triangles, mesh.lines, mesh.points, mesh.influences);
    if (!mesh.widths.empty()) digest.add_arrays(mesh.widths);
    add_vertices(mesh);
    for (const MorphTarget& target : mesh.morph_targets) add_vertices(target);
}

void add_texture(Digest& digest, const Texture& t) {
    digest.add(t.image, t.uv_set, t.uv_transform, t.wrap_u, t.wrap_v, t.pixelated);
}

void add_pattern(Digest& digest, const Pattern& p) {
    digest.add(p.kind, p.target, p.space, p.size, p.position, p.axis, p.velocity, p.turbulence, p.octaves,
               p.seed, p.image.value_or(UINT32_MAX), p.slices);
    digest.add_arrays(p.ramp);
}

void add_medium(Digest& digest, const Medium& m) {
    digest.add('m', m.density, m.color, m.anisotropy, m.emission);
    for (const auto& grid : {m.grid, m.emission_grid}) {
        digest.add(grid != nullptr);
        if (grid) digest.add(grid->size), digest.add_arrays(grid->values);
    }
}

void add_material(Digest& digest, const Material& m) {
    digest.add(m.alpha_mode);
    for (const MaterialValue& value : material_values) {
        if (value.is_default(m)) continue;
        digest.add_arrays(value.name);
        value.in(m, [&](const auto& held) { digest.add(held); });
    }
    for (const MaterialTexture& slot : material_textures) {
        if (const auto& texture = m.*slot.member) digest.add_arrays(slot.name), add_texture(digest, *texture);
    }
    for (const Pattern& pattern : m.patterns) add_pattern(digest, pattern);
    if (m.fibre) digest.add(*m.fibre);
    if (m.conductor) digest.add('c', m.conductor->eta, m.conductor->k);
    if (const MeasuredBrdf* t = m.measured.get()) {
        digest.add(t->layout, t->jacobian, t->colors.shape, t->ndf.shape, t->sigma.shape, t->vndf.shape);
        digest.add_arrays(t->colors.values, t->phi_i, t->theta_i, t->ndf.values, t->sigma.values,
                          t->vndf.values);
    }
    if (m.medium) add_medium(digest, *m.medium);
}

uint64_t checksum_of(const Accumulation& accumulation) {
    Digest digest;
    digest.add_arrays(accumulation.tile_samples, accumulation.pixels);
    return digest.value;
}

void add_animation(Digest& digest, const Animation& animation) {
    digest.add_arrays(animation.name);
    for (const Track& t : animation.tracks) {
        digest.add(t.subject, t.index, t.interpolation, t.timing.delay, t.timing.period);
        digest.add_arrays(t.property, t.times, t.values);
    }
    for (const PathMotion& m : animation.paths) {
        digest.add(m.node, m.start, m.end, m.pace, m.faces_along, m.forward, m.up, m.timing.delay,
                   m.timing.period);
        for (const BezierCurve& segment : m.path.segments) digest.add_arrays(segment.points);
    }
    for (const IkChain& chain : animation.chains) {
        digest.add(chain.tip, chain.tip_offset, chain.target, chain.method);
        for (const Hinge& hinge : chain.hinges) digest.add(hinge.node, hinge.axis, hinge.min, hinge.max);
    }
}

}  // namespace

uint64_t fingerprint_of(const Scene& scene, const std::optional<Moment>& moment, const RenderOptions& o,
                        const std::optional<Camera>& v, float sky_intensity) {
    Digest digest;
    if (v)
        digest.add(v->size.width, v->size.height, v->opengl_camera_to_world, v->ortho, v->focal_length,
                   v->principal_point, v->distortion, v->near, v->far);
    for (const Node& node : scene.nodes) {
        digest.add(node.parent.value_or(UINT32_MAX), node.transform, node.skin.value_or(UINT32_MAX),
                   node.visible, node.backdrop);
        digest.add_arrays(node.meshes, node.copies, node.morph_weights);
    }
    for (const Skin& skin : scene.skins) digest.add_arrays(skin.joints, skin.mesh_to_joint);
    for (const Animation& animation : scene.animations) add_animation(digest, animation);
    std::set<const Field*> fields;
    for (const Mesh& mesh : scene.meshes) {
        add_mesh(digest, mesh);
        if (mesh.field) digest.add(mesh.field_part);
        if (mesh.field && fields.insert(mesh.field.get()).second) add_field(digest, *mesh.field);
    }
    for (const Material& material : scene.materials) add_material(digest, material);
    for (const EncodedImage& image : scene.images) {
        digest.add_arrays(image.bytes);
        if (!image.picture) continue;
        digest.add(image.picture->camera, image.picture->width, image.picture->height);
        digest.add_options(o.exposure, o.tonemap, o.background);
        if (o.iso) digest.add(*o.iso);
    }
    for (const Decal& d : scene.decals) digest.add(d.node, d.image, d.size, d.color, d.alpha);
    for (const SceneCamera& c : scene.cameras)
        digest.add(c.node, c.ortho, c.fov, c.aspect, c.height, c.near, c.far);
    for (const Light& l : scene.lights)
        digest.add(l.node, l.kind, l.color, l.intensity, l.range, l.inner_angle, l.outer_angle, l.size);
    digest.add(sky_intensity, o.env_rotation, o.ortho, o.ground, o.outlines, o.up.value_or(scene.up));
    digest.add_options(o.size, o.camera, o.view, o.eye, o.target, o.fov, o.bounces, o.seed, o.filter, o.light,
                       o.show, o.hide, o.wireframe, o.point_size, o.line_width);
    if (o.shutter) digest.add_options(o.shutter);
    if (has_optics(o))
        digest.add_options(o.focal_length, o.sensor, o.f_number, o.focus, o.blades), digest.add(o.panorama);
    if (o.lens) digest.add_bytes(read_file(*o.lens));
    if (o.texture_filter != TextureFilter::trilinear) digest.add(o.texture_filter);
    if (o.lod) digest.add(*o.lod);
    if (moment) digest.add(moment->animation, moment->seconds);
    if (moment && has_simulation(scene)) digest.add(simulate::fingerprint_of(scene, moment->animation));
    if (o.time) digest.add_options(o.time, o.animation, o.loop);
    if (const auto* file = std::get_if<std::filesystem::path>(&o.env)) {
        for (const auto& part : sky_files(*file)) digest.add_bytes(read_file(part));
    } else {
        digest.add_options(o.env);
    }
    return digest.value;
}

void Checkpoint::load(Accumulation& accumulation) const {
    if (std::error_code ignored; !std::filesystem::exists(file_, ignored)) return;
    const Buffer<std::byte> bytes = read_file(file_);
    Header header;
    if (bytes.size() >= sizeof header) std::memcpy(&header, bytes.data(), sizeof header);
    if (bytes.size() < sizeof header || header.magic != Header().magic)
        throw FileError(file_, "this is not a checkpoint, so it will not be overwritten");
    if (header.version != Header().version)
        throw FileError(file_, fmt::format("checkpoint version {} needs a newer halation", header.version));
    if (header.fingerprint != fingerprint_)
        throw FileError(file_,
                        "this checkpoint is of another model, or other options; delete it to start again");

    const auto counts = std::as_writable_bytes(std::span(accumulation.tile_samples)),
               sums = std::as_writable_bytes(std::span(accumulation.pixels));
    const bool whole = bytes.size() == sizeof header + counts.size() + sums.size();
    if (whole) {
        std::copy_n(&bytes[sizeof header], counts.size(), counts.begin());
        std::copy_n(&bytes[sizeof header + counts.size()], sums.size(), sums.begin());
    }
    if (!whole || header.checksum != checksum_of(accumulation) ||
        std::ranges::min(accumulation.tile_samples) < 0) {
        throw FileError(file_, "this checkpoint is cut short or damaged");
    }
    accumulation.dropped = header.dropped;
}

void Checkpoint::save(const Accumulation& accumulation) const {
    const Header header{
        .fingerprint = fingerprint_, .checksum = checksum_of(accumulation), .dropped = accumulation.dropped};
    std::vector<std::byte> bytes;
    for (const auto part : {std::as_bytes(std::span(&header, 1)).subspan(0),
                            std::as_bytes(std::span(accumulation.tile_samples)),
                            std::as_bytes(std::span(accumulation.pixels))}) {
        bytes.insert(bytes.end(), part.begin(), part.end());
    }
    write_file(file_, bytes);
}

}  // namespace halation
