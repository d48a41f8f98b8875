#include "stage/media/media.h"

#include <halation/error.h>
#include <halation/transform.h>

#include <fmt/format.h>

#include <algorithm>

#include "scene/media.h"

namespace halation {
namespace {

// From `own`, or else from `earlier`, or else made.
template <class Cache>
const auto& reused(Cache& own, const Cache* earlier, const typename Cache::key_type& key, const auto& make) {
    auto& entry = own[key];
    if (!entry && earlier && earlier->contains(key)) entry = earlier->at(key);
    if (!entry) entry = std::make_shared<decltype(make())>(make());
    return *entry;
}

bool is_filled(const VertexPlan& plan) { return plan.faces && plan.material && plan.material->medium; }

std::string name_of_filler(const Material& material) {
    return material.name.empty() ? "a medium" : fmt::format("the medium of '{}'", printable(material.name));
}

StageMedium with_optics(const Medium& medium) {
    const float rate = std::max({medium.density.r, medium.density.g, medium.density.b});
    const Vec3f struck = rate > 0 ? medium.density / rate : Vec3f(0);
    return {.scattered = struck * medium.color,
            .anisotropy = medium.anisotropy,
            .unscathed = 1.f - struck,
            .rate = rate,
            .density = medium.density,
            .color = medium.color,
            .emission = medium.emission};
}

}  // namespace

Media::Media(const Stage& stage) {
    for (const StageInstance& instance : stage.instances) {
        if (is_filled(stage.parts.plans[instance.mesh])) add(stage, instance, stage.media.get());
        if (volumes_.size() > limits::filled_instances)
            throw Error(fmt::format("more than {} objects hold a medium, which is the limit",
                                    limits::filled_instances));
    }
}

StageMedia Media::data() const {
    return {
        volumes_.data(), int(volumes_.size()),
        std::ranges::any_of(volumes_, [](const StageMedium& volume) { return volume.emission != Vec3f(0); })};
}

void Media::add(const Stage& stage, const StageInstance& instance, const Media* earlier) {
    const VertexPlan& plan = stage.parts.plans[instance.mesh];
    const Medium& medium = *plan.material->medium;
    const MeshVersion mesh(instance.mesh, stage.meshes.meshes[instance.mesh].version);
    const Interior& interior = reused(interiors_, earlier ? &earlier->interiors_ : nullptr, mesh,
                                      [&] { return Interior(*plan.mesh); });
    if (interior.form == Interior::Form::open) {
        warnings.insert(name_of_filler(*plan.material) + " is left out of a mesh that is not closed");
        return;
    }
    const Mat4d placement =
        to_stage(instance) * translation(interior.bounds.min) * scaling(interior.bounds.size());
    const double diagonal = std::hypot(length(placement[0]), length(placement[1]), length(placement[2]));
    if (!(std::abs(determinant(Mat3d(placement) / diagonal)) > 1e-18)) return;  // It is squashed flat.

    const Blocks& blocks = reused(blocks_, earlier ? &earlier->blocks_ : nullptr, {mesh, medium.grid.get()},
                                  [&] { return make_blocks(interior, medium.grid.get()); });
    StageMedium& volume = volumes_.emplace_back(with_optics(medium));
    const Mat4d rows = transpose(placement), inverse_rows = transpose(inverse(placement));
    for (int i = 0; i < 3; ++i) volume.to_stage[i] = rows[i], volume.to_unit[i] = inverse_rows[i];
    volume.diagonal = float(diagonal), volume.peak_rate = volume.rate * blocks.peak;
    volume.thickness = volume.peak_rate * volume.diagonal;
    if (!(volume.thickness <= limits::medium_thickness))
        throw Error(fmt::format("{} is too dense: its density times its size is {:.3g}, and the limit is {}",
                                name_of_filler(*plan.material), volume.thickness, limits::medium_thickness));
    volume.is_ball = interior.form == Interior::Form::ball, volume.interior = interior.data();
    volume.grid = paired(medium.grid, earlier);
    volume.emission_grid = medium.emission_grid ? paired(medium.emission_grid, earlier) : volume.grid;
    volume.blocks = blocks.all.empty() ? nullptr : blocks.all.data(), volume.block_counts = blocks.counts;
}

StageGrid Media::paired(const std::shared_ptr<const VoxelGrid>& grid, const Media* earlier) {
    if (!grid) return {};
    return reused(grids_, earlier ? &earlier->grids_ : nullptr, grid.get(), [&] { return PairedGrid(grid); })
        .data();
}

Media::Blocks Media::make_blocks(const Interior& interior, const VoxelGrid* grid) {
    Blocks blocks{interior.blocks, glm::ivec3(Interior::blocks_across)};
    if (!grid) return blocks;
    if (blocks.all.empty()) {
        // Smaller blocks bound the density more tightly, but a ray has more of them to cross.
        constexpr int cells_per_block = 6;
        const glm::ivec3 size(grid->size[0], grid->size[1], grid->size[2]);
        blocks.counts = clamp(size / cells_per_block, 1, Interior::blocks_across);
        blocks.all.assign(size_t(blocks.counts.x) * blocks.counts.y * blocks.counts.z,
                          {.low = 1, .high = 1, .inside = 1, .on_edge = 0});
    }
    bound_blocks(*grid, blocks.counts, blocks.all);
    blocks.peak = std::ranges::max(blocks.all, {}, &MediumBlock::high).high;
    return blocks;
}

void place_media(Stage& stage) {
    stage.media =
        std::ranges::any_of(stage.parts.plans, is_filled) ? std::make_shared<Media>(stage) : nullptr;
    if (!stage.media) return;
    // So that metering knows of the glow. There are no triangles for it to come from.
    for (const StageInstance& instance : stage.instances) {
        if (const VertexPlan& plan = stage.parts.plans[instance.mesh];
            is_filled(plan) && !plan.material->solid)
            stage.materials.materials[instance.material].colors[emission] = plan.material->medium->emission;
    }
}

}  // namespace halation
